import type { Result } from "./result.ts";

/** Consecutive lines of a file, with secrets masked. */
export interface Excerpt {
  start: number;
  lines: string[];
}

/** What the gate decided. A publisher performs it and decides nothing. */
export interface Plan {
  result: Result;
  /** The code around each finding and its fix, by the finding's id. */
  excerpts: ReadonlyMap<string, Excerpt>;
  /** Whether fixes may be offered as edits to apply, rather than only shown. */
  offerEdits: boolean;
}
