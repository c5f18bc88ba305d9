// False alarms: what the graph's checks report on commits that were merged, and so are taken to work.
// An alarm counts as false unless `REAL_ALARMS` lists its commit.

import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { git } from "../test/support/repo.ts";
import { cloneOf, graphFindings, HISTORIES, isUnreadable } from "./data.ts";
import { assay } from "./measure.ts";
import { REAL_ALARMS } from "./real-alarms.ts";
import { atMost, show } from "./scoreboard.ts";

const COMMITS_EACH = Number(process.env.COMMITS_EACH ?? 80);

/** `ONLY` is a pattern for the repositories to run. Seed `n` takes the n-th run of commits, counted back from the newest, that touch the language. */
export async function alarms({ repos, seed }) {
  const limit = pLimit(availableParallelism());
  const env = { XDG_CACHE_HOME: temporaryFolder() };
  const all = { read: 0, real: 0, false: 0 };
  for (const [slug, [language, ...extensions]] of Object.entries(HISTORIES)) {
    if (!slug.match(process.env.ONLY ?? "")) continue;
    const clone = cloneOf(repos, slug);
    const range = [
      "--first-parent",
      "--min-parents=1",
      `--skip=${seed * 80}`,
      `--max-count=${COMMITS_EACH}`,
    ];
    const commits = git(
      clone,
      "rev-list",
      ...range,
      "HEAD",
      "--",
      ...extensions.map((ending) => `*.${ending}`),
    ).split("\n");
    const results = await limit.map(
      commits,
      async (commit) => (await assay(clone, ["review", "--commit", commit], { env })).result,
    );
    const own = { read: 0, real: 0, false: 0 };
    for (const [index, result] of results.entries()) {
      const id = commits[index].slice(0, 10);
      if (result.status === "failed") console.log(`    ${slug} ${id} failed: ${result.reason}`);
      if (isUnreadable(result)) continue;
      own.read++;
      const findings = graphFindings(result);
      const isReal = findings.length > 0 && REAL_ALARMS[slug]?.[id] !== undefined;
      if (findings.length > 0 || result.status === "failed") own[isReal ? "real" : "false"]++;
      for (const { path, line, title, evidence } of findings) {
        const use = evidence.slice(0, 1).map((e) => `<- ${e.path}:${e.line}`);
        console.log(`    ${isReal ? "real: " : ""}${slug} ${id} ${path}:${line} ${title} ${use}`);
      }
    }
    show(`${slug} (${language}): commits with a false alarm, of ${own.read}`, own.false);
    for (const key of Object.keys(own)) all[key] += own[key];
  }
  show("commits whose alarms are labelled as real", all.real);
  atMost(`commits with a false alarm, of ${all.read}`, all.false, Math.floor(all.read / 200));
}
