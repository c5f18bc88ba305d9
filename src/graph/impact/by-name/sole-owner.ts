// Tells when a function's name can have meant nothing else, whatever object it is called on.

import type { ChangeGraph } from "../../change-graph.ts";
import type { CodeSymbol, Use } from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import { hasUnexplainedMention } from "../doubts/mention.ts";
import { BUILD_FILE, changesFileMatching, MANIFEST } from "../doubts/moved.ts";
import { doubtAboutObject } from "../doubts/object.ts";
import { dropsOtherUse } from "../doubts/retirement.ts";
import { doubtAboutPlace } from "../doubts/use.ts";
import { mayMimicLibrary } from "./library.ts";
import { weightOfName } from "./name-weight.ts";

/**
 * Whether the name is a telling one, which no library seems to have. In the repository, only the
 * `kept` overloads may have it now.
 */
export async function wasSoleOwner(
  graph: ChangeGraph,
  use: Use,
  was: CodeSymbol,
  kept: readonly CodeSymbol[] = [],
): Promise<boolean> {
  const { name } = was.definition;
  if (!use.reference.arguments || weightOfName(name) < 2 || mayMimicLibrary(use, was)) return false;
  const namesakes = await findNamesakes(graph.head, name, use.file.language.family);
  return (
    namesakes.every((other) => kept.some(({ definition }) => definition === other.definition)) &&
    !(await hasUnexplainedMention(use.file, name)) &&
    (kept.length > 0 || !(await mayHaveMovedToDependency(graph, was)))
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
  const isSettled = aboutObject && was && (await wasSoleOwner(graph, use, was, kept));
  return doubtAboutPlace(use) ?? (isSettled ? undefined : aboutObject);
}

/** Whether the change edits the dependencies, and leaves all other uses of the name as they are. */
export async function mayHaveMovedToDependency(
  graph: ChangeGraph,
  was: CodeSymbol,
): Promise<boolean> {
  const isRebuilt = changesFileMatching(graph, MANIFEST) || changesFileMatching(graph, BUILD_FILE);
  return isRebuilt && !(await dropsOtherUse(graph, was));
}
