// Finds the literal of an object in an expression, and what a function with no declared type returns.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { RESULT, type Traits } from "../facts.ts";
import { childOf } from "../nodes.ts";

/** Returns the literal that an expression is, through what leaves its members as they are. */
export function literalIn(node: Node | undefined): Node | undefined {
  switch (node?.type) {
    case "object":
      return node;
    case "parenthesized_expression":
    case "satisfies_expression":
      return literalIn(childOf(node, 0));
    case "as_expression":
      return node.lastChild?.type === "const" ? literalIn(childOf(node, 0)) : undefined;
    case "call_expression":
      return isFrozen(node) ? literalIn(childOf(childOf(node, "arguments"), 0)) : undefined;
    default:
      return undefined;
  }
}

export function isFrozen(node: Node | null | undefined): boolean {
  return node?.type === "call_expression" && childOf(node, "function")?.text === "Object.freeze";
}

/**
 * Returns what a function's body gives, and where that is read. A literal is known as `RESULT`, under
 * which it is declared with these `traits` once it is reached.
 */
export function resultOf(body: Node | undefined, out: Collector, traits: Traits = {}): Traits {
  const results = body?.type === "statement_block" ? out.resultsIn(body) : body ? [body] : [];
  const literals = results.flatMap((result) => literalIn(result) ?? []);
  const [first] = literals;
  if (!first || literals.length < results.length)
    return { value: out.commonPathOf(results), valueAt: results[0]?.startIndex };
  for (const { startIndex } of literals) returnedIn(out).set(startIndex, traits);
  return { value: [RESULT], valueAt: first.startIndex };
}

/** Returns what a variable gets from a function that is called at once, as in `(function () { … })()`. */
export function resultOfWrapper(call: Node | undefined, variable: string, out: Collector): Traits {
  const callee = call?.type === "call_expression" ? childOf(call, "function") : undefined;
  const func = callee?.type === "parenthesized_expression" ? childOf(callee, 0) : undefined;
  const isUntyped =
    /^(arrow_function|function_expression)$/.test(func?.type ?? "") &&
    !childOf(func, "return_type");
  return isUntyped ? resultOf(childOf(func, "body"), out, { owner: [variable] }) : {};
}

/** Returns the traits of a literal, if a function that has been read returns it. */
export function returnedAs(object: Node, out: Collector): Traits | undefined {
  return returnedIn(out).get(object.startIndex);
}

/** The traits of the literals that functions return, by their offsets. */
function returnedIn(out: Collector): Map<number, Traits> {
  return out.memo("returned literals", () => new Map());
}
