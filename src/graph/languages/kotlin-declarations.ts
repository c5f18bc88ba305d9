// Reads the types, functions and properties that Kotlin declares.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import {
  CONSTRUCTOR,
  DYNAMIC,
  type Parameter,
  SELF,
  SELF_TYPE,
  type Supertype,
  type Traits,
  UNSEEN,
} from "../facts.ts";
import { childOf, childOfType, childrenOf } from "../nodes.ts";

const TYPES = ["user_type", "nullable_type", "function_type", "parenthesized_type"];

function hasModifier(node: Node | null, modifier: RegExp): boolean {
  const modifiers = childrenOf(childOfType(node, "modifiers"));
  return modifiers.some(({ type, text }) => type !== "annotation" && modifier.test(text));
}

/** A private declaration at the top level is seen only in its own file. */
function visibility(node: Node): Traits {
  const isHidden = node.parent?.type === "source_file" && hasModifier(node, /private/);
  return isHidden ? { seen: "inside" } : {};
}

/** Whether a function or a property extends a type, as `fun Cart.total()` does. */
function isExtension(node: Node): boolean {
  return childOfType(node, ".") !== undefined;
}

/** Marks a scope in which `this`, and any bare name, may belong to an object that is not in sight. */
export function hideReceiver(node: Node, out: Collector): void {
  out.define(node.firstChild ?? node, SELF, "variable");
}

function parametersOf(list: Node | undefined): Parameter[] {
  const parameters: Parameter[] = [];
  let isPastVararg = false;
  for (const item of childrenOf(list).filter(({ type }) => type.endsWith("parameter"))) {
    // A class's parameter holds its modifiers and its default. A function's stands between them.
    const before = item.previousNamedSibling;
    const isVararg =
      hasModifier(item, /vararg/) ||
      (before?.type === "parameter_modifiers" && /\bvararg\b/.test(before.text));
    let next = item.nextSibling;
    while (next?.isExtra) next = next.nextSibling;
    parameters.push({
      name: childOfType(item, "simple_identifier")?.text ?? "",
      optional: next?.type === "=" || childOfType(item, "=") !== undefined,
      takes: isVararg ? "rest" : isPastVararg ? "keyword" : undefined,
    });
    isPastVararg ||= isVararg;
  }
  return parameters;
}

export function declareFunction(node: Node, out: Collector): void {
  const list = childOfType(node, "function_value_parameters");
  const body = childOfType(node, "function_body");
  const result = childOfType(node, ":")?.nextNamedSibling ?? undefined;
  // An extension competes with members and other extensions by type, and `actual` takes its defaults from `expect`.
  const isOpaque = isExtension(node) || hasModifier(node, /actual/);
  const returnsSelf = !isExtension(node) && /^=\s*apply \{/.test(body?.text ?? "");
  out.define(node, childOfType(node, "simple_identifier"), "function", {
    parameters: isOpaque ? undefined : parametersOf(list),
    value: out.instanceOf(result) ?? (returnsSelf ? [SELF] : undefined),
    isExtension: isExtension(node) || undefined,
    // Java implements a `suspend` function with one more parameter.
    abstract: !body && !hasModifier(node, /external|expect|suspend/),
    overrides: hasModifier(node, /override/),
    ...visibility(node),
  });
  if (isExtension(node)) hideReceiver(node, out);
}

export function declareConstructor(node: Node, out: Collector): void {
  const list = childOfType(node, "function_value_parameters") ?? node;
  out.define(node, CONSTRUCTOR, "function", { parameters: parametersOf(list) });
}

export function declareVariable(node: Node, out: Collector): void {
  const name = childOfType(node, "simple_identifier");
  const holder = node.parent?.type === "property_declaration" ? node.parent : undefined;
  const type = childOfType(node, ...TYPES);
  const initial = childOfType(holder, "=")?.nextNamedSibling ?? undefined;
  out.define(name ?? node, name, "variable", {
    value: out.instanceOf(type) ?? out.pathOf(initial),
    setOnSelf: node.type === "class_parameter",
    ...(holder && visibility(holder)),
  });
}

export function declareType(node: Node, out: Collector): void {
  const name = childOfType(node, "type_identifier");
  const heads = childrenOf(node).filter(({ type }) => type === "delegation_specifier");
  const supertypes = heads.map((head): Supertype => {
    const type = childOfType(head, ...TYPES) ?? childOf(childOf(head, 0), 0);
    return { path: out.pathOf(type) };
  });
  const body = childOfType(node, "class_body", "enum_class_body");
  const companion = childOfType(body, "companion_object");
  const isInterface = childOfType(node, "interface") !== undefined;
  const isEnum = childOfType(node, "enum") !== undefined;
  const delegates = heads.some((head) => childOfType(head, "explicit_delegation"));
  // The grammar can lose a class's body after an error, and takes the one after `by x` for a lambda.
  const isDynamic =
    node.tree.rootNode.hasError ||
    (delegates && !body) ||
    hasModifier(node, /expect|actual|external/) ||
    childOfType(companion, "delegation_specifier") !== undefined ||
    /\bfun (<[^>\n]{0,100}> )?invoke\b/.test(companion?.text ?? "");
  out.define(node, name ?? `<class at ${node.startIndex}>`, isInterface ? "interface" : "class", {
    supertypes,
    abstract: isEnum || hasModifier(node, /abstract|sealed/),
    open: isDynamic ? DYNAMIC : isEnum || delegates ? UNSEEN : undefined,
    ...visibility(node),
  });
  const hasConstructor =
    childOfType(node, "primary_constructor") ?? childOfType(body, "secondary_constructor");
  if (name && node.type === "class_declaration" && !isInterface && !hasConstructor)
    out.define(name, CONSTRUCTOR, "function", { parameters: [] });
}

/** A companion's members count as its class's own, so its name stands for that class. */
export function declareCompanion(node: Node, out: Collector): void {
  const name = childOfType(node, "type_identifier") ?? "Companion";
  out.define(node.firstChild ?? node, name, "variable", { value: [SELF_TYPE] });
}

export function declareAlias(node: Node, out: Collector): void {
  out.define(node, childOfType(node, "type_identifier"), "type", {
    value: out.pathOf(childOf(node, -1)),
    ...visibility(node),
  });
}
