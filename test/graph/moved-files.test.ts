// A file is deleted, and its import still works.

import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { alarms, brokenUses, edited } from "../support/alarms.ts";
import { review } from "../support/cli.ts";

const SCRIPTS = { "ui/card.js": "export default 1;\n", "a.js": 'import card from "./ui/card";\n' };
const HEADER = { "zlib.h": "#pragma once\n", "a.c": '#include "zlib.h"\n' };

test.each([
  ["a component takes its place", SCRIPTS, "ui/card.js", ["ui/card.vue", "<template />\n"]],
  ["a template takes its place", HEADER, "zlib.h", ["zlib.h.in", "#define V @VERSION@\n"]],
  ["a dependency takes its place", HEADER, "zlib.h", ["CMakeLists.txt", "find_package(ZLIB)\n"]],
  [
    "it is compiled now",
    { "p/__init__.py": "from .fast import go\n", "p/fast.py": "def go(): ...\n" },
    "p/fast.py",
    ["p/fast.pyx", "cpdef int go(int a):\n    return a\n"],
  ],
])("the model is left to judge a deleted file if %s", async (_, files, gone, heir) => {
  const { certain, doubtful } = await brokenUses(files, [[gone, null], heir]);
  expect(certain).toEqual([]);
  expect(doubtful).not.toEqual([]);
});

test("a file that git was told to ignore may be generated", async () => {
  const repo = edited(SCRIPTS, [[".gitignore", "ui/*.js\n"]]);
  repo.git("add", ".gitignore");
  repo.git("commit", "-m", "Ignore what is built");
  repo.git("rm", "--cached", "ui/card.js");
  expect((await review(repo, ["--staged"])).result.findings).toEqual([]);
});

test("a folder that becomes a link still has its files", async () => {
  const repo = edited(SCRIPTS, [["b.js", "\n"]]);
  mkdirSync(join(repo.path, "shared"));
  repo.git("mv", "ui", "shared/ui");
  symlinkSync("shared/ui", join(repo.path, "ui"));
  expect((await review(repo)).result.findings).toEqual([]);
});

test("a new dependency does not stand for a relative import", async () => {
  const edits = [
    ["ui/card.js", null],
    ["package.json", '{ "dependencies": { "card": "1" } }\n'],
  ];
  expect(await alarms(SCRIPTS, edits)).toEqual(["card.js:1 <- a.js:1"]);
});

test("a Ruby class may become a constant, in a module that many files reopen", async () => {
  const parts = Array.from({ length: 10 }, (_, n) => [`lib/a${n}.rb`, "module Shop\nend\n"]);
  const files = {
    ...Object.fromEntries(parts),
    "lib/errors.rb": "module Shop\n  class Fault < Error; end\nend\n",
    "use.rb": "def f\n  raise Shop::Fault\nend\n",
  };
  const edit = ["lib/errors.rb", "class Fault < Error; end", "Fault = Class.new(Error)"];
  expect(await alarms(files, [edit])).toEqual([]);
});
