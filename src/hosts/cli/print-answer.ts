import { toJson } from "../../render/escape.ts";
import type { Terminal } from "../../render/style.ts";
import { terminalOf } from "./console.ts";
import type { Session } from "./session.ts";

/** For each command whose formats are text and JSON. */
export function printAnswer<T>(
  { host, progress }: Session,
  { format }: { format: string },
  answer: T,
  render: (answer: T, terminal: Terminal) => string,
): void {
  progress.endStatus();
  host.stdout.write(
    format === "json" ? toJson(answer) : render(answer, terminalOf(host.stdout, host.env)),
  );
}
