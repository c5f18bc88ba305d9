// The first commit of a test's repository is written without git, and must be the one that git makes.

import { expect, test } from "vitest";
import { Repo } from "../../support/repo.ts";

test.each([
  [[]],
  [["a.b", "a/b", "a0", "a/c/d", "abcdefghij", "new\nline", "日本/語.js", "😀", "～", ".github/x"]],
])("git finds nothing amiss in a first commit of %j", (names) => {
  const files = Object.fromEntries(names.map((name) => [name, `${name}\r\n`]));
  const describe = (repo) => [
    repo.git("log", "--format=%T %an %ae %cn %ce %B %D"),
    repo.git("ls-files", "--stage"),
    repo.git("fsck", "--strict"),
    // This lists each file whose dates in the index are not its own.
    repo.git("diff-files"),
  ];
  expect(describe(new Repo(files))).toEqual(describe(new Repo().commit(files)));
});
