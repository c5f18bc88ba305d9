// Finds what is known of the type of a call's object, even if that type is a library's.

import { CALL, INSTANCE, isType, type Path, UNKNOWN } from "../facts.ts";
import { loadHierarchy } from "../lookup/hierarchy.ts";
import { Resolver } from "../resolver.ts";
import type { CodeSymbol, Use } from "../source-file.ts";
import { type FilePosition, positionOf } from "../value.ts";
import type { Workspace } from "../workspace.ts";
import { hasOutsideSupertype } from "./doubts/suppliers/imports.ts";

/** Matches the name of a type that an object may have without saying so: an implied base, or a type parameter. */
const ANY_TYPE = /^(\W|T[A-Z][a-z]|([oO]bject|Any|dynamic|Enum|ValueType|Comparable|[A-Z]\d?)$)/;

export interface ObjectType {
  name: string;
  /** True if the repository declares the type itself. */
  isDeclared: boolean;
  /** The names of the type and of its supertypes. */
  names: ReadonlySet<string>;
  /** True if the repository declares all of them, so that there is no other. */
  isOwn: boolean;
}

export async function typeOfObject(head: Workspace, use: Use): Promise<ObjectType | undefined> {
  const { file, facts, reference } = use;
  const place = { file, facts, offset: reference.offset };
  return typeAt(new Resolver(head), reference.path.slice(0, -1), place);
}

/** Returns the type that an extension is for, or undefined if any type may do. */
export async function extendedType(
  head: Workspace,
  extension: CodeSymbol,
): Promise<ObjectType | undefined> {
  const { extended = [UNKNOWN] } = extension.definition;
  const type = await typeAt(new Resolver(head), [...extended, INSTANCE], positionOf(extension));
  // A longer path that leads to no type may name a companion.
  return extended.length > 1 && !type?.isOwn ? undefined : type;
}

/** Follows variables and results to a type. Of a library's type, only the written name is known. */
export async function typeAt(
  resolver: Resolver,
  path: Path,
  place: FilePosition,
): Promise<ObjectType | undefined> {
  const value = await resolver.evaluate(path, place);
  if (
    value.kind === "symbols" &&
    value.symbols.every(({ definition: d }) => isType(d) && !d.value)
  ) {
    const parts = (await loadHierarchy(resolver, value.symbols)).levels.flatMap((l) => l.parts);
    const names = parts.flatMap(({ definition: { name, supertypes = [] } }) => [
      name,
      ...supertypes.map((supertype) => supertype.path.at(-1) ?? ""),
    ]);
    const [name = UNKNOWN] = names;
    return { name, names: new Set(names), isDeclared: true, isOwn: !hasOutsideSupertype(parts) };
  }
  if (path.at(-1) === INSTANCE) {
    const name = path.at(-2) ?? UNKNOWN;
    return ANY_TYPE.test(name)
      ? undefined
      : { name, names: new Set([name]), isDeclared: false, isOwn: false };
  }
  const holder =
    path.at(-1) === CALL ? await resolver.evaluate(path.slice(0, -1), place, "call") : value;
  const [only, ...others] = holder.kind === "symbols" ? holder.symbols : [];
  if (!only?.definition.value || others.length > 0 || resolver.isFollowing(only.definition))
    return undefined;
  return typeAt(resolver.into(only.definition), only.definition.value, positionOf(only));
}
