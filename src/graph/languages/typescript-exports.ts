// Reads the imports and exports of ES modules and of CommonJS.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { DYNAMIC, type Path, SELF, WHOLE_EXPORT, WILDCARD } from "../facts.ts";
import { childOf, childOfType, childrenOf, unquoted } from "../nodes.ts";
import { FUNCTION_VALUE, functionTraits } from "./typescript-parameters.ts";

const INSIDE = { seen: "inside" } as const;
const OUTSIDE = { seen: "outside" } as const;

/** Returns the module that `require("x")` or `await import("x")` gives. */
export function requiredModule(node: Node): Path | undefined {
  const call = node.type === "await_expression" ? childOf(node, 0) : node;
  if (call?.type !== "call_expression") return undefined;
  const loads = childOf(call, "function")?.text === (call === node ? "require" : "import");
  const argument = loads ? childOf(childOf(call, "arguments"), 0) : undefined;
  return argument?.type === "string" ? [`@${unquoted(argument)}`] : undefined;
}

export function declareImport(node: Node, out: Collector): void {
  const required = childOfType(node, "import_require_clause");
  const module = `@${unquoted(childOf(required ?? node, "source"))}`;
  out.import(node, childOf(required, 0)?.text, [module], INSIDE);
  for (const part of childrenOf(childOfType(node, "import_clause"))) {
    if (part.type === "identifier") out.import(part, part.text, [module, "default"], INSIDE);
    if (part.type === "namespace_import")
      out.import(part, childOf(part, 0)?.text, [module], INSIDE);
    for (const item of part.type === "named_imports" ? childrenOf(part) : []) {
      out.import(item, aliasOf(item), [module, plain(childOf(item, "name"))], INSIDE);
    }
  }
  out.skip(node);
}

export function declareExport(node: Node, out: Collector): void {
  const source = childOf(node, "source");
  const module = source ? [`@${unquoted(source)}`] : [];
  const clause = childOfType(node, "export_clause", "namespace_export", "*");
  const keyword = childOfType(node, "default");
  if (clause?.type === "export_clause") {
    // The members of a namespace are one list, for the code inside it and outside.
    const traits = node.parent?.type === "statement_block" ? {} : OUTSIDE;
    for (const item of childrenOf(clause))
      out.import(item, aliasOf(item), [...module, plain(childOf(item, "name"))], traits);
  } else if (clause) {
    out.import(clause, clause.type === "*" ? WILDCARD : plain(childOf(clause, 0)), module, OUTSIDE);
  } else if (keyword) {
    const value = childOf(node, "value");
    const name =
      childOf(childOf(node, "declaration"), "name") ??
      (value?.type === "identifier" ? value : undefined);
    // The export is placed at the keyword. At the name, it would lie within the declaration, and
    // count as a member of it.
    if (name) out.define(keyword, "default", "import", { value: [name.text], ...OUTSIDE });
    else out.define(node, "default", "variable", OUTSIDE);
  } else if (childOfType(node, "=")) {
    out.markOpen(DYNAMIC);
  }
  if (clause) out.skip(node);
}

/** Records what `this.x = …`, `exports.x = …`, `module.exports = …` and `T.prototype.x = …` declare. */
export function declareAssignment(node: Node, out: Collector): void {
  const [left, right] = [childOf(node, "left"), childOf(node, "right")];
  if (left?.type !== "member_expression" || !right) return;
  const [object, name] = [childOf(left, "object"), childOf(left, "property")];
  const exportAs = (at: Node, exported: string | undefined, value: Node | undefined): void => {
    if (value && FUNCTION_VALUE.test(value.type)) {
      out.define(at, exported, "function", { ...functionTraits(value, out, false), ...OUTSIDE });
      return;
    }
    const isName = value && /^(identifier|shorthand_property_identifier)$/.test(value.type);
    out.define(at, exported, isName ? "import" : "variable", {
      value: isName ? [value.text] : undefined,
      ...OUTSIDE,
    });
  };
  if (out.pathOf(object)[0] === SELF && object?.type === "this") {
    out.define(node, name?.text, "variable", { setOnSelf: true, value: out.pathOf(right) });
  } else if (/^(module\.)?exports$/.test(object?.text ?? "")) {
    exportAs(node, name?.text, right);
  } else if (/^\w+\.prototype$/.test(object?.text ?? "") && FUNCTION_VALUE.test(right.type)) {
    const owner = [childOf(object, "object")?.text ?? ""];
    out.define(node, name, "function", { ...functionTraits(right, out, false), owner });
  } else if (left.text === WHOLE_EXPORT) {
    const named = right.type === "class" ? childOf(right, "name") : right;
    if (named?.type.endsWith("identifier"))
      out.define(left, WHOLE_EXPORT, "import", { value: [named.text], ...OUTSIDE });
    else if (FUNCTION_VALUE.test(right.type)) exportAs(node, WHOLE_EXPORT, right);
    const entries = right.type === "object" ? childrenOf(right) : [];
    const isPlain =
      right.type === "object" && !entries.some((entry) => /^(\.\.\.|\[)/.test(entry.text));
    // A method can add to its object through `this`.
    if (!isPlain || /\bthis(\.[\w$]+ =[^=]|\[|,)/.test(right.text)) out.markOpen(DYNAMIC);
    for (const entry of entries.filter(({ type }) => type !== "method_definition")) {
      const key = childOf(entry, "key") ?? childOf(entry, "name") ?? entry;
      exportAs(entry, plain(key), childOf(entry, "value") ?? entry);
    }
  }
}

/** Whether a node is the object in `module.exports = { … }`. Its methods are the file's exports. */
export function isExportedObject(node: Node | null): boolean {
  const assignment = node?.type === "object" ? node.parent : undefined;
  return (
    assignment?.type === "assignment_expression" &&
    childOf(assignment, "left")?.text === WHOLE_EXPORT
  );
}

/**
 * Marks the file as open if its exports cannot be listed. Any use of `exports` but to reach a
 * member, or an assignment inside a function, may export anything.
 */
export function markDynamicExports(out: Collector): void {
  // The grammar takes a line break after `export` for the end of a statement.
  if (/(?:^|[;}])\s*export\s*\n/.test(out.code)) out.markOpen(DYNAMIC);
  // In an ES module, `exports` is a name like any other.
  if (/^export\s/m.test(out.code)) return;
  const unexplained = out.code
    .replace(/^(?:module\.)?exports(?:\.[\w$]+)? = /gm, "")
    .replace(/\b(?:module\.)?exports\.[a-zA-Z][\w$]*(?=[(.])/g, "");
  if (/\bmodule\.exports\b|(?<![.\w"'])exports\s*[.[,)]/.test(unexplained)) out.markOpen(DYNAMIC);
}

function aliasOf(item: Node): string {
  return plain(childOf(item, "alias") ?? childOf(item, "name"));
}

function plain(name: Node | undefined): string {
  return name?.type === "string" ? unquoted(name) : (name?.text ?? "");
}
