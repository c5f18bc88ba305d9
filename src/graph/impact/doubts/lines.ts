// Gives the doubts a file's lines. A file with many broken uses is split once.

import { getOrCreate } from "../../../core/collections.ts";
import type { CodeSymbol, SourceFile } from "../../source-file.ts";

const split = new WeakMap<SourceFile, string[]>();

export function linesOf(file: SourceFile): readonly string[] {
  return getOrCreate(split, file, () => file.text.split("\n"));
}

/** Returns the whole lines of a definition. */
export function textOf({ file, definition: { lines } }: CodeSymbol): string {
  return linesOf(file)
    .slice(lines.start - 1, lines.end)
    .join("\n");
}

/** Whether a line stands between an `#if` and its `#endif`. */
export function isUnderCondition(file: SourceFile, line: number): boolean {
  const above = file.text.includes("#if") ? linesOf(file).slice(0, line) : [];
  const count = (directive: string): number =>
    above.filter((text) => text.trimStart().startsWith(directive)).length;
  return count("#if") > count("#endif");
}
