// Finds reasons why a script's use of a member that is missing or altered may work all the same.

import { changedLines, contains } from "../../../core/change/diff.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { referencedName } from "../../facts.ts";
import { escapePattern } from "../../search/query.ts";
import { type Callee, mayTake } from "../../signature.ts";
import { type CodeSymbol, mentions, type Use } from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import type { Missing } from "../../value.ts";
import { changedFilesMatching } from "../change-index.ts";
import { typeOfObject } from "../object-type.ts";
import { isCalledIfThere, isSurelyCalled, unpackedBy } from "./called.ts";

/** Matches an entry that spreads another object, and not a function's rest parameter. */
const SPREADS = /(^\s*|[{,] )\.\.\.[\w$(]/;
const BUNDLER_SETTINGS =
  /(^|\/)((rollup|rolldown|vite|vitest|webpack|babel|karma)\.conf[^/]*|\.babelrc[^/]*)$/;

/** Returns why a script may do without a member that its type has lost, or may get it elsewhere. */
export function doubtAboutScriptMember(
  graph: ChangeGraph,
  use: Use,
  { within, types = [] }: Missing,
): string | undefined {
  const { file } = use;
  const { family, allowsMissingArguments } = file.language;
  if (family !== "script" || within !== "type") return undefined;
  const name = referencedName(use.reference);
  if (name === "children" && /\b(FC|FunctionComponent)</.test(file.text))
    return "React's type of a component may supply it";
  if (types.some((type) => gainsUnlistedMembers(graph, type)))
    return "the object now gets members that it does not list";
  if (!allowsMissingArguments) return undefined;
  if (isCalledIfThere(use) || (unpackedBy(use) && !isSurelyCalled(use)))
    return "the code may allow for a member that is undefined";
  return file.text.includes(`.${name} = `) ? "the file sets a member of that name" : undefined;
}

/**
 * Returns why a module may get, when it is built, an export that its source never had. A bundler's
 * plugin can add one, as some do to let tests replace the others. And `@types` can add to a package of JavaScript.
 */
export async function doubtAboutBuiltExport(
  graph: ChangeGraph,
  { file, reference: { path, role } }: Use,
  { searched }: Missing,
): Promise<string | undefined> {
  if (file.language.family !== "script") return undefined;
  const gainsPlugin = changedFilesMatching(graph, BUNDLER_SETTINGS).some((settings) =>
    changedLines(settings, "RIGHT").some(({ text }) => /plugin/i.test(text)),
  );
  if (gainsPlugin) return "a new plugin of the build may add it";
  const isFromPlainScript = searched.some(({ language }) => language.allowsMissingArguments);
  if (isFromPlainScript && !file.language.allowsMissingArguments && /^@[^.]/.test(path[0] ?? ""))
    return "a package of types may declare it";
  if (role === "import") return undefined;
  const name = path.at(-1) ?? "";
  const holders = await graph.base.filesWith(name, "script");
  if (searched.some((module) => holders.includes(module.path))) return undefined;
  for (const holder of holders)
    if (mentions((await graph.base.text(holder)) ?? "", path.join(".")))
      return `${holder} already used it, so the build may add it`;
  return undefined;
}

/** Whether the change spreads something into an object's literal, sets a computed key of it, or hands it to a function. */
function gainsUnlistedMembers({ change }: ChangeGraph, { file, definition }: CodeSymbol): boolean {
  const changed = change.file(file.path);
  const isLiteral = definition.kind === "class" && !definition.supertypes;
  if (!changed || !isLiteral) return false;
  const name = escapePattern(definition.name);
  const fills = new RegExp(`(?<![\\w$.])${name}\\[.*\\] =|[\\w$]\\((.*, )?${name}[,)]`);
  return changedLines(changed, "RIGHT").some(({ text, newLine }) =>
    contains(definition.lines, { start: newLine, end: newLine })
      ? SPREADS.test(text)
      : fills.test(text),
  );
}

/** Whether a call is on the name of the method's interface. That is no value, so a constant shares the name. */
export function isOnNamesakeConstant(
  { reference }: Use,
  { file, definition }: CodeSymbol,
): boolean {
  const isSignature = file.language.family === "script" && definition.abstract === true;
  return isSignature && reference.path.at(-2) === definition.container.at(-1);
}

/** Returns why a call may not be held to a type's signature. In `A & B`, those of both are overloads. */
export async function doubtAboutSignature(
  { head }: ChangeGraph,
  use: Use,
  { overloads }: Callee,
): Promise<string | undefined> {
  const { family } = use.file.language;
  const [target] = overloads;
  if (family !== "script" || !target?.definition.abstract) return undefined;
  if (isOnNamesakeConstant(use, target)) return "a constant has the interface's name";
  const rivals = (await findNamesakes(head, target.definition.name, family)).filter(
    (other) => other.definition.abstract && mayTake(other, use),
  );
  const type = rivals.length > 0 ? await typeOfObject(head, use) : undefined;
  const taker = rivals.find(({ definition }) => type?.names.has(definition.container.at(-1) ?? ""));
  return taker && `${taker.file.path} gives the type another signature`;
}
