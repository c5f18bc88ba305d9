// Gives the doubts a file's lines. A file with many broken uses is split once.

import { getOrCreate } from "../../../core/collections.ts";
import { type CodeSymbol, mentions, type SourceFile, type Use } from "../../source-file.ts";

const split = new WeakMap<SourceFile, string[]>();

export function linesOf(file: SourceFile): readonly string[] {
  return getOrCreate(split, file, () => file.text.split("\n"));
}

const mentioning = new WeakMap<SourceFile, Map<string, number[]>>();

/** Returns the numbers of the lines that mention a name. A file is searched once for each name. */
export function linesWith(file: SourceFile, name: string): readonly number[] {
  const byName = getOrCreate(mentioning, file, () => new Map());
  return getOrCreate(byName, name, () =>
    mentions(file.text, name)
      ? linesOf(file).flatMap((text, index) => (mentions(text, name) ? index + 1 : []))
      : [],
  );
}

/** Returns the whole lines of a definition. */
export function textOf({ file, definition: { lines } }: CodeSymbol): string {
  return linesOf(file)
    .slice(lines.start - 1, lines.end)
    .join("\n");
}

const conditions = new WeakMap<SourceFile, (readonly string[])[]>();

/** Returns the `#if`, `#elif` or `#else` of each branch that a line stands in. */
export function conditionsAround(file: SourceFile, line: number): readonly string[] {
  return getOrCreate(conditions, file, () => conditionsAfterLines(file))[line - 2] ?? [];
}

function conditionsAfterLines(file: SourceFile): (readonly string[])[] {
  let open: readonly string[] = [];
  return (/^[ \t]*#[ \t]*if/m.test(file.text) ? linesOf(file) : []).map((text) => {
    if (/^\s*#\s*(el(se|if)|endif)/.test(text)) open = open.slice(0, -1);
    if (/^\s*#\s*(el(se|if)|if)/.test(text)) open = [...open, text];
    return open;
  });
}

/** Whether a definition of C# stands under an `#if` that a use does not, as a stand-in for older platforms does. */
export function isForOtherBuilds({ file, definition }: CodeSymbol, use: Use): boolean {
  if (file.language.family !== "csharp") return false;
  const needed = conditionsAround(file, definition.nameLine);
  const given = needed.length > 0 ? conditionsAround(use.file, use.reference.line) : [];
  return needed.some((condition) => !given.some((other) => other.trim() === condition.trim()));
}
