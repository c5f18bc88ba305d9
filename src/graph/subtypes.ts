// Finds the types that extend or implement a type.

import { type Definition, isType } from "./facts.ts";
import { extendedBy, findSupertypes } from "./lookup/hierarchy.ts";
import { findTypeParts } from "./lookup/scope.ts";
import { Resolver } from "./resolver.ts";
import type { CodeSymbol, SourceFile } from "./source-file.ts";
import { symbolKey } from "./value.ts";
import type { Workspace } from "./workspace.ts";

/** How many files a question to the graph may read. The checks keep a count of their own. */
const MAX_FILES = 1000;

type OpenFile = (path: string) => Promise<SourceFile | undefined>;

function openingAFew(workspace: Workspace): OpenFile {
  let left = MAX_FILES;
  return async (path) => (left-- > 0 ? workspace.file(path) : undefined);
}

/**
 * Finds the declarations that name the type as a supertype, and those that name them, and so on.
 */
export async function findSubtypes(
  workspace: Workspace,
  type: CodeSymbol,
  open: OpenFile = openingAFew(workspace),
): Promise<CodeSymbol[]> {
  const found = new Map<Definition, CodeSymbol>();
  const seen = new Set([symbolKey(type)]);
  let generation = [type];
  while (generation.length > 0) {
    const keys = new Set(generation.map(symbolKey));
    const names = generation.map(({ definition }) => definition.name);
    generation = [];
    for (const candidate of await declarationsNaming(workspace, names, type, open)) {
      const { supertypes } = await findSupertypes(new Resolver(workspace), candidate);
      const isNew = !found.has(candidate.definition);
      if (!isNew || !supertypes.flat().some((supertype) => keys.has(symbolKey(supertype))))
        continue;
      found.set(candidate.definition, candidate);
      if (isType(candidate.definition) && !seen.has(symbolKey(candidate)))
        generation.push(candidate);
      seen.add(symbolKey(candidate));
    }
  }
  return [...found.values()];
}

async function declarationsNaming(
  workspace: Workspace,
  names: string[],
  type: CodeSymbol,
  open: OpenFile,
): Promise<CodeSymbol[]> {
  const found: CodeSymbol[] = [];
  for (const [name, paths] of await workspace.filesMentioning(names, type.file.language.family)) {
    for (const path of paths) {
      const file = await open(path);
      const chunks = file?.chunks.filter(
        ({ code }) => file.chunks.length === 1 || /\b(extends|implements)\b/.test(code),
      );
      // The supertype may be named through an alias, which the import's own chunk mentions.
      const isAliased = file?.text.includes(`${name} as `);
      const symbols =
        (await file?.symbols(chunks?.filter(({ code }) => isAliased || code.includes(name)))) ?? [];
      found.push(...symbols.filter(({ definition }) => definition.supertypes?.length));
    }
  }
  return found;
}

/** Returns the type whose members a subtype's declaration shows or adds to. */
export function findDeclaredType(
  resolver: Resolver,
  declaration: CodeSymbol,
): Promise<CodeSymbol[]> {
  return declaration.definition.kind === "extension"
    ? extendedBy(resolver, declaration)
    : findTypeParts(resolver, declaration);
}
