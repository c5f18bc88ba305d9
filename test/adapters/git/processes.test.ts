// A review asks git as little as it can, and gets several answers from one process.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { afterListing } from "../../../src/adapters/git/diff.ts";
import { Git } from "../../../src/adapters/git/git.ts";
import { findRepository } from "../../../src/adapters/git/repository.ts";
import { readSettings } from "../../../src/adapters/git/repository-settings.ts";
import { review } from "../../support/cli.ts";
import { clone, EMPTY_ENV, Repo } from "../../support/repo.ts";

test.each([
  [[], 12],
  [["--staged"], 9],
  [["--commit", "HEAD"], 9],
  [["main..feature"], 12],
])(
  "a review of one edited file with %j starts at most %i git processes, and none twice",
  async (args, most) => {
    const repo = new Repo({ "a.json": "{}\n" }).branch("feature").write({ "a.json": "{\n" });
    if (args.includes("--staged")) repo.git("add", "a.json");
    else if (args.length > 0) repo.commit();
    const started = vi.spyOn(Git.prototype, "start");
    onTestFinished(() => started.mockRestore());
    const { result } = await review(repo, args);
    const commands = started.mock.calls.map(([args]) => args.join(" "));
    expect(result.findings).toHaveLength(1);
    expect(commands).toEqual([...new Set(commands)]);
    expect(commands.length).toBeLessThanOrEqual(most);
  },
);

test("one answer tells where HEAD is, on a branch, detached, lost or before the first commit", async () => {
  const repo = new Repo();
  const find = (folder = repo.path) =>
    findRepository(new Git(folder, EMPTY_ENV, new AbortController().signal));
  expect(await find()).toMatchObject({ root: repo.path, head: undefined });
  // Neither a folder named like an id nor a file named HEAD is taken for it.
  const head = repo.commit({ "abc/a.js": "1\n", HEAD: "" }).git("rev-parse", "HEAD");
  expect(await find(join(repo.path, "abc"))).toMatchObject({ head, root: repo.path });
  expect(await find(clone(repo, "--bare"))).toMatchObject({ head, root: null });
  repo.git("checkout", "--quiet", "--detach");
  expect(await find()).toMatchObject({ head });
  rmSync(join(repo.path, ".git/objects", head.slice(0, 2), head.slice(2)));
  expect(await find()).toMatchObject({ head: undefined });
});

test("a commit is compared with the parent that a replacement gives it, as git shows it", async () => {
  const repo = new Repo({ "a.js": "1\n" }).branch("feature").commit({ "b.js": "2\n" });
  repo.commit({ "c.js": "3\n" }).git("replace", "--graft", "HEAD", "main");
  const { result } = await review(repo, ["--commit", "HEAD"]);
  expect(result.files.map(({ path }) => path)).toEqual(["b.js", "c.js"]);
});

test("the listing is parted from the patch wherever a chunk ends", async () => {
  const [names, patch] = [":100644 M\0a\0" + "1\t1\ta\0", "diff --git a/a b/a\n+\0\0\n"];
  const output = Buffer.from(`${names}\0${patch}`);
  for (let cut = 1; cut < output.length; cut++) {
    const listing = [];
    const chunks = Readable.from([output.subarray(0, cut), output.subarray(cut)]);
    expect(await text(afterListing(chunks, listing))).toBe(patch);
    expect(String(Buffer.concat(listing))).toBe(names);
  }
});

test("the remote, the promisor and the default branch are read together", async () => {
  const repo = new Repo();
  const read = () => readSettings(new Git(repo.path, EMPTY_ENV, new AbortController().signal));
  expect(await read()).toEqual({});
  repo.git("remote", "add", "upstream", "../a.b");
  repo.git("remote", "add", "my.fork", "../b");
  repo.git("config", "remote.pushDefault", "a.b");
  repo.git("config", "remote.upstream.promisor", "true");
  repo.git("config", "init.defaultBranch", "stable");
  expect(await read()).toEqual({
    remote: "my.fork",
    promisor: "upstream",
    defaultBranch: "stable",
  });
  repo.git("remote", "add", "origin", "../c");
  expect((await read()).remote).toBe("origin");
});
