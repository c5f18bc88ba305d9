import type { Agent } from "../agent/agent.ts";
import { SMALLEST_WINDOW_FOR_TOOLS } from "../agent/request.ts";
import type { Anchored } from "../core/anchor.ts";
import { groupBy, pack, unique } from "../core/collections.ts";
import { type Candidate, type Dropped, drop } from "../core/finding.ts";
import { plural } from "../core/text.ts";
import type { Brief } from "./brief.ts";
import { type Ruling, verifyJob } from "./verify-job.ts";

export interface Verified {
  candidates: Candidate[];
  dropped: Dropped[];
  warnings: string[];
}

const CLAIMS_A_JOB = 6;

/** Has each claim looked at afresh. Only a ruling against it drops it; no ruling leaves it as is. */
export async function verify(
  brief: Brief,
  agent: Agent,
  claims: readonly Anchored[],
): Promise<Verified> {
  const rowsAround = brief.model.contextWindow < SMALLEST_WINDOW_FOR_TOOLS ? 12 : 30;

  async function run(batch: Anchored[]): Promise<Verified[]> {
    const outcome = await agent.run(await verifyJob(brief, batch, rowsAround, batch.length > 1));
    if ("value" in outcome) return [applyRulings(batch, outcome.value)];
    if (batch.length > 1 && (outcome.failure === "overflow" || outcome.failure === "budget")) {
      const half = Math.ceil(batch.length / 2);
      return [...(await run(batch.slice(0, half))), ...(await run(batch.slice(half)))];
    }
    const warnings = [
      `The verifier gave no ruling, so findings stay unverified: ${outcome.reason}.`,
    ];
    return [{ ...applyRulings(batch, new Map()), warnings }];
  }

  if (claims.length > 0)
    agent.context.progress.status(`Verifying ${plural(claims.length, "finding")}`);
  // Claims about one file share their code, and only a job that sees both can call them the same.
  const byFile = [...groupBy(claims, (claim) => claim.anchor.path).values()].flat();
  const results = (await Promise.all(pack(byFile, CLAIMS_A_JOB, () => 1).map(run))).flat();
  return {
    candidates: results.flatMap((result) => result.candidates),
    dropped: results.flatMap((result) => result.dropped),
    warnings: unique(results.flatMap((result) => result.warnings)),
  };
}

function applyRulings(batch: readonly Anchored[], rulings: ReadonlyMap<number, Ruling>): Verified {
  const kept = new Map<number, Candidate>();
  const dropped: Dropped[] = [];
  for (const [index, { candidate }] of batch.entries()) {
    const ruling = rulings.get(index);
    // Only a claim that is already kept can stand in for another, so two cannot cancel out.
    const twin = [...kept].find(
      ([other]) => ruling?.sameAs === other || rulings.get(other)?.sameAs === index,
    );
    if (twin) {
      dropped.push(drop(candidate, "deduped", `same as: ${twin[1].title}`));
    } else if (ruling?.isReal === false) {
      dropped.push(drop(candidate, "verify_rejected", ruling.reason || "the verifier refuted it"));
    } else {
      kept.set(index, ruling ? { ...candidate, proof: "verified" } : candidate);
    }
  }
  return { candidates: [...kept.values()], dropped, warnings: [] };
}
