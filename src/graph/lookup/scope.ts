// Looks bare names up in the scopes around them, and finds what `this` means.

import { getOrCreate } from "../../core/collections.ts";
import {
  CLOSED,
  type Definition,
  DYNAMIC,
  FOREIGN,
  INSTANCE,
  isType,
  mostOpen,
  type Openness,
  SELF,
  WILDCARD,
} from "../facts.ts";
import { fileModule, type Module } from "../language.ts";
import type { Resolver } from "../resolver.ts";
import { type CodeSymbol, definitionsIn } from "../source-file.ts";
import {
  canBeUsedAs,
  enclosingDefinitions,
  type FilePosition,
  type Missing,
  NOT_KNOWN,
  sameNames,
  type UsedAs,
  type Value,
} from "../value.ts";
import { extendedBy } from "./hierarchy.ts";
import { memberOfModule } from "./module.ts";
import { memberOfType } from "./type.ts";

/** Looks a bare name up from the inside out: locals, classes, the file, then what needs no import. */
export async function lookUpName(
  resolver: Resolver,
  name: string,
  place: FilePosition,
  usedAs: UsedAs,
): Promise<Value> {
  const { file } = place;
  const { language } = file;
  const locals = localsAt(resolver, name, place).filter(
    ({ definition }) =>
      canBeUsedAs(definition, usedAs, language) &&
      !(usedAs === "call" && language.overloads && language.separateFunctions),
  );
  if (locals.length > 0) return resolver.valueOf(locals, usedAs);

  // A wildcard inside a function may bring in anything. Those of C++ are among the ambient modules.
  const hasWildcard = !language.mergesFiles && localsAt(resolver, WILDCARD, place).length > 0;
  const open = hasWildcard ? DYNAMIC : CLOSED;
  if (!resolver.isLocal || (await hasKnownReceiver(resolver, place, name)))
    return lookUpOutside(resolver, name, place, usedAs, open);

  // All functions of a class or a file see the same things outside themselves.
  const holder = enclosingDefinitions(place).find(
    ({ kind, owner }) => kind !== "function" || owner,
  );
  const known = resolver.workspace.memo("outer names", () => new Map<object, Map<string, Value>>());
  const own = getOrCreate(known, holder ?? file, () => new Map());
  const key = `${usedAs} ${open} ${isStaticAt(place)} ${name}`;
  const value = own.get(key) ?? (await lookUpOutside(resolver, name, place, usedAs, open));
  if (resolver.isCacheable) own.set(key, value);
  return value;
}

async function lookUpOutside(
  resolver: Resolver,
  name: string,
  place: FilePosition,
  usedAs: UsedAs,
  open: Openness,
): Promise<Value> {
  const { language } = place.file;
  const missing: Missing = { kind: "missing", open, searched: [], within: "scope" };
  // What an inner scope may hold unseen would win over whatever is found further out.
  let shadowing = missing.open;
  for await (const value of outerScopes(resolver, name, place, usedAs)) {
    if (value.kind === "symbols") return { ...value, open: mostOpen(value.open, shadowing) };
    if (value.kind !== "missing") return value;
    missing.open = mostOpen(missing.open, value.open);
    if (value.within === "type" || value.open >= FOREIGN)
      shadowing = mostOpen(shadowing, value.open);
    missing.searched.push(...value.searched);
    missing.types = [...(missing.types ?? []), ...(value.types ?? [])];
    // A first name that is not declared may begin a path from a namespace around it.
    missing.namespaces = [...(missing.namespaces ?? []), ...(value.namespaces ?? [])].slice(
      language.nestsNamespaces ? 0 : -1,
    );
  }
  return language.builtins.has(name) ? NOT_KNOWN : missing;
}

async function* outerScopes(
  resolver: Resolver,
  name: string,
  place: FilePosition,
  usedAs: UsedAs,
): AsyncGenerator<Value> {
  const { file } = place;
  const { language } = file;
  const origin = resolver.originOf(place);
  const receivers = receiversAt(place, name);
  for (const definition of language.implicitSelf ? enclosingDefinitions(place) : []) {
    while ((receivers[0]?.definition.span[0] ?? -1) >= definition.span[0]) {
      const type = await typeOfReceiver(resolver, receivers.shift() as CodeSymbol);
      if (type.length > 0) yield await memberOfType(resolver, type, name, usedAs);
    }
    if (resolver.isFollowing(definition) && isType(definition)) continue;
    const type = await typeAround(resolver, definition, place);
    if (!type[0]) continue;
    // A C++ method that is written outside its class still sees the namespaces around the class.
    if (language.mergesFiles && definition.owner?.length)
      origin.container = type[0].definition.container;
    yield await memberOfType(resolver, type, name, usedAs, isStaticAt(place));
    // A Ruby class sees the constants of the class around it, but not its methods.
    if (language.syntax.bareCalls && !/^[A-Z]/.test(name)) break;
  }
  async function* inFile(wildcards: "follow" | "skip"): AsyncGenerator<Value> {
    const last = language.sealsModules ? origin.container.length : 0;
    for (let depth = language.mergesFiles ? -1 : origin.container.length; depth >= last; depth--) {
      const module: Module = fileModule(file.path, origin.container.slice(0, depth));
      const value = await memberOfModule(resolver, module, name, usedAs, "inside", wildcards);
      const [first] = value.kind === "symbols" && language.filesDeclaringType ? value.symbols : [];
      yield first && isType(first.definition)
        ? { kind: "symbols", symbols: await findTypeParts(resolver, first) }
        : value;
    }
  }
  yield* inFile(language.wildcardsLast ? "skip" : "follow");
  // On the JVM, an imported class hides its namesakes, even if it is a library's.
  const isJvmClass = language.family === "java" && /^[A-Z]/.test(name);
  if (isJvmClass && (await file.declared(name)).some(isImport)) return;
  for (const module of (await language.ambient?.(origin)) ?? []) {
    yield await memberOfModule(resolver, module, name, usedAs);
  }
  if (language.wildcardsLast) yield* inFile("follow");
}

/** Whether a place is in a method of a class itself, or in one of its objects, if that is known. */
export function isStaticAt(place: FilePosition): boolean | undefined {
  return place.file.language.statics ? enclosingDefinitions(place)[0]?.static : undefined;
}

function isImport({ definition }: CodeSymbol): boolean {
  return definition.kind === "import";
}

/** Returns the innermost local declarations of the name that are seen at the place. */
function localsAt(resolver: Resolver, name: string, place: FilePosition): CodeSymbol[] {
  const { file, facts, offset } = place;
  const { hoists } = file.language;
  const seen = definitionsIn(facts, name).filter((definition) => {
    const { scope, span, kind } = definition;
    if (!scope || offset < scope[0] || offset >= scope[1]) return false;
    return kind === "import"
      ? !resolver.isFollowing(definition)
      : hoists || kind !== "variable" || span[1] <= offset;
  });
  const innermost = Math.max(...seen.map(({ scope }) => scope?.[0] ?? 0));
  const own = seen.filter(({ scope }) => scope?.[0] === innermost);
  return (hoists ? own : own.slice(-1)).map((definition) => ({ file, facts, definition }));
}

/**
 * Returns the receivers of the Kotlin lambdas and extensions around a place, innermost first. A
 * `name` in capitals is a type's or a constant's, and is sought in none.
 */
export function receiversAt({ file, facts, offset }: FilePosition, name: string): CodeSymbol[] {
  if (!file.language.implicitSelf || /^[A-Z]/.test(name)) return [];
  return definitionsIn(facts, SELF)
    .filter(({ scope, span }) => scope && span[1] <= offset && offset < scope[1])
    .map((definition) => ({ file, facts, definition }))
    .reverse();
}

async function hasKnownReceiver(
  resolver: Resolver,
  place: FilePosition,
  name: string,
): Promise<boolean> {
  // The outermost comes first, so that each finds those around it in the cache.
  for (const receiver of receiversAt(place, name).reverse())
    if ((await typeOfReceiver(resolver, receiver)).length > 0) return true;
  return false;
}

/**
 * Returns the parts of a receiver's type, or none if that is not known. The answer is cached, since
 * each lambda's depends on those of all the lambdas around it.
 */
async function typeOfReceiver(resolver: Resolver, receiver: CodeSymbol): Promise<CodeSymbol[]> {
  const known = resolver.workspace.memo("receivers", () => new WeakMap<Definition, CodeSymbol[]>());
  const type = known.get(receiver.definition) ?? (await traceReceiver(resolver, receiver));
  if (resolver.isLocal && resolver.isCacheable) known.set(receiver.definition, type);
  return type;
}

async function traceReceiver(resolver: Resolver, receiver: CodeSymbol): Promise<CodeSymbol[]> {
  let [value, inner] = [await resolver.follow(receiver), resolver.into(receiver.definition)];
  // A variable stands for what it holds.
  while (value.kind === "symbols" && !value.instance && value.symbols.length === 1) {
    const [holder] = value.symbols as [CodeSymbol];
    if (holder.definition.kind !== "variable") break;
    [value, inner] = [await inner.follow(holder), inner.into(holder.definition)];
  }
  return value.kind === "symbols" ? value.symbols.filter((part) => isType(part.definition)) : [];
}

/** Returns the parts of the type that `this` means at a place, or none outside a type. */
export async function selfAt(resolver: Resolver, place: FilePosition): Promise<CodeSymbol[]> {
  const [rebound] = localsAt(resolver, SELF, place);
  for (const definition of enclosingDefinitions(place)) {
    if (rebound && (rebound.definition.scope?.[0] ?? 0) > definition.span[0])
      return typeOfReceiver(resolver, rebound);
    const type = await typeAround(resolver, definition, place);
    if (type.length > 0 || definition.kind === "extension") return type;
  }
  return rebound ? typeOfReceiver(resolver, rebound) : [];
}

/** Returns all parts of the type whose members are written in this definition. */
async function typeAround(
  resolver: Resolver,
  definition: Definition,
  place: FilePosition,
): Promise<CodeSymbol[]> {
  const { file, facts } = place;
  const symbol = { file, facts, definition };
  if (definition.kind === "extension") return extendedBy(resolver, symbol);
  if (definition.kind === "function" && definition.owner && !resolver.isFollowing(definition)) {
    const outside = { ...place, offset: definition.span[0] };
    const owner = await resolver
      .into(definition)
      .evaluate([...definition.owner, INSTANCE], outside);
    return owner.kind === "symbols" ? owner.symbols : [];
  }
  if (definition.kind !== "class" && definition.kind !== "interface") return [];
  return definition.scope ? [symbol] : findTypeParts(resolver, symbol);
}

/**
 * Returns all the declarations that make up a type. A class may be merged with an interface of its
 * name, or be continued in other files.
 */
export async function findTypeParts(resolver: Resolver, symbol: CodeSymbol): Promise<CodeSymbol[]> {
  const { file, definition } = symbol;
  const { name, container } = definition;
  const paths = (await file.language.filesDeclaringType?.(name, resolver.workspace)) ?? [];
  const files = new Set([
    file,
    ...(await Promise.all(paths.map((path) => resolver.workspace.file(path)))),
  ]);
  const found = await Promise.all(
    [...files].map((other) => other?.declared(name, container[0]) ?? []),
  );
  const others = found
    .flat()
    .filter((part) => part.definition !== definition && isType(part.definition));
  return [symbol, ...others.filter((part) => sameNames(part.definition.container, container))];
}
