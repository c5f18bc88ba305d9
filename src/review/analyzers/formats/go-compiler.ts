// Takes the errors of Go's compiler out of the one result in which a linter quotes them.

import type { ToolResult } from "../../../core/formats/tool-runs.ts";
import { readLines } from "./lines.ts";

/** golangci-lint and staticcheck put such a result on a package's first line, or on none. */
const QUOTES_COMPILER = /^(: )?# \S.*\n/;

/** Returns each quoted error on its own line. Any other result stays as it is. */
export function withCompilerErrors(result: ToolResult): ToolResult[] {
  const { rule, message } = result;
  const isQuoting = ["typecheck", "compile"].includes(rule) && QUOTES_COMPILER.test(message);
  const errors = isQuoting ? readLines(message) : [];
  return errors.length > 0
    ? errors.map((error) => ({ ...error, rule, severity: "major" }))
    : [result];
}
