// Searches the repository for uses of the fields, constants and enum members that a change removes.

import { groupBy } from "../../core/collections.ts";
import type { ChangeGraph } from "../change-graph.ts";
import { isType, ownerName, qualifiedName, referencedName } from "../facts.ts";
import { Resolver } from "../resolver.ts";
import type { CodeSymbol } from "../source-file.ts";
import type { Breakage } from "./breakage.ts";
import { type FileChange, loadFileChanges } from "./changed-symbols.ts";
import { checkExistingUse } from "./check-existing-use.ts";
import { doubtAboutBuild } from "./doubts/build.ts";
import { doubtAboutField } from "./doubts/field.ts";
import { SearchCoverage } from "./search-coverage.ts";
import { SymbolChanges } from "./symbol-changes.ts";

const FEW_FILES = 12;

/**
 * Finds the untouched uses of removed fields. Fields have common names, so one that many files
 * mention is sought only in those that also name its type.
 */
export async function findUsesOfLostFields(graph: ChangeGraph): Promise<Breakage[]> {
  const lost: { change: FileChange; field: CodeSymbol }[] = [];
  for (const change of await loadFileChanges(graph))
    for (const field of await lostFields(change)) lost.push({ change, field });
  const words = ({ definition }: CodeSymbol): string[] => [
    definition.name,
    ownerName(definition) ?? "",
  ];
  const mentions = await graph.head.filesMentioning(lost.flatMap(({ field }) => words(field)));
  const found: Breakage[] = [];
  for (const { change, field } of lost) {
    const { name } = field.definition;
    const [all = [], withType = []] = words(field).map((word) => mentions.get(word));
    const likely = new Set(all.length > FEW_FILES ? withType : all);
    const removal = new SymbolChanges([
      { ...change, symbols: [{ file: change.file, before: [field], after: [] }] },
    ]);
    for (const path of all.filter((other) => likely.has(other))) {
      const isKin = graph.head.languageOf(path)?.family === field.file.language.family;
      if (!isKin || graph.change.isExcused(path)) continue;
      const file = await SearchCoverage.of(graph).open(path);
      for (const use of (await file?.uses(file.chunksMentioning(name))) ?? []) {
        if (referencedName(use.reference) !== name) continue;
        const now = await Resolver.resolve(graph.head, use);
        if (now.kind !== "missing" || !now.types?.some((type) => isOwner(type, field))) continue;
        const breakage = await checkExistingUse(graph, use, removal);
        if (!breakage) continue;
        const doubt =
          breakage.doubt ??
          (await doubtAboutField(graph, use, now, field)) ??
          (await doubtAboutBuild(graph.head, path, change.file.path));
        found.push({ ...breakage, doubt });
      }
    }
  }
  return found;
}

function isOwner({ definition }: CodeSymbol, field: CodeSymbol): boolean {
  return qualifiedName(definition) === field.definition.container.join(".");
}

/** Returns the fields that a file's types lose. A type that goes as a whole is reported as such. */
async function lostFields({ before, after }: FileChange): Promise<CodeSymbol[]> {
  if (!before || !after) return [];
  const now = await after.source.symbols(after.chunks);
  const kept = new Set(now.flatMap(({ definition: d }) => (d.scope ? [] : qualifiedName(d))));
  const types = new Set(
    now
      .filter(({ definition }) => isType(definition) || definition.kind === "extension")
      .map(({ definition }) => qualifiedName(definition)),
  );
  const lost = (await before.source.symbols(before.chunks)).filter(
    ({ definition }) =>
      definition.kind === "variable" &&
      definition.isMember &&
      !definition.container.some((outer) => outer.startsWith("<")) &&
      types.has(definition.container.join(".")) &&
      !kept.has(qualifiedName(definition)),
  );
  // A field may be set in several places.
  return [...groupBy(lost, ({ definition }) => qualifiedName(definition)).values()].flatMap(
    (same) => same.slice(0, 1),
  );
}
