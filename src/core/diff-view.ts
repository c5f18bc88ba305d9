import type { Change } from "./change.ts";
import { type DiffLine, type Hunk, isChanged, numberOn } from "./diff.ts";
import type { ChangedFile } from "./snapshot.ts";
import type { Source } from "./source.ts";
import { clip } from "./text.ts";

/** Consecutive rows of one file's diff, as a model is shown them. */
export interface Block {
  file: ChangedFile;
  /** The declaration that the rows begin in, if that line is not among them. */
  heading: string;
  rows: DiffLine[];
}

const LONGEST_CONTEXT_LINE = 500;

/**
 * A file's hunks with secrets masked, widened to `context` lines and joined where they then meet.
 * A file without hunks, such as a pure rename, gives one empty block.
 */
export async function blocksOf(
  change: Change,
  file: ChangedFile,
  context: number,
): Promise<Block[]> {
  if (file.hunks.length === 0) return [{ file, heading: "", rows: [] }];
  const removes = file.hunks.some((hunk) => hunk.some((row) => row.mark === "-"));
  const after = await change.source(file.path, "RIGHT");
  const before = removes ? await change.source(file.path, "LEFT") : undefined;
  const masked = (row: DiffLine): DiffLine => {
    const [source, side] =
      row.mark === "-" ? ([before, "LEFT"] as const) : ([after, "RIGHT"] as const);
    if (!source?.secrets.length) return row;
    return { ...row, text: source.lines[numberOn(side, row) - 1] ?? "" };
  };

  const blocks: Block[] = [];
  let shownTo = 0;
  for (const [index, hunk] of file.hunks.entries()) {
    const nextStart = file.hunks[index + 1]?.[0]?.newLine ?? Infinity;
    const rows = widen(hunk.map(masked), after, context, shownTo, nextStart);
    const start = rows[0]?.newLine ?? 1;
    const last = blocks.at(-1);
    if (last && start <= shownTo + 1) last.rows = last.rows.concat(rows);
    else blocks.push({ file, heading: headingAbove(after, start), rows });
    shownTo = rows.findLast((row) => row.mark !== "-")?.newLine ?? shownTo;
  }
  return blocks;
}

/** Adds unchanged lines on both ends, staying after line `floor` and before line `ceiling`. */
function widen(
  hunk: Hunk,
  source: Source | undefined,
  context: number,
  floor: number,
  ceiling: number,
): DiffLine[] {
  const [first, last] = [hunk[0], hunk.at(-1)];
  if (!source?.whole || !first || !last) return hunk;
  const leading = hunk.findIndex(isChanged);
  const trailing = hunk.length - 1 - hunk.findLastIndex(isChanged);
  const from = Math.max(floor + 1, first.newLine - context + leading);
  const nextNew = last.newLine + (last.mark === "-" ? 0 : 1);
  const nextOld = last.oldLine + (last.mark === "+" ? 0 : 1);
  const to = Math.min(ceiling - 1, nextNew - 1 + context - trailing);
  return [
    ...unchangedRows(source, from, first.newLine - 1, first.oldLine - first.newLine),
    ...hunk,
    ...unchangedRows(source, nextNew, to, nextOld - nextNew),
  ];
}

export function unchangedRows(source: Source, from: number, to: number, shift = 0): DiffLine[] {
  const start = Math.max(1, from);
  return source.lines.slice(start - 1, Math.max(0, to)).flatMap((text, index): DiffLine[] => {
    const newLine = start + index;
    return text === undefined ? [] : [{ mark: " ", oldLine: newLine + shift, newLine, text }];
  });
}

/** Git's own guess at the enclosing declaration: the last line that begins with a letter. */
function headingAbove(source: Source | undefined, line: number): string {
  if (!source?.whole || /^[A-Za-z_$]/.test(source.lines[line - 1] ?? "")) return "";
  for (let index = line - 2; index >= 0; index--) {
    const text = source.lines[index] ?? "";
    if (/^[A-Za-z_$]/.test(text)) return clip(text.trim(), 100);
    if (/^[})\]];?\s*$/.test(text)) break;
  }
  return "";
}

/** Every row begins with its number, so no text in a file can pass for the prompt's own markup. */
export function renderRow(row: DiffLine): string {
  const text = isChanged(row) ? row.text : clip(row.text, LONGEST_CONTEXT_LINE);
  const gutter = `${row.mark === "-" ? row.oldLine : row.newLine} ${row.mark}`;
  return text === "" ? gutter.trimEnd() : `${gutter} ${text}`;
}

export function renderBlocks(change: Change, blocks: readonly Block[]): string {
  const lines = blocks.flatMap(({ file, heading, rows }, index) => [
    ...(blocks[index - 1]?.file === file ? [] : [`<file ${describeFile(change, file)}>`]),
    ...(rows.length > 0 ? [`@@ ${heading}`.trimEnd(), ...rows.map(renderRow)] : []),
    ...(blocks[index + 1]?.file === file ? [] : ["</file>"]),
  ]);
  return lines.join("\n");
}

function describeFile(change: Change, file: ChangedFile): string {
  const { path, oldPath, oldMode, newMode } = file;
  const attributes = {
    path,
    change: file.change,
    from: oldPath !== null && !change.isIgnored(oldPath) && oldPath,
    mode: oldMode && newMode && oldMode !== newMode && `${oldMode} to ${newMode}`,
    symlink: newMode === "120000" && "true",
  };
  const present = Object.entries(attributes).filter(([, value]) => value);
  return present.map(([name, value]) => `${name}=${JSON.stringify(value)}`).join(" ");
}
