// Tells when a type or a module that may have any name has not taken a removed function's over.

import { isProse, isTest } from "../../../core/change/file-kinds.ts";
import { getOrCreate, isOneOf } from "../../../core/collections.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { type Definition, DYNAMIC, FOREIGN, referencedName } from "../../facts.ts";
import { isFrameworkMethod } from "../../languages/standard-names.ts";
import { escapePattern } from "../../search/query.ts";
import { type CodeSymbol, mentions, type Use } from "../../source-file.ts";
import { definitionsNamed } from "../../uses.ts";
import type { Missing } from "../../value.ts";
import { ENOUGH, isPrivatePhrase, isVeryLong, weightOfName } from "../by-name/name-weight.ts";
import { isOnSelf } from "../by-name/object-weight.ts";
import { wasSoleOwner } from "../by-name/sole-owner.ts";
import { filesEditing } from "../change-index.ts";
import { gainsDeclaration } from "./declarations.ts";
import { textOf } from "./lines.ts";
import { hasUnexplainedMention } from "./mention.ts";
import { basesAreKnownToLack } from "./removal.ts";
import { isRetired } from "./retirement.ts";

/** Matches the names that libraries give the methods which are meant to be overridden. */
const HOOK = /^([gGsS]et|[iI]s|[hH]as|[tT]o|[oO]n|should|before|after)[_A-Z]/;
/** Matches the names of assertions, which tests often write out until their framework has them. */
const ASSERTION = /^(assert|expect|refute)/;
/** Matches the means by which a class answers to names that nobody has given it. */
const ANSWERS_ANY_NAME = /\b__getattr(ibute)?__\b|\bnew Proxy\(|\[\w+: string\]/;

/** Whether the name was the function's alone, and the change adds nothing that could supply it. */
export async function isRemovedQuietly(
  graph: ChangeGraph,
  use: Use,
  was: CodeSymbol,
  missing: Missing,
): Promise<boolean> {
  const { open, searched, types = [] } = missing;
  const { name, kind } = was.definition;
  if (kind !== "function") return false;
  if (weightOfName(name) > 0 && onlySetsMembers(use, missing))
    return !(await gainsDeclaration(graph, searched)) && !(await mayBeHandedIn(graph, use, was));
  if (open === DYNAMIC && isPrivatePhrase(name) && (await isRetired(graph, was))) return true;
  const isPhrase = isVeryLong(name) && !ASSERTION.test(name);
  if (isTest(was.file.path) && !isPhrase) return false;
  const mayBeSupplied =
    open === FOREIGN
      ? hasStandardBase(use, types) || mayBeOverride(use, name, isPhrase)
      : !use.file.language.hoists;
  const mayBeAttribute = open === FOREIGN && isPhrase ? readsOwnKey(was) : readsOwnName(was);
  if (mayBeSupplied || mayBeAttribute) return false;
  return !(await gainsDeclaration(graph, searched)) && wasSoleOwner(graph, use, was);
}

/**
 * Whether a class of Python or of a script is open only because it sets members by computed names, as
 * from its options. Such a member would have hidden the method, and so does not take its place.
 */
function onlySetsMembers({ file, reference }: Use, missing: Missing): boolean {
  const { open, within, types = [] } = missing;
  return (
    open === DYNAMIC &&
    within === "type" &&
    reference.arguments !== undefined &&
    isOneOf(file.language.family, ["python", "script"]) &&
    types.length > 0 &&
    types.every((type) => type.definition.supertypes && !answersAnyName(type)) &&
    basesAreKnownToLack(missing, referencedName(reference))
  );
}

/** Each use of a removed method asks about the same classes. */
const catchAlls = new WeakMap<Definition, boolean>();

function answersAnyName(type: CodeSymbol): boolean {
  return getOrCreate(catchAlls, type.definition, () => ANSWERS_ANY_NAME.test(textOf(type)));
}

/** Whether the change, or the file that uses a method, has something of its name that the class may copy in. */
async function mayBeHandedIn(graph: ChangeGraph, { file }: Use, was: CodeSymbol): Promise<boolean> {
  const { name } = was.definition;
  const isCode = ({ path }: { path: string }): boolean => !isProse(path) && !isTest(path);
  if (filesEditing(graph, "RIGHT", name).some(isCode)) return true;
  const beside = await definitionsNamed(graph.head, name, [file.path]);
  return beside.length > 0 || hasUnexplainedMention(file, name);
}

/** Whether a retired name stays away although its type or module may have any. A script's is open for many harmless reasons. */
export async function isRetiredQuietly(
  graph: ChangeGraph,
  was: CodeSymbol,
  { searched }: Missing,
): Promise<boolean> {
  const isScript = was.file.language.family === "script";
  return (await isRetired(graph, was)) && (isScript || !(await gainsDeclaration(graph, searched)));
}

/** Whether a function looks its own name up, as in `options[:name]`, which a catch-all may do too. */
function readsOwnName(func: CodeSymbol): boolean {
  const { name } = func.definition;
  const stem = name.replace(/^(get|set|is)_?|[?!]$/g, "").toLowerCase();
  return mentions(textOf(func).replace(name, "").toLowerCase(), stem);
}

/** Whether a function has its own name as a symbol or a string, as a reader of a model's column does. */
function readsOwnKey(func: CodeSymbol): boolean {
  const name = escapePattern(func.definition.name.replace(/[?!=]$/, ""));
  return new RegExp(`(?<!:)[:"']${name}\\b`).test(textOf(func));
}

/**
 * Whether a library's base class may well have the name. A hook's name and a call by the class
 * itself are signs of that. One will do for a short name, and a phrase needs both.
 */
function mayBeOverride(use: Use, name: string, isPhrase: boolean): boolean {
  if (ASSERTION.test(name) || isFrameworkMethod(name)) return true;
  if (HOOK.test(name)) return !isPhrase || isOnSelf(use);
  return isOnSelf(use) && weightOfName(name) < ENOUGH;
}

/** Whether one of the types has a standard base. What that has is known, and is judged elsewhere. */
function hasStandardBase(use: Use, types: readonly CodeSymbol[]): boolean {
  return types
    .flatMap(({ definition }) => definition.supertypes ?? [])
    .some(({ path }) => use.file.language.isGlobal(path.at(-1) ?? ""));
}
