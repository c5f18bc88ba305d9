// A review asks git as little as it can, and gets several answers from one process.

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
  [["--commit", "HEAD"], 8],
  [["main..feature"], 11],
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

test("one answer tells where HEAD is, on a branch, detached or before the first commit", async () => {
  const repo = new Repo();
  const find = (folder = repo.path) =>
    findRepository(new Git(folder, EMPTY_ENV, new AbortController().signal));
  expect(await find()).toMatchObject({ root: repo.path, head: undefined, branch: undefined });
  // Neither a folder named like an id nor a file named HEAD is taken for it.
  const head = repo.commit({ "abc/a.js": "1\n", HEAD: "" }).git("rev-parse", "HEAD");
  const onMain = { head, branch: "refs/heads/main" };
  expect(await find(join(repo.path, "abc"))).toMatchObject({ ...onMain, root: repo.path });
  expect(await find(clone(repo, "--bare"))).toMatchObject({ ...onMain, root: null });
  repo.git("checkout", "--quiet", "--detach");
  expect(await find()).toMatchObject({ head, branch: undefined });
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
