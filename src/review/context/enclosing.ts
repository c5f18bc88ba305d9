// Finds the functions that a file's changes are in, and chooses how much of each to show.

import { contains, type DiffLine, type LineRange } from "../../core/change/diff.ts";
import { isTest } from "../../core/change/file-kinds.ts";
import type { ChangedFile } from "../../core/change/snapshot.ts";
import { getOrCreate } from "../../core/collections.ts";
import type { ChangeGraph } from "../../graph/change-graph.ts";
import type { CodeSymbol } from "../../graph/source-file.ts";
import { codeEdits } from "./code-lines.ts";

/** A function, with the rows that change its code. */
export interface EditedFunction {
  symbol: CodeSymbol;
  edits: DiffLine[];
  /** The lines of its file. */
  text: readonly string[];
}

/** A function is shown whole if it has no more lines than its edits earn. */
const WHOLE = { lines: 40, linesPerEdit: 4, most: 150 };
const MAX_SIGNATURE_LINES = 8;
/** How far above an edit the conditions and loops around it are sought. */
const MAX_LINES_UP = 300;

/** The functions whose code the file's changes edit. Each comes before those that are inside it. */
export async function editedFunctions(
  { head }: ChangeGraph,
  file: ChangedFile,
): Promise<EditedFunction[]> {
  const edits = file.hunks.flatMap((hunk) => codeEdits(file.path, hunk));
  const source = edits.length > 0 ? await head.file(file.path) : undefined;
  const symbols = (await source?.symbols(source.chunksAt(edits.map(placeOf)))) ?? [];
  const text = source?.text.split("\n") ?? [];
  const editsAt = new Map<number, DiffLine[]>();
  for (const row of edits) getOrCreate(editsAt, row.newLine, () => []).push(row);
  // Variables count too, since `const f = wrap(() => …)` is a function in all but its syntax.
  return symbols
    .filter(
      ({ definition: { kind, scope, isInFunction } }) =>
        kind === "function" || (kind === "variable" && !scope && !isInFunction),
    )
    .map((symbol) => {
      const { lines } = symbol.definition;
      const own = Array.from(
        { length: lines.end - lines.start + 1 },
        (_, index) => editsAt.get(lines.start + index) ?? [],
      ).flat();
      // A replaced first line belongs to the function, though its old form stood above it.
      const isReplaced = own.some(({ mark, newLine }) => mark === "+" && newLine === lines.start);
      return {
        symbol,
        text,
        edits: own.filter((row) => isReplaced || contains(lines, placeOf(row))),
      };
    })
    .filter(({ edits }) => edits.length > 0)
    .sort((a, b) => a.symbol.definition.lines.start - b.symbol.definition.lines.start);
}

/** Where a row is. A removed one is placed at the two remaining lines that it stood between. */
function placeOf({ mark, newLine }: DiffLine): LineRange {
  return { start: mark === "-" ? newLine - 1 : newLine, end: newLine };
}

/**
 * The lines to show of a file's edited functions. A short or much edited one is shown whole. Of
 * another, they are its signature and the lines that open the blocks around each edit. A test gets
 * only the latter.
 */
export function linesToShow(functions: readonly EditedFunction[]): LineRange[] {
  return functions.flatMap(({ symbol: { file, definition }, edits, text }) => {
    const { lines, nameLine, kind } = definition;
    const earned = Math.min(WHOLE.most, WHOLE.lines + WHOLE.linesPerEdit * (edits.length - 1));
    const isCode =
      kind === "function" || /=>|\b(function|func|lambda)\b/.test(text[nameLine - 1] ?? "");
    if (isCode && !isTest(file.path) && lines.end - lines.start < earned) return [lines];
    const firstOfEachRun = edits.filter(
      (row, index) => row.newLine > (edits[index - 1]?.newLine ?? -1) + 1,
    );
    return [
      isCode ? signatureOf(text, nameLine) : { start: nameLine, end: nameLine },
      ...firstOfEachRun.flatMap((row) => blockOpenings(text, row, nameLine)),
    ];
  });
}

/** The lines from a function's name to the bracket that closes its parameters. */
export function signatureOf(text: readonly string[], start: number): LineRange {
  let depth = 0;
  const last = text.slice(start - 1, start - 1 + MAX_SIGNATURE_LINES).findIndex((line) => {
    depth += line.split("(").length - line.split(")").length;
    return depth <= 0 || /\{\s*$/.test(line);
  });
  return { start, end: start + (last < 0 ? MAX_SIGNATURE_LINES - 1 : last) };
}

/** The conditions, loops and other lines below `top` that a row is indented under. */
function blockOpenings(text: readonly string[], row: DiffLine, top: number): LineRange[] {
  const openings: LineRange[] = [];
  let indent = row.text.search(/\S/);
  for (let line = row.newLine - 1; line > Math.max(top, row.newLine - MAX_LINES_UP); line--) {
    const above = text[line - 1] ?? "";
    const own = above.search(/\S/);
    // A line of only brackets says nothing, and a label or a directive stands at the margin.
    if (own <= 0 || own >= indent || !/^(\} *)?\w/.test(above.slice(own))) continue;
    openings.push({ start: line, end: line });
    indent = own;
  }
  return openings;
}
