// The store reads trees and writes commits by itself, and must agree with git.

import { chmodSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ObjectStore } from "../../../src/adapters/git/object-store.ts";
import { entryKind } from "../../../src/core/change/diff.ts";
import { onCleanUp, temporaryFolder } from "../../support/cleanup.ts";
import { EMPTY_ENV, Repo } from "../../support/repo.ts";

async function storeOver(repo, format = "sha1") {
  const store = new ObjectStore(temporaryFolder(), EMPTY_ENV, new AbortController().signal);
  onCleanUp(() => store.close());
  await store.create([join(repo.path, ".git/objects")], format);
  return store;
}

test.each(["sha1", "sha256"])("a tree is listed as git lists it (%s)", async (format) => {
  const names = ["a.b", "a/b", "a0", "twin/b", "a/c/d/e", "new\nline", " 1 2", "日本/語.js", "run"];
  const repo = new Repo(undefined, `--object-format=${format}`);
  repo.write(Object.fromEntries(names.map((name) => [name, name.at(-1)])));
  chmodSync(join(repo.path, "run"), 0o755);
  symlinkSync("a", join(repo.path, "link"));
  const first = repo.commit().git("rev-parse", "HEAD");
  repo.git("update-index", "--add", "--cacheinfo", `160000,${first},a/sub`);
  const store = await storeOver(repo, format);

  for (const id of [first, first.slice(0, 10), repo.git("write-tree")]) {
    const rows = repo.git("ls-tree", "-r", "-z", id).matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g);
    const expected = [...rows].map(([, mode, id, path]) => [path, { kind: entryKind(mode), id }]);
    expect(expected.length).toBeGreaterThan(names.length);
    expect([...(await store.tree(id).list())]).toEqual(expected);
  }
});

test("a missing folder is an error, until it is there", async () => {
  const repo = new Repo({ "a/b.js": "1\n" });
  const [head, folder] = repo.git("rev-parse", "HEAD", "HEAD:a").split("\n");
  const file = join(repo.path, ".git/objects", folder.slice(0, 2), folder.slice(2));
  renameSync(file, `${file}.away`);
  const tree = (await storeOver(repo)).tree(head);
  await expect(tree.list()).rejects.toThrow(`the tree ${folder} is missing`);
  renameSync(`${file}.away`, file);
  expect([...(await tree.list()).keys()]).toEqual(["a/b.js"]);
});

test.each(["sha1", "sha256"])("git accepts the store's own commit (%s)", async (format) => {
  const repo = new Repo({ "a.js": "1\n" }, `--object-format=${format}`);
  const [parent, tree] = repo.git("rev-parse", "HEAD", "HEAD^{tree}").split("\n");
  const store = await storeOver(repo, format);
  const commit = await store.commit(tree, parent, "Déjà vu");
  await store.git.bytes(["fsck", "--strict", commit]);
  const shown = await store.git.text(["log", "-1", "--format=%T %P %s", commit]);
  expect([shown, await store.parentOf(commit)]).toEqual([`${tree} ${parent} Déjà vu`, parent]);
});
