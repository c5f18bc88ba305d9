// Finds the uses inside the arguments of Rust's macros.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { type Arguments, SELF, SELF_TYPE, UNKNOWN, UNSEEN } from "../facts.ts";
import { joinSupers } from "./rust-modules.ts";

const FIRST_STEPS: Record<string, string> = {
  self: SELF,
  Self: SELF_TYPE,
  crate: "@crate",
  super: "@super",
};

/** Matches a macro that passes its items on, and captures its indentation, its head and its items. */
const ITEM_MACRO =
  /^( *)((?:\w+::)?(?:pin_project|cfg_(?!if|select|match|aliases)\w+)! \{)((?=\s+(?:#\[|\/\/|(?:pub|use|mod|fn|impl|struct|enum)\b))\r?\n(?:\1 .*\r?\n|\r?\n)*)\1\}/gm;

/** Matches the places where code binds variables: after `let` or `for`, in a closure's head, and before an arrow. */
const BINDING =
  /\b(?:let|for) [\w (),&]{1,80}?(?=[:=]| in )|\|[\w (),&]{1,80}[|:]|\([\w ,]{1,80}\) =>/g;

/**
 * Records the paths that are called in a macro's arguments. Those are only tokens, but such a path
 * is most likely a use.
 */
export function readTokens(node: Node, out: Collector): void {
  const isItem = /source_file|declaration_list/.test(
    (node.parent?.type === "expression_statement" ? node.parent : node).parent?.type ?? "",
  );
  out.skip(node);
  if (isItem) {
    out.markOpen(UNSEEN);
    return;
  }
  // A variable that the arguments themselves bind hides whatever has its name outside.
  const bound = new Set(
    node.text
      .match(BINDING)
      ?.join()
      .match(/\b[a-z_]\w*/g),
  );
  for (const name of node.descendantsOfType("identifier")) {
    const isCalledOrQualified =
      /[(:]/.test(out.code.charAt(name.endIndex)) && out.code[name.endIndex + 1] !== " ";
    const before = out.code.slice(Math.max(0, name.startIndex - 200), name.startIndex);
    if (!isCalledOrQualified || before.endsWith("'")) continue;
    const [, unknown, lead = ""] = /([.>)\]?$]|\bfn )?\s*((?:\w+(?:::|\.))*)$/.exec(before) ?? [];
    const steps = lead
      .split(/::|\./)
      .filter(Boolean)
      .map((step) => FIRST_STEPS[step] ?? step);
    const given = argumentsIn(name.nextSibling);
    const isOnUnknown =
      unknown || before.endsWith(">::") || bound.has(/^\w+(?=\.)/.exec(lead)?.[0] ?? "");
    out.refer(
      name,
      joinSupers([...(isOnUnknown ? [UNKNOWN] : []), ...steps, name.text]),
      given && { arguments: given, lastLine: out.lastLineOf(name.nextSibling ?? name) },
    );
  }
}

/**
 * Counts a call's arguments from its tokens. The count is unknown with closures or generics, which
 * hold commas of their own.
 */
function argumentsIn(tokens: Node | null): Arguments | undefined {
  if (!tokens?.text.startsWith("(")) return undefined;
  const inner = tokens.children
    .slice(1, -1)
    .map((token) =>
      token.type === "token_tree" || token.type.endsWith("literal") ? "x" : token.text,
    )
    .join("");
  return {
    count: inner.split(",").filter(Boolean).length,
    keywords: [],
    spread: /[|<$#]|\.\./.test(inner),
  };
}

/** Leaves the items of the macros that pass them on, such as `pin_project!`, so that they are read. */
export function withoutItemMacros(code: string): string {
  return code.replace(
    ITEM_MACRO,
    (_, indent: string, head: string, items: string) =>
      `${indent}${" ".repeat(head.length)}${withoutItemMacros(items)}${indent} `,
  );
}

/**
 * Rewrites the standard macros as calls of a nameless function. They take plain expressions, which
 * can then be followed in full.
 */
export function withMacrosAsCalls(code: string): string {
  return code
    .replace(
      /(?<![\w:$])(?:(?:debug_)?assert(?:_eq|_ne)?|format|e?print(?:ln)?|write(?:ln)?|panic)!(?=\()/g,
      (name) => "_".repeat(name.length),
    )
    .replace(/(?<![\w:$])vec!(?=\[)/g, "    ");
}
