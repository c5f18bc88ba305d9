// Tells when a type or a module that may have any name has not taken a removed function's over.

import { isTest } from "../../../core/change/file-kinds.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { FOREIGN } from "../../facts.ts";
import { type CodeSymbol, mentions, type Use } from "../../source-file.ts";
import type { Missing } from "../../value.ts";
import { ENOUGH, weightOfName } from "../by-name/name-weight.ts";
import { isOnSelf } from "../by-name/object-weight.ts";
import { wasSoleOwner } from "../by-name/sole-owner.ts";
import { gainsDeclaration } from "./declarations.ts";
import { textOf } from "./lines.ts";
import { isRetired } from "./retirement.ts";

/** Matches the names that libraries give the methods which are meant to be overridden. */
const HOOK = /^(get|set|is|has|to|on|should|before|after)[_A-Z]/;

/** Whether the name was the function's alone, and the change adds nothing that could supply it. */
export async function isRemovedQuietly(
  graph: ChangeGraph,
  use: Use,
  was: CodeSymbol,
  { open, searched, types = [] }: Missing,
): Promise<boolean> {
  const { name, kind } = was.definition;
  if (kind !== "function" || !use.file.language.hoists || isTest(was.file.path)) return false;
  if (open === FOREIGN && mayBeOverride(use, name, types)) return false;
  // A function that looks its own name up, as in `options[:name]`, may do what a catch-all does too.
  const stem = name.replace(/^(get|set|is)_?|[?!]$/g, "").toLowerCase();
  if (mentions(textOf(was).replace(name, "").toLowerCase(), stem)) return false;
  return !(await gainsDeclaration(graph, searched)) && wasSoleOwner(graph, use, was);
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

/**
 * Whether a library's base class may well have the name. It may unless the name is long, and is
 * used from outside the class. What a standard base has is known, and is judged elsewhere.
 */
function mayBeOverride(use: Use, name: string, types: readonly CodeSymbol[]): boolean {
  const bases = types.flatMap(({ definition }) => definition.supertypes ?? []);
  return (
    weightOfName(name) < ENOUGH ||
    HOOK.test(name) ||
    isOnSelf(use) ||
    bases.some(({ path }) => use.file.language.isGlobal(path.at(-1) ?? ""))
  );
}
