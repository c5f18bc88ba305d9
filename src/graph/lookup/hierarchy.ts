// Traces the supertypes of a type, and the extensions that add to each.

import { unique } from "../../core/collections.ts";
import {
  CLOSED,
  FOREIGN,
  INSTANCE,
  isType,
  mostOpen,
  type Openness,
  type Supertype,
  UNSEEN,
} from "../facts.ts";
import { FileGroup } from "../file-group.ts";
import type { Resolver } from "../resolver.ts";
import type { CodeSymbol, SourceFile } from "../source-file.ts";
import { positionOf, sameNames, symbolKey, type Value } from "../value.ts";

/** One type of a hierarchy: all its declarations, and the extensions that add to it. */
export interface Level {
  parts: CodeSymbol[];
  files: SourceFile[];
  /** The files that may add members from outside the type's body. */
  extending: FileGroup;
  serves?: Supertype["serves"];
}

export interface Hierarchy {
  levels: Level[];
  open: Openness;
}

/** Base types from a standard library that bring no member worth knowing of. */
const EMPTY_BASES = /^(object|Object|ABC|Generic|Protocol|BasicObject)$/;

/** Returns the type and all that it inherits from, breadth first. */
export async function loadHierarchy(resolver: Resolver, type: CodeSymbol[]): Promise<Hierarchy> {
  const known = resolver.workspace.memo("hierarchies", () => new Map<string, Hierarchy>());
  const key = type
    .map(({ file, definition }) => `${file.path}:${definition.nameLine}:${definition.span[0]}`)
    .join();
  // The cache holds results and not promises, since a type's own head can lead back here, and would
  // wait on itself.
  const hierarchy = known.get(key) ?? (await traceHierarchy(resolver, type));
  if (resolver.isCacheable) known.set(key, hierarchy);
  return hierarchy;
}

async function traceHierarchy(resolver: Resolver, type: CodeSymbol[]): Promise<Hierarchy> {
  const hierarchy: Hierarchy = { levels: [], open: CLOSED };
  const seen = new Set<string>();
  const pending: [CodeSymbol[], Level["serves"]][] = [[type, undefined]];
  for (const [symbols, serves] of pending) {
    const key = symbols[0] && `${symbolKey(symbols[0])} ${serves}`;
    if (!key || seen.has(key)) continue;
    seen.add(key);
    const level = { ...(await levelOf(resolver, symbols)), serves };
    hierarchy.levels.push(level);
    for (const part of level.parts) {
      const { supertypes, served, open } = await findSupertypes(resolver, part);
      // What a mixin includes goes wherever the mixin goes.
      for (const [index, supertype] of supertypes.entries())
        pending.push([
          supertype,
          served[index] === "objects" ? (serves ?? "objects") : served[index],
        ]);
      hierarchy.open = mostOpen(hierarchy.open, open, part.definition.open);
    }
  }
  return hierarchy;
}

/**
 * Resolves the direct supertypes of one declaration. `open` tells whether one that cannot be found
 * may bring members, and `served` whom each of them serves.
 */
export async function findSupertypes(
  resolver: Resolver,
  part: CodeSymbol,
): Promise<{ supertypes: CodeSymbol[][]; served: Level["serves"][]; open: Openness }> {
  const { definition, file } = part;
  const supertypes: CodeSymbol[][] = [];
  const served: Level["serves"][] = [];
  let open: Openness = CLOSED;
  // The names in a type's head are looked up around it, and a cycle of heads must end.
  const inner = resolver.isFollowing(definition) ? undefined : resolver.into(definition);
  for (const { path, contract, serves } of definition.supertypes ?? []) {
    // Ruby names a mixin in the type's body, and so sees the modules inside the type.
    const isInBody = file.language.reopensTypes && path.length === 1;
    const nested = isInBody ? await nestedType(resolver, part, path[0] ?? "") : [];
    const value: Value | undefined =
      nested.length > 0
        ? { kind: "symbols", symbols: nested, instance: true }
        : await inner?.evaluate([...path, INSTANCE], positionOf(part));
    // No type extends itself. In C#, that name means a namesake with other type parameters.
    const isItself =
      value?.kind === "symbols" && value.symbols.every((type) => type.definition === definition);
    if (value?.kind === "symbols" && value.instance && !isItself) {
      supertypes.push(value.symbols);
      served.push(serves);
    } else if (!contract && !EMPTY_BASES.test(path.at(-1) ?? "")) {
      open = mostOpen(open, file.language.overloads ? UNSEEN : FOREIGN);
    }
  }
  return { supertypes, served, open };
}

async function levelOf(resolver: Resolver, symbols: CodeSymbol[]): Promise<Level> {
  const [first] = symbols as [CodeSymbol];
  const { definition, file } = first;
  const origin = resolver.originOf(positionOf(first));
  const paths = isType(definition)
    ? ((await file.language.extensionFiles?.(definition, origin)) ?? [])
    : [];
  const extending = await FileGroup.of(resolver.workspace, paths);
  const own = unique(symbols.map((symbol) => symbol.file));
  const files = unique([...own, ...extending.files]);
  if (!file.language.extensionFiles) return { parts: symbols, files, extending };

  const inOwn = await Promise.all(own.map((other) => other.declared(definition.name)));
  const extensions: CodeSymbol[] = [];
  for (const symbol of unique([...inOwn.flat(), ...(await extending.declared(definition.name))])) {
    if (symbol.definition.kind !== "extension" || resolver.isFollowing(symbol.definition)) continue;
    const target = await extendedBy(resolver, symbol);
    if (target.some((type) => symbolKey(type) === symbolKey(first))) extensions.push(symbol);
  }
  return { parts: [...symbols, ...extensions], files, extending };
}

/** Returns the type that an extension adds to. */
export async function extendedBy(resolver: Resolver, extension: CodeSymbol): Promise<CodeSymbol[]> {
  const value = await resolver.follow(extension);
  return value.kind === "symbols" ? value.symbols : [];
}

/**
 * Searches the repository for a type inside another. Where types are reopened, it may be declared
 * in a part that is not among those known.
 */
export async function nestedType(
  { workspace }: Resolver,
  outer: CodeSymbol | undefined,
  name: string,
): Promise<CodeSymbol[]> {
  const declaring = await outer?.file.language.filesDeclaringType?.(name, workspace);
  if (!outer || !declaring?.length) return [];
  const paths = unique([outer.file.path, ...declaring]);
  const container = [...outer.definition.container, outer.definition.name];
  const found = await Promise.all(
    paths.map(async (path) => (await workspace.file(path))?.declared(name) ?? []),
  );
  return found
    .flat()
    .filter(({ definition }) => isType(definition) && sameNames(definition.container, container));
}
