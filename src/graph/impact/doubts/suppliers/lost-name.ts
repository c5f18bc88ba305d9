// A name whose definition is gone, and the questions that every search for its supplier asks.

import { groupBy, unique } from "../../../../core/collections.ts";
import type { ChangeGraph } from "../../../change-graph.ts";
import { type Path, qualifiedName, WILDCARD } from "../../../facts.ts";
import { ownNamespaces } from "../../../languages/cpp-namespaces.ts";
import { Resolver } from "../../../resolver.ts";
import type { CodeSymbol, SourceFile, Use } from "../../../source-file.ts";
import { type Missing, positionOf, type Value } from "../../../value.ts";
import { loadChangesByPath, loadFileChanges } from "../../changed-symbols.ts";
import { COMPILED_FILE } from "../build.ts";

/** A use whose definition is gone, and where that was looked for. */
export interface LostName {
  use: Use;
  was: CodeSymbol;
  within: Missing["within"];
  files: readonly SourceFile[];
  types: readonly CodeSymbol[];
}

/** Something that may supply the name. It is `plain` if it would hardly be there otherwise. */
export interface Supplier {
  reason: string;
  plain?: boolean;
}

/** Whether what the use's own file brings in has a say. It has none in what another module holds. */
export function readsOwnFile({ use, within, files }: LostName): boolean {
  return within !== "module" || files.includes(use.file);
}

/** Returns the changed files that the lookup read. Where files include others, any header may be read. */
export async function changedFilesInReach(
  graph: ChangeGraph,
  lost: LostName,
): Promise<readonly SourceFile[]> {
  const { language } = lost.use.file;
  const own = readsOwnFile(lost) ? [lost.use.file] : [];
  const read = new Set([...own, lost.was.file, ...lost.files].map(({ path }) => path));
  const { byPath, headers } = await graph.head.memo("changed sources", async () => {
    const all = (await loadFileChanges(graph)).flatMap(({ after }) => after?.source ?? []);
    return {
      byPath: new Map(all.map((file) => [file.path, file])),
      headers: all.filter(
        ({ path, language }) => language.mergesFiles && !COMPILED_FILE.test(path),
      ),
    };
  });
  const changed = [...read].sort().flatMap((path) => byPath.get(path) ?? []);
  return language.mergesFiles ? unique([...changed, ...headers]) : changed;
}

/** Whether a path that is written at a definition names nothing here, and named nothing before. */
export async function leadsOutside(
  graph: ChangeGraph,
  at: CodeSymbol,
  path: Path,
): Promise<boolean> {
  const isFound = ({ kind }: Value): boolean => kind === "symbols" || kind === "module";
  for (const workspace of [graph.head, graph.base]) {
    const resolver = new Resolver(workspace).into(at.definition);
    if (isFound(await resolver.evaluate(path, positionOf(at)))) return false;
  }
  const { family } = at.file.language;
  if (at.file.language.mergesFiles && at.definition.name === WILDCARD)
    return !(await ownNamespaces(graph.head)).has(path.at(-1) ?? "");
  if (!at.definition.onlyTypes) return true;
  // No one file stands for a namespace, so it is the repository's own if any file declares it.
  const declared = await graph.head.matches("^(package|namespace) +[^ ;{]+", family);
  return !["package", "namespace"].some((word) =>
    declared.has(`${word} ${path.slice(1).join(".")}`),
  );
}

/** Returns the definitions that had this one's name and place before the change. */
export async function twinsBefore(graph: ChangeGraph, symbol: CodeSymbol): Promise<CodeSymbol[]> {
  const change = (await loadChangesByPath(graph)).get(symbol.file.path);
  const isChanged =
    change?.after?.source === symbol.file &&
    (await Promise.all(change.after.chunks.map((chunk) => symbol.file.factsOf(chunk)))).includes(
      symbol.facts,
    );
  if (!isChanged) return [symbol];
  const { before } = change;
  const old = await graph.head.memo(`symbols before ${symbol.file.path}`, async () =>
    groupBy((await before?.source.symbols(before.chunks)) ?? [], ({ definition }) =>
      qualifiedName(definition),
    ),
  );
  return old.get(qualifiedName(symbol.definition)) ?? [];
}
