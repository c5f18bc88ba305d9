// Finds signs that the code around a use expects it to fail, or is ready for that.

import type { Use } from "../../source-file.ts";
import { linesOf } from "./lines.ts";

const EXPECTS_FAILURE =
  /[rR]aises\w*[(=]|(assert|must)_raise|(?<!@)[tT]hrows\b|toThrow|raise_error|[eE]xpect(ed)?Exception/;
/** Matches a test that expects an error by its name, unless a broken use would give that error too. */
const EXPECTS_OTHER_ERROR =
  /(?:[rR]aises\w*|_raise|raise_error|[eE]xpect(?:ed)?Exception)[( ]+(?:\\?\w+(?:\.|::|\\))*\\?(?!(?:Type|Attribute|Name|Import|ModuleNotFound|Argument|ArgumentCount|NoMethod|Standard)?Error\b|(?:Base|BadMethodCall)?Exception\b|Throwable\b)[A-Z]\w+(?![\w.\\]|::[A-Z])/;
/** Matches the marks of TypeScript, dtslint, tsd and Flow for a line that must not compile. */
const EXPECTS_TYPE_ERROR =
  /ts-expect-error|ts-ignore|\$ExpectError|\bexpectError[(<]|\$FlowExpectedError/;
const TESTS_FOR_NAME = /hasattr|respond_to\?|(?<!file|key)_exists\(|defined\?/;
/** Matches RSpec's expectation, which comes after the code that is to fail. */
const EXPECTS_FAILURE_ABOVE =
  /raise_(error|exception)\b(?![( ]+(?!ArgumentError|NoMethodError|NameError)[A-Z])/;
const CATCHES_ABSENCE = /except.*(Import|ModuleNotFound|Attribute|Type)Error/;

export function doubtAboutAllowedFailure({ file, reference }: Use): string | undefined {
  const { line, path, role } = reference;
  const { dynamic } = file.language;
  const lines = linesOf(file);
  const lead = lines.slice(Math.max(0, line - 3), line).join("\n");
  const isTestedFor = (text: string): boolean =>
    TESTS_FOR_NAME.test(text) && path.some((step) => text.includes(step));
  const isExpected =
    EXPECTS_TYPE_ERROR.test(lead) ||
    (dynamic &&
      ((EXPECTS_FAILURE.test(lead) && !EXPECTS_OTHER_ERROR.test(lead)) ||
        lines
          .slice(line - 1, reference.lastLine ?? line)
          .some((text) => text.includes("type: ignore")) ||
        lead.split("\n").some(isTestedFor) ||
        lines.slice(line, line + 12).some(expectsFailureAbove)));
  if (isExpected || /@ts-nocheck|^\/\/(go:| \+)build ignore/m.test(file.text))
    return "the code there seems to expect a failure";
  const nearby = lines.slice(Math.max(0, line - 12), line + 6).join("\n");
  if (dynamic && CATCHES_ABSENCE.test(nearby) && isInTry(lines.slice(Math.max(0, line - 12), line)))
    return "the code there allows for a failure";
  return role === "import" && /\btry\b/.test(lead) ? "the import is allowed to fail" : undefined;
}

/** Whether the last of some lines of Python is in a part of a `try` statement. */
function isInTry(lines: readonly string[]): boolean {
  let depth = Number.POSITIVE_INFINITY;
  for (const text of lines.toReversed()) {
    const own = text.search(/[^\s#]/);
    if (own < 0 || own >= depth || /^\s*#/.test(text)) continue;
    if (/^\s*(try|except|else)\b/.test(text)) return true;
    depth = own;
  }
  return false;
}

function expectsFailureAbove(text: string): boolean {
  return EXPECTS_FAILURE_ABOVE.test(text) && !/\b(not_to|to_not)\b/.test(text);
}
