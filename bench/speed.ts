// The graph's time against `ctags -R`, which only lists definitions, in one run.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { Repo } from "../test/support/repo.ts";
import { assay, measure, medians } from "./measure.ts";
import { referenceChange } from "./reference-change.ts";
import { atMost, show } from "./scoreboard.ts";

const REVIEW = ["review", "--commit", "HEAD", "--no-model"];
const CALLERS = ["graph", "callers", "src/internal/stackTraceLimit.ts#setStackTraceLimit"];
const COMMON = ["graph", "callers", "get"];

const ctags = (repo) =>
  measure(["ctags", "-R", "--exclude=.git", "-f", join(temporaryFolder(), "tags"), repo.path]);
const cold = (repo, args) => assay(repo.path, args, { env: { XDG_CACHE_HOME: temporaryFolder() } });

export async function speed({ spring }) {
  const repo = referenceChange();
  const tenfold = referenceChange({ copies: 10, changedCopies: 1 });
  const crowded = referenceChange({ copies: 10, changedCopies: 1, moreCallers: true });
  const env = { XDG_CACHE_HOME: temporaryFolder() };
  for (const args of [REVIEW, CALLERS]) await assay(repo.path, args, { env });
  const runs = await medians(5, {
    ctags: () => ctags(repo),
    callers: () => cold(repo, CALLERS),
    common: () => cold(repo, COMMON),
    review: () => cold(repo, REVIEW),
    warmCallers: () => assay(repo.path, CALLERS, { env }),
    warmReview: () => assay(repo.path, REVIEW, { env }),
    tenfoldCallers: () => cold(tenfold, CALLERS),
    tenfoldReview: () => cold(tenfold, REVIEW),
    crowdedReview: () => cold(crowded, REVIEW),
    preview: () => cold(repo, [...REVIEW, "--preview"]),
    crowdedPreview: () => cold(crowded, [...REVIEW, "--preview"]),
  });
  if (runs.ctags.code !== 0) throw new Error("This benchmark needs Universal Ctags on the PATH.");
  if (
    runs.callers.result.results.length === 0 ||
    !isDeepStrictEqual(runs.callers.result, runs.tenfoldCallers.result)
  ) {
    throw new Error("The tenfold repository gave other callers.");
  }
  const against = (name, other = "ctags") => runs[name].seconds / runs[other].seconds;
  show("effect: ctags -R", runs.ctags.seconds, " s");
  atMost("callers, empty cache", against("callers"), 2, "x");
  show("callers of every `get`, empty cache", against("common"), "x");
  atMost("--no-model review, empty cache", against("review"), 2.5, "x");
  atMost("callers, warm", against("warmCallers"), 1.5, "x");
  atMost("--no-model review, warm", against("warmReview"), 1.5, "x");
  atMost(
    "peak memory",
    Math.max(runs.callers.megabytes, runs.common.megabytes, runs.review.megabytes),
    300,
    " MB",
  );
  atMost("tenfold repository: review, against effect", against("tenfoldReview", "review"), 2, "x");
  atMost(
    "tenfold repository: callers, against effect",
    against("tenfoldCallers", "callers"),
    2,
    "x",
  );
  atMost("tenfold callers too: review", against("crowdedReview", "review"), 3, "x");
  atMost(
    "tenfold callers too: choosing a model's context",
    against("crowdedPreview", "preview"),
    3,
    "x",
  );
  if (spring) await springSpeed(spring);
}

/** `folder` holds Spring 4.3.30's source. The change renames a method that other modules call. */
async function springSpeed(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".java"));
  const repo = new Repo(
    Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path))])),
  );
  const home = paths.find((path) => path.endsWith("org/springframework/util/StringUtils.java"));
  repo
    .commit({
      [home]: readFileSync(join(folder, home), "utf8").replaceAll("cleanPath(", "tidyPath("),
    })
    .git("gc", "--quiet");
  const runs = await medians(3, {
    ctags: () => ctags(repo),
    callers: () => cold(repo, ["graph", "callers", "StringUtils.tokenizeToStringArray"]),
    review: () => cold(repo, REVIEW),
  });
  show("Spring: ctags -R", runs.ctags.seconds, " s");
  show(
    `callers (${runs.callers.result.results.length} found), empty cache`,
    runs.callers.seconds / runs.ctags.seconds,
    "x",
  );
  show(
    `--no-model review (${runs.review.result.findings.length} found), empty cache`,
    runs.review.seconds / runs.ctags.seconds,
    "x",
  );
  show("peak memory", Math.max(runs.callers.megabytes, runs.review.megabytes), " MB");
}
