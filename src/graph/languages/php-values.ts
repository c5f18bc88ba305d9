// Reads the expressions and the types of PHP that its tables of syntax do not cover.

import type { Node } from "web-tree-sitter";
import { INSTANCE, type Path, SELF, SELF_TYPE, SUPER, UNKNOWN } from "../facts.ts";
import { childOf, childrenOf } from "../nodes.ts";
import type { PathReader } from "../path-reader.ts";

const RELATIVE: Record<string, string> = {
  $this: SELF,
  self: SELF_TYPE,
  static: SELF_TYPE,
  parent: SUPER,
};

/** Matches a call such as `app(Cart::class)` or `$container->get(Cart::class)`, with the class. */
const ASKS_CONTAINER =
  /(?:^app|^resolve|\b(?:[aA]pp|(?:get)?[cC]ontainer)(?:\(\))?(?:->|::)(?:get|make))\(([A-Z]\w*)::class\)$/;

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
    case "function_call_expression":
    case "member_call_expression":
    case "scoped_call_expression":
      return objectAskedFor(node, out);
    case "binary_expression":
      return pathOfFallback(node, out);
    default:
      return undefined;
  }
}

/** Returns what a container gives when it is asked for a class. */
function objectAskedFor(call: Node, out: PathReader): Path | undefined {
  const end = out.code.slice(Math.max(call.startIndex, call.endIndex - 120), call.endIndex);
  const type = ASKS_CONTAINER.exec(end)?.[1];
  return type ? [type, INSTANCE] : undefined;
}

/** Returns the type of `$given ?? new Cart()`. Whatever is given, the code must work on the new object. */
function pathOfFallback(node: Node, out: PathReader): Path | undefined {
  const right = childOf(node, "right");
  const isFallback =
    right?.type === "object_creation_expression" && childOf(node, "operator")?.type === "??";
  return isFallback ? out.pathOf(right) : undefined;
}
