// Blanks those directives of C# that would stop the grammar from reading a file.

import {
  blankSpans,
  cuttingConditionals,
  type Span,
  withoutDirectives,
  withoutProse,
} from "./conditionals.ts";

/**
 * Lets the grammar read the code of an `#if` that cuts through a statement. One with an `#else` stays
 * an error, and so a cause for doubt, since its other branch may declare something else. So does one
 * that adds a parameter or an argument, since their number then depends on the build.
 */
export function withoutCuttingDirectives(text: string): string {
  if (!text.includes("#if")) return text;
  const code = withoutProse(text);
  const conditionals = cuttingConditionals(code, withoutDirectives(code));
  return blankSpans(
    text,
    conditionals
      .filter((spans) => spans.length === 2 && !addsToParentheses(code, spans[0], spans[1]))
      .flat(),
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
