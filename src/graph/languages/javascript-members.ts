// Reads the methods that a script gives an object without declaring a class: by assigning them to it
// or to its prototype, or by listing them in a literal.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { type Path, WHOLE_EXPORT } from "../facts.ts";
import { childOf, childrenOf } from "../nodes.ts";
import { FUNCTION_VALUE, functionTraits } from "./typescript-parameters.ts";

const DOTTED_NAME = /^[\w$]+(\.[\w$]+)*$/;
/** Matches the functions that copy a literal into their first argument. */
const COPIES_INTO = /(^|\.)(assign|extend|mixin|merge)$/i;
/** Matches the functions that make a class of a literal. */
const MAKES_CLASS = /\.(extend|createClass|create)$/;
const LEADS_TO_TOP = /^(assignment_expression|variable_|lexical_|expression_st|export_)/;

/** Declares what `Type.prototype.name = function …` or `object.name = function …` adds for good, and tells whether it adds a method. */
export function declareAssignedMethod(assignment: Node, out: Collector): boolean {
  const [left, right] = [childOf(assignment, "left"), childOf(assignment, "right")];
  let func = right;
  while (func?.type === "assignment_expression") func = childOf(func, "right");
  if (!left || !func || !FUNCTION_VALUE.test(func.type)) return false;
  const object = childOf(left, "object");
  const owner = object && ownerOfAssigned(assignment, object, out);
  if (!owner) return false;
  // In `a.b = a.c = function …`, only the last name spans the function, or it would be a local of the first.
  out.define(func === right ? assignment : left, childOf(left, "property"), "function", {
    ...functionTraits(func, out, false),
    owner,
  });
  return true;
}

/**
 * Returns the object that an assignment gives a method, unless it may only patch one for a while. The
 * path is empty for a constructor's `this`, since the constructor is then the method's container.
 */
function ownerOfAssigned(assignment: Node, object: Node, out: Collector): Path | undefined {
  if (object.text.endsWith(".prototype") || isTopLevel(assignment)) return ownerNamed(object);
  const body = assignment.parent?.parent;
  const func = body?.type === "statement_block" ? body.parent : undefined;
  if (!func || !/function/.test(func.type)) return undefined;
  if (isFilledByModule(object, func)) return [object.text];
  if (object.type === "this") return constructedBy(func);
  const built = out.memo(`built by ${func.id}`, () => objectBuiltBy(func));
  return built === object.text ? [built] : undefined;
}

/** Returns the owner of what a function sets on `this`, if it has a constructor's name or is assigned to one. */
function constructedBy(func: Node): Path | undefined {
  if (func.type === "function_declaration")
    return /^[A-Z]/.test(childOf(func, "name")?.text ?? "") ? [] : undefined;
  // As in `var Cart = module.exports = function …`.
  const given = childOf(func.parent, "left")?.text === WHOLE_EXPORT ? func.parent : func;
  const name = given ? nameGivenTo(given) : undefined;
  return /^[A-Z]/.test(name?.at(-1) ?? "") ? name : undefined;
}

/** Whether an object is the `Shop` of `module.exports = function (Shop) { … }`. One in lower case is often a request. */
function isFilledByModule(object: Node, func: Node): boolean {
  return (
    /^[A-Z]/.test(object.text) &&
    childOf(func, "parameters")?.text === `(${object.text})` &&
    childOf(func.parent, "left")?.text === WHOLE_EXPORT
  );
}

/** Returns the name of the variable that a function starts as an empty object, and returns. */
function objectBuiltBy(func: Node): string | undefined {
  const body = childOf(func, "body");
  const last = childOf(body, -1);
  const result = last?.type === "return_statement" ? childOf(last, 0) : undefined;
  const isBuilt = result?.type === "identifier" && body?.text.includes(` ${result.text} = {}`);
  return isBuilt ? result.text : undefined;
}

/**
 * Declares the functions in a top-level literal as members of what it is assigned to or copied into.
 * Returns false if there is no such thing.
 */
export function declareListedMethods(object: Node, out: Collector, typed: boolean): boolean {
  const { parent } = object;
  const owner =
    parent?.type === "pair"
      ? ownerOfOption(parent)
      : parent?.type === "arguments"
        ? ownerOfArgument(parent)
        : nameGivenTo(object);
  const entries = owner ? childrenOf(object) : [];
  const isFunction = (entry: Node): boolean =>
    entry.type === "method_definition" || FUNCTION_VALUE.test(childOf(entry, "value")?.type ?? "");
  if (!owner || !entries.some(isFunction)) return false;
  out.define(object, owner.at(-1), "extension", { owner: owner.slice(0, -1) });
  for (const entry of entries) {
    const [key, value] = [childOf(entry, "key"), childOf(entry, "value")];
    if (entry.type === "shorthand_property_identifier") out.define(entry, entry.text, "variable");
    else if (key?.type !== "property_identifier" || !value) continue;
    else if (isFunction(entry))
      out.define(entry, key, "function", functionTraits(value, out, typed));
    else out.define(entry, key, "variable");
  }
  return true;
}

/** Returns the name under which a top-level statement keeps or exports a value, unless it declares a type for it. */
export function nameGivenTo(value: Node): Path | undefined {
  const { parent } = value;
  if (!parent || !isTopLevel(parent)) return undefined;
  if (parent.type === "export_statement") return ["default"];
  if (parent.type === "assignment_expression") return ownerNamed(childOf(parent, "left"));
  const isPlain = parent.type === "variable_declarator" && !childOf(parent, "type");
  return isPlain ? ownerNamed(childOf(parent, "name")) : undefined;
}

/**
 * A component or a Pinia store lists its methods under one of its options, whose name then stands for
 * the type's. Vuex's actions are left out, since the store gives them their first argument.
 */
function ownerOfOption(option: Node): Path | undefined {
  const key = /^(methods|actions):/.exec(option.text)?.[1];
  const options = key ? option.parent : undefined;
  const call = options?.parent?.type === "arguments" ? options.parent.parent : undefined;
  if (key === "actions" && childOf(call, "function")?.text !== "defineStore") return undefined;
  return key && options && isTopLevel(call ?? options) ? [key] : undefined;
}

function ownerOfArgument(list: Node): Path | undefined {
  const call = list.parent;
  if (call?.type !== "call_expression" || !isTopLevel(call)) return undefined;
  const callee = childOf(call, "function")?.text ?? "";
  const target = COPIES_INTO.test(callee) ? ownerNamed(childOf(list, 0)) : undefined;
  return target ?? (MAKES_CLASS.test(callee) ? nameGivenTo(call) : undefined);
}

function ownerNamed(node: Node | undefined): Path | undefined {
  const isName = node?.type === "identifier" || node?.type === "member_expression";
  if (!isName || !DOTTED_NAME.test(node.text) || node.text.startsWith("this.")) return undefined;
  return node.text.replace(/\.prototype$/, "").split(".");
}

/** Whether only assignments, declarations and functions that are called at once lie between a node and its file. */
function isTopLevel(node: Node): boolean {
  let outer = node.parent;
  while (outer && LEADS_TO_TOP.test(outer.type)) outer = outer.parent;
  if (outer?.type !== "statement_block") return outer?.type === "program";
  const wrapper = outer.parent?.parent;
  return wrapper?.type === "parenthesized_expression" && isCalledAtTop(wrapper);
}

/** Whether brackets hold the function in `(function () { … })()`, or in `(function () { … }).call(this)`. */
function isCalledAtTop({ parent }: Node): boolean {
  const call = parent?.type === "member_expression" ? parent.parent : parent;
  return call?.type === "call_expression" && isTopLevel(call);
}
