// Reads the ways in which a script replaces what a name first held: an assignment, or a spread.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { UNKNOWN } from "../facts.ts";
import { childOf } from "../nodes.ts";
import { PATTERN_NAMES } from "./typescript-variables.ts";

/** Notes what an assignment writes. TypeScript needs none of this, since a variable keeps its type there. */
export function noteAssignment(node: Node, out: Collector): void {
  const left = childOf(node, "left");
  if (left?.type.endsWith("_pattern")) {
    for (const name of left.descendantsOfType(PATTERN_NAMES))
      out.assign(name, [name.text], [UNKNOWN]);
  } else if (left && !out.code.startsWith("this.", left.startIndex)) {
    out.assign(left, out.pathOf(left), out.pathOf(childOf(node, "right")));
  }
}

/** Notes that a spread in an object's literal may replace the entries before it. */
export function noteSpread(node: Node, out: Collector): void {
  const { parent } = node;
  if (parent?.type === "object" && node.previousNamedSibling)
    out.cover([parent.startIndex + 1, node.startIndex], out.pathOf(childOf(node, 0)));
}
