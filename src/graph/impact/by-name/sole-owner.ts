// Tells when a function's name can have meant nothing else, whatever object it is called on.

import type { ChangeGraph } from "../../change-graph.ts";
import { isImportedByName } from "../../lookup/extension-scope.ts";
import { mayTake } from "../../signature.ts";
import type { CodeSymbol, Use } from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import { isOnKnownReceiver } from "../doubts/kotlin.ts";
import { hasUnexplainedMention } from "../doubts/mention.ts";
import { BUILD_FILE, changesFileMatching, MANIFEST } from "../doubts/moved.ts";
import { doubtAboutObject } from "../doubts/object.ts";
import { isBeyondLibraries } from "../doubts/own-function.ts";
import { dropsOtherUse } from "../doubts/retirement.ts";
import { doubtAboutPlace } from "../doubts/use.ts";
import { mayMimicLibrary } from "./library.ts";
import { weightOfName } from "./name-weight.ts";

/** Matches the ways in which a script, or its compiler, copies another module's exports. */
const COPIES_EXPORTS = /\bexports\[|__export(Star)?\(|\((module\.)?exports, [^\s"']/;

/**
 * Whether the name is a telling one, which no library seems to have. In the repository, nothing
 * but the `kept` overloads may take the call now.
 */
export async function wasSoleOwner(
  graph: ChangeGraph,
  use: Use,
  was: CodeSymbol,
  kept: readonly CodeSymbol[] = [],
): Promise<boolean> {
  const { name } = was.definition;
  const { family, overloads } = use.file.language;
  if (!use.reference.arguments || !(await isOwnName(graph, use, was))) return false;
  const isRival = (other: CodeSymbol): boolean =>
    !kept.some(({ definition }) => definition === other.definition) &&
    (!overloads || mayTake(other, use));
  return (
    !(await findNamesakes(graph.head, name, family)).some(isRival) &&
    !(await hasUnexplainedMention(use.file, name)) &&
    (kept.length > 0 || !(await mayHaveMovedToDependency(graph, was)))
  );
}

/**
 * Whether a name is not likely to be a library's too. Less will do for a bare name that leads to the
 * function: that the file imports it, or that the change updates another call. Less will also do for
 * a call on an imported script, unless that passes on the exports of another, which may be a library.
 */
async function isOwnName(graph: ChangeGraph, use: Use, was: CodeSymbol): Promise<boolean> {
  const { name } = was.definition;
  const weight = weightOfName(name);
  const isBare = use.reference.path.length === 1;
  if (mayMimicLibrary(use, was)) return false;
  if (weight >= 2 || (isBare && isImportedByName(use, was))) return true;
  if (weight > 0 && (await isOnImportedScript(use))) return !COPIES_EXPORTS.test(was.file.text);
  return isBare && weight > 0 && dropsOtherUse(graph, was);
}

/** Whether a call's object is what a script imports by a relative path. */
async function isOnImportedScript({ file, reference: { path } }: Use): Promise<boolean> {
  if (file.language.family !== "script" || path.length !== 2) return false;
  return (await file.declared(path[0] ?? "")).some(
    ({ definition: { kind, value } }) => kind === "import" && value?.[0]?.startsWith("@."),
  );
}

/** Returns why a use of what was `was` may be sound. Which object it is on does not matter for a sole owner. */
export async function doubtAboutUseOf(
  graph: ChangeGraph,
  use: Use,
  was: CodeSymbol | undefined,
  kept?: readonly CodeSymbol[],
): Promise<string | undefined> {
  const aboutObject = doubtAboutObject(use);
  const isSettled =
    aboutObject &&
    was &&
    ((await isOnKnownReceiver(graph.head, use, was)) ||
      (await wasSoleOwner(graph, use, was, kept)));
  return doubtAboutPlace(use, was) ?? (isSettled ? undefined : aboutObject);
}

/** Whether the change edits the dependencies, and leaves all other uses of the name as they are. */
export async function mayHaveMovedToDependency(
  graph: ChangeGraph,
  was: CodeSymbol,
): Promise<boolean> {
  const isRebuilt = changesFileMatching(graph, MANIFEST) || changesFileMatching(graph, BUILD_FILE);
  return isRebuilt && !(await isBeyondLibraries(graph, was)) && !(await dropsOtherUse(graph, was));
}
