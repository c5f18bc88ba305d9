// Finds reasons in the code around a use why it should not be reported as broken.

import { contains } from "../../../core/change/diff.ts";
import { isFixture } from "../../../core/change/file-kinds.ts";
import { referencedName } from "../../facts.ts";
import { type CodeSymbol, mentions, type Use } from "../../source-file.ts";
import { doubtAboutAllowedFailure } from "./allowed-failure.ts";
import { doubtAboutKotlinUse } from "./kotlin.ts";
import { conditionsAround, linesOf } from "./lines.ts";
import { doubtAboutObject } from "./object.ts";

/** Matches PhpStorm's files, which name functions by writing calls of them. */
const EDITOR_HINTS = /(^|\/)\.phpstorm\.meta\.php(\/|$)/;

/** Returns why a use may be sound whatever it refers to, or may be on another object than it seems. */
export function doubtAboutUse(use: Use): string | undefined {
  return doubtAboutPlace(use) ?? doubtAboutObject(use);
}

/** Returns why a use may be sound whatever it refers to, as in a test that expects it to fail. */
export function doubtAboutPlace(use: Use, meant?: CodeSymbol): string | undefined {
  const { line } = use.reference;
  if (use.facts.errors.some((error) => contains(error, { start: line, end: line })))
    return "the code there does not parse";
  return (
    doubtAboutKotlinUse(use, meant) ??
    doubtAboutAllowedFailure(use) ??
    doubtAboutMeaning(use) ??
    doubtAboutUnusedCode(use)
  );
}

/** Returns why the line may not need the name that it seems to use. */
function doubtAboutMeaning(use: Use): string | undefined {
  const { file, reference } = use;
  const { dynamic, family } = file.language;
  const own = linesOf(file)[reference.line - 1] ?? "";
  const name = referencedName(reference);
  const isProbe =
    /^\s*#\s*(ifn?def|undef)\b|^\s*#\s*(el)?if\b.*\bdefined\b/.test(own) ||
    (reference.path.length === 1 && dynamic && own.includes(`typeof ${name} `));
  if (isProbe) return "the code there only asks whether it exists";
  if (dynamic && !reference.arguments && own.includes(`.${name} = `))
    return "the code there sets it";
  if (isTakenInVain(use)) return "JavaScript gives undefined for it, and nothing uses that";
  if (
    family === "php" &&
    reference.role === "import" &&
    !/ as /.test(own) &&
    !isMentionedAgain(use, name)
  )
    return "PHP loads a class only where it is used";
  return family === "csharp" && isAttribute(own, name)
    ? `the attribute may be \`${name}Attribute\``
    : undefined;
}

/** Returns why nothing may ever build or run the line. */
function doubtAboutUnusedCode({ file, reference: { line } }: Use): string | undefined {
  if (EDITOR_HINTS.test(file.path)) return "the file is only read by an editor";
  if (isFixture(file.path)) return "the use is in test data";
  const isDisabled = conditionsAround(file, line).some((text) => /if (0|false)\b/.test(text));
  return isDisabled ? "the code there is switched off" : undefined;
}

/** Whether JavaScript takes a name from a CommonJS module or unpacks it from an object, and never mentions it again. */
function isTakenInVain(use: Use): boolean {
  const { file, facts } = use;
  const { path, offset } = use.reference;
  if (!file.language.allowsMissingArguments || path.length < 2) return false;
  const bound = facts.definitions.find(({ span }) => span[0] === offset);
  const isRequired = bound?.kind === "import" && !/^import\b/m.test(file.text);
  const isOwn = bound?.seen === "inside" || bound?.scope !== undefined;
  return (isRequired || bound?.kind === "variable") && isOwn && !isMentionedAgain(use, bound.name);
}

function isMentionedAgain({ file, reference: { line } }: Use, name: string): boolean {
  return linesOf(file).some((text, index) => index + 1 !== line && mentions(text, name));
}

/** Whether a line of C# has the name in the brackets that it begins with, outside their arguments. */
function isAttribute(line: string, name: string): boolean {
  const [brackets = ""] = /^\s*(?:\[[^\]]*\]?\s*)+/.exec(line) ?? [];
  return mentions(brackets.replace(/\([^)]*\)?/g, ""), name);
}
