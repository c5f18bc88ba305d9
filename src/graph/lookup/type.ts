import {
  CLOSED,
  CONSTRUCTOR,
  DYNAMIC,
  FOREIGN,
  INSTANCE,
  isType,
  type Openness,
  UNSEEN,
  widest,
} from "../facts.ts";
import type { Resolver } from "../resolver.ts";
import { definitionsIn, type SourceFile, type Sym } from "../source-file.ts";
import { keyOf, placeOf, sameNames, serves, type Value, type Want } from "../value.ts";

/** One type of a hierarchy: all its declarations, and the extensions that add to it. */
interface Level {
  parts: Sym[];
  files: SourceFile[];
}

/** Members with which a class answers to any name. */
const CATCH_ALLS = ["__getattr__", "__getattribute__", "method_missing", "__call", "__callStatic"];
/** Base types from a standard library that bring no member worth knowing of. */
const EMPTY_BASES = /^(object|Object|ABC|Generic|Protocol|BasicObject)$/;

/** Looks a member up in a type, and then in its supertypes, nearest first. */
export async function memberOfType(
  resolver: Resolver,
  type: Sym[],
  name: string,
  want: Want,
): Promise<Value> {
  return lookUp(resolver, await hierarchyOf(resolver, type), name, want);
}

export async function inheritedMember(
  resolver: Resolver,
  type: Sym[],
  name: string,
  want: Want,
): Promise<Value> {
  if (type.length === 0) return { kind: "unknown" };
  // With several bases, the next in line depends on the object.
  const bases = type.flatMap(
    ({ definition }) => definition.supertypes?.filter(({ contract }) => !contract) ?? [],
  );
  if (bases.length > 1 && type[0]?.file.language.dynamic) return { kind: "unknown" };
  const { levels, open } = await hierarchyOf(resolver, type);
  return lookUp(resolver, { levels: levels.slice(1), open }, name, want);
}

interface Hierarchy {
  levels: Level[];
  open: Openness;
}

async function lookUp(
  resolver: Resolver,
  hierarchy: Hierarchy,
  name: string,
  want: Want,
): Promise<Value> {
  const { levels } = hierarchy;
  const found: Sym[] = [];
  let isOwn = false;
  for (const level of levels) {
    const members = await membersOf(level, name);
    found.push(
      ...members.filter(({ definition, file }) => serves(definition, want, file.language)),
    );
    isOwn ||= level === levels[0] && found.length > 0;
    const addsUp = want === "call" && name !== CONSTRUCTOR && level.files[0]?.language.overloads;
    if (found.length > 0 && !addsUp) break;
  }
  if (found.length > 0) {
    // Where a field and a method share a name, only a call means the method.
    const fields = found.filter(({ definition }) => definition.kind !== "function");
    const meansField =
      want !== "call" && fields.length > 0 && found[0]?.file.language.separateFunctions;
    const value = await resolver.valueOf(meansField ? fields : found, want);
    // An unseen supertype matters if overloads add up, or if it may come first among several.
    const isContested =
      found[0]?.file.language.overloads ||
      (!isOwn &&
        levels[0]?.parts.some(({ definition }) => (definition.supertypes?.length ?? 0) > 1));
    return value.kind === "symbols"
      ? { ...value, open: isContested ? hierarchy.open : CLOSED }
      : value;
  }
  const nested = await nestedType(resolver, levels, name);
  if (nested.length > 0) return { kind: "symbols", symbols: nested };
  const catchAlls = await Promise.all(
    levels.flatMap((level) => CATCH_ALLS.map((hook) => membersOf(level, hook))),
  );
  const open = catchAlls.flat().length > 0 ? DYNAMIC : hierarchy.open;
  return { kind: "missing", open, searched: levels.flatMap(({ files }) => files), within: "type" };
}

/** Where types are reopened, one may be declared in a part that is not among those known. */
async function nestedType({ workspace }: Resolver, [own]: Level[], name: string): Promise<Sym[]> {
  const outer = own?.parts[0];
  const paths = (await outer?.file.language.reopens?.(name, workspace)) ?? [];
  const container = outer ? [...outer.definition.container, outer.definition.name] : [];
  const found = await Promise.all(
    paths.map(async (path) => (await workspace.file(path))?.declared(name) ?? []),
  );
  return found
    .flat()
    .filter(({ definition }) => isType(definition) && sameNames(definition.container, container));
}

/** The members of this name that the type itself declares. */
export async function membersOf({ parts, files }: Level, name: string): Promise<Sym[]> {
  const inBodies = parts.flatMap((part) => {
    const { container, name: typeName } = part.definition;
    return definitionsIn(part.facts, name)
      .filter((member) => !member.scope && sameNames(member.container, [...container, typeName]))
      .map((definition) => ({ ...part, definition }));
  });
  const typeName = parts[0]?.definition.name;
  const others = files.filter((file) => !parts.some((part) => part.file === file));
  const outside = (await Promise.all(others.map((file) => file.declared(name)))).flat();
  const members = [
    ...inBodies,
    ...outside.filter(({ definition }) => definition.owner?.at(-1) === typeName),
  ];
  return members.filter(
    (member, index) => members.findIndex((m) => m.definition === member.definition) === index,
  );
}

/** The type and all that it inherits from, breadth first. */
export async function hierarchyOf(resolver: Resolver, type: Sym[]): Promise<Hierarchy> {
  const known = resolver.workspace.memo("hierarchies", () => new Map<string, Hierarchy>());
  const key = type
    .map(({ file, definition }) => `${file.path}:${definition.nameLine}:${definition.span[0]}`)
    .join();
  // Results are kept, not promises: a type's own head can lead back here, and would wait on itself.
  const hierarchy = known.get(key) ?? (await traceHierarchy(resolver, type));
  if (resolver.isUnhindered) known.set(key, hierarchy);
  return hierarchy;
}

async function traceHierarchy(resolver: Resolver, type: Sym[]): Promise<Hierarchy> {
  const hierarchy: Hierarchy = { levels: [], open: CLOSED };
  const seen = new Set<string>();
  for (const pending = [type]; pending.length > 0; ) {
    const symbols = pending.shift() ?? [];
    const [first] = symbols;
    if (!first || seen.has(keyOf(first))) continue;
    seen.add(keyOf(first));
    const level = await levelOf(resolver, symbols);
    hierarchy.levels.push(level);
    for (const part of level.parts) {
      const { supertypes, open } = await supertypesOf(resolver, part);
      pending.push(...supertypes);
      hierarchy.open = widest(hierarchy.open, open, part.definition.open);
    }
  }
  return hierarchy;
}

export async function supertypesOf(
  resolver: Resolver,
  part: Sym,
): Promise<{ supertypes: Sym[][]; open: Openness }> {
  const { definition, file } = part;
  const supertypes: Sym[][] = [];
  let open: Openness = CLOSED;
  // The names in a type's head are looked up around it, and a cycle of heads must end.
  const inner = resolver.isFollowing(definition) ? undefined : resolver.into(definition);
  for (const { path, contract } of definition.supertypes ?? []) {
    const value = await inner?.evaluate([...path, INSTANCE], placeOf(part));
    if (value?.kind === "symbols" && value.instance) supertypes.push(value.symbols);
    else if (!contract && !EMPTY_BASES.test(path.at(-1) ?? "")) {
      open = widest(open, file.language.overloads ? UNSEEN : FOREIGN);
    }
  }
  return { supertypes, open };
}

async function levelOf(resolver: Resolver, symbols: Sym[]): Promise<Level> {
  const [first] = symbols as [Sym];
  const { definition, file } = first;
  const origin = resolver.originOf(placeOf(first));
  const paths = isType(definition)
    ? ((await file.language.extensionFiles?.(definition, origin)) ?? [])
    : [];
  const loaded = await Promise.all(paths.map((path) => resolver.workspace.file(path)));
  const files = [
    ...new Set([
      ...symbols.map((symbol) => symbol.file),
      ...loaded.flatMap((other) => other ?? []),
    ]),
  ];
  if (!file.language.extensionFiles) return { parts: symbols, files };

  const extensions: Sym[] = [];
  for (const other of files) {
    for (const symbol of await other.declared(definition.name)) {
      if (symbol.definition.kind !== "extension" || resolver.isFollowing(symbol.definition))
        continue;
      const target = await extendedBy(resolver, symbol);
      if (target.some((type) => keyOf(type) === keyOf(first))) extensions.push(symbol);
    }
  }
  return { parts: [...symbols, ...extensions], files };
}

/** The type that an extension adds to. */
export async function extendedBy(resolver: Resolver, extension: Sym): Promise<Sym[]> {
  const value = await resolver.follow(extension);
  return value.kind === "symbols" ? value.symbols : [];
}
