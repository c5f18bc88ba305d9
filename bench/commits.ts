// The tail of cost: what a review with no model takes on each of many real commits.

import { rmSync, writeFileSync } from "node:fs";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { git } from "../test/support/repo.ts";
import { cloneOf } from "./data.ts";
import { HELD_OUT_HISTORIES } from "./histories.ts";
import { assay } from "./measure.ts";
import { atMost, show } from "./scoreboard.ts";

const COMMITS_EACH = Number(process.env.COMMITS_EACH ?? 100);
const SLOWEST_LISTED = 15;

interface Reviewed {
  name: string;
  cpuSeconds: number;
  megabytes: number;
  /** What the review says, with nothing that differs from run to run. */
  outcome: Record<string, unknown>;
}

/**
 * Seed `n` takes the n-th run of commits, counted back from the newest, and `ONLY` is a pattern for
 * the histories to run. `out` names a file for each commit's outcome, by which to compare two builds.
 */
export async function commits({ repos, seed, out }) {
  const all: Reviewed[] = [];
  for (const slug of Object.keys(HELD_OUT_HISTORIES)) {
    if (!slug.match(process.env.ONLY ?? "")) continue;
    const clone = cloneOf(repos, slug);
    const own: Reviewed[] = [];
    for (const commit of commitsOf(clone, seed)) own.push(await review(slug, clone, commit));
    show(`${slug}: median CPU of ${own.length} commits`, cpuAt(own, 0.5), " s");
    all.push(...own);
  }
  if (out) {
    const lines = all.map(({ name, outcome }) => `${JSON.stringify({ name, ...outcome })}\n`);
    writeFileSync(out, lines.join(""));
  }

  const median = cpuAt(all, 0.5);
  const slowest = all.toSorted((a, b) => b.cpuSeconds - a.cpuSeconds).slice(0, SLOWEST_LISTED);
  for (const { name, cpuSeconds, megabytes } of slowest)
    show(`${name}, in ${Math.round(megabytes)} MB`, cpuSeconds / median, "×");
  show(`median CPU of ${all.length} commits`, median, " s");
  atMost("99th percentile, against the median", cpuAt(all, 0.99) / median, 8, "×");
  atMost("worst, against the median", cpuAt(all, 1) / median, 40, "×");
  atMost("peak memory", Math.round(Math.max(...all.map(({ megabytes }) => megabytes))), 500, " MB");
  atMost("reviews that failed", all.filter(({ outcome }) => outcome.status === "failed").length, 0);
}

function commitsOf(clone: string, seed: number): string[] {
  const stretch = [`--skip=${seed * COMMITS_EACH}`, `--max-count=${COMMITS_EACH}`];
  return git(clone, "rev-list", "--first-parent", "--min-parents=1", ...stretch, "HEAD")
    .split("\n")
    .filter(Boolean);
}

/** Reviews one commit through the built command, with an empty cache. */
async function review(slug: string, clone: string, commit: string): Promise<Reviewed> {
  const cache = temporaryFolder();
  const { cpuSeconds, megabytes, result } = await assay(
    clone,
    ["review", "--no-model", "--commit", commit],
    { env: { XDG_CACHE_HOME: cache } },
  );
  rmSync(cache, { recursive: true });
  const { status, reason, findings, warnings, checks } = result;
  const outcome = { status, reason, findings, warnings, checks };
  return { name: `${slug} ${commit.slice(0, 10)}`, cpuSeconds, megabytes, outcome };
}

/** The CPU time within which this share of the reviews stay. */
function cpuAt(reviews: Reviewed[], share: number): number {
  const sorted = reviews.map(({ cpuSeconds }) => cpuSeconds).sort((a, b) => a - b);
  return sorted[Math.ceil(sorted.length * share) - 1];
}
