// Finds the imports that may supply a name from outside the repository.

import { getOrCreate } from "../../../../core/collections.ts";
import type { ChangeGraph } from "../../../change-graph.ts";
import {
  CONSTRUCTOR,
  type Definition,
  type Facts,
  referencedName,
  WILDCARD,
} from "../../../facts.ts";
import { type CodeSymbol, definitionsIn, type SourceFile, type Use } from "../../../source-file.ts";
import { sameNames } from "../../../value.ts";
import { BUILD_FILE, changesFileMatching } from "../moved.ts";
import { hasOwnSignature, isBeyondLibraries } from "../own-function.ts";
import {
  changedFilesInReach,
  type LostName,
  leadsOutside,
  readsOwnFile,
  type Supplier,
  twinsBefore,
} from "./lost-name.ts";

/** Finds the imports in reach of the use that lead out of the repository and can bring the name. */
export async function supplyingImports(graph: ChangeGraph, lost: LostName): Promise<Supplier[]> {
  const { use, was } = lost;
  const isOfType = lost.within === "type";
  const { language } = use.file;
  const { path } = use.reference;
  const found: Supplier[] = [];
  for (const symbol of await importsInReach(graph, lost)) {
    const { definition } = symbol;
    const isNamed =
      (definition.name === path[0] && !beginsWithLocal(use)) ||
      (!isOfType && definition.name === path.at(-1));
    // What an import adds to a type is called on an object, and so replaces no static method.
    const isOfObject = !was.definition.static || was.definition.isExtension === true;
    const bringsMembers = isOfType && isOfObject && language.bringsMembers?.(definition) === true;
    const bringsNames =
      definition.name === WILDCARD &&
      !isOfType &&
      // A path from the root of all packages owes nothing to other imports.
      path[0] !== "@" &&
      !(definition.onlyTypes && path.length === 1 && was.definition.kind === "function");
    if (!isNamed && !bringsMembers && !bringsNames) continue;
    if (!definition.value || !(await leadsOutside(graph, symbol, definition.value))) continue;
    const isNew = !(await twinsBefore(graph, symbol)).some(({ definition: old }) =>
      sameNames(old.value ?? [], definition.value ?? []),
    );
    // Most files have had such imports all along, and `isGlobal` knows the names that matter.
    const isCommonplace = !bringsNames || definition.onlyTypes || definition.value[0] === "std";
    // A library would need the same namespaces too, to have had a name that the use qualifies,
    // unless the import stands in that very namespace.
    const isQualified = path.length > 1 && path.at(-1) === was.definition.name;
    const isBesideIt =
      isQualified && symbol.file === use.file && definition.container.at(-1) !== path.at(-2);
    const mayHaveHadIt = !isCommonplace && !isBesideIt && !(await hasOwnSignature(graph, was));
    if (isNamed || isNew || mayHaveHadIt || (await mayHaveGrown(graph, lost, definition)))
      found.push({
        reason: `an import in ${symbol.file.path} may supply it`,
        plain: isNamed || (isNew && bringsNames && !definition.onlyTypes),
      });
  }
  return found;
}

/** Whether a use's first name is a local variable, which hides any import of that name. */
function beginsWithLocal({ facts, reference: { path, offset } }: Use): boolean {
  return definitionsIn(facts, path[0] ?? "").some(
    ({ kind, scope, span }) =>
      kind === "variable" && scope && span[1] <= offset && offset < scope[1],
  );
}

/** Whether a new version of a library may have the name behind an old import. */
async function mayHaveGrown(
  graph: ChangeGraph,
  { was, within, types }: LostName,
  imported: Definition,
): Promise<boolean> {
  if (!changesFileMatching(graph, BUILD_FILE)) return false;
  if (within !== "type" || !imported.onlyTypes) return !(await isBeyondLibraries(graph, was));
  // A namespace's extensions are for the library's own types, and those that descend from them.
  return hasOutsideSupertype(types) && !(await hasOwnSignature(graph, was));
}

/** Whether one of a hierarchy's types has a supertype that is not among them, other than `IDisposable`. */
export function hasOutsideSupertype(types: readonly CodeSymbol[]): boolean {
  const known = new Set(["IDisposable", ...types.map(({ definition }) => definition.name)]);
  return types.some(({ definition }) =>
    definition.supertypes?.some(({ path }) => !known.has(path.at(-1) ?? "")),
  );
}

/** Returns why a bare call may reach a library's overload, beside the one that it does not fit. */
export async function doubtAboutImportedOverload(
  graph: ChangeGraph,
  use: Use,
  target: CodeSymbol,
): Promise<string | undefined> {
  const { isMember, name } = target.definition;
  // A method of the class around the call hides all that is imported.
  const isHiding = isMember && (target.file === use.file || name === CONSTRUCTOR);
  if (!use.file.language.overloads || use.reference.path.length > 1 || isHiding) return undefined;
  const lost = { use, was: target, within: "scope" as const, files: [], types: [] };
  return (await supplyingImports(graph, lost))[0]?.reason;
}

const ownImports = new WeakMap<Facts, Definition[]>();

/** Returns the imports of the use's file, and those that changed files pass on to it. */
async function importsInReach(graph: ChangeGraph, lost: LostName): Promise<CodeSymbol[]> {
  const { file, facts, reference } = lost.use;
  const passedOn = (await changedFilesInReach(graph, lost)).filter((other) => other !== file);
  const names = [WILDCARD, reference.path[0] ?? "", referencedName(reference)];
  const declaredIn = async (source: SourceFile): Promise<CodeSymbol[]> =>
    (await Promise.all(names.map((name) => source.declared(name)))).flat();
  const around = getOrCreate(ownImports, facts, () =>
    facts.definitions.filter(({ kind }) => kind === "import"),
  )
    .filter(({ scope }) => !scope || (scope[0] <= reference.offset && reference.offset < scope[1]))
    .map((definition) => ({ file, facts, definition }));
  return [
    ...(readsOwnFile(lost) ? [...(await declaredIn(file)), ...around] : []),
    ...(await Promise.all(passedOn.map(declaredIn)))
      .flat()
      .filter(({ definition }) => definition.seen !== "inside" && lost.within !== "type"),
  ].filter(({ definition }) => definition.kind === "import");
}
