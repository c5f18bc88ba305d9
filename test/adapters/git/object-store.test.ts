// The private repository, over objects that may be missing at first.

import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ObjectStore } from "../../../src/adapters/git/object-store.ts";
import { onCleanUp, temporaryFolder } from "../../support/cleanup.ts";
import { EMPTY_ENV, Repo } from "../../support/repo.ts";

async function storeOver(repo) {
  const store = new ObjectStore(temporaryFolder(), EMPTY_ENV, new AbortController().signal);
  onCleanUp(() => store.close());
  await store.create([join(repo.path, ".git/objects")], "sha1");
  return store;
}

test("a missing folder is an error, until it is there", async () => {
  const repo = new Repo({ "a/b.js": "1\n" });
  const [head, folder] = repo.git("rev-parse", "HEAD", "HEAD:a").split("\n");
  const file = join(repo.path, ".git/objects", folder.slice(0, 2), folder.slice(2));
  renameSync(file, `${file}.away`);
  const tree = (await storeOver(repo)).tree(head);
  await expect(tree.list()).rejects.toThrow("ls-tree");
  renameSync(`${file}.away`, file);
  expect([...(await tree.list()).keys()]).toEqual(["a/b.js"]);
});
