// Finds reasons why a call may still work, in a language that lets it have too few or too many arguments.

import { isTest } from "../../../core/change/file-kinds.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import type { ArgumentMismatch, Callee } from "../../signature.ts";
import type { CodeSymbol, Use } from "../../source-file.ts";
import type { Workspace } from "../../workspace.ts";
import { linesOf, textOf } from "./lines.ts";
import { dropsOtherUse } from "./retirement.ts";

/** Matches the names of a parameter that holds several values. */
const BUNDLE = /^(\{…\}|opts|options|params|config|settings)$/;
const CALLBACK = /^(callback|cb|done|next)$/;
/** Matches a name whose use throws if it is undefined. */
const ENTERED = /(?<![\w$.])[\w$]+(?=[.[(])|(?<= of )[\w$]+/g;
/** Matches `@param {Type} name`. An optional one is `[name]`, or has a type that ends in `=`. */
const DOCUMENTED_AS_REQUIRED = /@param \{(?!.*\b(?:undefined|void)\b).*[^=\n]\} ([\w$]+)/g;

/** Returns why a call that was written for `old` may do no harm although it does not fit `now`. */
export async function doubtAboutLenientCall(
  graph: ChangeGraph,
  use: Use,
  old: Callee,
  now: Callee,
  { kind }: ArgumentMismatch,
): Promise<string | undefined> {
  const [was, is] = [old.overloads[0], now.overloads[0]] as [CodeSymbol, CodeSymbol];
  const count = use.reference.arguments?.count ?? 0;
  const [passed, taken] = [namesOf(was).slice(0, count), namesOf(is)];
  if (kind === "moved")
    return now.overloads.some(sortsItsArguments)
      ? "the function tells its arguments apart by their types"
      : undefined;
  if (kind === "unguarded")
    return (await replacesParameter(graph, was, is, count)) ||
      (await isTypeError(graph.head, use, is, taken.slice(count)))
      ? undefined
      : "the function can do without that argument";
  if (kind === "shortfall" && is.file.language.allowsMissingArguments)
    return wasAlwaysLeftOut(was, is, count)
      ? "the function may do without that argument, as it did"
      : undefined;
  const isLenient = use.file.language.allowsExtraArguments || is.file.language.allowsExtraArguments;
  if (kind !== "surplus" || !isLenient) return undefined;
  // Where surplus arguments are ignored, they do harm only if one now lands on another parameter, or
  // is a callback that a promise has replaced.
  return (usesCallback(was, passed.at(-1)) && isAsync(is) && !isAsync(was)) ||
    taken.some((name, index) => passed.indexOf(name) > index) ||
    (await replacesParameter(graph, was, is, count))
    ? undefined
    : "the surplus arguments are ignored";
}

/**
 * Whether the parameters that a call leaves out are old ones, which the function only prints or
 * computes with. That throws nothing, and may be harmless, as in a cache's key.
 */
function wasAlwaysLeftOut(was: CodeSymbol, is: CodeSymbol, count: number): boolean {
  const before = namesOf(was);
  const entered = textOf(is).match(ENTERED);
  return (is.definition.parameters ?? []).every(
    ({ name, optional, takes }, index) =>
      index < count ||
      optional ||
      takes === "rest" ||
      (before[index] === name && name !== "{…}" && !entered?.includes(name)),
  );
}

/** Whether a parameter is a callback that its function mentions again. Middleware often ignores its `next`. */
function usesCallback(func: CodeSymbol, name = ""): boolean {
  return CALLBACK.test(name) && textOf(func).split(new RegExp(`\\b${name}\\b`)).length > 2;
}

function isAsync(func: CodeSymbol): boolean {
  return /\basync\b/.test(linesOf(func.file)[func.definition.nameLine - 1] ?? "");
}

function namesOf({ definition }: CodeSymbol): string[] {
  return definition.parameters?.map(({ name }) => name) ?? [];
}

/**
 * Whether one of the first `count` parameters gives way to others, or is bundled with others. A new
 * name alone may mean the same thing, so the change must also bundle it, or update another call.
 */
async function replacesParameter(
  graph: ChangeGraph,
  was: CodeSymbol,
  is: CodeSymbol,
  count: number,
): Promise<boolean> {
  const [before, after] = [namesOf(was), namesOf(is)];
  const heirs = after.slice(0, count).filter((name, index) => {
    const old = before[index];
    return old && !after.includes(old) && !before.includes(name) && !mayMeanTheSame(old, name);
  });
  if (heirs.length === 0 || sortsItsArguments(is) || /\btypeof\b/.test(textOf(is))) return false;
  const isBundled = after.length < count && heirs.some((name) => BUNDLE.test(name));
  return isBundled || dropsOtherUse(graph, was);
}

/** Whether two names are alike, or one is unpacked and so has none. */
function mayMeanTheSame(old: string, name: string): boolean {
  const [a, b] = [old.toLowerCase(), name.toLowerCase()];
  return a.includes(b) || b.includes(a) || old === "{…}" || (BUNDLE.test(old) && BUNDLE.test(name));
}

/** Whether a function sets one parameter to another, as in `if (!done) done = options`, or asks which is the callback. */
function sortsItsArguments(func: CodeSymbol): boolean {
  const names = namesOf(func);
  const tests = textOf(func).matchAll(/\btypeof ([\w$]+) [!=]==? ['"]function/g);
  if ([...tests].some(([, name = ""]) => names.slice(0, -1).includes(name))) return true;
  const assignments = textOf(func).matchAll(
    /(?<![\w$.])([\w$]+) (?:\|\||\?\?)?= ([\w$]+)(?![\w$.([])/g,
  );
  return [...assignments].some(
    ([, to = "", from = ""]) => to !== from && names.includes(to) && names.includes(from),
  );
}

/** Whether JSDoc requires one of the parameters that the call omits, and TypeScript checks the call. */
async function isTypeError(
  head: Workspace,
  { file }: Use,
  func: CodeSymbol,
  omitted: string[],
): Promise<boolean> {
  const { start } = func.definition.lines;
  const above = linesOf(func.file)
    .slice(Math.max(0, start - 60), start - 1)
    .join("\n");
  const comment = above.trimEnd().endsWith("*/") ? above.slice(above.lastIndexOf("/**")) : "";
  const required = [...comment.matchAll(DOCUMENTED_AS_REQUIRED)].map(([, name]) => name);
  if (!omitted.some((name) => required.includes(name))) return false;
  if (/^\/\/ @ts-check/m.test(file.text)) return true;
  // A project's settings often leave its tests and tools out, so only the function's own tree counts.
  const config = head.above(file.path, "tsconfig.json") ?? head.above(file.path, "jsconfig.json");
  if (!config || isTest(file.path) || file.path.split("/")[0] !== func.file.path.split("/")[0])
    return false;
  return /^\s*"checkJs": *true/m.test((await head.text(config)) ?? "");
}
