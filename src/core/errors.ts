/** Every code but `git` and `forge` means that the user's input is at fault, and that nothing was sent. */
export type ErrorCode = "usage" | "config" | "input" | "limit" | "git" | "forge";

/** A failure that the user can act on: it says what went wrong and what to do about it. */
export class AssayError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly remedy: string,
  ) {
    super(message);
    this.name = "AssayError";
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
