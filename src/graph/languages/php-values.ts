// Reads the expressions and the types of PHP that its tables of syntax do not cover.

import type { Node } from "web-tree-sitter";
import { type Path, SELF, SELF_TYPE, SUPER, UNKNOWN } from "../facts.ts";
import { childOf, childrenOf } from "../nodes.ts";
import type { PathReader } from "../path-reader.ts";

const RELATIVE: Record<string, string> = {
  $this: SELF,
  self: SELF_TYPE,
  static: SELF_TYPE,
  parent: SUPER,
};

export function phpPathOf(node: Node, out: PathReader): Path | undefined {
  switch (node.type) {
    case "name":
    case "relative_scope":
    case "variable_name":
      return [Object.hasOwn(RELATIVE, node.text) ? (RELATIVE[node.text] ?? UNKNOWN) : node.text];
    case "qualified_name":
      return node.text.split("\\").map((step) => step || "@");
    case "union_type": {
      const [type, ...others] = childrenOf(node).filter(({ text }) => !/^(null|false)$/.test(text));
      return others.length === 0 ? out.pathOf(type) : undefined;
    }
    case "scoped_property_access_expression":
      return [
        ...out.pathOf(childOf(node, "scope")),
        childOf(node, "name")?.text.slice(1) ?? UNKNOWN,
      ];
    case "object_creation_expression":
      return out.instanceOf(childOf(node, 0));
    case "binary_expression":
      return pathOfFallback(node, out);
    default:
      return undefined;
  }
}

/** Returns the type of `$given ?? new Cart()`. Whatever is given, the code must work on the new object. */
function pathOfFallback(node: Node, out: PathReader): Path | undefined {
  const right = childOf(node, "right");
  const isFallback =
    right?.type === "object_creation_expression" && childOf(node, "operator")?.type === "??";
  return isFallback ? out.pathOf(right) : undefined;
}
