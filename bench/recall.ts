// Recall: a real commit, with one caller's file put back as it was, must be reported.

import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { git, Repo } from "../test/support/repo.ts";
import { cloneOf, graphFindings, isUnreadable } from "./data.ts";
import { chosenHistories } from "./histories.ts";
import { assay } from "./measure.ts";
import { casesIn } from "./recall-cases.ts";
import { SOUND_CASES } from "./recall-labels.ts";
import { atLeast, show } from "./scoreboard.ts";

const CASES_EACH = 10;
const COMMITS_SEARCHED = 700;
/** One run gives too few cases for a steady figure. */
const RUNS = 3;
const TARGETS = { functions: 97, methods: 92 };
const LANGUAGE_TARGET = 80;

function* sample(clone, extensions, seed) {
  for (let run = seed; run < seed + RUNS; run++) {
    let left = CASES_EACH;
    try {
      for (const found of casesIn(clone, extensions, run * COMMITS_SEARCHED, COMMITS_SEARCHED)) {
        yield found;
        if (--left === 0) break;
      }
    } catch (error) {
      if (!/unable to read|bad object/.test(error.message)) throw error;
      console.log(`    left out: run ${run} of ${clone}, which lacks an object`);
    }
  }
}

interface Outcome {
  language: string;
  kind: string;
  /** A `doubted` case is no finding, but is shown to the model. */
  result: "caught" | "doubted" | "missed";
  /** Whether it is labelled as no break. */
  isSound: boolean;
}

/** Seed `n` begins at the n-th run of commits, counted back from the newest. */
export async function recall({ repos, seed }) {
  const outcomes: Outcome[] = [];
  const env = { XDG_CACHE_HOME: temporaryFolder() };
  for (const [slug, [language, ...extensions]] of chosenHistories()) {
    const clone = cloneOf(repos, slug);
    const scratch = new Repo();
    writeFileSync(
      join(scratch.path, ".git/objects/info/alternates"),
      resolve(clone, git(clone, "rev-parse", "--git-path", "objects")),
    );
    for (const found of sample(clone, extensions, seed)) {
      const result = await resultOf(scratch, found, env);
      if (!result) continue;
      const id = found.commit.slice(0, 10);
      const whySound = SOUND_CASES[slug]?.[id];
      if (result !== "caught" || whySound) {
        const label = whySound ? `; no break (model-labelled): ${whySound}` : "";
        console.log(
          `    ${result}: ${slug} ${id} ${found.name} (${found.kind}, ${found.fate}) in ${found.caller}${label}`,
        );
      }
      outcomes.push({ language, kind: found.kind, result, isSound: whySound !== undefined });
    }
  }
  for (const [kind, target] of Object.entries(TARGETS))
    score(
      kind,
      target,
      outcomes.filter((outcome) => outcome.kind === kind),
    );
}

/** Returns undefined if the clone lacks a file of the case. */
async function resultOf(scratch, found, env): Promise<Outcome["result"] | undefined> {
  const target = ["--commit", withCallerRestored(scratch, found)];
  const isAtCaller = ({ path }) => path === found.caller;
  const { result } = await assay(scratch.path, ["review", ...target], { env });
  if (isUnreadable(result)) return undefined;
  if (graphFindings(result).some(({ evidence }) => evidence.some(isAtCaller))) return "caught";
  const impact = await assay(scratch.path, ["graph", "impact", ...target], { env });
  const doubts = impact.result.results.filter(
    ({ kind, resolved }) => kind === "broken" && !resolved,
  );
  return doubts.some(isAtCaller) ? "doubted" : "missed";
}

/** The targets are held against the cases that are really broken. The share of all is shown beside them. */
function score(kind: string, target: number, outcomes: Outcome[]): void {
  const broken = outcomes.filter(({ isSound }) => !isSound);
  if (broken.length === 0) return;
  const caught = (list: Outcome[]) => list.filter(({ result }) => result === "caught").length;
  const share = (list: Outcome[]) => (caught(list) / list.length) * 100;
  for (const language of new Set(broken.map((outcome) => outcome.language))) {
    const own = broken.filter((outcome) => outcome.language === language);
    atLeast(
      `${language} ${kind} caught, ${caught(own)} of ${own.length}`,
      share(own),
      LANGUAGE_TARGET,
      "%",
    );
  }
  atLeast(`${kind} caught, ${caught(broken)} of ${broken.length}`, share(broken), target, "%");
  const doubted = broken.filter(({ result }) => result === "doubted");
  show(`further ${kind} handed to the model as a doubt`, doubted.length);
  show(`${kind} caught, of all ${outcomes.length} that were picked`, share(outcomes), "%");
  show(`${kind} reported though labelled as no break`, caught(outcomes) - caught(broken));
}

function withCallerRestored(scratch, { commit, caller }) {
  const [mode, , blob] = scratch.git("ls-tree", `${commit}^`, "--", caller).split(/\s/);
  scratch.git("read-tree", commit);
  scratch.git("update-index", "--cacheinfo", mode, blob, caller);
  return scratch.git(
    "commit-tree",
    scratch.git("write-tree", "--missing-ok"),
    "-p",
    `${commit}^`,
    "-m",
    "One caller is left behind",
  );
}
