// Looks members up in types and their supertypes.

import { unique } from "../../core/collections.ts";
import { CLOSED, CONSTRUCTOR, type Definition, DYNAMIC, FOREIGN, isType } from "../facts.ts";
import type { Resolver } from "../resolver.ts";
import { type CodeSymbol, definitionsIn } from "../source-file.ts";
import { canBeUsedAs, sameNames, type UsedAs, type Value } from "../value.ts";
import { type Hierarchy, type Level, loadHierarchy, nestedType } from "./hierarchy.ts";

/** Members with which a class answers to any name. */
const CATCH_ALLS = ["__getattr__", "__getattribute__", "method_missing", "__call", "__callStatic"];

/**
 * Looks a member up in a type, and then in its supertypes, nearest first. A type and its objects
 * may have different methods, so `isStatic` tells which of them is asked, if that is known.
 */
export async function memberOfType(
  resolver: Resolver,
  type: CodeSymbol[],
  name: string,
  usedAs: UsedAs,
  isStatic?: boolean,
): Promise<Value> {
  const statics = type[0]?.file.language.statics;
  const side = statics === "separate" || (statics && isStatic) ? isStatic : undefined;
  const { levels, open } = await loadHierarchy(resolver, type);
  // Rust's `Shared::new` is never a function of what a `Shared` derefs to.
  const reached = isStatic && !statics ? levels.filter(({ serves }) => !serves) : levels;
  return lookUp(resolver, { levels: reached, open }, name, usedAs, side);
}

/** Looks a member up on a type itself. A library's base may pass the call on to an object, as a Ruby mailer's does. */
export async function staticMember(
  resolver: Resolver,
  type: CodeSymbol[],
  name: string,
  usedAs: UsedAs,
): Promise<Value> {
  const value = await memberOfType(resolver, type, name, usedAs, true);
  const mayPassOn = value.kind === "missing" && value.open >= FOREIGN;
  if (!mayPassOn || !type[0]?.file.language.reopensTypes) return value;
  const passedOn = await memberOfType(resolver, type, name, usedAs);
  return passedOn.kind === "symbols" ? { ...passedOn, open: FOREIGN } : value;
}

/** Looks a member up in a type's supertypes only, as `super.name` does. */
export async function inheritedMember(
  resolver: Resolver,
  type: CodeSymbol[],
  name: string,
  usedAs: UsedAs,
): Promise<Value> {
  if (type.length === 0) return { kind: "unknown" };
  // With several bases in a dynamic language, the answer is unknown, since the next in line depends
  // on the object.
  const bases = type.flatMap(
    ({ definition }) => definition.supertypes?.filter(({ contract }) => !contract) ?? [],
  );
  if (bases.length > 1 && type[0]?.file.language.dynamic) return { kind: "unknown" };
  if (joinsNamesakes(type)) return { kind: "unknown" };
  const { levels, open } = await loadHierarchy(resolver, type);
  const value = await lookUp(resolver, { levels: levels.slice(1), open }, name, usedAs);
  // The type itself names the supertypes that may be a library's.
  return value.kind === "missing" ? { ...value, types: [...type, ...(value.types ?? [])] } : value;
}

/**
 * Whether the parts are types that differ in their type parameters, as `List` and `List<T>` do, and
 * have bases of their own. The graph reads them as one, and so cannot tell whose base is meant.
 */
function joinsNamesakes(parts: readonly CodeSymbol[]): boolean {
  if (parts.length < 2 || !parts[0]?.file.language.overloads) return false;
  const bases = parts.flatMap(
    ({ definition }) => definition.supertypes?.find(({ contract }) => !contract)?.path.at(-1) ?? [],
  );
  return unique(bases).length > 1 || bases.includes(parts[0].definition.name);
}

async function lookUp(
  resolver: Resolver,
  hierarchy: Hierarchy,
  name: string,
  usedAs: UsedAs,
  isStatic?: boolean,
): Promise<Value> {
  const { levels } = hierarchy;
  const isReached = ({ definition, file }: CodeSymbol, { serves }: Level): boolean =>
    canBeUsedAs(definition, usedAs, file.language) &&
    (isStatic === undefined || isOnSide(definition, isStatic, serves));
  const found: CodeSymbol[] = [];
  let isOwn = false;
  for (const level of levels) {
    const members = await findOwnMembers(level, name);
    found.push(...members.filter((member) => isReached(member, level)));
    isOwn ||= level === levels[0] && found.length > 0;
    const addsUp = usedAs === "call" && name !== CONSTRUCTOR && level.files[0]?.language.overloads;
    const isPassedDown = name !== CONSTRUCTOR || level.files[0]?.language.inheritsConstructors;
    if ((found.length > 0 && !addsUp) || !isPassedDown) break;
  }
  const [first] = found;
  if (first?.file.language.reopensTypes && isType(first.definition)) {
    const parts = await nestedType(resolver, levels[0]?.parts[0], name);
    found.push(...parts.filter((part) => !found.some((f) => f.definition === part.definition)));
  }
  if (found.length > 0) {
    // Where a field and a method share a name, only a call means the method.
    const fields = found.filter(({ definition }) => definition.kind !== "function");
    const meansField =
      usedAs !== "call" && fields.length > 0 && found[0]?.file.language.separateFunctions;
    const value = await resolver.valueOf(meansField ? fields : found, usedAs);
    // An unseen supertype matters if overloads add up, or if it may come first among several.
    const isContested =
      found[0]?.file.language.overloads ||
      (!isOwn &&
        levels[0]?.parts.some(({ definition }) => (definition.supertypes?.length ?? 0) > 1));
    // What makes up names at run time does not hide a member that is written out.
    const open =
      hierarchy.open === DYNAMIC && first?.file.language.dynamic ? FOREIGN : hierarchy.open;
    return value.kind === "symbols" ? { ...value, open: isContested ? open : CLOSED } : value;
  }
  const nested = await nestedType(resolver, levels[0]?.parts[0], name);
  if (nested.length > 0) return { kind: "symbols", symbols: nested };
  const hooks = /^[A-Z]/.test(name) ? [...CATCH_ALLS, "const_missing"] : CATCH_ALLS;
  const catchAlls = await Promise.all(
    levels.flatMap((level) => hooks.map((hook) => findOwnMembers(level, hook))),
  );
  const open = catchAlls.flat().length > 0 ? DYNAMIC : hierarchy.open;
  return {
    kind: "missing",
    open,
    searched: levels.flatMap(({ files }) => files),
    types: levels.flatMap(({ parts }) => parts),
    within: "type",
  };
}

/** Whether a member is the type's own if `isStatic`, or else its objects'. A mixin's methods go to those that it serves. */
function isOnSide(member: Definition, isStatic: boolean, serves: Level["serves"]): boolean {
  if (!serves || member.kind !== "function") return member.static !== !isStatic;
  // A concern's class methods are static, and go to the class that includes it.
  if (member.static) return isStatic && serves === "objects";
  return isStatic === (serves === "type");
}

/** Returns the members of this name that the type itself declares. */
export async function findOwnMembers(
  { parts, extending }: Level,
  name: string,
): Promise<CodeSymbol[]> {
  const inBodies = parts.flatMap((part) => {
    const { container, name: typeName } = part.definition;
    return definitionsIn(part.facts, name)
      .filter((member) => !member.scope && sameNames(member.container, [...container, typeName]))
      .map((definition) => ({ ...part, definition }));
  });
  const typeName = parts[0]?.definition.name;
  const outside = (await extending.declared(name)).filter(
    ({ definition, file }) =>
      definition.owner?.at(-1) === typeName && !parts.some((part) => part.file === file),
  );
  const members = [...inBodies, ...outside];
  return members.filter(
    (member, index) => members.findIndex((m) => m.definition === member.definition) === index,
  );
}
