// Declares the variables and the parameters of TypeScript and JavaScript, and the names that they unpack.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { CALL, type Path, type Traits } from "../facts.ts";
import { childOf, childOfType, childrenOf } from "../nodes.ts";
import { literalIn, resultOfWrapper } from "./javascript-literals.ts";
import { nameGivenTo } from "./javascript-members.ts";
import { declareObject, isObjectOfFunctions } from "./javascript-objects.ts";
import { typeFromAssignments, typeFromConstraint, typeFromContext } from "./typescript-context.ts";
import { visibility } from "./typescript-exports.ts";
import { FUNCTION_VALUE, functionIn, functionTraits } from "./typescript-parameters.ts";
import { typeOfState } from "./typescript-react.ts";

export const PATTERN_NAMES = ["identifier", "shorthand_property_identifier_pattern"];

export function declareVariables(node: Node, out: Collector, typed: boolean): void {
  const seen = visibility(node, out);
  const isConstant = node.firstChild?.type === "const";
  for (const item of childrenOf(node)) {
    const [name, value, type] = ["name", "value", "type"].map((field) => childOf(item, field));
    const path = out.pathOf(value);
    const isImport = path[0]?.startsWith("@") === true && !path.includes(CALL);
    const object = type ? undefined : literalIn(value);
    if (name?.type !== "identifier") {
      if (isImport) importUnpacked(name, path, seen, out);
      else if (name?.type === "array_pattern") unpackList(name, typeOfState(value, out), seen, out);
      else unpack(name, out.instanceOf(type) ?? path, { ...seen, isAlias: isConstant }, out);
    } else if (isImport) {
      out.take(name);
      out.import(name, name.text, path, seen);
    } else if (value && FUNCTION_VALUE.test(value.type)) {
      const func = functionIn(item);
      out.define(item, name, "function", {
        ...(func && functionTraits(func, out, typed)),
        ...seen,
      });
    } else if (value?.type === "class" && !childOf(value, "name") && nameGivenTo(value)) {
      out.take(name);
    } else if (object && isConstant && isReachable(node, name) && isObjectOfFunctions(object)) {
      declareObject(item, name, object, seen, out, typed);
    } else {
      const assigned = value || type ? undefined : typeFromAssignments(name, out);
      out.define(item, name, "variable", {
        value: out.instanceOf(type) ?? assigned ?? path,
        ...(!type && resultOfWrapper(value, name.text, out)),
        ...seen,
      });
    }
  }
}

/** Declares the object in `instance = { … }`, if its function ends by returning that variable. */
export function declareReturnedObject(assignment: Node, out: Collector): void {
  const [name, object] = [childOf(assignment, "left"), literalIn(childOf(assignment, "right"))];
  const statement = assignment.parent;
  if (name?.type !== "identifier" || !object || statement?.parent?.type !== "statement_block")
    return;
  if (isReachable(statement, name) && isObjectOfFunctions(object))
    declareObject(assignment, name, object, {}, out, false);
}

/** Whether other code can reach a variable: it is at the top level, or its block returns it. */
function isReachable({ parent }: Node, name: Node): boolean {
  const last = parent?.type === "statement_block" ? childOf(parent, -1) : undefined;
  return last
    ? last.type === "return_statement" && childOf(last, 0)?.text === name.text
    : /^(program|export_statement)$/.test(parent?.type ?? "");
}

export function declareParameter(node: Node, out: Collector): void {
  const [pattern, type] = [childOf(node, "pattern"), childOf(node, "type")];
  const value = typeFromConstraint(node, out) ?? out.instanceOf(type) ?? typeFromContext(node, out);
  if (pattern?.type === "identifier") {
    out.define(node, pattern, "variable", { value });
    if (childOfType(node, "accessibility_modifier", "readonly"))
      out.define(node, pattern, "variable", { value, setOnSelf: true });
  } else if (childOf(type, 0)?.type === "object_type") {
    unpackWithTypes(pattern, childOf(type, 0), out);
  } else {
    unpack(pattern, value, { isAlias: true }, out);
  }
}

/** Lists the names that a pattern binds, each with its key if it takes that straight from the object. */
function namesIn(pattern: Node | undefined): { bound: Node; key?: string }[] {
  const keys = new Map<number | undefined, Node | undefined>();
  for (const entry of pattern?.type === "object_pattern" ? childrenOf(pattern) : []) {
    const isRenamed = entry.type === "pair_pattern";
    keys.set((isRenamed ? childOf(entry, "value") : entry)?.id, childOf(entry, "key") ?? entry);
  }
  return (pattern?.descendantsOfType(PATTERN_NAMES) ?? []).map((bound) => {
    const key = keys.get(bound.id);
    return { bound, key: key?.type.includes("identifier") ? key.text : undefined };
  });
}

/** Declares the names of a pattern that unpacks `source`, and counts each as a use of that member. */
function unpack(
  pattern: Node | undefined,
  source: Path | undefined,
  traits: Traits,
  out: Collector,
): void {
  for (const { bound, key } of namesIn(pattern)) {
    const value = source && key ? [...source, key] : undefined;
    out.define(bound, bound, "variable", { ...traits, value });
    if (value) out.refer(bound, value);
  }
}

/** Declares the names in `[a, b]`, of which only the `first` may have a known value. */
function unpackList(pattern: Node, first: Path | undefined, seen: Traits, out: Collector): void {
  const head = pattern.child(1);
  for (const { bound } of namesIn(pattern))
    out.define(bound, bound, "variable", {
      ...seen,
      value: bound.id === head?.id ? first : undefined,
    });
}

function importUnpacked(
  pattern: Node | undefined,
  module: Path,
  seen: Traits,
  out: Collector,
): void {
  for (const { bound, key } of namesIn(pattern)) {
    out.take(bound);
    if (key) out.import(bound, bound.text, [...module, key], seen);
    else out.define(bound, bound, "variable", seen);
  }
}

/** Declares the names in `{ cart }: { cart: Cart }`. */
function unpackWithTypes(pattern: Node | undefined, type: Node | undefined, out: Collector): void {
  const fields = new Map(childrenOf(type).map((field) => [childOf(field, "name")?.text, field]));
  for (const { bound, key } of namesIn(pattern)) {
    const value = key ? out.instanceOf(childOf(fields.get(key), "type")) : undefined;
    out.define(bound, bound, "variable", { value });
  }
}
