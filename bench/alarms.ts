// False alarms: what the checks report on commits that were merged, and so are taken to work.
// An alarm counts as false unless `REAL_ALARMS` or `TRUE_DEPENDENCY_ALARMS` lists its commit.

import { temporaryFolder } from "../test/support/cleanup.ts";
import { EMPTY_ENV, git } from "../test/support/repo.ts";
import { cloneOf, isUnreadable } from "./data.ts";
import { chosenHistories } from "./histories.ts";
import { REAL_ALARMS, TRUE_DEPENDENCY_ALARMS } from "./real-alarms.ts";
import { atMost, show } from "./scoreboard.ts";

const COMMITS_EACH = Number(process.env.COMMITS_EACH ?? 100);

/** Seed `n` takes the n-th run of commits, counted back from the newest, that touch the language. */
export async function alarms({ repos, seed }) {
  const env = { ...EMPTY_ENV, XDG_CACHE_HOME: temporaryFolder() };
  const all = { read: 0, real: 0, dependency: 0, false: 0 };
  for (const [slug, [language, ...extensions]] of chosenHistories()) {
    const clone = cloneOf(repos, slug);
    const own = { read: 0, real: 0, dependency: 0, false: 0 };
    for (const commit of commitsOf(clone, extensions, seed)) {
      const id = commit.slice(0, 10);
      const result = await check(clone, commit, env);
      if (result.status === "failed") console.log(`    ${slug} ${id} failed: ${result.reason}`);
      if (isUnreadable(result)) continue;
      own.read++;
      const { findings } = result;
      const label = findings.length > 0 ? labelOf(slug, id) : "false";
      if (findings.length > 0 || result.status === "failed") own[label]++;
      const prefix = label === "false" ? "" : `${label}: `;
      for (const { path, line, title, evidence } of findings) {
        const use = evidence.slice(0, 1).map((e) => `<- ${e.path}:${e.line}`);
        console.log(`    ${prefix}${slug} ${id} ${path}:${line} ${title} ${use}`);
      }
    }
    show(`${slug} (${language}): commits with a false alarm, of ${own.read}`, own.false);
    for (const key of Object.keys(own)) all[key] += own[key];
  }
  show("commits whose alarms are labelled as real", all.real);
  show("commits with a true alarm about a dependency, probably deliberate", all.dependency);
  atMost(`commits with a false alarm, of ${all.read}`, all.false, Math.floor(all.read / 1000));
}

/** Says what a commit's alarms are: a real defect, a true statement about a dependency, or false. */
function labelOf(slug: string, id: string): "real" | "dependency" | "false" {
  if (REAL_ALARMS[slug]?.[id]) return "real";
  return TRUE_DEPENDENCY_ALARMS[slug]?.[id] ? "dependency" : "false";
}

function commitsOf(clone, extensions, seed) {
  return git(
    clone,
    "rev-list",
    "--first-parent",
    "--min-parents=1",
    `--skip=${seed * COMMITS_EACH}`,
    `--max-count=${COMMITS_EACH}`,
    "HEAD",
    "--",
    ...extensions.map((ending) => `*.${ending}`),
  )
    .split("\n")
    .filter(Boolean);
}

/** Runs the checks through the built library, which spares each commit a start of Node. */
export async function check(cwd, commit, env, options = {}) {
  const { AssayError, createAssay } = await import("../dist/index.js");
  const assay = createAssay({ cwd, env, models: [] });
  try {
    return await assay.review({ commit }, options);
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    return { status: "failed", reason: error.message, findings: [] };
  } finally {
    await assay.close();
  }
}
