// False alarms: what the graph's checks report on commits that were merged, and so are taken to work.

import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { git } from "../test/support/repo.ts";
import { cloneOf, graphFindings, HISTORIES, isUnreadable } from "./data.ts";
import { assay } from "./measure.ts";
import { atMost, show } from "./scoreboard.ts";

const COMMITS_EACH = Number(process.env.COMMITS_EACH ?? 80);

/** `ONLY` is a pattern for the repositories to run. Seed `n` takes the n-th run of commits, counted back from the newest, that touch the language. */
export async function alarms({ repos, seed }) {
  const limit = pLimit(availableParallelism());
  const env = { XDG_CACHE_HOME: temporaryFolder() };
  let [total, alarmed] = [0, 0];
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
    for (const [index, result] of results.entries()) {
      const place = `${slug} ${commits[index].slice(0, 10)}`;
      if (result.status === "failed") console.log(`    ${place} failed: ${result.reason}`);
      for (const { path, line, title, evidence } of graphFindings(result).slice(0, 3)) {
        console.log(
          `    ${place} ${path}:${line} ${title} ${evidence.slice(0, 1).map((e) => `<- ${e.path}:${e.line}`)}`,
        );
      }
    }
    const read = results.filter((result) => !isUnreadable(result));
    const count = read.filter(
      (result) => result.status === "failed" || graphFindings(result).length > 0,
    ).length;
    show(`${slug} (${language}): commits with an alarm, of ${read.length}`, count);
    total += read.length;
    alarmed += count;
  }
  atMost(
    `commits with an alarm, real ones included, of ${total}`,
    alarmed,
    Math.floor(total / 200),
  );
}
