// Looks names up in modules, packages and namespaces.

import { CLOSED, DYNAMIC, mostOpen, UNSEEN, WILDCARD } from "../facts.ts";
import { FileGroup } from "../file-group.ts";
import type { Module } from "../language.ts";
import type { Resolver } from "../resolver.ts";
import type { CodeSymbol } from "../source-file.ts";
import { canBeUsedAs, type Missing, sameNames, type UsedAs, type Value } from "../value.ts";

type Viewpoint = "inside" | "outside";

/** Looks a name up in a module: its own declarations, then the modules below, then its wildcards. */
export async function memberOfModule(
  resolver: Resolver,
  module: Module,
  name: string,
  usedAs: UsedAs,
  from: Viewpoint = "outside",
  wildcards: "follow" | "skip" = "follow",
): Promise<Value> {
  const group = await FileGroup.of(resolver.workspace, await module.files(name));
  const declared = async (wanted: string): Promise<CodeSymbol[]> => {
    const found = await group.declared(wanted, module.container[0]);
    return found.filter(
      ({ definition, file }) =>
        sameNames(definition.container, module.container) &&
        (definition.seen ?? from) === from &&
        !resolver.isFollowing(definition) &&
        canBeUsedAs(definition, usedAs, file.language),
    );
  };

  // A namespace is declared by many files, so no one of them stands for it.
  const symbols = (await declared(name)).filter(
    ({ definition }) => !module.isNamespace || definition.kind !== "module",
  );
  if (symbols.length > 0) return resolver.valueOf(symbols, usedAs);
  const child = await module.child?.(name);
  if (child && !(module.isNamespace && child.isNamespace)) return { kind: "module", module: child };

  let open = mostOpen(module.open, group.isComplete ? CLOSED : DYNAMIC);
  if (module.isNamespace)
    return {
      kind: "missing",
      open,
      searched: [],
      within: "namespace",
      namespaces: child && [child],
    };
  const searched = [...group.files];
  // Where a package is a folder, an import serves only the file that has it.
  const isPassedOn = from === "inside" || !group.files[0]?.language.importsFolders;
  const followsWildcards =
    wildcards === "follow" && isPassedOn && !(await isDeepInWildcards(resolver, group, module));
  for (const wildcard of followsWildcards ? await declared(WILDCARD) : []) {
    // A path does not begin with a name that it brings itself.
    if (wildcard.definition.value?.[0] === name && from === "inside") continue;
    const value = await throughWildcard(resolver, wildcard, name, usedAs);
    if (value.kind !== "missing") return value;
    open = mostOpen(open, value.open);
    searched.push(...value.searched);
  }
  return {
    kind: "missing",
    open: mostOpen(open, await group.opennessFor(name)),
    searched,
    within: "module",
  };
}

/**
 * Whether the lookup is for a wildcard's path, on behalf of another wildcard's. One may begin with a
 * name that a second brings, but to go on would try them all in every order.
 */
async function isDeepInWildcards(
  resolver: Resolver,
  group: FileGroup,
  { container }: Module,
): Promise<boolean> {
  const followed = (await group.declared(WILDCARD, container[0])).filter(
    ({ definition }) =>
      sameNames(definition.container, container) && resolver.isFollowing(definition),
  );
  return followed.length > 1;
}

async function throughWildcard(
  resolver: Resolver,
  wildcard: CodeSymbol,
  name: string,
  usedAs: UsedAs,
): Promise<Value> {
  const source = await resolver.follow(wildcard);
  const isReadable =
    source.kind !== "unknown" && (source.kind !== "missing" || source.namespaces?.length);
  if (isReadable) return resolver.into(wildcard.definition).step(source, name, usedAs);
  const { language } = wildcard.file;
  const open = language.hoists ? DYNAMIC : UNSEEN;
  return { kind: "missing", open, searched: [], within: "module" } satisfies Missing;
}
