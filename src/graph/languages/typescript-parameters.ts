// Reads the parameters of TypeScript and JavaScript functions, and which of them are optional.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import type { Parameter, Traits } from "../facts.ts";
import { childOf, childrenOf } from "../nodes.ts";
import { escapePattern } from "../search/query.ts";
import { resultOf } from "./javascript-literals.ts";

export const FUNCTION_VALUE = /^(arrow_function|function_expression|generator_function)$/;
const BRANCHES = /\b(if|switch|while|try|typeof)\b|&&|\|\||\?/;

/** Returns the function that a variable or a field holds: its type if that is a function's, or else its value. */
export function functionIn(declaration: Node): Node | undefined {
  const type = childOf(childOf(declaration, "type"), 0);
  if (type) return type.type === "function_type" ? type : undefined;
  const value = childOf(declaration, "value");
  return FUNCTION_VALUE.test(value?.type ?? "") ? value : undefined;
}

/** Returns a function's parameters and what it returns. */
export function functionTraits(node: Node, out: Collector, typed: boolean): Traits {
  const body = typed ? (childOf(node, "body")?.text ?? "") : withoutProse(childOf(node, "body"));
  const single = childOf(node, "parameter");
  const items = single ? [single] : childrenOf(childOf(node, "parameters"));
  const parameters = items.flatMap((item): Parameter[] => {
    const name = (childOf(item, "pattern") ?? item).text;
    if (name === "this") return [];
    if (name.startsWith("...")) return [{ name, takes: "rest" }];
    const isMarked = item.type === "optional_parameter" || childOf(item, "value") !== undefined;
    const guess = typed || isMarked ? undefined : needOf(name, body);
    const need = guess === "needed" && isOnlyKeptForLater(name, node) ? "unguarded" : guess;
    const optional = isMarked || (typed ? mayBeVoid(item, out) : need !== "needed");
    const shown = /^[{[]/.test(name) ? "{…}" : name;
    const unguarded = need === "unguarded" || undefined;
    return [{ name: shown, optional, unguarded, takes: "position" }];
  });
  const isDecorated = node.previousNamedSibling?.type === "decorator";
  const isPlain = !/\barguments\b/.test(body) && !isDecorated;
  const value = out.instanceOf(childOf(node, "return_type"));
  return {
    parameters: isPlain ? parameters : undefined,
    ...(value ? { value } : resultOf(childOf(node, "body"), out)),
  };
}

/** Whether a parameter's type may be `void`, which lets a call leave it out. A class's type parameter may. */
function mayBeVoid(parameter: Node, out: Collector): boolean {
  const type = childOf(parameter, "type")?.text.replace(/^:\s*|=>.*/gs, "") ?? "";
  return /\bvoid\s*(\||$)/.test(type) || out.isTypeParameter(type, parameter.startIndex);
}

/** Whether a parameter is needed only by inner functions that are assigned to something, and may never run. */
function isOnlyKeptForLater(name: string, func: Node): boolean {
  const body = childOf(func, "body");
  const kept = (body?.descendantsOfType("assignment_expression") ?? []).flatMap((assignment) => {
    const value = childOf(assignment, "right");
    return value && FUNCTION_VALUE.test(value.type) ? value.text : [];
  });
  const rest = kept.reduce((code, text) => code.replace(text, ""), body?.text ?? "");
  return kept.length > 0 && needOf(name, rest) !== "needed";
}

/** Returns a body's code without the words in its strings, which may look like names or branches. */
function withoutProse(body: Node | undefined): string {
  if (!body) return "";
  const { text, startIndex } = body;
  let [code, copied] = ["", 0];
  for (const fragment of body.descendantsOfType("string_fragment")) {
    code += text.slice(copied, fragment.startIndex - startIndex);
    copied = fragment.endIndex - startIndex;
  }
  return code + text.slice(copied);
}

/**
 * Guesses whether a parameter is required, since JavaScript marks none as optional. It is if a use
 * of it would fail without it, and either that use comes first and before any branch, or the body
 * never tests whether the parameter is there. One that is used in other ways, and never tested for, is `unguarded`.
 */
function needOf(name: string, body: string): "needed" | "unguarded" | "optional" {
  if (/^[{[]/.test(name)) return "needed";
  const mention = new RegExp(`(?<![\\w$.])${escapePattern(name)}(?![\\w$])`, "g");
  const uses = [...body.matchAll(mention)].map(({ index }) => {
    const [before, after] = [body.slice(0, index), body.slice(index + name.length)];
    const isEntered = /^[.[(]/.test(after) || before.slice(-4).endsWith(" of ");
    const isPrinted = before.endsWith("${") && after.startsWith("}");
    const isComputed = /^ [-+*/] /.test(after) || /[-+*/] $/.test(before.slice(-2));
    const line = before.slice(before.lastIndexOf("\n") + 1) + /.*/.exec(after)?.[0];
    const isTested =
      !isEntered &&
      (BRANCHES.test(line) ||
        /^\s*!?=|^\s*(\?|&&|\|\|)/.test(after) ||
        /[!=]=\s*$|!$/.test(before.slice(-4)));
    return { before, isEntered, isTested, fails: isEntered || isPrinted || isComputed };
  });
  const [first] = uses;
  if (first?.fails && !BRANCHES.test(first.before)) return "needed";
  if (!first || uses.some(({ isTested }) => isTested)) return "optional";
  return uses.some(({ isEntered }) => isEntered) && !/\btry\b/.test(body) ? "needed" : "unguarded";
}
