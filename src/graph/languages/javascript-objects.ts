// Reads an object of functions, such as `const api = { get() {} }`, as a class with those members.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { DYNAMIC, type Traits, UNSEEN } from "../facts.ts";
import { childOf, childrenOf, unquoted } from "../nodes.ts";
import { FUNCTION_VALUE, functionTraits } from "./typescript-parameters.ts";

/**
 * Whether a node is an object with a function in it, which a top-level `const` with no declared type
 * holds. A default export counts too, unless it uses `this`, as a component does.
 */
export function isObjectOfFunctions(node: Node | undefined): boolean {
  const holder = node?.type === "object" ? node.parent : undefined;
  if (holder?.type === "export_statement") return !/\bthis\b/.test(holder.text);
  const declaration = holder?.parent;
  return (
    declaration?.type === "lexical_declaration" &&
    declaration.firstChild?.type === "const" &&
    /^(program|export_statement)$/.test(declaration.parent?.type ?? "") &&
    childOf(holder, "name")?.type === "identifier" &&
    !childOf(holder, "type") &&
    childrenOf(node).some(
      (entry) =>
        entry.type === "method_definition" ||
        FUNCTION_VALUE.test(childOf(entry, "value")?.type ?? ""),
    )
  );
}

/** Declares the object and its entries. Its methods are declared as a class's are. */
export function declareObject(object: Node, seen: Traits, out: Collector, typed: boolean): void {
  const holder = object.parent ?? object;
  const name = childOf(holder, "name");
  const entries = childrenOf(object);
  const isListed = !entries.some(({ text }) => /^(\.\.\.|\[|__proto__)/.test(text));
  out.define(holder, name ?? "default", "class", { open: isListed ? UNSEEN : DYNAMIC, ...seen });
  for (const entry of entries) {
    const [key, value] = [childOf(entry, "key"), childOf(entry, "value")];
    const member = key?.type === "string" ? unquoted(key) : key?.text;
    if (value && FUNCTION_VALUE.test(value.type))
      out.define(entry, member, "function", functionTraits(value, out, typed));
    else if (entry.type !== "shorthand_property_identifier") out.define(entry, member, "variable");
    // A default export lists the module's own functions, as `module.exports` does.
    else if (name) out.define(entry, entry.text, "variable");
    else out.define(entry, entry.text, "import", { value: [entry.text] });
  }
}
