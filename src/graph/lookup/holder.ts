// Looks a name up in what holds it: a type, one of its objects, or a module that is written inside a file.

import { isType } from "../facts.ts";
import { fileModule } from "../language.ts";
import type { Resolver } from "../resolver.ts";
import type { CodeSymbol } from "../source-file.ts";
import { NOT_KNOWN, positionOf, type UsedAs, type Value } from "../value.ts";
import { memberOfModule } from "./module.ts";
import { memberOfType, staticMember } from "./type.ts";

export async function memberOfHolder(
  resolver: Resolver,
  from: Extract<Value, { kind: "symbols" }>,
  name: string,
  usedAs: UsedAs,
): Promise<Value> {
  const holders = from.symbols.filter(
    ({ definition }) => isType(definition) || definition.kind === "module",
  );
  const [only] = holders;
  if (!only) return NOT_KNOWN;
  if (only.definition.kind === "module" && holders.length === 1)
    return memberOfInlineModule(resolver, only, name, usedAs);

  const { isStatic } = from.self ?? { isStatic: only.definition.isMixin ? undefined : false };
  const member = from.instance
    ? await memberOfType(resolver, holders, name, usedAs, isStatic)
    : await staticMember(resolver, holders, name, usedAs);
  if (member.kind === "symbols") return { ...member, viaType: !from.instance };
  if (!from.instance) return memberBelowType(resolver, only, member, name, usedAs);
  const unwrapper = only.file.language.unwrappers?.get(name);
  if (!unwrapper) return member;
  return unwrapper === "method" ? { kind: "method", gives: from } : from;
}

async function memberOfInlineModule(
  resolver: Resolver,
  symbol: CodeSymbol,
  name: string,
  usedAs: UsedAs,
): Promise<Value> {
  const { container, name: own } = symbol.definition;
  const module = fileModule(symbol.file.path, [...container, own]);
  const inFile = await memberOfModule(resolver, module, name, usedAs, "inside");
  // Where a namespace spans files, one file's part of it does not tell what it lacks.
  const { homeOf, family } = symbol.file.language;
  if (inFile.kind !== "missing" || !homeOf) return inFile;
  const whole = ["@", ...container, own, name];
  const isNamed = family === "csharp" || (family === "java" && container.length === 0);
  return isNamed ? resolver.evaluate(whole, positionOf(symbol), usedAs) : NOT_KNOWN;
}

/** Looks in the namespace that a type also is in some languages. `inType` is what the type itself gave. */
async function memberBelowType(
  resolver: Resolver,
  { definition, file: { language } }: CodeSymbol,
  inType: Value,
  name: string,
  usedAs: UsedAs,
): Promise<Value> {
  const namespace = language.namespaceLike?.(definition, resolver.workspace);
  if (!namespace) return inType;
  const below = await memberOfModule(resolver, namespace, name, usedAs);
  // A member that the type's own lookup has passed over is not in the namespace of that name.
  if (language.statics && below.kind === "symbols" && below.symbols[0]?.definition.isMember)
    return inType;
  if (below.kind !== "missing") return below;
  // A name that is not called may be a namespace, through which the path goes on.
  return usedAs === "call" || inType.kind !== "missing"
    ? inType
    : { ...inType, within: below.within, namespaces: below.namespaces };
}
