// Pins a change in the user's repository: resolves it to trees that cannot change during the run.

import { createHash } from "node:crypto";
import { blankDiff, type FileDiff } from "../../core/change/diff.ts";
import { isSource } from "../../core/change/file-kinds.ts";
import type { PinnedChange } from "../../core/change/snapshot.ts";
import { AssayError } from "../../core/errors.ts";
import { plural } from "../../core/text/text.ts";
import { readCommitDiffs } from "./commit-diffs.ts";
import { diffArguments } from "./diff.ts";
import { GitFailure } from "./git.ts";
import { commitInStore, historyFrom, readMessages } from "./history.ts";
import type { ObjectStore } from "./object-store.ts";
import { fetchMissingFiles } from "./partial-clone.ts";
import { toRootPathspec } from "./pathspecs.ts";
import type { PushedCommits } from "./pushed.ts";
import type { LocalRepository } from "./repository.ts";
import {
  findCommit,
  findDefaultBranch,
  findFirstParent,
  findMergeBase,
  resolveRevision,
} from "./revisions.ts";
import { editedSubmodules, gitWritingToStore, pinIndex, pinWorkingTree } from "./uncommitted.ts";

/** What the user asked to review. `as-it-stands` asks for the present code rather than a change. */
export type LocalTarget =
  | { kind: "working-tree" | "staged"; base?: string }
  | { kind: "as-it-stands" }
  | { kind: "commit"; revision: string }
  | ({ kind: "pushed" } & PushedCommits)
  | { kind: "range"; from: string; to: string };

/**
 * The commits at a change's ends. The base is null in an empty repository, and the head is null if
 * it is not committed.
 */
interface ChangeEnds extends Pick<PinnedChange, "description" | "base" | "head"> {
  target: string | null;
  warning?: string;
}

/** Pins what the user named as two trees in the store, and reads the diff between them. */
export async function pinLocalChange(
  repo: LocalRepository,
  store: ObjectStore,
  target: LocalTarget,
  filters: readonly string[],
): Promise<PinnedChange> {
  const pathspecs = filters.map((filter) => toRootPathspec(repo, filter));
  const [ends, { promisor }] = await Promise.all([findEnds(repo, target), repo.settings()]);
  await store.borrow(repo);
  const isWorking = ends.head === null && target.kind !== "staged";
  const working = isWorking ? await pinWorkingTree(repo, store, pathspecs) : undefined;
  const empty = createHash(repo.objectFormat).update("tree 0\0").digest("hex");
  const base = ends.base ?? empty;
  const head = ends.head ?? working?.tree ?? (await pinIndex(repo, store));
  const trees = {
    base: store.tree(base),
    head: store.tree(head),
    target: store.tree(ends.target ?? empty),
  };

  async function readFiles(): Promise<{ files: FileDiff[]; notFetched?: string }> {
    const diff = await store.diff(base, head, pathspecs).catch(async (error: unknown) => {
      if (!(error instanceof GitFailure)) throw error;
      // A partial clone lacks some blobs. Its own git fetches those of a diff in one request.
      await gitWritingToStore(store, repo).bytes(
        diffArguments(["--numstat"], base, head, pathspecs),
      );
      return store.diff(base, head, pathspecs);
    });
    const files = [...diff, ...(working?.oversized.map(oversizedFile) ?? [])];
    if (files.length === 0 && filters.length > 0) {
      const present = await store.git.text(diffArguments(["--name-only"], empty, head, pathspecs));
      if (!present) throw nothingMatches(filters);
    }
    const needsSource =
      target.kind === "as-it-stands" ||
      files.some(({ path, oldPath }) => isSource(path) || isSource(oldPath ?? ""));
    const notFetched = await fetchMissingFiles(repo, store, Object.values(trees), needsSource);
    return { files, notFetched };
  }

  const reading = readFiles();
  // In a partial clone, the commits are read once their files have been fetched.
  if (promisor !== undefined) await reading;
  const [{ files, notFetched }, { messages, commits, warning }] = await Promise.all([
    reading,
    readCommits(repo, store, target, ends, pathspecs),
  ]);
  const [newest, submodules] = await Promise.all([
    ends.head ?? (repo.head && commitInStore(store, head, repo.head)),
    working ? editedSubmodules(repo, store, working, pathspecs) : [],
  ]);
  const nested = [...(working?.nested ?? []), ...submodules].map(
    (path) => `${path} is a repository of its own: left out.`,
  );
  const unread = working?.unread.length
    ? `${plural(working.unread.length, "untracked file")} outside the named paths, such as ${working.unread[0]}, could not be searched for callers.`
    : [];
  return {
    description: ends.description,
    base: ends.base,
    head: ends.head,
    files,
    untracked: working?.untracked ?? [],
    messages,
    commits,
    trees: { ...trees, history: newest ? historyFrom(store, newest) : undefined },
    warnings: [ends.warning ?? [], notFetched ?? [], nested, unread, warning ?? []].flat(),
  };
}

/** Reads the messages of a change's commits, and the diff of each if there are several. */
async function readCommits(
  repo: LocalRepository,
  { git }: ObjectStore,
  target: LocalTarget,
  { base, head }: ChangeEnds,
  pathspecs: readonly string[],
): Promise<Pick<PinnedChange, "messages" | "commits"> & { warning?: string }> {
  const lastCommit = head ?? repo.head;
  if (lastCommit === undefined || lastCommit === base) return { messages: [], commits: [] };
  // One commit by itself can undo nothing.
  const isOneCommit =
    target.kind === "commit" || (head && (await findCommit(repo, `${head}^`)) === base);
  const [messages, diffs] = await Promise.all([
    readMessages(git, base, lastCommit, pathspecs),
    isOneCommit ? { commits: [] } : readCommitDiffs(git, base, lastCommit, pathspecs),
  ]);
  return { messages, ...diffs };
}

async function findEnds(repo: LocalRepository, target: LocalTarget): Promise<ChangeEnds> {
  if (target.kind === "pushed") return target;
  if (target.kind === "as-it-stands") {
    const commit = repo.head ?? null;
    return {
      description: "the code",
      base: commit,
      head: repo.root ? null : commit,
      target: commit,
    };
  }
  if (target.kind === "commit") {
    const head = await resolveRevision(repo, target.revision);
    const base = await findFirstParent(repo, head);
    return {
      description: `commit ${head.commit.slice(0, 10)}`,
      base,
      head: head.commit,
      target: base,
    };
  }
  if (target.kind === "range") {
    const from = await resolveRevision(repo, target.from);
    const to = await resolveRevision(repo, target.to);
    const base = await findMergeBase(repo, from, to);
    return { description: `${from.name}..${to.name}`, base, head: to.commit, target: from.commit };
  }
  if (repo.root !== null) return findUncommittedEnds(repo, target.kind === "staged", target.base);
  if (target.kind === "working-tree" && target.base !== undefined) {
    return findEnds(repo, { kind: "range", from: target.base, to: "HEAD" });
  }
  throw new AssayError(
    "usage",
    "A bare repository has no working tree or index to review.",
    "Name a range, as in `assay review main..feature`, or use `--commit REV`.",
  );
}

async function findUncommittedEnds(
  repo: LocalRepository,
  staged: boolean,
  baseName: string | undefined,
): Promise<ChangeEnds> {
  const what = staged ? "staged changes" : "the working tree";
  const commit = repo.head;
  const named = baseName === undefined ? undefined : await resolveRevision(repo, baseName);
  if (!commit) return { description: what, base: null, head: null, target: named?.commit ?? null };

  const branch = named ?? (staged ? undefined : await findDefaultBranch(repo));
  if (branch) {
    const base = await findMergeBase(repo, branch, { name: "HEAD", commit });
    return {
      description: `${what} against ${branch.name}`,
      base,
      head: null,
      target: branch.commit,
    };
  }
  const warning =
    "Found no default branch, so only uncommitted changes are reviewed. Name one with --base.";
  return {
    description: what,
    base: commit,
    head: null,
    target: commit,
    ...(!staged && { warning }),
  };
}

function oversizedFile({ path, binary }: { path: string; binary: boolean }): FileDiff {
  return { ...blankDiff(path), change: "added", binary, omitted: "oversized" };
}

function nothingMatches(filters: readonly string[]): AssayError {
  return new AssayError(
    "usage",
    `No file matches ${filters.join(" ")}.`,
    "Check the spelling. Paths are relative to the current folder.",
  );
}
