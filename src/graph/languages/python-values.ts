// Reads the expressions and the annotations of Python that its tables of syntax do not cover.

import type { Node } from "web-tree-sitter";
import { CALL, INSTANCE, type Path, SELF_TYPE, SUPER } from "../facts.ts";
import { childOf } from "../nodes.ts";
import type { PathReader } from "../path-reader.ts";

/** Matches an annotation of one type, which may be in quotes or allow `None`. */
const SPELLED_TYPE =
  /^["']?(?:(?:\w+\.)?Optional\[["']?([\w.]+)["']?\]|(?:\w+\.)?Union\[["']?([\w.]+)["']?, None\]|([\w.]+)(?: \| None)?)["']?$/;

export function pythonPathOf(node: Node, out: PathReader): Path | undefined {
  switch (node.type) {
    case "call":
      return pathOfCall(node);
    case "type":
      return node.text === "Self" ? [SELF_TYPE] : undefined;
    case "binary_operator":
      return childOf(node, "right")?.type === "none"
        ? out.pathOf(childOf(node, "left"))
        : undefined;
    case "boolean_operator":
      return pathOfFallback(node, out);
    case "subscript":
      return node.parent?.parent?.type === "class_definition"
        ? out.pathOf(childOf(node, "value"))
        : spelledType(node);
    case "generic_type":
    case "string":
      return spelledType(node);
    default:
      return undefined;
  }
}

function pathOfCall(call: Node): Path | undefined {
  const name = childOf(call, "function")?.text ?? "";
  if (name === "super") return [SUPER];
  const type = /^((t|typing)\.)?cast$/.test(name) && childOf(childOf(call, "arguments"), 0);
  // The `cast` of ctypes and of SQLAlchemy takes a value first.
  const spelled = type ? /^["']?((?:\w+\.)*_?[A-Z]\w*)["']?$/.exec(type.text)?.[1] : undefined;
  return spelled ? [...spelled.split("."), INSTANCE] : undefined;
}

/** Returns the type of `given or Cart()`. Whatever is given, the code must work on the new object. */
function pathOfFallback(node: Node, out: PathReader): Path | undefined {
  const path = childOf(node, "operator")?.type === "or" ? out.pathOf(childOf(node, "right")) : [];
  return path.at(-1) === CALL && /^[A-Z]/.test(path.at(-2) ?? "") ? path : undefined;
}

function spelledType(node: Node): Path | undefined {
  const spelled = node.parent?.type === "type" ? SPELLED_TYPE.exec(node.text) : undefined;
  return spelled?.slice(1).find(Boolean)?.split(".");
}
