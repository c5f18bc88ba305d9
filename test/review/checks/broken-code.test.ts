// `broken-syntax` on TOML and on source code.

import { expect, test } from "vitest";
import { review, reviewWith } from "../../support/cli.ts";
import { reviewer } from "../../support/endpoint.ts";
import { changed } from "../../support/repo.ts";
import { places } from "../../support/review.ts";
import { GITHUB_TOKEN } from "../../support/secrets.ts";

/** For each file, its text, a piece of it, and what breaks it in that piece's place. */
const EDITS: Record<string, [string, string, string]> = {
  "A.java": ["class A {\n  int a = 1;\n  int b = 2;\n}\n", "1;", "1"],
  "a.cs": ["class A {\n  int F() { return G(1); }\n}\n", "(1)", "(1"],
  "a.go": ["package a\nvar a = []int{1}\n", "{1}", "{1}}"],
  "a.js": ["const a = ':)';\nconst b = [1];\n", "[1]", "[1"],
  "a.php": ["<?php\n$a = f(1);\n$b = 2;\n", "(1);", "(1)"],
  "a.py": ["a = 1\ndef broken():\n    pass\n", "():", "(:"],
  "a.rb": ["a = %w[b c]\nputs(a)\n", "(a)", "(a))"],
  "a.rs": ["fn a() {\n    b(1);\n}\n", "(1)", "(1"],
  "a.toml": ['[a]\nb = "c"\n', '"c"', '"c'],
  "a.ts": ["export function a() {\n  if (b) { c(); }\n}\n", "; }", ";"],
  "b.py": ["a = 1\nif a:\n    pass\n", "a:", "a"],
  script: ["#!/usr/bin/env python3\nprint(1)\n", "(1)", "(1"],
};
const filesOf = (pick) =>
  Object.fromEntries(Object.entries(EDITS).map(([path, edit]) => [path, pick(edit)]));
const SOUND = filesOf(([text]) => text);
const BROKEN = filesOf(([text, from, to]) => text.replace(from, to));

test("an edit that breaks a file is reported on its line", async () => {
  const run = await review(changed(SOUND, BROKEN));
  expect(places(run).sort()).toEqual(Object.keys(EDITS).map((path) => `${path}:2`));
  expect(run.result.findings.find(({ path }) => path === "a.py")).toMatchObject({
    check: "broken-syntax",
    proof: "checked",
    message: expect.stringContaining("a `(` is never closed"),
  });
});

test("so is a new file that does not parse", async () => {
  const files = { "a.py": "def broken(:\n", "a.toml": "a = 1\na = 2\n" };
  expect(places(await review(changed({ seed: "" }, files)))).toEqual(["a.py:1", "a.toml:2"]);
});

test("so is a block of Ruby that loses its `end`", async () => {
  const cart = (line) => `class Cart\n  def a\n${line}\n      b\n  end\n\n  def c\n  end\nend\n`;
  const { result } = await review(changed({ "a.rb": cart("    a") }, { "a.rb": cart("    if a") }));
  expect(result.findings).toMatchObject([
    { line: 3, message: expect.stringContaining("an `end` is missing") },
  ]);
});

test("a file that was broken before is not, nor any with the check off", async () => {
  const longer = Object.fromEntries(
    Object.entries(BROKEN).map(([path, text]) => [path, `${text}(\n`]),
  );
  expect(places(await review(changed(BROKEN, longer)))).toEqual([]);
  const off = { ...SOUND, ".review.yml": "checks: {broken-syntax: false}\n" };
  expect(places(await review(changed(off, BROKEN)))).toEqual([]);
});

test("new syntax, macros, templates, excerpts and fixtures are at most put to the model", async () => {
  const files = {
    "new.py": "lazy import json\nprint(':(')\n",
    "macro.c": "#define END }\nint f(void) {\n  return 1;\nEND\n",
    "either.cs": "class A {\nvoid F() {\n#if X\nif (a) {\n#else\nif (b) {\n#endif\n}\n}\n}\n",
    "app/main.py": "{% if a %}\nf(\n{% else %}\ng(\n{% endif %}\n)\n",
    "docs/start.js": "app.listen(() => {\n",
    "testdata/cut.go": "package a\nfunc a() {\n",
    "de.ts": '<?xml version="1.0"?>\n<TS>1) a</TS>\n',
    "Cargo.toml": "[package]\nname = {{ name }}\n",
    "wide.toml": "\uFEFFa = 9223372036854775807\r\nb = {\r\n  c = 1,\r\n}\r\nport = $PORT\r\n",
  };
  const { result, sent } = await reviewWith(reviewer(), changed({ seed: "" }, files));
  expect(result.findings).toEqual([]);
  expect(sent).toMatch(/new.py:1 The file may not be valid code .* only rare or new/);
  expect(sent).toMatch(/cut.go:2 The file may not be valid code .* a test needs it/);
  expect(sent).not.toMatch(/(de.ts|\.toml):\d+ The file/);
});

test("the message about a TOML file quotes none of it", async () => {
  const { result } = await review(changed({ seed: "" }, { "a.toml": `a = ${GITHUB_TOKEN}\n` }));
  expect(result.findings.map(({ check }) => check)).toContain("broken-syntax");
  expect(JSON.stringify(result)).not.toContain(GITHUB_TOKEN);
});
