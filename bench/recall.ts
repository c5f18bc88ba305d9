// Recall: a real commit, with one caller's file put back as it was, must be reported.

import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { git, Repo } from "../test/support/repo.ts";
import { cloneOf, graphFindings, HELD_OUT_HISTORIES, HISTORIES, isUnreadable } from "./data.ts";
import { assay } from "./measure.ts";
import { casesIn } from "./recall-cases.ts";
import { atLeast, show } from "./scoreboard.ts";

const CASES_EACH = 10;
const COMMITS_SEARCHED = 700;
/** One run gives too few cases for a steady figure. */
const RUNS = 3;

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

/** Seed `n` begins at the n-th run of commits, counted back from the newest. `TUNING=1` takes the histories that are for tuning. */
export async function recall({ repos, seed }) {
  const outcomes = [];
  const env = { XDG_CACHE_HOME: temporaryFolder() };
  const histories = process.env.TUNING ? HISTORIES : HELD_OUT_HISTORIES;
  for (const [slug, [language, ...extensions]] of Object.entries(histories)) {
    const clone = cloneOf(repos, slug);
    const scratch = new Repo();
    writeFileSync(
      join(scratch.path, ".git/objects/info/alternates"),
      resolve(clone, git(clone, "rev-parse", "--git-path", "objects")),
    );
    for (const found of sample(clone, extensions, seed)) {
      const { result } = await assay(
        scratch.path,
        ["review", "--commit", withCallerRestored(scratch, found)],
        { env },
      );
      if (isUnreadable(result)) continue;
      const caught = graphFindings(result).some(({ evidence }) =>
        evidence.some(({ path }) => path === found.caller),
      );
      if (!caught)
        console.log(
          `    missed: ${slug} ${found.commit.slice(0, 10)} ${found.name} (${found.kind}, ${found.fate}) in ${found.caller}`,
        );
      outcomes.push({ ...found, language, caught });
    }
  }
  const caughtOf = (list) => list.filter(({ caught }) => caught).length;
  for (const [kind, target] of [
    ["functions", 90],
    ["methods", 70],
  ]) {
    const own = outcomes.filter((outcome) => outcome.kind === kind);
    for (const language of new Set(own.map((outcome) => outcome.language))) {
      const list = own.filter((outcome) => outcome.language === language);
      show(`${language} ${kind} caught, of ${list.length}`, caughtOf(list));
    }
    atLeast(`${kind} caught, of ${own.length}`, (caughtOf(own) / own.length) * 100, target, "%");
  }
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
