// Declares the classes of TypeScript and JavaScript, their members, and the aliases of types.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { CONSTRUCTOR, DYNAMIC, type Supertype, type Traits } from "../facts.ts";
import { childOf, childOfType, childrenOf, textBefore, unquoted } from "../nodes.ts";
import { nameGivenTo } from "./javascript-members.ts";
import { declareParameterTypes } from "./typescript-context.ts";
import { isExportedObject, visibility } from "./typescript-exports.ts";
import { functionIn, functionTraits } from "./typescript-parameters.ts";

export function declareClass(node: Node, out: Collector): void {
  const supertypes = childrenOf(childOfType(node, "class_heritage")).flatMap(
    (clause): Supertype[] =>
      clause.type === "extends_clause"
        ? [{ path: out.pathOf(childOf(clause, "value")) }]
        : childrenOf(clause).map((type) => ({ path: out.pathOf(type), contract: true })),
  );
  const own = childOf(node, "name");
  // A class with no name of its own is known by what it is assigned to, as in `shop.Cart = class {}`.
  const given = own ? undefined : nameGivenTo(node);
  const name = own ?? given?.at(-1) ?? `<class at ${node.startIndex}>`;
  const statement = given && node.parent?.parent;
  const hasIndex = childOfType(childOf(node, "body"), "index_signature");
  const isDynamic =
    hasIndex ||
    /Object\.(assign|defineProperty)\(this\b|\bthis\[[^\]]+\] =[^=]|new Proxy\(/.test(node.text);
  const abstract = node.type === "abstract_class_declaration";
  out.define(node, name, "class", {
    supertypes,
    abstract,
    open: isDynamic ? DYNAMIC : undefined,
    ...visibility(statement ?? node, out),
    ...(name === "default" && { seen: "outside" }),
    ...(given && { owner: given.slice(0, -1) }),
  });
}

/** An alias of an object's type or a function's has members of its own. Any other stands for its value. */
export function aliasTraits(node: Node, out: Collector): Traits {
  const [name, value] = [childOf(node, "name"), childOf(node, "value")];
  if (value?.type === "object_type") {
    out.notScope(value);
    return { open: childOfType(value, "index_signature") ? DYNAMIC : undefined };
  }
  if (value?.type === "intersection_type") return intersectionTraits(value, out);
  if (!name || value?.type !== "function_type") return { value: out.pathOf(value) };
  declareParameterTypes(name, value, out);
  return { open: DYNAMIC };
}

/** Reads `A & B & { … }` as a type that extends the named ones, and has the literals' members. */
function intersectionTraits(node: Node, out: Collector): Traits {
  const parts: Node[] = [];
  let rest: Node | undefined = node;
  for (; rest?.type === "intersection_type"; rest = childOf(rest, -2))
    parts.unshift(childOf(rest, -1) ?? rest);
  if (rest) parts.unshift(rest);
  const literals = parts.filter(({ type }) => type === "object_type");
  for (const literal of literals) out.notScope(literal);
  return {
    supertypes: parts.flatMap((part) =>
      literals.includes(part) ? [] : { path: out.pathOf(part) },
    ),
    open: literals.some((part) => childOfType(part, "index_signature")) ? DYNAMIC : undefined,
  };
}

export function declareMember(node: Node, out: Collector, typed: boolean): void {
  const name = childOf(node, "name");
  const value = childOf(node, "value");
  const head = textBefore(node, name);
  const isMethod = /method/.test(node.type) && !/\b[gs]et\s+$/.test(head);
  const func = isMethod ? node : functionIn(node);
  const isSignature =
    /abstract/.test(head) || (/_signature$/.test(node.type) && node.parent?.type !== "class_body");
  const held =
    out.instanceOf(childOf(node, "type") ?? childOf(node, "return_type")) ?? out.pathOf(value);
  out.take(name);
  out.define(
    node,
    name?.text === "constructor" ? CONSTRUCTOR : name?.type === "string" ? unquoted(name) : name,
    func ? "function" : "variable",
    {
      ...(func ? functionTraits(func, out, typed) : { value: held }),
      abstract: isSignature && !childOfType(node, "?"),
      ...(!typed && node.type === "public_field_definition" && { isUntyped: true }),
      static: node.parent?.type === "class_body" ? !!childOfType(node, "static") : undefined,
      ...(isExportedObject(node.parent) && { seen: "outside" }),
    },
  );
}
