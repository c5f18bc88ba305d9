// Finds reasons in the code around a use why it should not be reported as broken.

import { contains } from "../../../core/change/diff.ts";
import { isFixture } from "../../../core/change/file-kinds.ts";
import { referencedName } from "../../facts.ts";
import { mentions, type Use } from "../../source-file.ts";
import { enclosingDefinitions } from "../../value.ts";
import { doubtAboutKotlinUse } from "./kotlin.ts";
import { linesOf } from "./lines.ts";

const EXPECTS_FAILURE =
  /raises|[tT]hrows\b|toThrow|raise_error|ts-expect-error|ts-ignore|type: ignore|expectException/;
const TESTS_FOR_NAME = /hasattr|respond_to\?|_exists\(|defined\?/;
/** Matches RSpec's expectation, which comes after the code that is to fail. */
const EXPECTS_FAILURE_ABOVE =
  /raise_(error|exception)\b(?![( ]+(?!ArgumentError|NoMethodError|NameError)[A-Z])/;
/** Matches PhpStorm's files, which name functions by writing calls of them. */
const EDITOR_HINTS = /(^|\/)\.phpstorm\.meta\.php(\/|$)/;
/** Matches a test of a type, with the object that is tested. */
const NARROWS =
  /(?<![\w$])[\w$.>-]{1,80}(?= instanceof|\.is_a\?|\.kind_of\?)|(?<=\bisinstance\()\s*[\w.]+/g;

/** Returns why a use may be sound whatever it refers to, as in a test that expects it to fail. */
export function doubtAboutUse({ file, facts, reference }: Use): string | undefined {
  const { line } = reference;
  if (facts.errors.some((error) => contains(error, { start: line, end: line })))
    return "the code there does not parse";
  const inKotlin = doubtAboutKotlinUse({ file, facts, reference });
  if (inKotlin) return inKotlin;
  const lines = linesOf(file);
  const lead = lines.slice(Math.max(0, line - 3), line).join("\n");
  const isTestedFor = (text: string): boolean =>
    TESTS_FOR_NAME.test(text) &&
    (!/^\w/.test(reference.path.at(-2) ?? "") ||
      reference.path.some((step) => text.includes(step)));
  const isChecked = file.language.dynamic
    ? EXPECTS_FAILURE.test(lead) ||
      lead.split("\n").some(isTestedFor) ||
      lines.slice(line, line + 12).some(expectsFailureAbove)
    : /ts-expect-error|ts-ignore/.test(lead);
  if (isChecked || /@ts-nocheck|^\/\/(go:| \+)build ignore/m.test(file.text))
    return "the code there seems to expect a failure";
  const own = lines[line - 1] ?? "";
  const name = referencedName(reference);
  const isProbe =
    /^\s*#\s*(ifn?def|undef)\b|^\s*#\s*(el)?if\b.*\bdefined\b/.test(own) ||
    (reference.path.length === 1 && file.language.dynamic && own.includes(`typeof ${name} `));
  if (isProbe) return "the code there only asks whether it exists";
  const isSet = file.language.dynamic && !reference.arguments && own.includes(`.${name} = `);
  if (isSet) return "the code there sets it";
  const nearby = lines.slice(Math.max(0, line - 12), line + 6).join("\n");
  if (
    file.language.dynamic &&
    /\btry\b/.test(nearby) &&
    /except.*(Import|ModuleNotFound|Attribute|Type)Error/.test(nearby)
  )
    return "the code there allows for a failure";
  if (reference.role === "import" && /\btry\b/.test(lead)) return "the import is allowed to fail";
  if (isUnusedRequire({ file, facts, reference }))
    return "`require` gives undefined for it, and nothing uses that";
  const [receiver = ""] = reference.path;
  // A guard at the top of a function narrows the type in all of it.
  const functionStart =
    enclosingDefinitions({ file, facts, offset: reference.offset }).find(
      ({ kind }) => kind === "function",
    )?.lines.start ?? line;
  const isNarrowed =
    reference.path.length > 1 &&
    lines
      .slice(Math.max(0, Math.min(line - 12, functionStart - 1)), line + 6)
      .join("\n")
      .match(NARROWS)
      ?.some((object) => mentions(object, receiver));
  if (isNarrowed && file.language.hoists) return "the object's type is narrowed there";
  if (file.language.family === "csharp" && isAttribute(own, name))
    return `the attribute may be \`${name}Attribute\``;
  if (EDITOR_HINTS.test(file.path)) return "the file is only read by an editor";
  if (isFixture(file.path)) return "the use is in test data";
  const condition = file.text.includes("#")
    ? lines.slice(0, line).findLast((text) => /^\s*#\s*(if|endif)/.test(text))
    : undefined;
  const isDisabled = /^\s*#\s*if (0|false)\b/.test(condition ?? "");
  return isDisabled ? "the code there is switched off" : undefined;
}

/** Whether JavaScript takes a name from a CommonJS module, and never mentions it again. */
function isUnusedRequire({ file, facts, reference: { path, offset, line } }: Use): boolean {
  if (!file.language.allowsMissingArguments || path.length < 2 || /^import\b/m.test(file.text))
    return false;
  const bound = facts.definitions.find(({ kind, span }) => kind === "import" && span[0] === offset);
  return (
    bound?.seen === "inside" &&
    !linesOf(file).some((text, index) => index + 1 !== line && mentions(text, bound.name))
  );
}

/** Whether a line of C# has the name in the brackets that it begins with, outside their arguments. */
function isAttribute(line: string, name: string): boolean {
  const [brackets = ""] = /^\s*(?:\[[^\]]*\]?\s*)+/.exec(line) ?? [];
  return mentions(brackets.replace(/\([^)]*\)?/g, ""), name);
}

function expectsFailureAbove(text: string): boolean {
  return EXPECTS_FAILURE_ABOVE.test(text) && !/\b(not_to|to_not)\b/.test(text);
}
