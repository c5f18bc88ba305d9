// Follows PHP's `self::name()` and `Base::name()`, which in an object's method may be calls on that object.

import type { Resolver } from "../resolver.ts";
import type { FilePosition, UsedAs, Value } from "../value.ts";
import { loadHierarchy } from "./hierarchy.ts";
import { isStaticAt, selfAt } from "./scope.ts";
import { memberOfType } from "./type.ts";

/** Looks up, as a member of the object at the place, a name that the `type` itself lacks. */
export async function throughOwnObject(
  resolver: Resolver,
  type: Value,
  name: string,
  place: FilePosition,
  usedAs: UsedAs,
): Promise<Value | undefined> {
  if (place.file.language.statics !== "shared" || isStaticAt(place)) return undefined;
  if (type.kind !== "symbols" || type.instance) return undefined;
  const own = await selfAt(resolver, place);
  const { levels } = await loadHierarchy(resolver, own);
  // A trait's object may be of any class.
  const mayBeOfType =
    own[0]?.definition.abstract ||
    levels.some(({ parts }) => parts[0]?.definition === type.symbols[0]?.definition);
  return mayBeOfType ? memberOfType(resolver, type.symbols, name, usedAs) : undefined;
}
