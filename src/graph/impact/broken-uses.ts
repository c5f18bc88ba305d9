// Searches the repository for existing uses that a change breaks.

import { isOneOf, unique } from "../../core/collections.ts";
import type { ChangeGraph } from "../change-graph.ts";
import { CONSTRUCTOR, isType, referencedName, WHOLE_EXPORT } from "../facts.ts";
import type { UseSigns } from "../language.ts";
import { Resolver } from "../resolver.ts";
import type { CodeSymbol, SourceFile, Use } from "../source-file.ts";
import { moduleWord, nameInCode } from "../uses.ts";
import { NameList } from "../words.ts";
import type { Breakage } from "./breakage.ts";
import {
  type ChangedSymbol,
  type FileChange,
  isFirstConstructor,
  loadFileChanges,
  mayBreakUses,
} from "./changed-symbols.ts";
import { checkExistingUse } from "./check-existing-use.ts";
import { doubtAboutBuild } from "./doubts/build.ts";
import { findLikelyFiles } from "./likely-files.ts";
import { SearchCoverage } from "./search-coverage.ts";
import { withPositions } from "./search-progress.ts";
import { SymbolChanges } from "./symbol-changes.ts";
import { findUseSigns } from "./use-signs.ts";

/**
 * Finds uses on lines that the change leaves alone, which worked before it and do not after.
 * Each is resolved at both ends, so whatever was broken already, or cannot be followed, stays out.
 */
export async function findBrokenUses(graph: ChangeGraph): Promise<Breakage[]> {
  const changes = await loadFileChanges(graph);
  const suspects = changes.flatMap(({ symbols }) =>
    symbols.filter((symbol) => mayBreakUses(symbol) || isFirstConstructor(symbol, symbols)),
  );
  const gone = graph.change.snapshot.files.flatMap(({ change, path, oldPath }) =>
    change === "deleted" ? path : change === "renamed" ? (oldPath ?? []) : [],
  );
  const symbols = suspects.flatMap(({ before, after }) => before[0] ?? after[0] ?? []);
  const indirect = [
    ...(await namesOfLostWildcards(graph, changes)),
    ...(await findSubclassNames(graph, suspects)),
  ];
  const named = symbols.filter((symbol) => !isDefaultExport(symbol));
  const names = new Set([...named.map(({ definition }) => nameInCode(definition)), ...indirect]);
  const defaults = suspects
    .filter(({ before: [old] }) => old && isDefaultExport(old))
    .map(({ file }) => file.path);
  const modules = unique(
    [...gone, ...defaults].flatMap((path) => [
      moduleWord(path),
      ...(/\bindex\./.test(path) ? ["index"] : []),
    ]),
  );

  const terms = [...names, ...modules];
  const mentions = await graph.head.filesMentioning(terms);
  const paths = await findLikelyFiles(graph.head, terms, mentions, symbols);
  const moved = new Set(
    changes.flatMap(({ file }) => (file.change === "renamed" ? file.path : [])),
  );
  const coverage = SearchCoverage.of(graph);
  for (const path of gone) coverage.searchedFor(graph.base.languageOf(path));
  for (const { file } of symbols) coverage.searchedFor(file.language);
  const likely = new Set([...paths, ...moved]);
  const signs = await findUseSigns(graph.head, suspects, new Set([...indirect, ...modules]));
  const sought = { signs, names, modules: new NameList(modules), terms: new NameList(terms) };
  const changed = new SymbolChanges(changes);
  const found: Breakage[] = [];
  const all = unique([...likely, ...[...mentions.values()].flat()]);
  for (const path of withPositions(graph, "old uses", all)) {
    coverage.noteIfUnparsed(path);
    if (graph.change.isExcused(path) || !(await coverage.isSearched(path))) continue;
    const file = await (likely.has(path) ? coverage.open(path) : coverage.openUnlikely(path));
    for (const use of file ? await usesToCheck(file, sought, moved.has(path)) : []) {
      const breakage = await checkExistingUse(graph, use, changed);
      if (!breakage) continue;
      const doubt =
        breakage.doubt ?? (await doubtAboutBuild(graph.head, path, breakage.cause.path));
      found.push({ ...breakage, doubt });
    }
  }
  return found;
}

/** Whether it is what a script exports without a name, which its users reach by the module's name. */
function isDefaultExport({ file, definition: { name, isMember } }: CodeSymbol): boolean {
  return file.language.family === "script" && !isMember && isOneOf(name, ["default", WHOLE_EXPORT]);
}

/**
 * Returns the subclasses of each class whose constructor changes, since an inherited constructor is
 * called by a subclass's name.
 */
async function findSubclassNames(graph: ChangeGraph, suspects: ChangedSymbol[]): Promise<string[]> {
  const names: string[] = [];
  for (const { file, before, after } of suspects) {
    const symbol = after[0] ?? before[0];
    if (symbol?.definition.name !== CONSTRUCTOR || !symbol.file.language.inheritsConstructors)
      continue;
    const { container } = symbol.definition;
    const source = await graph.head.file(file.path);
    const namesakes = await source?.declared(nameInCode(symbol.definition), container[0]);
    const owner = namesakes?.find(({ definition }) => isType(definition));
    const subclasses = owner ? await SearchCoverage.of(graph).subtypesOf(owner) : [];
    names.push(...subclasses.map(({ definition }) => definition.name));
  }
  return names;
}

/** Returns the names that a removed `export *` takes away, which its own file never mentions. */
async function namesOfLostWildcards(graph: ChangeGraph, changes: FileChange[]): Promise<string[]> {
  const { base } = graph;
  const names: string[] = [];
  for (const { before, after } of changes) {
    const wildcards = async (side: FileChange["after"]): Promise<CodeSymbol[]> =>
      ((await side?.source.symbols(side.chunks)) ?? []).filter(
        ({ definition }) => definition.name === "*" && definition.seen !== "inside",
      );
    const kept = (await wildcards(after)).map(({ definition }) => String(definition.value));
    for (const wildcard of (await wildcards(before)).filter(
      ({ definition }) => !kept.includes(String(definition.value)),
    )) {
      SearchCoverage.of(graph).searchedFor(wildcard.file.language);
      const value = await new Resolver(base).follow(wildcard);
      const [path] =
        value.kind === "module" && !value.module.isNamespace ? await value.module.files("") : [];
      const symbols = (await (await base.file(path ?? ""))?.symbols()) ?? [];
      names.push(
        ...symbols
          .filter(
            ({ definition: d }) => d.container.length === 0 && !d.scope && d.seen !== "inside",
          )
          .filter((symbol) => !isDefaultExport(symbol))
          .map(({ definition }) => definition.name),
      );
    }
  }
  return names;
}

/** What the search looks for. The terms are the names and the words of the modules together. */
interface Sought {
  names: Set<string>;
  modules: NameList;
  terms: NameList;
  signs: ReadonlyMap<string, UseSigns>;
}

async function usesToCheck(
  file: SourceFile,
  { names, modules, terms, signs }: Sought,
  isMoved: boolean,
): Promise<Use[]> {
  const words = terms
    .foundIn(file.text)
    .filter((word) => signs.get(word)?.inText(file.text) ?? true);
  if (words.length === 0 && !isMoved) return [];
  const namesModule = (specifier = ""): boolean => modules.foundIn(specifier).length > 0;
  const chunks = isMoved
    ? file.chunks
    : unique(words.flatMap((word) => file.chunksMentioning(word)));
  const imports = (await file.symbols(chunks))
    .map(({ definition }) => definition)
    .filter(({ kind }) => kind === "import");
  const aliases = imports.filter(
    ({ value }) =>
      names.has(value?.at(-1) ?? "") ||
      ((value?.at(-1) === "default" ||
        (value?.length === 1 && file.language.family === "script")) &&
        namesModule(value[0])),
  );
  const wanted = new Set([CONSTRUCTOR, ...words, ...aliases.map(({ name }) => name)]);
  const all = unique([...chunks, ...aliases.flatMap(({ name }) => file.chunksMentioning(name))]);
  return (await file.uses(all)).filter(({ reference }) => {
    const isModuleImport =
      reference.role === "import" && (isMoved || namesModule(reference.path[0]));
    const name = referencedName(reference);
    return (
      isModuleImport || (wanted.has(name) && (signs.get(name)?.inPath(reference.path) ?? true))
    );
  });
}
