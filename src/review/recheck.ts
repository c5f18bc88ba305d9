import type { Agent } from "../agent/agent.ts";
import type { Anchored } from "../core/anchor.ts";
import type { Change } from "../core/change.ts";
import type { Earlier } from "../core/earlier.ts";
import { digestOfFile } from "../core/reviewed.ts";
import type { Brief } from "./brief.ts";
import { rulingsOn } from "./verifier.ts";

/** The ids of the open findings that a fix elsewhere has made untrue. */
export async function recheck(
  brief: Brief,
  agent: Agent,
  findings: readonly Earlier[],
): Promise<string[]> {
  const asked = doubted(brief.change, findings);
  // The claims are the earlier findings themselves, and no learned rule makes one fixed.
  const { rulings } = await rulingsOn(
    brief,
    agent,
    asked.map(({ now }) => now),
    () => ({ earlier: [], rules: [] }),
  );
  return asked.filter(({ now }) => rulings.get(now)?.isReal === false).map(({ entry }) => entry.id);
}

/** Only those that the new code can bear on, so that a model's whim cannot clear one after an unrelated push. */
export function doubted(
  change: Change,
  findings: readonly Earlier[],
): (Earlier & { now: Anchored })[] {
  return findings.flatMap((finding) =>
    finding.now && mayBeFixed(change, finding) ? { ...finding, now: finding.now } : [],
  );
}

function mayBeFixed(change: Change, { entry, now }: Earlier): boolean {
  if (entry.state !== "open" || entry.source !== "model" || change.coverage.isSameChange)
    return false;
  const file = change.file(now?.anchor.path ?? entry.path);
  if (
    change.snapshot.wishes.full ||
    (file ? digestOfFile(file) !== entry.diff : change.pending.length > 0)
  )
    return true;
  const called = [...entry.quote.matchAll(/[\w$]{4,}\(/g)].map(([call]) => call);
  return change.pending.some(
    ({ path, hunks }) =>
      path !== file?.path &&
      (entry.evidence.some((item) => item.path === path) ||
        hunks.flat().some(({ text }) => called.some((call) => text.includes(call)))),
  );
}
