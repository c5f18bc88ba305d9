// Fetches a forge's repository, as far as a review needs it.

import { rm } from "node:fs/promises";
import type { PinnedChange, RemoteRepository } from "../../core/change/snapshot.ts";
import type { Tree } from "../../core/change/tree.ts";
import { getOrCreate } from "../../core/collections.ts";
import { AssayError } from "../../core/errors.ts";
import type { PullBranch } from "../../core/formats/fix.ts";
import type { Environment } from "../../core/ports/environment.ts";
import { ForgeFailure, type PullRequest, type Remote } from "../../core/ports/forge.ts";
import { TRIES, type Wait } from "../../core/ports/wait.ts";
import type { FetchCache } from "./fetch-cache.ts";
import { affordableDepth } from "./fetch-depth.ts";
import { Git, GitFailure } from "./git.ts";
import { historyFrom, readMessages } from "./history.ts";
import { hostVariables, readHostSettings } from "./host-settings.ts";
import { ObjectStore } from "./object-store.ts";
import { RemoteBranch } from "./remote-branch.ts";

interface FetchContext {
  /** Where the user works. A clone there may have its own settings for reaching the host. */
  cwd: string;
  env: Environment;
  signal: AbortSignal;
  cache: FetchCache;
  wait: Wait;
  timeoutSeconds: number;
  rateLimits?: { readonly isWaitedFor: boolean };
}

const LATEST_COMMITS = 20;
const FINAL_REFUSAL =
  /Authentication failed|could not read Username|couldn't find remote ref|error: 40[134]|not found/i;
const RATE_LIMIT = /(error:|HTTP) 429/;
/** Git says this if no HTTP answer came, so the token was never judged. */
const UNREACHED = /unable to access '[^']*': (?!The requested URL returned error)/;

/** Fetches just the commits that a review reads into a store, which then needs neither remote nor cache. */
export class RemoteCode implements RemoteRepository {
  private readonly opened = new Set<ObjectStore>();
  private readonly pinned = new Map<string, Promise<PinnedChange>>();
  private readonly hostSettings = new Map<string, Promise<Record<string, string>>>();
  private target?: { name: string; commit: string };

  constructor(
    private readonly store: ObjectStore,
    private readonly remote: Remote,
    private readonly context: FetchContext,
  ) {}

  /** Fetches a branch and returns its files. It asks the remote each time. */
  async branch(name: string): Promise<Tree> {
    await this.fetch(this.store, "--depth=1", { target: `refs/heads/${name}` });
    this.target = { name, commit: await this.store.git.text(["rev-parse", "refs/assay/target"]) };
    return this.store.tree(this.target.commit);
  }

  /**
   * Fetches the default branch, whose name need not be known, and returns its files. They are those
   * of `commit`, if that is one of the branch's latest.
   */
  async defaultBranch(commit?: string): Promise<Tree> {
    const depth = commit === undefined ? 1 : LATEST_COMMITS;
    await this.fetch(this.store, `--depth=${depth}`, { default: "HEAD" });
    const latest = ["rev-list", "--first-parent", `--max-count=${depth}`, "refs/assay/default"];
    const [tip = "", ...earlier] = (await this.store.git.text(latest)).split("\n");
    return this.store.tree(earlier.find((id) => id === commit) ?? tip);
  }

  async change({ number, head, targetBranch }: PullRequest): Promise<PinnedChange> {
    const target =
      this.target?.name === targetBranch
        ? this.store.tree(this.target.commit)
        : await this.branch(targetBranch);
    return getOrCreate(this.pinned, `${target.id} ${head}`, async () => {
      const { base, messages, depth } = await this.withHistory(
        target.id,
        head,
        async (git, found) => ({
          base: found,
          messages: await readMessages(git, target.id, head),
          depth: await affordableDepth(git, head),
        }),
      );
      // The latest commits come too, since the step that reads their history has no token.
      await this.fetch(this.store, `--depth=${depth}`, { head, base, target: target.id });
      return {
        description: `pull request ${number}`,
        base,
        head,
        files: await this.store.diff(base, head),
        untracked: [],
        messages,
        trees: {
          base: this.store.tree(base),
          head: this.store.tree(head),
          target,
          history: historyFrom(this.store, head),
        },
        warnings: [],
      };
    });
  }

  /** Fetches two commits by their ids. */
  fetchCommits(base: string, head: string): Promise<void> {
    return this.fetch(this.store, "--depth=1", { base, head });
  }

  async openBranch(pull: PullRequest): Promise<PullBranch> {
    const { base, trees } = await this.change(pull);
    const target = trees?.target.id ?? "";
    const log = await this.withHistory(target, pull.head, (git) =>
      git.text(["log", "-z", "--topo-order", "--format=%H%n%B", `${target}..${pull.head}`]),
    );
    const commits = log
      .split("\0")
      .filter(Boolean)
      .map((entry) => ({
        id: entry.slice(0, entry.indexOf("\n")),
        message: entry.slice(entry.indexOf("\n") + 1),
      }));
    return new RemoteBranch(pull, commits, {
      store: this.store,
      base: base ?? "",
      target,
      remote: this.remote,
      deepen: (depth) => this.fetch(this.store, `--depth=${depth}`, { head: pull.head }),
      connected: async (url) => this.store.git.with({ env: await this.environment(url) }),
    });
  }

  /**
   * Fetches the history, finds the merge base in it, and calls `use`. A forge's own merge base goes
   * stale, so it is not used. The history comes without its files, and goes into a separate store,
   * because git fetches missing objects unasked in such a partial clone.
   */
  private async withHistory<T>(
    target: string,
    head: string,
    use: (git: Git, base: string) => Promise<T>,
  ): Promise<T> {
    const history = new ObjectStore(
      `${this.store.folder}-history`,
      this.context.env,
      this.context.signal,
    );
    try {
      await this.fetch(history, "--filter=tree:0", { target, head });
      const base = await history.git.tryText(["merge-base", target, head]);
      if (base) return await use(history.git, base);
      throw new AssayError(
        "input",
        "The pull request shares no history with its target branch.",
        "Rebase it onto that branch.",
      );
    } finally {
      await rm(history.folder, { recursive: true, force: true });
    }
  }

  private async fetch(
    store: ObjectStore,
    depth: string,
    wanted: Record<string, string>,
  ): Promise<void> {
    const { cache, wait } = this.context;
    const key = `${this.remote.url} ${depth.replace(/^--depth=.*/, "--depth=1")}`;
    const refspecs = Object.entries(wanted).map(
      ([name, source]) => `+${source}:refs/assay/${name}`,
    );
    const isFirst = !this.opened.has(store);
    this.opened.add(store);
    if (isFirst && !(await cache.restore(key, store.folder))) await store.create([], "sha1");
    for (let tries = 1; ; tries++) {
      try {
        const git = store.git.with({ env: await this.environment() });
        await git.bytes([
          "fetch",
          "--quiet",
          "--no-tags",
          "--no-write-fetch-head",
          depth,
          "origin",
          ...refspecs,
        ]);
        return await cache.save(key, store.folder);
      } catch (error) {
        if (!(error instanceof GitFailure)) throw error;
        if (this.context.rateLimits?.isWaitedFor === false && RATE_LIMIT.test(error.stderr))
          throw new ForgeFailure(
            `Could not fetch from ${this.remote.url}: ${error.message}`,
            "That is a rate limit. Run again later.",
            { status: 429 },
          );
        if (tries === TRIES || FINAL_REFUSAL.test(error.stderr)) {
          throw new ForgeFailure(
            `Could not fetch from ${this.remote.url}: ${error.message}`,
            UNREACHED.test(error.stderr)
              ? "Check that your git can reach this host. Assay follows its settings for that, such as http.sslCAInfo, http.sslCert and http.proxy."
              : "Check that the token may read the repository's code, and that the branch exists.",
            { status: 404 },
          );
        }
        // Start again with an empty store, after a wait. The cache may be damaged, or the forge may
        // not have a fork's newest commit yet.
        await rm(store.folder, { recursive: true, force: true });
        await store.create([], "sha1");
        await wait(tries * 1000);
      }
    }
  }

  /**
   * Returns the variables that give git the remote and its token. The token is only there, and in
   * no argument, URL or file.
   */
  private async environment(url: string = this.remote.url): Promise<Environment> {
    const { cwd, env, signal, timeoutSeconds } = this.context;
    const authorization = await this.remote.authorization();
    const settings = Object.entries({
      ...(await getOrCreate(this.hostSettings, url, () =>
        readHostSettings(new Git(cwd, env, signal), url),
      )),
      "remote.origin.url": url,
      "http.followRedirects": "false",
      // The wait for data is long, since a server may be silent for a good while as it packs a
      // large repository.
      "http.lowSpeedLimit": "1",
      "http.lowSpeedTime": String(Math.ceil(timeoutSeconds * 6)),
      "protocol.version": "2",
      "fetch.unpackLimit": "1",
      "gc.auto": "0",
      "maintenance.auto": "false",
      ...(authorization && { "http.extraHeader": `Authorization: ${authorization}` }),
    });
    return Object.fromEntries([
      ...hostVariables(env),
      ["GIT_CONFIG_COUNT", String(settings.length)],
      ...settings.flatMap(([name, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, name],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ]);
  }
}
