// Reads the types that PHPDoc's comments give.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { INSTANCE, LIST, type Path, SELF } from "../facts.ts";

/** Matches a tag with its one type, which may allow null, and the variable that it is for. */
const TAG = /@(\w+) +\??([\w$\\]+(?:\[\]|<[\w\\, ]+>)?)(?:\|null)?\s+(\$\w+)?/g;
/** Matches the ways to write a list of one class. */
const LIST_OF = /^(?:([\w\\]+)\[\]|(?:array|list|iterable)<(?:\w+, ?)?([\w\\]+)>)$/;
/** Matches the tags that declare a type parameter or an alias, with its name. */
const MAKES_TYPE =
  /@(?:(?:psalm-|phpstan-)?template(?:-co\w+)?|(?:psalm|phpstan)-(?:import-)?type) +(\w+)/g;
const NAMES_VARIABLE = /@var +(?:[^$\n]+ )?(\$(?!this\b)\w+)/g;

/** Returns the one class, or the list of one, that the comment before a node gives after this tag. */
export function documented(
  node: Node,
  tag: string,
  out: Collector,
  variable?: string,
): Path | undefined {
  const comment = node.previousNamedSibling;
  return comment?.type === "comment" ? typeIn(comment.text, tag, out, variable) : undefined;
}

/** Declares the variables that a comment among statements gives a type, so that no other is taken for theirs. */
export function declareDocumentedVariables(comment: Node, out: Collector): void {
  for (const [, name] of comment.text.matchAll(NAMES_VARIABLE))
    if (comment.parent?.type !== "declaration_list")
      out.define(comment, name, "variable", { value: typeIn(comment.text, "var", out, name) });
}

/** The names of the types that only the file's comments know. A class of the same name is not meant. */
function madeUpTypes(out: Collector): Set<string | undefined> {
  return out.memo(
    "made-up types",
    () => new Set([...out.code.matchAll(MAKES_TYPE)].map(([, name]) => name)),
  );
}

function typeIn(comment: string, tag: string, out: Collector, variable?: string): Path | undefined {
  const [, , type = ""] =
    [...comment.matchAll(TAG)].find(
      ([, name, , of]) => name === tag && (!variable || of === variable),
    ) ?? [];
  if (/^(\$this|static|self)$/.test(type)) return [SELF];
  const list = LIST_OF.exec(type);
  const name = list?.[1] ?? list?.[2] ?? type;
  if (!/^[A-Z\\][\w\\]*$/.test(name) || madeUpTypes(out).has(name)) return undefined;
  return [...name.split("\\").map((step) => step || "@"), INSTANCE, ...(list ? [LIST] : [])];
}
