// Declares the variables, the fields and the constants that Ruby's assignments make.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { type Path, UNKNOWN } from "../facts.ts";
import { childOf } from "../nodes.ts";

export function declareAssignment(node: Node, out: Collector): void {
  const left = childOf(node, "left");
  const value = out.pathOf(childOf(node, "right"));
  if (left?.type === "left_assignment_list") {
    for (const part of left.descendantsOfType(["identifier", "instance_variable"]))
      declareTarget(part, part, [UNKNOWN], out);
  } else if (left?.type === "call") {
    const writer = childOf(left, "method") ?? left;
    out.refer(writer, [UNKNOWN]);
    // A writer most often sets the field of its name.
    if (childOf(left, "receiver")?.type === "self")
      out.define(node, `@${writer.text}`, "variable", { value, setOnSelf: true });
  } else if (left?.type === "scope_resolution") {
    const owner = left.text.replace(/^::/, "").split("::").slice(0, -1);
    out.define(node, childOf(left, "name"), "variable", { value, owner });
  } else if (left && /^(identifier|constant|instance_variable)$/.test(left.type)) {
    declareTarget(node, left, value, out);
  }
}

export function declareOperatorAssignment(node: Node, out: Collector): void {
  const left = childOf(node, "left");
  if (left?.type === "identifier") declareTarget(left, left, [UNKNOWN], out);
  if (left?.type === "instance_variable")
    declareTarget(node, left, out.pathOf(childOf(node, "right")), out);
}

function declareTarget(node: Node, target: Node, value: Path, out: Collector): void {
  out.define(node, target, "variable", { value, setOnSelf: target.type === "instance_variable" });
  // A block shares the variables around it.
  if (target.type === "identifier") out.assign(target, [target.text], value, true);
}
