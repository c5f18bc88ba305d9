// Records staged and unstaged work as git trees, without writing to the user's repository.

import { createReadStream } from "node:fs";
import { copyFile, lstat, stat, utimes } from "node:fs/promises";
import { devNull } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { hasGeneratedName, isSource } from "../../core/change/file-kinds.ts";
import { LIMITS, tooLarge } from "../../core/config/limits.ts";
import { AssayError } from "../../core/errors.ts";
import { decodeName, decodeText } from "../../core/text/encoding.ts";
import { looksBinary, plural } from "../../core/text/text.ts";
import { type Git, splitFields } from "./git.ts";
import type { ObjectStore } from "./object-store.ts";
import type { LocalRepository } from "./repository.ts";

export interface WorkingTree {
  tree: string;
  untracked: string[];
  /** Untracked files that are too large to be worth hashing. They are not in `tree`. */
  oversized: { path: string; binary: boolean }[];
  /** Untracked folders that are repositories of their own. */
  nested: string[];
  /** Untracked source files outside the named paths that are too many or too large to be in `tree`. */
  unread: string[];
}

/** So many untracked source files outside the named paths are read. */
const MAX_OUTSIDE = 5000;

/**
 * Returns a `Git` that runs in the user's repository, but keeps its index and every new object in
 * the store.
 */
export function gitWritingToStore(store: ObjectStore, repo: LocalRepository): Git {
  return repo.git.with({
    cwd: repo.root ?? repo.gitFolder,
    env: {
      GIT_DIR: repo.gitFolder,
      GIT_WORK_TREE: repo.root ?? undefined,
      GIT_INDEX_FILE: indexCopyPath(store),
      GIT_OBJECT_DIRECTORY: store.objectsFolder,
    },
    settings: [
      `core.hooksPath=${devNull}`,
      "core.fsmonitor=false",
      "core.splitIndex=false",
      "core.safecrlf=false",
    ],
  });
}

/** Writes the tree that `git commit` would record, and returns its id. */
export async function pinIndex(repo: LocalRepository, store: ObjectStore): Promise<string> {
  await copyIndex(repo, store);
  const git = gitWritingToStore(store, repo);
  return git.text(["write-tree", "--missing-ok"]).catch(async (error: unknown) => {
    if (!(await git.text(["ls-files", "--unmerged"]))) throw error;
    throw new AssayError(
      "input",
      "The index holds unresolved conflicts.",
      "Resolve them and `git add` the files, or leave out `--staged` to review the working tree.",
    );
  });
}

/** Writes the tree that `git add --all` and `git commit` would record. */
export async function pinWorkingTree(
  repo: LocalRepository,
  store: ObjectStore,
  pathspecs: readonly string[],
): Promise<WorkingTree> {
  await copyIndex(repo, store);
  const git = gitWritingToStore(store, repo);
  const others = await listUntracked(git, pathspecs);
  if (others.length > LIMITS.changedFiles) {
    const what = `The working tree has ${plural(others.length, "untracked file")}`;
    throw tooLarge(what, LIMITS.changedFiles, "Add build output and dependencies to .gitignore.");
  }
  const found: Omit<WorkingTree, "tree"> = { untracked: [], oversized: [], nested: [], unread: [] };
  const toAdd: Buffer[] = [];
  for (const name of others) {
    const place = placeOf(git, name);
    const info = await lstat(place).catch(() => null);
    if (!info) continue;
    const path = decodeName(name);
    if (info.isDirectory()) found.nested.push(path);
    else if (info.size > LIMITS.fileBytes)
      found.oversized.push({ path, binary: await startsAsBinary(place) });
    else {
      found.untracked.push(path);
      toAdd.push(name, Buffer.alloc(1));
    }
  }
  // Source outside the paths is not reviewed, but it may use or define what is.
  const outside = pathspecs.length > 0 ? await untrackedSourceBeside(git, others) : [];
  for (const [index, name] of outside.entries()) {
    const info = index < MAX_OUTSIDE && (await lstat(placeOf(git, name)).catch(() => null));
    if (info && info.size <= LIMITS.fileBytes) toAdd.push(name, Buffer.alloc(1));
    else found.unread.push(decodeName(name));
  }
  await git.bytes(["add", "--update"]);
  // `--remove` lets a file vanish between the listing and now.
  const add = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  if (toAdd.length > 0) await git.bytes(add, { input: Buffer.concat(toAdd) });
  return { tree: await git.text(["write-tree", "--missing-ok"]), ...found };
}

async function listUntracked(git: Git, pathspecs: readonly string[]): Promise<Buffer[]> {
  const listing = ["ls-files", "-z", "--others", "--exclude-standard", "--", ...pathspecs];
  return splitFields(await git.bytes(listing));
}

async function untrackedSourceBeside(git: Git, listed: Buffer[]): Promise<Buffer[]> {
  const known = new Set(listed.map((name) => decodeName(name)));
  return (await listUntracked(git, [])).filter((name) => {
    const path = decodeName(name);
    return isSource(path) && !hasGeneratedName(path) && !known.has(path);
  });
}

function placeOf(git: Git, name: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`${git.cwd}/`), name]);
}

/**
 * Lists the submodules of a pinned working tree that have uncommitted work. Once everything is added,
 * that is all by which one still differs from the index.
 */
export async function editedSubmodules(
  repo: LocalRepository,
  store: ObjectStore,
  { tree }: WorkingTree,
  pathspecs: readonly string[],
): Promise<string[]> {
  const entries = [...(await store.tree(tree).list()).values()];
  if (!entries.some(({ kind }) => kind === "submodule")) return [];
  const git = gitWritingToStore(store, repo);
  const listing = ["diff-files", "--raw", "-z", "--ignore-submodules=none", "--", ...pathspecs];
  const fields = splitFields(await git.bytes(listing)).map((field) => decodeName(field));
  return fields.filter((_, index) => index % 2 === 1 && fields[index - 1]?.startsWith(":160000"));
}

/** A file that cannot be opened counts as text, so that it becomes a gap. */
async function startsAsBinary(file: Buffer): Promise<boolean> {
  const start = await buffer(createReadStream(file, { end: 7999 })).catch(() => Buffer.alloc(0));
  return looksBinary(decodeText(start));
}

function indexCopyPath(store: ObjectStore): string {
  return join(store.folder, "pinned-index");
}

async function copyIndex(repo: LocalRepository, store: ObjectStore): Promise<void> {
  const info = await stat(repo.indexFile).catch(() => null);
  if (!info) return;
  await copyFile(repo.indexFile, indexCopyPath(store));
  // The copy keeps the index's date. Git rereads files that are no older than the index. A fresh
  // date would hide a quick edit.
  const seconds = Math.floor(info.mtimeMs / 1000);
  await utimes(indexCopyPath(store), seconds, seconds);
}
