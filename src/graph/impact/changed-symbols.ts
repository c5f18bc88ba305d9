// Compares the definitions of each changed file before and after the change.

import { copiesChangedBy } from "../../core/change/assay-copy.ts";
import { changedLines, type Side } from "../../core/change/diff.ts";
import type { ChangedFile } from "../../core/change/snapshot.ts";
import { countLeading, getOrCreate, groupBy } from "../../core/collections.ts";
import type { ChangeGraph } from "../change-graph.ts";
import { CONSTRUCTOR, type Definition, qualifiedName } from "../facts.ts";
import type { Chunk } from "../language.ts";
import { arityOf } from "../signature.ts";
import type { CodeSymbol, SourceFile } from "../source-file.ts";
import { withPositions } from "./search-progress.ts";

/** What one file's diff does to one name that other code can use. */
export interface ChangedSymbol {
  file: ChangedFile;
  before: CodeSymbol[];
  after: CodeSymbol[];
}

/** The parts of a changed file that its diff touches, before and after. */
export interface FileChange {
  file: ChangedFile;
  /** The file, and its chunks that differ. A side is absent if the file does not exist there. */
  before?: { source: SourceFile; chunks: Chunk[] };
  after?: { source: SourceFile; chunks: Chunk[] };
  symbols: ChangedSymbol[];
}

export function loadFileChanges(graph: ChangeGraph): Promise<FileChange[]> {
  return graph.head.memo("file changes", async () => {
    const changes: FileChange[] = [];
    // Generated files count too. They are not reviewed, but other code breaks if they stop
    // providing a name. No code uses the copy of Assay, whose names would take minutes to follow.
    const files = graph.change.snapshot.files.filter(
      (file) =>
        !file.setAside ||
        (file.setAside.reason === "generated" && copiesChangedBy(file).length === 0),
    );
    for (const file of withPositions(graph, "changes", files)) {
      const language =
        (await graph.head.findLanguage(file.path)) ??
        (await graph.base.findLanguage(file.oldPath ?? file.path));
      if (language) changes.push(await compareFile(graph, file));
    }
    return changes;
  });
}

/** The same changes, by each file's path after the change. */
export function loadChangesByPath(graph: ChangeGraph): Promise<ReadonlyMap<string, FileChange>> {
  return graph.head.memo("file changes by path", async () => {
    const changes = await loadFileChanges(graph);
    return new Map(changes.map((change) => [change.file.path, change]));
  });
}

async function compareFile({ base, head }: ChangeGraph, file: ChangedFile): Promise<FileChange> {
  const oldPath = file.oldPath ?? file.path;
  const [old, now] = await Promise.all([
    file.change === "copied" ? undefined : base.file(oldPath),
    head.file(file.path),
  ]);
  // A declaration whose text is the same at both ends cannot have changed, so it is not parsed.
  const differing = (
    source: SourceFile | undefined,
    other: SourceFile | undefined,
  ): FileChange["after"] =>
    source && { source, chunks: source.chunksNotIn(oldPath === file.path ? other : undefined) };
  const [before, after] = [differing(old, now), differing(now, old)];
  // A file that exists but cannot be read has lost nothing that we know of.
  if (!now && head.has(file.path)) return { file, symbols: [] };

  const [oldSymbols, newSymbols] = await Promise.all(
    [before, after].map(async (side) => {
      const symbols = (await side?.source.symbols(side.chunks)) ?? [];
      return groupBy(
        symbols.filter(({ definition }) => isUsable(definition)),
        ({ definition }) => qualifiedName(definition),
      );
    }),
  );
  const names = new Set([...(oldSymbols?.keys() ?? []), ...(newSymbols?.keys() ?? [])]);
  const symbols = [...names].map((name) => ({
    file,
    before: oldSymbols?.get(name) ?? [],
    after: newSymbols?.get(name) ?? [],
  }));
  return { file, before, after, symbols };
}

/** Whether other code can refer to it by name: not a local, a field, an anonymous class or a file's own import. */
function isUsable({ scope, kind, isMember, seen, container, name }: Definition): boolean {
  if (
    scope ||
    kind === "extension" ||
    name === "*" ||
    /^<\w+ at /.test(name) ||
    container.some((outer) => outer.startsWith("<"))
  )
    return false;
  return kind === "import" ? seen !== "inside" : kind !== "variable" || !isMember;
}

/**
 * Whether a use could notice the change. None can if nothing is removed and the same calls still
 * fit.
 */
export function mayBreakUses({ file, before, after }: ChangedSymbol): boolean {
  const traits = (symbols: CodeSymbol[]): string[] =>
    symbols.map(({ definition: d, file: { language } }) =>
      d.kind === "function"
        ? `${d.seen} ${arityOf(d)} ${d.takesSelf} ${language.statics && d.static === true}`
        : `${d.seen} ${d.kind === "import" && d.value}`,
    );
  const now = traits(after);
  const shifted = before.some(
    ({ definition }, index) =>
      namesOf(definition.parameters) !== namesOf(after[index]?.definition.parameters),
  );
  return (
    before.length > 0 &&
    (file.change === "renamed" ||
      traits(before).some((trait) => !now.includes(trait)) ||
      (shifted && before[0]?.file.language.allowsExtraArguments === true))
  );
}

/**
 * Whether this is a constructor that an existing class gains, in place of the one that it inherited
 * or was given. `all` are the changed symbols of its file.
 */
export function isFirstConstructor(
  { before, after: [added] }: ChangedSymbol,
  all: readonly ChangedSymbol[],
): boolean {
  if (before.length > 0 || added?.definition.name !== CONSTRUCTOR) return false;
  const owner = added.definition.container.join(".");
  return all.some(({ before: [old] }) => old && qualifiedName(old.definition) === owner);
}

function namesOf(parameters: CodeSymbol["definition"]["parameters"]): string {
  return parameters?.map(({ name }) => name).join() ?? "";
}

/** The places of a file's added and removed lines, as line numbers after the change, in order. */
const shifts = new WeakMap<ChangedFile, Record<"added" | "removed", number[]>>();

/** Returns a line's number before the change, or undefined if the change adds it. */
export function lineBefore(file: ChangedFile | undefined, line: number): number | undefined {
  if (!file) return line;
  const placesOn = (side: Side): number[] => changedLines(file, side).map((row) => row.newLine);
  const { added, removed } = getOrCreate(shifts, file, () => ({
    added: placesOn("RIGHT"),
    removed: placesOn("LEFT"),
  }));
  const isUpTo = (place: number): boolean => place <= line;
  const addedSoFar = countLeading(added, isUpTo);
  return added[addedSoFar - 1] === line
    ? undefined
    : line - addedSoFar + countLeading(removed, isUpTo);
}
