// What is sure about versions and addresses.

import { expect, test } from "vitest";
import { repositoryOf } from "../../../src/core/dependencies/addresses.ts";
import { isOlder, refuses } from "../../../src/core/dependencies/versions.ts";

test.each([
  ["npm", "^1.2.0", "1.3.0-beta.1", "2.0.0"],
  ["cargo", "0.4", "0.4.9+meta", "0.5.0"],
  ["pypi", ">=1.2,<2", "1.5rc1", "2.0"],
  ["composer", "~1.2", "v1.9.0", "2.0.0"],
  ["composer", "~1.2.0|^3.0", "3.4.0", "1.3.0"],
  ["rubygems", "~> 1.2", "1.9", "2.0"],
  ["rubygems", "~> 1.2.0, != 1.2.3", "1.2.4.1", "1.2.3"],
  ["rubygems", ">= 2, < 3", "2.0.0", "3.0.0"],
])("in %s, %s takes %s and refuses %s", (ecosystem, range, taken, refused) => {
  const answers = [taken, refused, "dev-main"].map((found) => refuses({ ecosystem, range }, found));
  expect(answers).toEqual([false, true, false]);
});

test.each([
  ["npm", "1.9.0", "1.10.0", true],
  ["npm", "1.0.0-rc.1", "1.0.0", true],
  ["npm", "19.0.0-rc-1a2b", "19.0.0-rc-9f8e", false],
  ["go", "v0.0.0-20200101000000-abc", "v0.0.0-20210101000000-abc", true],
  ["go", "v0.0.0-20240101000000-abc", "v1.2.0", false],
  ["maven", "2.0", "2.0-SNAPSHOT", false],
  ["maven", "33.0.0-android", "33.0.0-jre", false],
  ["maven", "2.11.0", "20030203.000550", false],
  ["pypi", "1.0rc1", "1.0", true],
  ["pypi", "2.1.0", "2.1.0+cpu", false],
  ["maven", "3af73262cc", "23b22095a2", false],
])("in %s, whether %s is older than %s is %s", (ecosystem, to, from, expected) => {
  expect(isOlder(ecosystem, to, from)).toBe(expected);
});

test.each([
  "a/b#main",
  "github:a/b",
  "git@github.com:a/b.git",
  "git+ssh://git@github.com:a/b.git#1",
  "git+https://user:secret@github.com/a/b.git@v1#egg=b",
  "git+https://github.com/a/b?rev=1#1",
  "https://codeload.github.com/a/b/tar.gz/1",
  "https://api.github.com/repos/a/b/zipball/1",
])("%s is one repository", (address) => {
  expect(repositoryOf(address)).toBe("github.com/a/b");
});
