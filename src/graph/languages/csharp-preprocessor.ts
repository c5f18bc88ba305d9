// Rewrites the directives and the syntax of C# that would stop the grammar from reading a file.

import {
  allButFirstBranch,
  blankSpans,
  cuttingConditionals,
  type Span,
  withoutDirectives,
  withoutProse,
} from "./conditionals.ts";

const EMPTY_COLLECTION = /\[\](?<=(?:[=:(,]|=>|\?\s|\breturn)\s{0,80}\[\])/g;
/** Matches the head of a block of extension members, such as `extension<T>(List<T> list)`. */
export const EXTENSION_BLOCK =
  /extension(?<=^[ \t]{0,80}extension)(?:<[^(){};\n]{1,80}>)? ?\([^{};\n]{3,300}(?=\s*\{)/gm;
/** Matches a sign that code is a part of a declaration's head: a keyword, a base, or parameters at its end. */
const DECLARES =
  /\b(public|private|protected|internal|static|override|namespace|class|struct|record|interface)\b|^\s*:|\w[>\]?]* \w+(<[^()]{0,80}>)?\([^;]{0,400}\)\s*(\{\s*|=>.*\s*)?$/m;

/** Turns an empty collection into a number, and a block of extension members into a class. */
export function withoutNewSyntax(code: string): string {
  return code
    .replace(EMPTY_COLLECTION, "0 ")
    .replace(EXTENSION_BLOCK, (head) => "class extend".padEnd(head.length));
}

/**
 * Lets the grammar read the first branch of an `#if` that cuts through a statement. One whose
 * branches declare something stays an error, and so a cause for doubt. So does one that adds a
 * parameter or an argument, since their number then depends on the build.
 */
export function withoutCuttingDirectives(text: string): string {
  if (!text.includes("#if")) return text;
  const code = withoutProse(text);
  const conditionals = cuttingConditionals(code, withoutDirectives(code));
  return blankSpans(
    text,
    conditionals
      .filter((spans) => !addsToParentheses(code, spans[0], spans[1]))
      .filter(
        (spans) => spans.length === 2 || !DECLARES.test(code.slice(spans[0][1], spans.at(-1)?.[0])),
      )
      .flatMap(allButFirstBranch),
  );
}

/** Whether the code between two directives is an item of a list in parentheses, and not just its attribute. */
function addsToParentheses(code: string, opening: Span, closing: Span): boolean {
  const lead =
    code
      .slice(Math.max(0, opening[0] - 1000), opening[0])
      .split(/[;{}]/)
      .at(-1) ?? "";
  const item = code.slice(opening[1], closing[0]).trim();
  const isInParentheses = lead.split("(").length > lead.split(")").length;
  return (
    isInParentheses && (/^,|,$/.test(item) || (lead.trimEnd().endsWith("(") && !item.endsWith("]")))
  );
}
