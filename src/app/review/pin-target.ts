// Pins the local change that a target names: commits, the index, the working tree or a patch.

import { resolve } from "node:path";
import { addAbortSignal, Readable } from "node:stream";
import { Git } from "../../adapters/git/git.ts";
import { type LocalTarget, pinLocalChange } from "../../adapters/git/local-change.ts";
import type { ObjectStore } from "../../adapters/git/object-store.ts";
import type { PushedCommits } from "../../adapters/git/pushed.ts";
import {
  findRepository,
  type LocalRepository,
  notARepository,
} from "../../adapters/git/repository.ts";
import { isTerminal, readLimited, readRequired } from "../../adapters/storage/files.ts";
import { readPatch, readPatchCommits, readPatchMessages } from "../../core/change/patch/read.ts";
import type { PinnedChange } from "../../core/change/snapshot.ts";
import type { Tree } from "../../core/change/tree.ts";
import { LIMITS, tooLarge } from "../../core/config/limits.ts";
import { AssayError, messageOf } from "../../core/errors.ts";
import { pathMatcher } from "../../core/text/paths.ts";
import { plural } from "../../core/text/text.ts";
import type { ImportOptions, InputOptions, PolicyOptions } from "../options.ts";
import type { Target } from "../target.ts";
import type { Session } from "../wiring/session.ts";
import { asPath, withNameResolved } from "./bare-name.ts";

/** `A..B` or `A...B`, where one end may be left out. `../src` is a path. */
const RANGE = /^(?!\.+$)(.*?)(?<![./])\.{2,3}(?![./])(.*)$/;

export interface LocalRequest extends Target, PolicyOptions, InputOptions, ImportOptions {
  /** The code is wanted, not a change: the working tree, or `HEAD` where there is none. */
  asItStands?: boolean;
  /** The commits that a hook has found in a push. */
  pushed?: PushedCommits;
}

/** Turns a branch or a path that stands where a range does into a range, or into a filter. */
export async function spellOut<T extends Target>(session: Session, request: T): Promise<T> {
  const { range: name, patch } = request;
  if (name === undefined || RANGE.test(name)) return request;
  if (patch !== undefined) return asPath(name, request);
  const { cwd, env } = session.host;
  const repo = await findRepository(new Git(cwd, env, session.signal));
  if (!repo) throw notARepository(cwd);
  return withNameResolved(name, request, repo);
}

/** Pins the change that the arguments name, and says where its `.review.yml` is to be found. */
export async function pinTarget(
  session: Session,
  store: ObjectStore,
  options: LocalRequest,
): Promise<{ pinned: PinnedChange; policyHome: string | Tree; repo?: LocalRepository }> {
  const { cwd, env } = session.host;
  const { paths = [] } = options;
  const target = localTargetOf(options);
  const lookUp = findRepository(new Git(cwd, env, session.signal));
  if (options.patch !== undefined) {
    // A patch needs no repository, nor even git.
    const repo = await lookUp.catch(() => undefined);
    return {
      pinned: await pinPatch(session, options.patch, paths),
      policyHome: repo?.root ?? cwd,
    };
  }
  const repo = await lookUp;
  if (!repo) throw notARepository(cwd);
  const pinned = await pinLocalChange(
    repo,
    store,
    options.asItStands ? { kind: "as-it-stands" } : target,
    paths,
  );
  return { pinned, repo, policyHome: repo.root ?? pinned.trees?.target ?? cwd };
}

function localTargetOf({ range, base, staged, commit, patch, pushed }: LocalRequest): LocalTarget {
  if (pushed) return { kind: "pushed", ...pushed };
  if (range === undefined) {
    if (commit !== undefined) return { kind: "commit", revision: commit };
    return { kind: staged ? "staged" : "working-tree", base };
  }
  const [, from, to] = RANGE.exec(range) ?? [];
  if (staged || (base ?? commit ?? patch) !== undefined) {
    throw new AssayError(
      "usage",
      "A range cannot go with --base, --staged, --commit or --patch.",
      "Choose one.",
    );
  }
  return { kind: "range", from: from || "HEAD", to: to || "HEAD" };
}

/** A patch is given as bytes, as text, as the path of a file, or as `-` for standard input. */
async function readPatchBytes(
  { host, signal, progress }: Session,
  patch: string | Uint8Array,
): Promise<{ name: string; bytes: Buffer }> {
  const fromStream = async (
    name: string,
    stream: Readable,
  ): Promise<{ name: string; bytes: Buffer }> => ({
    name,
    bytes: await readLimited(addAbortSignal(signal, stream), name, LIMITS.changeBytes),
  });
  if (typeof patch !== "string" || patch === "" || patch.includes("\n"))
    return fromStream("the given text", Readable.from([Buffer.from(patch)]));
  if (patch === "-" && host.stdin) {
    if (isTerminal(host.stdin()))
      progress.notice("Nothing is piped in. Paste the patch and press Ctrl-D, or Ctrl-C to stop.");
    return fromStream("standard input", host.stdin());
  }
  return {
    name: patch,
    bytes: await readRequired(resolve(host.cwd, patch), patch, LIMITS.changeBytes, signal),
  };
}

async function pinPatch(
  session: Session,
  patch: string | Uint8Array,
  filters: string[],
): Promise<PinnedChange> {
  const { progress } = session;
  const { name, bytes } = await readPatchBytes(session, patch);
  const all = readPatch(bytes, name, (text) => progress.notice(text));
  const isWanted = filters.length > 0 ? patchFilter(filters) : (): boolean => true;
  const files = all.filter(isWanted);
  if (files.length === 0 && all.length > 0) {
    throw new AssayError(
      "usage",
      `No file in ${name} matches ${filters.join(" ")}.`,
      "Write paths as the patch does.",
    );
  }
  if (files.length > LIMITS.changedFiles) {
    throw tooLarge(`The patch touches ${plural(files.length, "file")}`, LIMITS.changedFiles);
  }
  const series = readPatchCommits(bytes, name);
  return {
    description: `the patch in ${name}`,
    base: null,
    head: null,
    files,
    untracked: [],
    messages: readPatchMessages(bytes, name),
    commits: (series.length > 1 ? series : []).map((diffs) => ({
      name: "A commit of the patch",
      files: diffs.filter(isWanted),
    })),
    trees: null,
    warnings: [],
  };
}

function patchFilter(filters: string[]): (file: { path: string }) => boolean {
  try {
    const matches = pathMatcher(filters.map((filter) => (filter === "." ? "**" : filter)));
    return ({ path }) => matches(path);
  } catch (error) {
    throw new AssayError(
      "usage",
      `A path filter is malformed: ${messageOf(error)}.`,
      "Correct it.",
    );
  }
}
