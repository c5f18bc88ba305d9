// Declares the variables that Rust's patterns bind, with what is known of their values.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { CALL, ITEM, PAYLOAD, type Path, UNKNOWN } from "../facts.ts";
import { childOf, childOfType, childrenOf } from "../nodes.ts";

/** Matches a pattern that binds what an `Option` or a `Result` holds. */
const HELD = /^(Some|Ok)\((ref )?(mut )?[a-z_]\w*\)$/;

/** Splits a method call into `[receiver, name]`. */
function methodCall(node: Node | null | undefined): [Node | undefined, string] {
  const method = node?.type === "call_expression" ? childOf(node, "function") : undefined;
  return [childOf(method, "value"), childOf(method, "field")?.text ?? ""];
}

/** Returns what the iterator of a plain list yields. */
function iteratedItemOf(node: Node | undefined, out: Collector): Path | undefined {
  const [receiver, name] = methodCall(node);
  if (/^(filter|rev|skip|take|cloned|copied)$/.test(name)) return iteratedItemOf(receiver, out);
  if (/^(values|values_mut|into_values)$/.test(name)) return out.itemOf(node);
  return /^(iter|iter_mut|into_iter)$/.test(name) ? out.itemOf(receiver) : undefined;
}

/** Returns what a closure is handed by an adapter of a list's iterator, or of an `Option`. */
function closureArgumentOf(closure: Node | null, out: Collector): Path | undefined {
  const [receiver, name] = methodCall(closure?.parent?.parent);
  if (!/^(map|filter|filter_map|flat_map|for_each|find|any|all|and_then|is_some_and)$/.test(name))
    return undefined;
  const option = withoutView(receiver);
  return option !== receiver ? out.pathOf(option) : iteratedItemOf(receiver, out);
}

export function declareBinding(node: Node, out: Collector): void {
  const [pattern, given] = [childOf(node, "pattern"), childOf(node, "value")];
  const isLet = node.type.startsWith("let_");
  const isLoop = node.type === "for_expression";
  if (isLoop && pattern?.type === "tuple_pattern") declarePair(pattern, given, out);
  // `Option` and `Result` are read as what they hold.
  const held = HELD.exec(pattern?.text ?? "")
    ? pattern?.descendantsOfType("identifier")[1]
    : undefined;
  const name = held ?? pattern;
  const source =
    node.type === "match_arm" ? childOf(node.parent?.parent ?? undefined, "value") : given;
  const inferred = isLoop
    ? held
      ? undefined
      : loopItemOf(given, out)
    : isLet || held
      ? resultOf(held ? withoutView(source) : source, out)
      : undefined;
  const type = childOf(node, "type");
  const value = boundOf(node, type, out) ?? out.instanceOf(type) ?? inferred;
  if (name?.type === "identifier")
    out.define(isLet || node.type === "parameter" ? node : name, name, "variable", { value });
  else if (!isLoop || pattern?.type !== "tuple_pattern") bindPattern(pattern, out);
}

/** Leaves out the `as_ref()` or `as_mut()` that an `Option` is seen through. */
function withoutView(node: Node | undefined): Node | undefined {
  const [option, view] = methodCall(node);
  return /^as_(ref|mut)$/.test(view) ? option : node;
}

/** Reads a parameter of a generic type as one of the only trait that its function requires of that type. */
function boundOf(parameter: Node, type: Node | undefined, out: Collector): Path | undefined {
  const name = type?.text.replace(/^&('\w+ )?(mut )?/, "") ?? "";
  if (parameter.type !== "parameter" || !out.isTypeParameter(name, parameter.startIndex))
    return undefined;
  const func = parameter.parent?.parent ?? undefined;
  const [only, ...others] = [childOf(func, "type_parameters"), childOfType(func, "where_clause")]
    .flatMap(childrenOf)
    .filter((item) => childOf(item, 0)?.text === name)
    .flatMap((item) => childrenOf(childOf(item, "bounds")))
    .filter(({ text }) => !/^('\w+|\??Sized|Send|Sync|Clone|Copy|Debug|Unpin)$/.test(text));
  return others.length === 0 ? out.instanceOf(only) : undefined;
}

function loopItemOf(list: Node | undefined, out: Collector): Path {
  return iteratedItemOf(list, out) ?? out.itemOf(list);
}

/** Declares a loop's pair of variables, with what is known of each. */
function declarePair(pattern: Node, pairs: Node | undefined, out: Collector): void {
  const values = valuesOfPair(pairs, out);
  // A blank is no named node, so the text tells each variable's place.
  const places = pattern.text.slice(1, -1).split(",");
  for (const item of childrenOf(pattern)) {
    const place = places.length === 2 ? places.findIndex((text) => text.trim() === item.text) : -1;
    if (item.type === "identifier") out.define(item, item, "variable", { value: values[place] });
    else bindPattern(item, out);
  }
}

function valuesOfPair(pairs: Node | undefined, out: Collector): (Path | undefined)[] {
  const [receiver, name] = methodCall(pairs);
  if (name === "enumerate") return [undefined, iteratedItemOf(receiver, out)];
  if (name === "zip")
    return [
      iteratedItemOf(receiver, out),
      loopItemOf(childOf(childOf(pairs, "arguments"), 0), out),
    ];
  const map = /^(iter|iter_mut|into_iter)$/.test(name) ? receiver : pairs;
  return [undefined, [...out.pathOf(map), "values", CALL, ITEM]];
}

/**
 * Returns the path of a value. All branches of an `if` or a `match` have one type, so any will do
 * that begins at `self` or at a type, which no pattern on the way can rebind.
 */
function resultOf(node: Node | undefined, out: Collector): Path {
  if (!/^(if|match)_expression$/.test(node?.type ?? "")) return out.pathOf(node);
  const paths = branchesOf(node).map((branch) => out.pathOf(branch));
  const isTelling = ([first = "", ...rest]: Path): boolean =>
    rest.length > 0 && /^(<|(?!(Some|Ok|Err|Default)$)[A-Z])/.test(first);
  return paths.find(isTelling) ?? [UNKNOWN];
}

/** Returns the expressions in which the branches end. */
function branchesOf(node: Node | undefined): Node[] {
  const inner = (parts: (Node | undefined)[]): Node[] => parts.flatMap(branchesOf);
  if (!node) return [];
  if (node.type === "if_expression")
    return inner([childOf(node, "consequence"), childOf(node, "alternative")]);
  if (node.type === "match_expression")
    return inner(childrenOf(childOf(node, "body")).map((arm) => childOf(arm, "value")));
  if (node.type === "expression_statement" && node.text.endsWith(";")) return [];
  return /^(block|else_clause|expression_statement)$/.test(node.type)
    ? inner([childOf(node, -1)])
    : [node];
}

/**
 * Declares the variables that a pattern binds. A capitalised name or a path is a variant or a
 * constant, and binds nothing.
 */
function bindPattern(pattern: Node | undefined, out: Collector): void {
  const guard = childOf(pattern, "condition")?.startIndex ?? Infinity;
  for (const name of pattern?.descendantsOfType(["identifier", "shorthand_field_identifier"]) ??
    []) {
    const isPath =
      out.code.startsWith("::", name.endIndex) || out.code.startsWith("::", name.startIndex - 2);
    if (/^[a-z_]/.test(name.text) && !isPath && name.startIndex < guard)
      out.define(name, name, "variable", { value: payloadBoundTo(name, out) });
  }
}

/** Returns what a name holds if it is all that a variant's pattern binds, as in `Event::Paid(order)`. */
function payloadBoundTo(name: Node, out: Collector): Path | undefined {
  const holder = name.parent?.type === "ref_pattern" ? name.parent.parent : name.parent;
  const isAlone = holder?.type === "tuple_struct_pattern" && holder.namedChildCount === 2;
  return isAlone ? [...out.pathOf(childOf(holder, "type")), PAYLOAD] : undefined;
}

export function declareClosureParameters(node: Node, out: Collector): void {
  const items = childrenOf(node);
  for (const item of items) {
    if (item.type === "identifier" && items.length === 1)
      out.define(item, item, "variable", { value: closureArgumentOf(node.parent, out) });
    else if (item.type !== "parameter") bindPattern(item, out);
  }
}
