// Reads the types that C# leaves unwritten: those of expressions, and of what a lambda is handed.

import type { Node } from "web-tree-sitter";
import { CALL, ITEM, LAMBDA_PARAMETER, type Path, SELF, SUPER, type Traits } from "../facts.ts";
import { words } from "../language.ts";
import { childOf, childrenOf } from "../nodes.ts";
import type { PathReader } from "../path-reader.ts";

const HANDS_ITEMS = words(`All Any Count First FirstOrDefault ForEach Last OrderBy Select SelectMany
  Single SingleOrDefault Sum Where Setup Verify`);
/** Matches the functions of containers and of mocking libraries that give an object of their type argument. */
const GIVES_TYPE = /\b(Get(Required)?Service|Substitute\.For|A\.Fake|Mock\.Of)<[\w.]+>$/;

/** Returns the path of what the tables of the syntax cannot describe. */
export function specialPathOf(node: Node, out: PathReader): Path | undefined {
  switch (node.type) {
    case "this":
      return [SELF];
    case "base":
      return [SUPER];
    case "predefined_type":
      return [node.text];
    case "await_expression": {
      const path = out.pathOf(childOf(node, 0));
      return path.at(-2) === "ConfigureAwait" && path.at(-1) === CALL ? path.slice(0, -2) : path;
    }
    case "postfix_unary_expression":
      return node.lastChild?.type === "!" ? out.pathOf(childOf(node, 0)) : undefined;
    case "binary_expression":
      return node.child(1)?.type === "??" ? out.pathOf(childOf(node, "left")) : undefined;
    case "object_creation_expression":
      return out.instanceOf(childOf(node, "type"));
    case "invocation_expression":
      return typeAskedFor(childOf(node, "function"), out);
    default:
      return undefined;
  }
}

function typeAskedFor(callee: Node | undefined, out: PathReader): Path | undefined {
  const end = callee?.endIndex ?? 0;
  if (!GIVES_TYPE.test(out.code.slice(Math.max(0, end - 120), end))) return undefined;
  return out.instanceOf(childOf(childOf(childOf(callee, "name") ?? callee, -1), 0));
}

/** Returns what going through a collection gives. A dictionary gives pairs then, and values only by its index. */
export function iteratedItemOf(collection: Node | undefined, out: PathReader): Path {
  return [...out.pathOf(collection), "AsEnumerable", CALL, ITEM];
}

/** Returns what a lambda's parameter holds, if the lambda is a call's last argument. */
export function handedTo(lambda: Node | null, out: PathReader): Path | undefined {
  const list = lambda?.parent?.parent;
  const isLast = list?.type === "argument_list" && childOf(list, -1)?.id === lambda?.parent?.id;
  const callee = isLast && !childOf(lambda?.parent, "name") && childOf(list.parent, "function");
  if (!callee) return undefined;
  return list.namedChildCount === 1 && HANDS_ITEMS.has(childOf(callee, "name")?.text ?? "")
    ? iteratedItemOf(childOf(callee, "expression"), out)
    : [...out.pathOf(callee), LAMBDA_PARAMETER];
}

/** Returns what a method hands its lambda, if just one of its `parameters` may take one. */
export function lambdaSteps(parameters: Node | undefined, out: PathReader): Traits["steps"] {
  const [only, ...others] = childrenOf(parameters)
    .flatMap((parameter) => childOf(parameter, "type") ?? [])
    .filter(({ text }) => !/^(bool|int|string|CancellationToken)\??$/.test(text));
  const type = only?.type === "nullable_type" ? childOf(only, 0) : only;
  if (others.length > 0 || !/^(Action|Func)</.test(type?.text ?? "")) return undefined;
  return { [LAMBDA_PARAMETER]: out.instanceOf(childOf(childOf(type, -1), 0)) };
}
