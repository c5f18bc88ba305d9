// Follows what comes out of the standard lists and maps.

import { INSTANCE, ITEM } from "../facts.ts";
import { type Collection, NOT_KNOWN, type Value } from "../value.ts";

export function memberOfCollection({ kind, of, language }: Collection, name: string): Value {
  const methods = language.collectionMethods?.[kind];
  // An alias of a collection is followed to the collection's instance.
  if (name === INSTANCE) return { kind, of, language };
  // To go through a map gives pairs, which few languages read as their values.
  if (name === ITEM) return kind === "list" || methods?.item.includes(ITEM) ? of : NOT_KNOWN;
  const property = language.collectionProperties?.get(name);
  if (property) return property === "item" ? of : { kind: "list", of, language };
  if (methods?.item.includes(name)) return { kind: "method", gives: of };
  if (!methods?.list.includes(name)) return NOT_KNOWN;
  return { kind: "method", gives: { kind: "list", of, language } };
}
