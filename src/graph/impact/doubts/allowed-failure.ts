// Finds signs that the code around a use expects it to fail, or is ready for that.

import { getOrCreate } from "../../../core/collections.ts";
import type { SourceFile, Use } from "../../source-file.ts";
import { linesOf } from "./lines.ts";

const EXPECTS_FAILURE =
  /[rR]aises\w*[(=]|(assert|must)_raise|(?<!@)[tT]hrows\b|toThrow|\.to\.throw|(?<!\.)raise_error|[eE]xpect(ed)?Exception/;
/** Matches a test that expects an error of one class. */
const EXPECTS_NAMED_ERROR =
  /(?:[rR]aises\w*|_raise|raise_error|[eE]xpect(?:ed)?Exception)[( ]+(?:\\?\w+(?:\.|::|\\))*\\?[A-Z]+[a-z]\w*(?![\w.\\]|::[A-Z])/;
/** Matches the errors that a broken use gives, and their bases. */
const ERROR_OF_BROKEN_USE =
  /\b(Type|Attribute|Name|Import|ModuleNotFound|Argument|ArgumentCount|NoMethod|Standard)?Error\b|\b(Base|BadMethodCall)?Exception\b|\bThrowable\b/;
/** Matches the marks of TypeScript, dtslint, tsd and Flow for a line that must not compile. */
const EXPECTS_TYPE_ERROR =
  /ts-expect-error|ts-ignore|\$ExpectError|\bexpectError[(<]|\$FlowExpectedError/;
const TESTS_FOR_NAME = /hasattr|respond_to\?|(?<!file|key)_exists\(|defined\?/;
/** Matches RSpec's expectation, which comes after the code that is to fail. */
const EXPECTS_FAILURE_ABOVE =
  /(?<!\.)raise_(error|exception)\b(?![( ]+(?!ArgumentError|NoMethodError|NameError)[A-Z])/;
const CATCHES_BROKEN_USE = /(except|suppress\().*(Attribute|Type)Error/;
const CATCHES_BROKEN_IMPORT = /(except|suppress\().*(Import|ModuleNotFound)Error/;
const STRING = /"[^"\n]*"|'[^'\n]*'/g;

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
      (expectsBrokenUse(lead) ||
        lines
          .slice(line - 1, reference.lastLine ?? line)
          .some((text) => text.includes("type: ignore")) ||
        lead.split("\n").some(isTestedFor) ||
        lines.slice(line, line + 12).some(expectsFailureAbove)));
  if (isExpected || isUnchecked(file)) return "the code there seems to expect a failure";
  const nearby = lines.slice(Math.max(0, line - 12), line + 6).join("\n");
  // Only an import raises an `ImportError`, and then the lines below it do not run.
  const isCaught =
    CATCHES_BROKEN_USE.test(nearby) ||
    (CATCHES_BROKEN_IMPORT.test(nearby) && /^\s+(from \S+ )?import /m.test(nearby));
  if (dynamic && isCaught && isInTry(lines.slice(Math.max(0, line - 12), line)))
    return "the code there allows for a failure";
  return role === "import" && /\btry\b/.test(lead) ? "the import is allowed to fail" : undefined;
}

const unchecked = new WeakMap<SourceFile, boolean>();

/** Whether a file tells its compiler to pass it over. */
function isUnchecked(file: SourceFile): boolean {
  return getOrCreate(unchecked, file, () =>
    /@ts-nocheck|^\/\/(go:| \+)build ignore/m.test(file.text),
  );
}

/** Whether some lines expect a failure, and do not name another error than a broken use gives. */
function expectsBrokenUse(lines: string): boolean {
  const isOfOtherError = EXPECTS_NAMED_ERROR.test(lines) && !ERROR_OF_BROKEN_USE.test(lines);
  // A string with a space in it is a message or a test's title.
  const code = lines.replace(STRING, (text) => (text.includes(" ") ? "" : text));
  return EXPECTS_FAILURE.test(code) && !isOfOtherError;
}

/** Whether the last of some lines of Python is in a part of a `try` statement, or under `suppress`. */
function isInTry(lines: readonly string[]): boolean {
  let depth = Number.POSITIVE_INFINITY;
  for (const text of lines.toReversed()) {
    const own = text.search(/[^\s#]/);
    if (own < 0 || own >= depth || /^\s*#/.test(text)) continue;
    if (/^\s*(try|except|else|with .*suppress)\b/.test(text)) return true;
    depth = own;
  }
  return false;
}

function expectsFailureAbove(text: string): boolean {
  return EXPECTS_FAILURE_ABOVE.test(text) && !/\b(not_to|to_not)\b/.test(text);
}
