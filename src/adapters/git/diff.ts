// Reads the diff between two trees from git, within the limits on size.

import { parsePatch } from "diff";
import {
  asBinary,
  blankDiff,
  type ChangeKind,
  diffLines,
  type FileDiff,
  type Hunk,
  toHunk,
} from "../../core/change/diff.ts";
import { LIMITS, mebibytes, tooLarge } from "../../core/config/limits.ts";
import { AssayError } from "../../core/errors.ts";
import { decodeByLine, decodeName } from "../../core/text/encoding.ts";
import { plural } from "../../core/text/text.ts";
import { type Git, splitFields } from "./git.ts";

const KINDS: Record<string, ChangeKind> = {
  A: "added",
  D: "deleted",
  R: "renamed",
  C: "copied",
  T: "type-changed",
};
const SECTION_START = Buffer.from("\ndiff --git ");

export function diffArguments(
  format: string[],
  base: string,
  head: string,
  pathspecs: readonly string[],
): string[] {
  return ["diff-tree", "-r", "-M", ...format, base, head, "--", ...pathspecs];
}

/**
 * Returns the diff of each changed file. Names, kinds and counts come from git's `-z` listings;
 * only the hunks come from its patch. `mostPaths` is how many paths can differ at most.
 */
export async function readDiff(
  git: Git,
  base: string,
  head: string,
  pathspecs: readonly string[],
  mostPaths: number = Number.POSITIVE_INFINITY,
): Promise<FileDiff[]> {
  const args = (...format: string[]): string[] => diffArguments(format, base, head, pathspecs);
  if (mostPaths > LIMITS.changedFiles) {
    // The paths are counted first. Without rename detection git reads no file, so a change past the
    // limit is refused at once.
    const names = splitFields(await git.bytes(args("-z", "--name-only", "--no-renames")));
    if (names.length > LIMITS.changedFiles) {
      throw tooLarge(`The change touches ${plural(names.length, "path")}`, LIMITS.changedFiles);
    }
  }
  const listing: Buffer[] = [];
  const output = git.stream(args("-z", "--raw", "--numstat", "--patch"));
  const sections = await readSections(afterListing(output, listing));
  const files = readListing(splitFields(Buffer.concat(listing)));
  refuseAmbiguousNames(files);
  let next = 0;
  return files.map((file) => {
    // Git writes a type change as a deletion and then an addition.
    const count = file.change === "type-changed" ? 2 : 1;
    const own = sections.slice(next, next + count);
    next += count;
    if (file.binary) return file;
    if (own.includes(null)) return { ...file, omitted: "oversized" };
    const [first = [], second] = own.map((section) => hunksOf(section as Buffer));
    const texts = (hunks: Hunk[]): string[] => hunks.flat().map((line) => line.text);
    return { ...file, hunks: second ? diffLines(texts(first), texts(second)) : first };
  });
}

/** Yields the patch, and puts the listing before it into `listing`. An empty field parts the two. */
export async function* afterListing(
  output: AsyncIterable<Buffer>,
  listing: Buffer[],
): AsyncGenerator<Buffer> {
  let isInPatch = false;
  for await (const chunk of output) {
    if (isInPatch) {
      yield chunk;
      continue;
    }
    const endsAtOnce = listing.at(-1)?.at(-1) === 0 && chunk[0] === 0;
    const pair = chunk.indexOf("\0\0");
    const end = endsAtOnce ? 0 : pair + 1;
    isInPatch = endsAtOnce || pair >= 0;
    listing.push(isInPatch ? chunk.subarray(0, end) : chunk);
    if (isInPatch) yield chunk.subarray(end + 1);
  }
}

/** Reads `--raw` records, then the `--numstat` records that follow them in the same order. */
function readListing(fields: Buffer[]): FileDiff[] {
  let index = 0;
  const next = (): string => decodeName(fields[index++] ?? Buffer.alloc(0));
  const realMode = (mode = ""): string | null => (/^0+$/.test(mode) ? null : mode);
  const files: FileDiff[] = [];
  const sameContent: boolean[] = [];
  while (fields[index]?.toString("latin1", 0, 1) === ":") {
    const [oldMode, newMode, oldId, newId, status = ""] = next().slice(1).split(" ");
    const oldPath = /^[RC]/.test(status) ? next() : null;
    sameContent.push(oldId === newId);
    files.push({
      ...blankDiff(next()),
      oldPath,
      change: KINDS[status.charAt(0)] ?? "modified",
      oldMode: realMode(oldMode),
      newMode: realMode(newMode),
    });
  }
  return files.map((file, position) => {
    const [additions, deletions] = next().split("\t");
    if (file.oldPath !== null) index += 2;
    if (additions === "-")
      return sameContent[position] ? { ...file, binary: true } : asBinary(file);
    return { ...file, additions: Number(additions), deletions: Number(deletions) };
  });
}

/**
 * Cuts a patch into one piece for each file. An oversized piece is null, and is never held whole in
 * memory.
 */
async function readSections(patch: AsyncIterable<Buffer>): Promise<(Buffer | null)[]> {
  const sections: (Buffer | null)[] = [];
  let parts: Buffer[] = [];
  let size = 0;
  let total = 0;
  const append = (part: Buffer): void => {
    size += part.length;
    if (size <= LIMITS.fileDiffBytes) parts.push(part);
  };
  const finish = (): void => {
    const fits = size <= LIMITS.fileDiffBytes;
    sections.push(fits ? Buffer.concat(parts) : null);
    total += fits ? size : 0;
    if (total > LIMITS.changeBytes) throw tooLarge("The diff", mebibytes(LIMITS.changeBytes));
    parts = [];
    size = 0;
  };

  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of patch) {
    rest = Buffer.concat([rest, chunk]);
    for (let at = rest.indexOf(SECTION_START); at >= 0; at = rest.indexOf(SECTION_START)) {
      append(rest.subarray(0, at + 1));
      finish();
      rest = rest.subarray(at + 1);
    }
    // The last few bytes are held back, since the next chunk may complete a boundary that begins in
    // this one.
    const settled = Math.max(0, rest.length - SECTION_START.length);
    append(rest.subarray(0, settled));
    rest = rest.subarray(settled);
  }
  append(rest);
  if (size > 0) finish();
  return sections;
}

function hunksOf(section: Buffer): Hunk[] {
  const start = section.indexOf("\n@@ ");
  if (start < 0) return [];
  const text = decodeByLine(section.subarray(start + 1)).replaceAll("\r\n", "\n");
  return parsePatch(text).flatMap((patch) => patch.hunks.map(toHunk));
}

/** Refuses two changed files whose names read the same, since a finding could not say which it means. */
function refuseAmbiguousNames(files: readonly FileDiff[]): void {
  const seen = new Set<string>();
  for (const { path } of files) {
    if (seen.has(path)) {
      throw new AssayError(
        "input",
        `Two changed files are named ${path}: one in UTF-8, and one in another encoding.`,
        "Rename one of them.",
      );
    }
    seen.add(path);
  }
}
