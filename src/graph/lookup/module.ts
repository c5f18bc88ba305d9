import { CLOSED, DYNAMIC, type Openness, UNSEEN, WILDCARD, widest } from "../facts.ts";
import type { Module } from "../language.ts";
import type { Resolver } from "../resolver.ts";
import type { SourceFile, Sym } from "../source-file.ts";
import { type Missing, sameNames, serves, type Value, type Want } from "../value.ts";

type Viewpoint = "inside" | "outside";

/** Looks a name up in a module: its own declarations, then the modules below, then its wildcards. */
export async function memberOfModule(
  resolver: Resolver,
  module: Module,
  name: string,
  want: Want,
  from: Viewpoint = "outside",
  wildcards: "follow" | "skip" = "follow",
): Promise<Value> {
  const loaded = await Promise.all(
    (await module.files(name)).map((path) => resolver.workspace.file(path)),
  );
  const files = loaded.filter((file) => file !== undefined);
  const declared = async (wanted: string): Promise<Sym[]> => {
    const found = await Promise.all(
      files.map((file) => file.declared(wanted, module.container[0])),
    );
    return found
      .flat()
      .filter(
        ({ definition, file }) =>
          sameNames(definition.container, module.container) &&
          (definition.seen ?? from) === from &&
          !resolver.isFollowing(definition) &&
          serves(definition, want, file.language),
      );
  };

  // A namespace is declared by many files, so no one of them stands for it.
  const symbols = (await declared(name)).filter(
    ({ definition }) => !module.isNamespace || definition.kind !== "module",
  );
  if (symbols.length > 0) return resolver.valueOf(symbols, want);
  const child = await module.child?.(name);
  if (child && !module.isNamespace) return { kind: "module", module: child };

  let open = widest(module.open, files.length < loaded.length ? DYNAMIC : CLOSED);
  if (module.isNamespace)
    return {
      kind: "missing",
      open,
      searched: [],
      within: "namespace",
      namespaces: child && [child],
    };
  const searched = [...files];
  for (const wildcard of wildcards === "follow" ? await declared(WILDCARD) : []) {
    const value = await throughWildcard(resolver, wildcard, name, want);
    if (value.kind !== "missing") return value;
    open = widest(open, value.open);
    searched.push(...value.searched);
  }
  return {
    kind: "missing",
    open: widest(open, await opennessOf(files)),
    searched,
    within: "module",
  };
}

async function throughWildcard(
  resolver: Resolver,
  wildcard: Sym,
  name: string,
  want: Want,
): Promise<Value> {
  const source = await resolver.follow(wildcard);
  const isReadable =
    source.kind !== "unknown" && (source.kind !== "missing" || source.namespaces?.length);
  if (isReadable) return resolver.into(wildcard.definition).step(source, name, want);
  const { language } = wildcard.file;
  const open = language.hoists ? DYNAMIC : UNSEEN;
  return { kind: "missing", open, searched: [], within: "module" } satisfies Missing;
}

/** Only the chunks that are parsed anyway can make a file open, so this reads no more of it. */
async function opennessOf(files: readonly SourceFile[]): Promise<Openness> {
  const facts = await Promise.all(
    files.flatMap((file) => file.general.map((chunk) => file.factsOf(chunk))),
  );
  return widest(...facts.map(({ open }) => open));
}
