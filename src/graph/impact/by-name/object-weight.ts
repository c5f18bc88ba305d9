// Weighs the signs that an object of unknown type is of the type that has a method.

import { posix } from "node:path";
import { getOrCreate } from "../../../core/collections.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import {
  type Facts,
  ITEM,
  ownerName,
  type Reference,
  referencedName,
  UNKNOWN,
} from "../../facts.ts";
import type { CodeSymbol, Use } from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import { enclosingDefinitions, sameNames } from "../../value.ts";
import type { Workspace } from "../../workspace.ts";
import { linesWith } from "../doubts/lines.ts";
import { droppedUses } from "../doubts/retirement.ts";
import { isDeclaredAs } from "./declared-type.ts";
import { COMMON_TYPES, ENOUGH, weightOfName, wordsIn } from "./name-weight.ts";
import { leadsToOwner } from "./script-object.ts";

/** Matches what code calls its own object, also where it keeps it in a variable. */
const OWN_OBJECT = /^(<self>|<Self>|_?(self|that|me)|_this)$/;
const FACTORY = /^(create|make|build|new|use|get)(?=[A-Z])/;

/** Adds up the signs. With a common name, only the plain ones count. */
export async function weightOfObject(
  graph: ChangeGraph,
  use: Use,
  method: CodeSymbol,
): Promise<number> {
  const { name } = method.definition;
  const isCommon = weightOfName(name) <= 0;
  const object = objectOf(use);
  const dropped = await droppedUses(graph, method);
  const weightOfUpdate = dropped.some((other) => object && objectOf(other) === object) ? 2 : 0;
  const hint = dropped.length > 0 || namesType(use, method) ? 1 : 0;
  if (isOnSelf(use)) {
    if (isInOwnType(use, method)) return ENOUGH;
    return wordsIn(name).length > 1 ? 2 : isCommon ? 0 : 1;
  }
  return (
    weightOfObjectName(use, method) +
    (isGivenType(use, method) || (await leadsToOwner(graph.head, use, method)) ? ENOUGH : 0) +
    ((await usesOtherMember(graph.head, use, method)) ? 2 : 0) +
    Math.max(weightOfUpdate, isCommon ? 0 : hint)
  );
}

/**
 * Weighs the object's name: `line_item` is plainly a `LineItem`, and `item` or `conn` may be one or a
 * `Connection`. Libraries have a `request` or an `s3_client` too, so those weigh less in a file that
 * does not name the type.
 */
export function weightOfObjectName(use: Use, method: CodeSymbol): number {
  const object = wordsIn(objectOf(use));
  const written = object.at(-1) ?? "";
  // A plural names a collection, which has the type's methods only on its items, or as Rails' scopes.
  const mayBePlural = use.reference.path.at(-2) === ITEM || method.definition.static;
  const last = mayBePlural ? written.replace(/(?<=...)s$/, "") : written;
  const types = typeNamesOf(method).map(wordsIn);
  const isCommon = COMMON_TYPES.has(written) && !namesType(use, method);
  if (last.length > 1 && types.some((type) => type.join("") === object.join("")))
    return isCommon && object.length === 1 ? 2 : ENOUGH;
  if (last.length <= 2 || !types.flat().some((word) => word.startsWith(last))) return 0;
  return isCommon && object.some((word) => !types.flat().includes(word)) ? 1 : 2;
}

/** Whether the object has the whole name of the method's type, or of the function's module. */
export function isNamedAsOwner(use: Use, method: CodeSymbol): boolean {
  return weightOfObjectName(use, method) >= ENOUGH;
}

/** Whether it has that whole name, and the name has several words, as a library's type is unlikely to share. */
export function isNamedInFull(use: Use, method: CodeSymbol): boolean {
  return wordsIn(objectOf(use)).length > 1 && isNamedAsOwner(use, method);
}

export function isOnSelf(use: Use): boolean {
  return use.reference.path.length === 1 || OWN_OBJECT.test(objectOf(use));
}

/** Whether a Ruby call is on a constant with the name of the method's class, as an `include` elsewhere allows. */
export function namesItsClass({ file, reference: { path } }: Use, method: CodeSymbol): boolean {
  const type = method.definition.container.at(-1) ?? "";
  const { reopensTypes, isGlobal } = file.language;
  return reopensTypes === true && path.length === 2 && path[0] === type && !isGlobal(type);
}

/** The last name before the method's. */
function objectOf({ reference }: Use): string {
  return reference.path.slice(0, -1).findLast((step) => !/^(\(\)|<>|<item>)$/.test(step)) ?? "";
}

/** The name of the method's type. What a script exports is known to others by its file's name too. */
function typeNamesOf({ file, definition }: CodeSymbol): string[] {
  const own = [ownerName(definition) ?? ""].filter((name) => /^[\w$]+$/.test(name));
  if (file.language.family !== "script") return own;
  // What `createCart` returns is a cart.
  const maker = definition.container.at(-2) ?? "";
  if (FACTORY.test(maker) && !/^[A-Z]/.test(own.join())) return [maker.replace(FACTORY, "")];
  const { dir, name } = posix.parse(file.path);
  const isNameless = /^(default|proto|)$/.test(own.join()) || /^[a-z]/.test(own.join());
  return isNameless ? [...own, name === "index" ? posix.basename(dir) : name] : own;
}

function namesType({ file }: Use, method: CodeSymbol): boolean {
  return typeNamesOf(method).some(
    (type) => /^[A-Z]/.test(type) && linesWith(file, type).length > 0,
  );
}

/** Whether the call stands in another method that is assigned to the same type. */
function isInOwnType({ file, facts, reference }: Use, { definition }: CodeSymbol): boolean {
  return enclosingDefinitions({ file, facts, offset: reference.offset }).some(
    ({ isMember, container }) => isMember && sameNames(container, definition.container),
  );
}

function isGivenType(use: Use, method: CodeSymbol): boolean {
  const object = objectOf(use).replace(/^[$@]/, "");
  const types = typeNamesOf(method).filter((type) => /^[A-Z]\w*$/.test(type));
  return /^\w+$/.test(object) && types.length > 0 && isDeclaredAs(use, object, types);
}

const calledNames = new WeakMap<Facts, Map<string, Set<string>>>();

/**
 * Returns the names of the methods that are called on the object of a use, in its piece of the file or
 * only in its function. There are none if a part of that object is unknown.
 */
export function namesCalledOnObject(use: Use, within: "piece" | "function"): string[] {
  const { file, facts, reference } = use;
  if (reference.path.slice(0, -1).includes(UNKNOWN)) return [];
  const keysOf = ({ path, offset }: Reference): Record<typeof within, string> => {
    const object = path.slice(0, -1).join("\0");
    const func = enclosingDefinitions({ file, facts, offset }).findLast(
      ({ kind }) => kind === "function",
    );
    return { piece: ` ${object}`, function: `${func?.span[0]} ${object}` };
  };
  const index = getOrCreate(calledNames, facts, () => {
    const names = new Map<string, Set<string>>();
    for (const call of facts.references.filter(({ arguments: given }) => given))
      for (const key of Object.values(keysOf(call)))
        getOrCreate(names, key, () => new Set()).add(referencedName(call));
    return names;
  });
  return [...(index.get(keysOf(reference)[within]) ?? [])];
}

/** Whether the code nearby calls, on the same object, a method with a telling name that only this type has. */
async function usesOtherMember(head: Workspace, use: Use, method: CodeSymbol): Promise<boolean> {
  const { file, definition } = method;
  const others = namesCalledOnObject(use, "piece").filter(
    (name) => name !== definition.name && weightOfName(name) > 1,
  );
  const isOwn = (other: CodeSymbol): boolean =>
    sameNames(other.definition.container, definition.container);
  for (const name of others) {
    if (!(await file.declared(name, definition.container[0])).some(isOwn)) continue;
    if ((await findNamesakes(head, name, file.language.family)).every(isOwn)) return true;
  }
  return false;
}
