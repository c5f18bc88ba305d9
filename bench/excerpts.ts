// Whether triage shows a model the right files. A real fix's message stands for the issue, and its parent for main.

import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { Git } from "../src/adapters/git/git.ts";
import { pinLocalChange } from "../src/adapters/git/local-change.ts";
import { ObjectStore } from "../src/adapters/git/object-store.ts";
import { findRepository } from "../src/adapters/git/repository.ts";
import { openGraphResources } from "../src/adapters/graph-resources.ts";
import { Change } from "../src/core/change/change.ts";
import { isSource, isTest } from "../src/core/change/file-kinds.ts";
import { NO_REVIEW_INPUTS } from "../src/core/change/snapshot.ts";
import { policySchema } from "../src/core/config/policy.ts";
import { SecretScanner } from "../src/core/text/secrets.ts";
import { openGraph } from "../src/graph/change-graph.ts";
import { gatherCodeMaterial } from "../src/issues/triage/material.ts";
import { collect } from "../src/review/prepare/collect.ts";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { EMPTY_ENV, git } from "../test/support/repo.ts";
import { cloneOf } from "./data.ts";
import { HISTORIES } from "./histories.ts";
import { atLeast, show } from "./scoreboard.ts";

const FIXES_EACH = 8;

/** Seed `n` takes the n-th run of fixes, counted back from the newest. No message is passed over for being vague. */
function fixesIn(clone, extensions, seed) {
  const log = git(
    clone,
    "log",
    "--no-merges",
    "--min-parents=1",
    "-i",
    "--grep=fix",
    "-n1500",
    "--no-renames",
    "--format=%x00%H%n%B%x01",
    "--name-status",
  );
  const fixes = log
    .split("\0")
    .slice(1)
    .flatMap((entry) => {
      const [text, names] = entry.split("\x01");
      const [commit, title, ...body] = text.split("\n");
      const touched = [...names.matchAll(/^M\t(.*)/gm)].map(([, path]) => path);
      const sources = touched.filter(
        (path) => !isTest(path) && extensions.includes(path.replace(/.*\./, "")),
      );
      const isFix =
        /\bfix(e[sd])?\b/i.test(title) && !/typo|lint|format|\bdocs?\b|\bci\b/i.test(title);
      return isFix && sources.length > 0 && touched.length <= 10
        ? { commit, title, body: body.join("\n"), touched, sources }
        : [];
    });
  return fixes.slice(seed * FIXES_EACH, (seed + 1) * FIXES_EACH);
}

/** The baseline: literal mentions of a path, then words that the path shares with the issue. */
function byPathWords(paths, text) {
  const words = new Set(text.toLowerCase().match(/[a-z\d]{3,}/g));
  const scored = paths.filter(isSource).map((path) => ({
    path,
    score:
      (text.includes(path) ? 100 : 0) +
      new Set(
        path
          .toLowerCase()
          .replace(/\.\w+$/, "")
          .match(/[a-z\d]{3,}/g)
          ?.filter((word) => words.has(word)),
      ).size,
  }));
  const ranked = scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ path }) => path);
  return [
    ...ranked.filter((path) => !isTest(path)).slice(0, 6),
    ...ranked.filter(isTest).slice(0, 4),
  ];
}

async function choose(clone, { commit, title, body }) {
  const { signal } = new AbortController();
  const store = new ObjectStore(temporaryFolder(), EMPTY_ENV, signal);
  try {
    const range = { kind: "range", from: `${commit}^`, to: `${commit}^` };
    const pinned = await pinLocalChange(
      await findRepository(new Git(clone, EMPTY_ENV, signal)),
      store,
      range,
      [],
    );
    const change = new Change(
      await collect("bench", pinned, policySchema.parse({}), NO_REVIEW_INPUTS),
      pinned.trees,
      new SecretScanner([]),
    );
    const graph = await openGraph(change, openGraphResources(undefined));
    const { excerpts } = await gatherCodeMaterial(graph, { title, body });
    return {
      Assay: excerpts.map(({ path }) => path),
      "path words": byPathWords([...graph.head.entries.keys()], `${title}\n${body}`),
    };
  } finally {
    await store.close();
  }
}

export async function excerpts({ repos, seed }) {
  const limit = pLimit(availableParallelism());
  const cases = [];
  for (const [slug, [, ...extensions]] of Object.entries(HISTORIES)) {
    const clone = cloneOf(repos, slug);
    const own = await limit.map(fixesIn(clone, extensions, seed), async (fix) => ({
      ...fix,
      chosen: await choose(clone, fix),
    }));
    for (const { commit, title } of own.filter((fix) => !hits(fix, "Assay", "touched")))
      console.log(`    missed: ${slug} ${commit.slice(0, 10)} ${title}`);
    cases.push(...own);
  }
  const share = (method, kind) =>
    (cases.filter((fix) => hits(fix, method, kind)).length / cases.length) * 100;
  atLeast(
    `Assay: a touched file is shown, of ${cases.length} fixes`,
    share("Assay", "touched"),
    75,
    "%",
  );
  show("path words: the same", share("path words", "touched"), "%");
  show("Assay: a touched file that is no test", share("Assay", "sources"), "%");
  show("path words: the same", share("path words", "sources"), "%");
}

const hits = (fix, method, kind) => fix.chosen[method].some((path) => fix[kind].includes(path));
