// Reads the ways in which Python code replaces what a name first held, or defines one only as a fallback.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { UNKNOWN } from "../facts.ts";
import { childOf, childrenOf } from "../nodes.ts";

/** Notes that a function may assign the outer names that it lists after `global` or `nonlocal`. */
export function noteOuterNames(statement: Node, out: Collector): void {
  const block = statement.parent?.text ?? "";
  for (const name of childrenOf(statement))
    if (new RegExp(`\\b${name.text}\\b[\\w, ]* *\\S?=[^=]|\\b(as|for) ${name.text}\\b`).test(block))
      out.assign(name, [name.text], [UNKNOWN], true);
  out.skip(statement);
}

/** Notes an assignment such as `a |= b`, whose operator may give anything. */
export function noteOperator(assignment: Node, out: Collector): void {
  const left = childOf(assignment, "left");
  // A list stays one when it is added to.
  if (left?.type === "identifier" && childOf(assignment, "operator")?.type !== "+=")
    out.assign(left, [left.text], [UNKNOWN]);
}

/**
 * Notes which definitions a `try` may replace or skip. If it imports `*`, that may replace any before
 * it. What a handler defines only stands in for the real thing, whose signature may differ.
 */
export function noteFallbacks(statement: Node, out: Collector): void {
  const tried = childOf(statement, "body");
  for (const line of childrenOf(tried))
    if (line.type === "import_from_statement" && line.text.endsWith("*"))
      out.cover([0, line.startIndex], [`@${childOf(line, "module_name")?.text}`]);
  for (const handler of childrenOf(statement))
    if (handler.type === "except_clause")
      out.cover([handler.startIndex, handler.endIndex], [UNKNOWN]);
}
