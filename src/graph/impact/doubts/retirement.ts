// Tells a definition that is retired from one that something else has replaced.

import { contains } from "../../../core/change/diff.ts";
import { groupBy } from "../../../core/collections.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { qualifiedName, referencedName } from "../../facts.ts";
import type { CodeSymbol, Use } from "../../source-file.ts";
import { sameNames, symbolKey } from "../../value.ts";
import { filesEditing, linesMentioning } from "../change-index.ts";
import { type FileChange, loadChangesByPath } from "../changed-symbols.ts";
import { textOf } from "./lines.ts";

/**
 * Whether the change shows that a name is meant to go. Whoever replaces a definition with a
 * library's keeps its uses. So it is retired if the change renames it or takes other uses of it
 * away, and adds none.
 */
export function isRetired(graph: ChangeGraph, was: CodeSymbol): Promise<boolean> {
  return graph.head.memo(`retired ${symbolKey(was)}`, async () => {
    const { name } = was.definition;
    const changes = await loadChangesByPath(graph);
    const isWrittenAnew = filesEditing(graph, "RIGHT", name).some(({ path }) => changes.has(path));
    if (isWrittenAnew || callsInherited(was)) return false;
    return isRenamed(was, changes.get(was.file.path)) || dropsOtherUse(graph, was);
  });
}

/**
 * Whether the file gains a function that differs only in its name. One whose name holds the old one
 * may be what a generator makes the old one from.
 */
function isRenamed(was: CodeSymbol, change: FileChange | undefined): boolean {
  const { name, kind, lines, container } = was.definition;
  if (kind !== "function" || lines.end - lines.start < 2) return false;
  const rest = textOf(was).replace(name, "");
  return (change?.symbols ?? []).some(({ before, after: [added] }) => {
    if (before.length > 0 || !added || !sameNames(added.definition.container, container))
      return false;
    const other = added.definition.name;
    return (
      !other.toLowerCase().includes(name.toLowerCase()) && textOf(added).replace(other, "") === rest
    );
  });
}

/** Whether the change edits or removes a use of the definition's name, outside the definition. */
export async function dropsOtherUse(graph: ChangeGraph, was: CodeSymbol): Promise<boolean> {
  return (await droppedUses(graph, was)).length > 0;
}

/** Returns those uses, as they were before the change. */
export function droppedUses(graph: ChangeGraph, was: CodeSymbol): Promise<Use[]> {
  return graph.head.memo(`dropped uses ${symbolKey(was)}`, async () => {
    const { name } = was.definition;
    const changes = await loadChangesByPath(graph);
    const uses: Use[] = [];
    for (const [file, lines] of groupBy(linesMentioning(graph, "LEFT", name), ({ file }) => file)) {
      const change = changes.get(file.path);
      const removed = new Set(lines.map(({ row }) => row.oldLine));
      if (change) uses.push(...(await usesDroppedIn(change, removed, was)));
    }
    return uses;
  });
}

/**
 * Whether a top-level name begins as several that its file keeps do, as with `uv_` or `SDL_`. Where
 * there are no namespaces, that marks it as the project's own.
 */
export async function hasProjectPrefix({ head }: ChangeGraph, was: CodeSymbol): Promise<boolean> {
  const [prefix] = /^[a-z]+_/i.exec(was.definition.name) ?? [];
  if (!prefix || was.definition.isMember) return false;
  return head.memo(`prefix ${prefix} ${was.file.path}`, async () => {
    const kept = (await (await head.file(was.file.path))?.symbols()) ?? [];
    return kept.filter(({ definition: d }) => !d.scope && d.name.startsWith(prefix)).length > 2;
  });
}

/** Whether the object now has a type other than the one that lost the member. */
export function isRetyped(was: CodeSymbol, types: readonly CodeSymbol[]): boolean {
  const { container, isMember } = was.definition;
  const homeOf = ({ file, definition }: CodeSymbol): string =>
    file.language.homeOf?.(file.path, definition) ?? file.path;
  const isHolder = (type: CodeSymbol): boolean =>
    qualifiedName(type.definition) === container.join(".") && homeOf(type) === homeOf(was);
  return isMember && !types.some(isHolder);
}

/** Whether a method calls on its type's base. Rust's `super` is a module, and Java's `? super T` a bound. */
export function callsInherited(method: CodeSymbol): boolean {
  const { family } = method.file.language;
  if (family === "rust" || family === "go") return false;
  const keyword = family === "csharp" ? /\bbase\./ : /(?<!\? )\bsuper\b|\bparent::/;
  return keyword.test(textOf(method));
}

/**
 * Returns the uses that a file loses on the `removed` lines. A file that is deleted may be the
 * definition's own test, and what is removed beside the definition may move away with it.
 */
async function usesDroppedIn(
  { before, after, symbols }: FileChange,
  removed: ReadonlySet<number>,
  was: CodeSymbol,
): Promise<Use[]> {
  const { name } = was.definition;
  if (!before || !after) return [];
  const gone = symbols.flatMap((symbol) => (symbol.after.length === 0 ? symbol.before : []));
  const beside = before.source === was.file ? [was, ...gone] : [];
  // In a script's own file, a name that is not called is most often in a list of exports.
  const mustBeCall = before.source === was.file && was.file.language.family === "script";
  return (await before.source.uses(before.chunks)).filter(
    ({ reference, reference: { line } }) =>
      removed.has(line) &&
      reference.role !== "import" &&
      (!mustBeCall || reference.arguments !== undefined) &&
      referencedName(reference) === name &&
      !beside.some(({ definition }) => contains(definition.lines, { start: line, end: line })),
  );
}
