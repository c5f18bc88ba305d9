// Finds the literal of an object in an expression, and what a function with no declared type returns.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { RESULT, type Traits } from "../facts.ts";
import { childOf } from "../nodes.ts";

/** The offsets of the literals that a function returns. */
const returned = new WeakMap<Collector, Set<number>>();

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
 * which it is declared once it is reached.
 */
export function resultOf(body: Node | undefined, out: Collector): Traits {
  const results = body?.type === "statement_block" ? out.resultsIn(body) : body ? [body] : [];
  const literals = results.map(literalIn);
  const valueAt = (literals[0] ?? results[0])?.startIndex;
  if (literals.includes(undefined) || valueAt === undefined)
    return { value: out.commonPathOf(results), valueAt };
  const offsets = returned.get(out) ?? new Set();
  returned.set(out, offsets);
  for (const literal of literals) offsets.add(literal?.startIndex ?? -1);
  return { value: [RESULT], valueAt };
}

/** Whether a function that has been read returns this literal. */
export function isResult(object: Node, out: Collector): boolean {
  return returned.get(out)?.has(object.startIndex) ?? false;
}
