// The check `broken-uses`: code that still uses what the change has removed or altered.

import type { ChangedFile } from "../../core/change/snapshot.ts";
import type { Candidate } from "../../core/findings/finding.ts";
import type { MissedFile } from "../../core/formats/check-coverage.ts";
import { extensionOf } from "../../core/text/paths.ts";
import { plural } from "../../core/text/text.ts";
import type { ChangeGraph } from "../../graph/change-graph.ts";
import { findBreakages } from "../../graph/impact/breakages.ts";
import { SearchCoverage } from "../../graph/impact/search-coverage.ts";
import { watchSearch } from "../../graph/impact/search-progress.ts";
import { LANGUAGES } from "../../graph/languages/all.ts";
import { ALL_CLEAR, type CheckResult, FOUND_BY_CHECK } from "./check.ts";
import type { Step } from "./show-progress.ts";

const MAX_EVIDENCE = 10;

export function isInGraph({ path, setAside }: ChangedFile): boolean {
  const isKnown = LANGUAGES.some(({ extensions }) => extensions.includes(extensionOf(path)));
  return isKnown && (!setAside || setAside.gap);
}

/** Reports the breakages of which the code graph is sure. The others reach the model with its related code. */
export async function checkUses(
  graph: ChangeGraph,
  reach: (step: Step) => void,
): Promise<CheckResult> {
  watchSearch(graph, reach);
  const { change } = graph;
  const found: Candidate[] = [];
  for (const { title, message, cause, broken, doubt } of await findBreakages(graph)) {
    const quote = (await change.source(cause.path, cause.side))?.lines[cause.line - 1];
    if (doubt || !quote) continue;
    const evidence: Candidate["evidence"] = [];
    for (const place of broken.slice(0, MAX_EVIDENCE)) {
      const text = (await change.source(place.path))?.lines[place.line - 1];
      if (text?.trim()) evidence.push({ ...place, quote: text });
    }
    const more =
      broken.length > MAX_EVIDENCE
        ? ` \`assay graph impact\` lists all ${plural(broken.length, "place")}.`
        : "";
    found.push({
      ...FOUND_BY_CHECK,
      ...cause,
      quote,
      severity: "major",
      category: "correctness",
      title,
      message: message + more,
      evidence,
    });
  }
  return { ...ALL_CLEAR, findings: found, missed: await findMissedFiles(graph) };
}

/** The changed files that the graph could not compare, and the others that it could not search. */
async function findMissedFiles(graph: ChangeGraph): Promise<MissedFile[]> {
  const coverage = SearchCoverage.of(graph);
  const setAsideFiles: MissedFile[] = [];
  for (const { path, setAside } of graph.change.snapshot.files.filter(isInGraph)) {
    if (setAside) setAsideFiles.push({ path, ...setAside });
    else await coverage.open(path);
  }
  return [...setAsideFiles, ...(await coverage.missedFiles())];
}
