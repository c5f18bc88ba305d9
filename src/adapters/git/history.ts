// Reads commit messages, and the history of a file or a line, from the commits in a store.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  type FileHistory,
  type History,
  MAX_MESSAGES,
  type PastCommit,
} from "../../core/change/history.ts";
import { Git, GitFailure } from "./git.ts";
import type { ObjectStore } from "./object-store.ts";

/** Git may have to walk a whole history to find a file's last commits, so it is given this long. */
const MAX_SEARCH_MS = 5000;
/** Matches one commit of the log: its id, its date, its message, and what git lists below that. */
const LOG_ENTRY = /\0(\w+) (\S*)\n([^\0]*)\0([^\0]*)/g;

/**
 * Reads the messages of the commits that `head` has and `base` lacks, oldest first. Merges are left
 * out, and so is everything if git cannot read the commits: a review can do without.
 */
export async function readMessages(
  git: Git,
  base: string | null,
  head: string,
  pathspecs: readonly string[] = [],
): Promise<string[]> {
  const options = ["-z", "--no-merges", "--reverse", `--max-count=${MAX_MESSAGES}`, "--format=%B"];
  const range = base === null ? head : `${base}..${head}`;
  const log = await git.tryText(["log", ...options, range, "--", ...pathspecs]);
  return log?.split("\0").filter(Boolean) ?? [];
}

/**
 * Commits an uncommitted tree in the store, on top of `parent`. Git can then follow its lines and
 * its renamed files back, as it does for any commit.
 */
export function commitInStore(store: ObjectStore, tree: string, parent: string): Promise<string> {
  return store.git
    .with({ settings: ["user.name=Assay", "user.email=assay@localhost"] })
    .text(["commit-tree", "-p", parent, "-m", "Not committed yet", tree]);
}

export function historyFrom(store: ObjectStore, from: string): History {
  return { from, of: (path, line, count) => readFileHistory(store, from, path, line, count) };
}

async function readFileHistory(
  store: ObjectStore,
  from: string,
  path: string,
  line: number | undefined,
  count: number,
): Promise<FileHistory> {
  const { output, failure } = await readLog(store.git, [
    `--max-count=${count + 1}`,
    "--format=%x00%H %as%n%B%x00",
    from,
    ...(line === undefined
      ? ["--follow", "--name-only", "--", `:(literal)${path}`]
      : [`-L${line},${line}:${path}`]),
  ]);
  const namesFile = line === undefined ? /^([^"\n].*)/m : /^\+\+\+ b\/(.*)/m;
  const found = [...output.matchAll(LOG_ENTRY)].map(
    ([, id = "", date = "", message = "", below = ""]): PastCommit => ({
      id,
      date,
      message,
      path: namesFile.exec(below)?.[1] ?? path,
    }),
  );
  // A commit at the edge of a shallow clone seems to have added every file, so it proves nothing.
  const edge = await readFile(join(store.folder, "shallow"), "utf8").catch(() => "");
  const commits = found.filter(({ id }) => !edge.includes(id));
  if (commits.length > count) return { commits: commits.slice(0, count), end: "more" };
  return { commits, end: failure ?? (commits.length < found.length ? "shallow" : "complete") };
}

/** Runs `git log`, and keeps what it has printed even if it then fails or runs out of time. */
async function readLog(
  { cwd, env, signal }: Git,
  args: readonly string[],
): Promise<{ output: string; failure?: "missing" | "slow" }> {
  const timeout = AbortSignal.timeout(MAX_SEARCH_MS);
  const either = AbortSignal.any([signal, timeout]);
  const git = new Git(cwd, { ...env, GIT_FLUSH: "1" }, either, ["core.quotePath=false"]);
  const chunks: Buffer[] = [];
  let failure: "missing" | "slow" | undefined;
  try {
    for await (const chunk of git.stream(["log", ...args])) chunks.push(chunk);
  } catch (error) {
    signal.throwIfAborted();
    if (!timeout.aborted && !(error instanceof GitFailure)) throw error;
    failure = timeout.aborted ? "slow" : "missing";
  }
  return { output: Buffer.concat(chunks).toString("utf8"), failure };
}
