// Reads the types that C# leaves unwritten: those of expressions, and of what a lambda is handed.

import type { Node } from "web-tree-sitter";
import { CALL, type Path, SELF, SUPER } from "../facts.ts";
import { words } from "../language.ts";
import { childOf } from "../nodes.ts";
import type { PathReader } from "../path-reader.ts";

const HANDS_ITEMS = words(`All Any Count First FirstOrDefault ForEach Last OrderBy Select SelectMany
  Single SingleOrDefault Sum Where`);

/** Returns the path of what the tables of the syntax cannot describe. */
export function specialPathOf(node: Node, out: PathReader): Path | undefined {
  if (node.type === "this" || node.type === "base") return [node.type === "this" ? SELF : SUPER];
  if (node.type === "predefined_type") return [node.text];
  if (node.type === "await_expression") {
    const path = out.pathOf(childOf(node, 0));
    return path.at(-2) === "ConfigureAwait" && path.at(-1) === CALL ? path.slice(0, -2) : path;
  }
  const isAsserted = node.type === "postfix_unary_expression" && node.lastChild?.type === "!";
  return isAsserted ? out.pathOf(childOf(node, 0)) : undefined;
}

/** Returns what a lambda's parameter holds, if the lambda is given to a list's method. */
export function handedTo(lambda: Node | null, out: PathReader): Path | undefined {
  const list = lambda?.parent?.parent;
  const callee = list?.namedChildCount === 1 ? childOf(list.parent, "function") : undefined;
  return HANDS_ITEMS.has(childOf(callee, "name")?.text ?? "")
    ? out.itemOf(childOf(callee, "expression"))
    : undefined;
}
