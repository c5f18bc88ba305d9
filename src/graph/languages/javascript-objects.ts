// Reads an object's literal, such as `const api = { get() {} }` or what a factory returns, as a class
// with those members.

import type { Node } from "web-tree-sitter";
import { groupBy } from "../../core/collections.ts";
import type { Collector } from "../collector.ts";
import { DYNAMIC, type Traits, UNSEEN } from "../facts.ts";
import { childOf, childrenOf, unquoted } from "../nodes.ts";
import { literalIn } from "./javascript-literals.ts";
import { FUNCTION_VALUE, functionTraits } from "./typescript-parameters.ts";
import { cachedFunction } from "./typescript-react.ts";

/** Matches the code of any object that has a function in it, and spares most data a closer look. */
const MAY_HOLD_FUNCTION = /=>|\)\s*[:{]/;
/** Matches the entries that may give an object any name. */
const UNLISTED = /^(\.\.\.|\[|__proto__)/;
/** An entry declares no type, so a new value leaves its signature as it was. */
const NO_SIGNATURE: Traits = { shape: "" };
/** A function that lies deeper in an object is beyond the reach of a path. */
const MAX_DEPTH = 8;

/** Whether an object has a function, an entry that only names a variable, or an object of that kind. */
export function isObjectOfFunctions(object: Node, depth = 0): boolean {
  if (depth > MAX_DEPTH) return false;
  const hasShorthand = /[{,]\s*([\w$]+)(: \1)?\s*[,}]/.test(object.text);
  if (!hasShorthand && !MAY_HOLD_FUNCTION.test(object.text)) return false;
  return childrenOf(object).some((entry) => {
    if (entry.type !== "pair") return /^(method_def|shorthand)/.test(entry.type);
    const value = childOf(entry, "value");
    if (value?.type === "identifier") return value.text === childOf(entry, "key")?.text;
    const inner = literalIn(value);
    return inner ? isObjectOfFunctions(inner, depth + 1) : FUNCTION_VALUE.test(value?.type ?? "");
  });
}

/**
 * Declares an object, which spans `holder`, and its entries. Its methods are declared later, as a
 * class's are.
 */
export function declareObject(
  holder: Node,
  name: Node | string,
  object: Node,
  seen: Traits,
  out: Collector,
  typed: boolean,
): void {
  const entries = childrenOf(object);
  const isListed = !entries.some(({ text }) => UNLISTED.test(text));
  out.take(object);
  out.define(holder, name, "class", { open: isListed ? UNSEEN : DYNAMIC, ...seen });
  for (const entry of entries) {
    const isShorthand = entry.type === "shorthand_property_identifier";
    const [key, value] = isShorthand
      ? [entry, entry]
      : ["key", "value"].map((f) => childOf(entry, f));
    const member = key?.type === "string" ? unquoted(key) : key?.text;
    if (!member || !value) continue;
    const inner = literalIn(value);
    if (FUNCTION_VALUE.test(value.type)) {
      out.define(entry, member, "function", functionTraits(value, out, typed));
    } else if (inner && isObjectOfFunctions(inner)) {
      declareObject(entry, member, inner, {}, out, typed);
    } else if (!isShorthand && value.type !== "identifier") {
      out.define(entry, member, "variable", { value: out.pathOf(value), ...NO_SIGNATURE });
    } else if (name === "default" && isShorthand) {
      // A default export lists the module's own functions, as `module.exports` does.
      out.define(entry, member, "import", { value: [member] });
    } else {
      declareNamedEntry(entry, member, value.text, out, typed);
    }
  }
}

/**
 * Declares an entry that names a variable. No search looks for a local's uses in other files, so an
 * entry that names a local function takes its place, with its parameters and its line.
 */
function declareNamedEntry(
  entry: Node,
  member: string,
  variable: string,
  out: Collector,
  typed: boolean,
): void {
  const [declaration, ...others] = declarationsBeside(entry, out).get(variable) ?? [];
  const func = others.length === 0 ? functionDeclaredBy(declaration, out) : undefined;
  if (!declaration || !func) {
    out.define(entry, member, "variable", { value: [variable], isAlias: true, ...NO_SIGNATURE });
    return;
  }
  const traits = { ...functionTraits(func, out, typed), shape: out.shapeOf(func) };
  const definition = out.define(entry, member, "function", traits);
  if (definition) definition.nameLine = out.lineOf(declaration);
}

/** Groups the functions and constants of the block that a local object's entry stands in, by name. */
function declarationsBeside(entry: Node, out: Collector): Map<string | undefined, Node[]> {
  let block = entry.parent;
  // An arrow's parameters hide what the block around it declares.
  while (block && !/^(statement_block|arrow_function)$/.test(block.type)) block = block.parent;
  if (block?.type !== "statement_block") return new Map();
  return out.memo(`declarations ${block.id}`, () =>
    groupBy(childrenOf(block).flatMap(declarationsOf), (item) => childOf(item, "name")?.text),
  );
}

function declarationsOf(statement: Node): Node[] {
  if (statement.type.startsWith("function_")) return [statement];
  return statement.firstChild?.type === "const" ? childrenOf(statement) : [];
}

/** Returns the function that a declaration makes, unless it gives it a type. */
function functionDeclaredBy(declaration: Node | undefined, out: Collector): Node | undefined {
  if (declaration?.type !== "variable_declarator") return declaration;
  const value = childOf(declaration, "type") ? undefined : childOf(declaration, "value");
  const func = cachedFunction(value, out) ?? value;
  return FUNCTION_VALUE.test(func?.type ?? "") ? func : undefined;
}
