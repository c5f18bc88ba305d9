// Which faults of JSON and YAML are certain, which are doubtful, and which are none.

import { expect, test } from "vitest";
import { findSyntaxProblem } from "../../../src/core/text/syntax.ts";

/** `@` stands for a dollar sign before a brace, which the linter takes for a mistake. */
const problemOf = (path, text) => findSyntaxProblem(path, text.replaceAll("@{", "$" + "{"));

test.each([
  ["a.yml", "a: 1\nb: *x\n", 2],
  ["a.yml", 'a: "v={{version}}"\n b: [\n', 2],
  ["a.yml", 'a: "foo\nb: 1\n', expect.any(Number)],
  ["a.yml", 'a: "foo\nb: "x"\nc: 5"\n', expect.any(Number)],
  ["a.yml", "# Uses {{name}}\na:\n  b: 1\n c: 2\n", 4],
  ["compose.yml", "a:\n  ports: [@{PORT}, 80]\n b: @{B}\n", 3],
  [".github/workflows/ci.yml", "on:\n  branches: [@{{ x }}]\n", 2],
  ["package.json", '{\n"a": 1\n"b": 2\n}', 3],
  ["package.json", '{\n// Ours\n"a": 1\n}', 2],
  [".config/tool/package.json", '{\n"a": 1,\n}', 3],
  ["composer.json", '{"a": [1,],\n}', 1],
  ["data.json", '{\n"a": 1,\n}', 3],
  ["data.json", "{\n'a': 1\n}", 2],
  ["a.yml", "a: |\n  ...\nb:\n  c: 1\n d: 2\n", 5],
  ["package.json", '{\n...\n"a": 1\n}', 2],
  [".github/workflows/ci.yml", "on:\n  ...\n  push:\n", 2],
  ["data.json", '// Ours\n{\n"a": 1\n"b": 2\n}', 4],
  ["data.json", '{\n"a": @{A},\n"b": "@{B}"\n"c": 2\n}', 4],
  ["babel.config.json", "{\na: 1\nb: 2\n}", 3],
  ["babel.config.json", "{\na: 'open\n}", 2],
])("%s %j is surely broken", (path, text, line) => {
  expect(problemOf(path, text)).toEqual(expect.objectContaining({ line }));
  expect(problemOf(path, text).doubt).toBeUndefined();
});

test.each([
  ["game.json", '{ /* Tuned */ "a": 1 }'],
  ["game.json", '{ "a": [1,], }'],
  ["scores.json", '{ "loss": NaN }'],
  ["tool.config.json", '{ "a": 1, }'],
  ["local.settings.json", "{ a: 1 }"],
  ["feed.json", "---\nlayout: null\n---\n[]"],
  ["a.json", '{\n"a": 1,\n@{MORE}\n}'],
  ["a.yml", "a:\n  b: 1\n@{MORE}\nc: 2\n"],
  ["a.yml", "till:\n  ...\n  port: 80\n"],
  ["a.yml", "....\nport: 80\n"],
  ["a.json", '{\n"port": 80,\n…\n}'],
  ["a.toml", "[till]\n...\nport = 80\n"],
  ["a.yml", "a: &x 1\n---\nb: *x\n"],
])("%s %j may be meant", (path, text) => {
  expect(problemOf(path, text).doubt).toEqual(expect.any(String));
});

test.each([
  ["a.yml", 'a: "foo\nbar"\n'],
  ["a.yml", 'a:\n  b: "x \\"y\n  z\\" \\""\n'],
  ["a.yml", "v: @project.version@\n"],
  ["a.yml", "ports: [@{PORT}, 80]\nenv: { a: @{A:-@{B}}, b: @{{ b }} }\n"],
  ["a.yml", "a: %kernel.root%/x\nb: [#{B}#]\n"],
  ["a.yml", "%{ for a in all }\n- a: 1\n%{ endfor }\n"],
  ["a.yml", "{{/*\nHelp: on: this\n*/}}\na: 1\n"],
  ["a.yml", 'name: "{{ include "name" . }}"\n'],
  ["a.yml", "--- !u!1 &2\na: 1\n"],
  ["a.json", '{"a": 1}\n\n{"a": 2}\n'],
  ["a.json", '{"a": $A, "b": __B__, "c": <count>, "d": $(D), "e": "@{f("x")}"}'],
  ["packages/typescript-config/base.json", "// c\n{}\n"],
  ["Api/AppSettings.Development.JSON", '// c\n{"a": 1,}\n'],
  ["web/.devcontainer/extra.json", "// c\n{}\n"],
  ["babel.config.json", "// It's JSON5\n{ presets: ['env'], }\n"],
  ["Templates/app.json", "{ oops"],
])("%s %j is sound", (path, text) => {
  expect(problemOf(path, text)).toBeUndefined();
});

test("a stray comma in a plain settings.json is certain, but not in an editor's", () => {
  const doubtIn = (path) => findSyntaxProblem(path, '{"a": 1,}').doubt;
  expect(doubtIn("settings.json")).toBeUndefined();
  expect(doubtIn("Code/User/settings.json")).toBeDefined();
});

test("JSON5 is allowed in a file of many thousand strings, and a fault at its end is found", () => {
  const entries = `  {name: 'a', "size": 1},\n`.repeat(5000);
  expect(findSyntaxProblem("a.json", `[\n${entries}]`, true)).toBeUndefined();
  expect(findSyntaxProblem("a.json", `[\n${entries}1 2]`, true)?.line).toBe(5002);
});
