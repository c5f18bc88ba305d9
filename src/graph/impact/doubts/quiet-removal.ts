// Tells when a type or a module that may have any name has not taken a removed function's over.

import { isTest } from "../../../core/change/file-kinds.ts";
import { isOneOf } from "../../../core/collections.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { DYNAMIC, FOREIGN, referencedName } from "../../facts.ts";
import { type CodeSymbol, mentions, type Use } from "../../source-file.ts";
import type { Missing } from "../../value.ts";
import { ENOUGH, isPrivatePhrase, isVeryLong, weightOfName } from "../by-name/name-weight.ts";
import { isOnSelf } from "../by-name/object-weight.ts";
import { wasSoleOwner } from "../by-name/sole-owner.ts";
import { gainsDeclaration } from "./declarations.ts";
import { textOf } from "./lines.ts";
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
    return !(await gainsDeclaration(graph, searched));
  if (open === DYNAMIC && isPrivatePhrase(name) && (await isRetired(graph, was))) return true;
  const isPhrase = isVeryLong(name) && !ASSERTION.test(name);
  if (isTest(was.file.path) && !isPhrase) return false;
  const mayBeSupplied =
    open === FOREIGN
      ? hasStandardBase(use, types) ||
        (!isPhrase && (mayBeOverride(use, name) || readsOwnName(was)))
      : !use.file.language.hoists || readsOwnName(was);
  if (mayBeSupplied) return false;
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
    types.every((type) => type.definition.supertypes && !ANSWERS_ANY_NAME.test(textOf(type))) &&
    basesAreKnownToLack(missing, referencedName(reference))
  );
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

/** Whether a library's base class may well have the name. It may have a hook's, or a short one that the class itself calls. */
function mayBeOverride(use: Use, name: string): boolean {
  return HOOK.test(name) || ASSERTION.test(name) || (isOnSelf(use) && weightOfName(name) < ENOUGH);
}

/** What a standard base has is known, and is judged elsewhere. */
function hasStandardBase(use: Use, types: readonly CodeSymbol[]): boolean {
  return types
    .flatMap(({ definition }) => definition.supertypes ?? [])
    .some(({ path }) => use.file.language.isGlobal(path.at(-1) ?? ""));
}
