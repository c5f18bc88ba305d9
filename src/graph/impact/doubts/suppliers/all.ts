// Finds what may supply a name from outside the repository, now that its definition is gone.

import type { ChangeGraph } from "../../../change-graph.ts";
import { qualifiedName, referencedName } from "../../../facts.ts";
import { definitionsIn } from "../../../source-file.ts";
import { linesMentioning } from "../../change-index.ts";
import { textOf } from "../lines.ts";
import { isRetired } from "../retirement.ts";
import { supplyingImports } from "./imports.ts";
import { supplyingLines } from "./lines.ts";
import type { LostName, Supplier } from "./lost-name.ts";
import { supplyingHeaders, supplyingMacros } from "./preprocessor.ts";
import { supplyingSupertypes } from "./supertypes.ts";

/**
 * Returns why a removed name may now come from outside. A supplier that is not plain counts only if
 * nothing shows that the name is retired.
 */
export async function doubtAboutSuppliers(
  graph: ChangeGraph,
  lost: LostName,
): Promise<string | undefined> {
  const suppliers = [
    ...(await supplyingImports(graph, lost)),
    ...(await supplyingHeaders(graph, lost)),
    ...(await supplyingMacros(graph, lost)),
    ...(await supplyingSupertypes(graph, lost)),
    ...(await supplyingLines(graph, lost)),
    ...standardNames(lost),
    ...defaultImports(graph, lost),
    ...namespaceAliases(graph, lost),
  ];
  const plain = suppliers.find((supplier) => supplier.plain);
  if (plain || suppliers.length === 0) return plain?.reason;
  return (await isRetired(graph, lost.was)) ? undefined : suppliers[0]?.reason;
}

/** Finds that the language has the name too, or has the type that the repository only added to. */
function standardNames({ use, was, within, types }: LostName): Supplier[] {
  const { language } = use.file;
  const [first = ""] = use.reference.path;
  const isImported = definitionsIn(use.facts, first).some(({ kind }) => kind === "import");
  const names = [
    ...(within === "type" || isImported ? [] : [first]),
    // A definition in the standard library's own namespace stands in for that library's.
    ...(language.overloads && !was.definition.isMember ? was.definition.container.slice(0, 1) : []),
    ...(language.reopensTypes
      ? [referencedName(use.reference), ...types.map(({ definition }) => qualifiedName(definition))]
      : []),
  ];
  const wrapsGlobal = textOf(was).includes(`\\${first}(`);
  return names.some(language.isGlobal) || wrapsGlobal
    ? [{ reason: "the language may provide it" }]
    : [];
}

/**
 * Finds that a Kotlin file drops its import of a function and keeps the use, as it does when the
 * standard library gains that function.
 */
function defaultImports(graph: ChangeGraph, { use, was }: LostName): Supplier[] {
  const { name, kind } = was.definition;
  if (use.file.language.grammar !== "kotlin" || kind === "class") return [];
  const isDropped = linesMentioning(graph, "LEFT", name).some(
    ({ file, row }) =>
      file.path === use.file.path && row.text.trim() === `import ${qualifiedName(was.definition)}`,
  );
  return isDropped
    ? [{ reason: "its import goes too, so the language may provide it", plain: true }]
    : [];
}

/** Finds that the namespace through which C++ reaches the name is now an alias of another. */
function namespaceAliases(graph: ChangeGraph, { use }: LostName): Supplier[] {
  const [first = ""] = use.reference.path;
  const isAliased = linesMentioning(graph, "RIGHT", first).some(
    ({ row }) => /^namespace (\w+) *=/.exec(row.text)?.[1] === first,
  );
  return isAliased
    ? [{ reason: `\`${first}\` may now be a library's namespace`, plain: true }]
    : [];
}
