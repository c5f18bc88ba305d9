// Reads the imports and exports of ES modules and of CommonJS.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { DYNAMIC, type Path, type Traits, WHOLE_EXPORT, WILDCARD } from "../facts.ts";
import { childOf, childOfType, childrenOf, unquoted } from "../nodes.ts";
import { isFrozen, literalIn } from "./javascript-literals.ts";
import { declareAssignedMethod } from "./javascript-members.ts";
import { declareObject, isObjectOfFunctions } from "./javascript-objects.ts";
import { FUNCTION_VALUE, functionTraits } from "./typescript-parameters.ts";

const INSIDE = { seen: "inside" } as const;
const EXPORTS = /^(module\.)?exports$/;
const OUTSIDE = { seen: "outside" } as const;
/** Matches the start of a template that holds another module's text, as tests and generators have. */
const TEMPLATE_OF_MODULE = /[=(,:]\s*`\s*module\.exports\b/g;

/** Returns the module that `require("x")` or `await import("x")` gives. */
export function requiredModule(node: Node): Path | undefined {
  const call = node.type === "await_expression" ? childOf(node, 0) : node;
  if (call?.type !== "call_expression") return undefined;
  const loads = childOf(call, "function")?.text === (call === node ? "require" : "import");
  const argument = loads ? childOf(childOf(call, "arguments"), 0) : undefined;
  return argument?.type === "string" ? [`@${unquoted(argument)}`] : undefined;
}

/**
 * Returns where a declaration is seen. One without `export` before it is seen only in its own file.
 */
export function visibility(node: Node, out: Collector): Traits {
  const before = out.code.slice(Math.max(0, node.startIndex - 40), node.startIndex);
  const isExported =
    /\bexport\s+(declare\s+)?$/.test(before) ||
    /^@[\s\S]*?\bexport\s/.test(node.text.slice(0, 2000));
  return isExported ? {} : INSIDE;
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

export function declareExport(node: Node, out: Collector, typed: boolean): void {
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
    else declareDefaultValue(node, value, out, typed);
  } else {
    const [sign, value] = [childOfType(node, "="), childOf(node, 0)];
    if (sign && value && node.parent?.type === "program")
      declareWholeExport(node, sign, value, out, typed);
    else if (sign) out.markOpen(DYNAMIC);
  }
  if (clause) out.skip(node);
}

/** Declares what `export default` gives with no name. A class declares itself. */
function declareDefaultValue(
  node: Node,
  value: Node | undefined,
  out: Collector,
  typed: boolean,
): void {
  if (value?.type === "class") return;
  const object = literalIn(value);
  if (value && FUNCTION_VALUE.test(value.type))
    out.define(node, "default", "function", { ...functionTraits(value, out, typed), ...OUTSIDE });
  // An object that uses `this` is most often a component's options, which are not its members.
  else if (object && isObjectOfFunctions(object) && !/\bthis\b/.test(object.text))
    declareObject(node, "default", object, OUTSIDE, out, typed);
  else out.define(node, "default", "variable", { value: out.pathOf(value), ...OUTSIDE });
}

/** Records what `this.x = …`, `exports.x = …`, `module.exports = …` and `T.prototype.x = …` declare. */
export function declareAssignment(node: Node, out: Collector): void {
  const [left, right] = [childOf(node, "left"), childOf(node, "right")];
  if (left?.type !== "member_expression" || !right) return;
  const [object, name] = [childOf(left, "object"), childOf(left, "property")];
  if (object?.type === "this") {
    if (!declareAssignedMethod(node, out))
      out.define(node, name?.text, "variable", { setOnSelf: true, value: out.pathOf(right) });
  } else if (EXPORTS.test(object?.text ?? "")) exportAs(node, name?.text, right, out);
  else if (left.text === WHOLE_EXPORT) declareWholeExport(node, left, right, out);
  else declareAssignedMethod(node, out);
}

function exportAs(
  at: Node,
  name: string | undefined,
  value: Node,
  out: Collector,
  typed = false,
): void {
  if (FUNCTION_VALUE.test(value.type)) {
    out.define(at, name, "function", { ...functionTraits(value, out, typed), ...OUTSIDE });
    return;
  }
  const isName = /^(identifier|shorthand_property_identifier)$/.test(value.type);
  const source = isName ? [value.text] : requiredModule(value);
  const made = value.type === "new_expression" ? out.pathOf(value) : undefined;
  out.define(at, name, source ? "import" : "variable", { value: source ?? made, ...OUTSIDE });
}

function declareWholeExport(
  node: Node,
  left: Node,
  right: Node,
  out: Collector,
  typed = false,
): void {
  const value = (isFrozen(right) && childOf(childOf(right, "arguments"), 0)) || right;
  const named = value.type === "class" ? childOf(value, "name") : value;
  if (named?.type.endsWith("identifier"))
    out.define(left, WHOLE_EXPORT, "import", { value: [named.text], ...OUTSIDE });
  else if (FUNCTION_VALUE.test(value.type) || value.type === "new_expression")
    exportAs(node, WHOLE_EXPORT, value, out, typed);
  const passedOn = requiredModule(value);
  if (passedOn) out.define(left, WILDCARD, "import", { value: passedOn, ...OUTSIDE });
  exportEntries(value, out, typed);
}

/** Records what `Object.assign(module.exports, …)` declares. */
export function declareCopiedExports(call: Node, out: Collector): void {
  if (!out.code.startsWith("Object.assign(", call.startIndex)) return;
  const [target, ...sources] = childrenOf(childOf(call, "arguments"));
  if (!EXPORTS.test(target?.text ?? "")) return;
  if (copiesToExports(call)) for (const source of sources) exportEntries(source, out, false);
  else out.markOpen(DYNAMIC);
}

/** Whether a node is a top-level `Object.assign(module.exports, …)`. */
function copiesToExports(call: Node | null): boolean {
  return (
    childOf(call, "function")?.text === "Object.assign" &&
    EXPORTS.test(childOf(childOf(call, "arguments"), 0)?.text ?? "") &&
    call?.parent?.parent?.type === "program"
  );
}

/** Declares the entries of an object as exports. Any other value may export anything. */
function exportEntries(value: Node, out: Collector, typed: boolean): void {
  const entries = value.type === "object" ? childrenOf(value) : [];
  const isPlain = value.type === "object" && !entries.some(({ text }) => /^(\.\.\.|\[)/.test(text));
  // A method can add to its object through `this`.
  if (!isPlain || /\bthis(\.[\w$]+ =[^=]|\[|,)/.test(value.text)) out.markOpen(DYNAMIC);
  for (const entry of entries.filter(({ type }) => type !== "method_definition")) {
    const spread = entry.type === "spread_element" ? childOf(entry, 0) : undefined;
    const key = childOf(entry, "key") ?? childOf(entry, "name") ?? entry;
    if (!spread) exportAs(entry, plain(key), childOf(entry, "value") ?? entry, out, typed);
    const module = spread && requiredModule(spread);
    if (module) out.define(entry, WILDCARD, "import", { value: module, ...OUTSIDE });
  }
}

/** Whether a node is the object in `module.exports = { … }` or the like. Its methods are the file's exports. */
export function isExportedObject(node: Node | null): boolean {
  const parent = node?.type === "object" ? node.parent : undefined;
  if (parent?.type === "arguments" && copiesToExports(parent.parent)) return true;
  const isWrapped = parent?.type === "arguments" && isFrozen(parent.parent);
  const assignment = isWrapped ? parent?.parent?.parent : parent;
  if (assignment?.type === "export_statement")
    return !!childOfType(assignment, "=") && assignment.parent?.type === "program";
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
    .replace(TEMPLATE_OF_MODULE, "")
    .replace(/^Object\.assign\((?:module\.)?exports,/gm, "")
    .replace(/^(?:module\.)?exports(?:\.[\w$]+)? = /gm, "")
    .replace(/\b(?:module\.)?exports\.[a-zA-Z][\w$]*(?=[(.])/g, "");
  if (/\bmodule\.exports\b|(?<![.\w"'])exports\s*[.[,);]|= exports$/m.test(unexplained))
    out.markOpen(DYNAMIC);
}

function aliasOf(item: Node): string {
  return plain(childOf(item, "alias") ?? childOf(item, "name"));
}

function plain(name: Node | undefined): string {
  return name?.type === "string" ? unquoted(name) : (name?.text ?? "");
}
