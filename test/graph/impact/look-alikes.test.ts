// Two things share a name, and a use is checked only against the one that it means.

import { expect, test } from "vitest";
import { alarms, brokenUses, marked } from "../../support/alarms.ts";

const crate = (text: string) => ({
  "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
  "src/lib.rs": text,
});
const UNIT = "struct Shell;\nimpl Shell { fn home(&self, a: u8) {} }\n";

test.each([
  [
    "Rust: a field that is called, beside a removed method",
    crate(
      "struct T { notify: fn() }\nimpl T {\n«  fn notify(&self) {}\n¦»  fn f(&self) { (self.notify)(); }\n}\n",
    ),
    [],
  ],
  [
    "Rust: a crate, inside a module of its name",
    crate("mod http {\n«¦  use http::{Client, Proxy};\n»  fn f() {}\n}\n"),
    [],
  ],
  [
    "Rust: an outer function that a glob brings into a module",
    crate("fn g(«¦a: u8») {}\nmod tests {\n  use super::*;\n  fn f() { g(); }\n}\n"),
    ["src/lib.rs:4"],
  ],
  ["Rust: a unit struct's value", crate(`${UNIT}«¦fn f() { Shell.home(1); }\n»`), []],
  [
    "Rust: a unit struct's value, with too few arguments",
    crate(`${UNIT}«¦fn f() { Shell.home(); }\n»`),
    ["src/lib.rs:2"],
  ],
  [
    "C++: a system's function, beside a class that is not included",
    {
      "lock.h": "class LockFile {\n public:\n  LockFile(int a);\n};\n",
      "a.cc": "#include <windows.h>\n«¦int f() { return LockFile(1, 2, 3); }\n»",
    },
    [],
  ],
  [
    "Ruby: a method of the class around the caller's class",
    {
      "a.rb":
        "class A\n  def run(«a¦»); end\n  class B < Lib\n    def f; run(1); end\n  end\nend\n",
    },
    [],
  ],
  [
    "Ruby: a library's word in a block of the class's body",
    { "a.rb": "class A\n  def run; end\n«¦  Lib.configure { run 1 }\n»end\n" },
    [],
  ],
  [
    "PHP: a library's method that a removed one overrode",
    {
      "Base.php": "<?php\nclass Base extends Lib {\n«  function setUp() {}\n¦»}\n",
      "A.php": "<?php\nclass A extends Base { function f() { «parent::setUp();¦» } }\n",
      "B.php": "<?php\nclass B extends Base { function f() { parent::setUp(); } }\n",
    },
    [],
  ],
  [
    "C#: a class and its generic namesake",
    {
      "A.cs":
        "abstract class S {}\nabstract class S<T> : S {\n«¦  public abstract T Next();\n»}\nclass Plain : S {}\n",
    },
    [],
  ],
])("%s", async (_, files, expected) => {
  expect((await brokenUses(...marked(files))).certain).toEqual(expected);
});

const PACKAGES = {
  "packages/kit/package.json": '{ "name": "kit" }',
  "packages/kit/src/index.ts": "export const one = 1;\n",
  "test/fakes/kit/package.json": '{ "name": "kit" }',
  "test/fakes/kit/index.js": "export const fake = 1;\n",
  "test/app/a.ts": '«¦import { one } from "kit";\nimport { two } from "kit";\n»',
};

test.each([
  ["package.json", '{ "workspaces": ["./packages/*", "test/*"] }'],
  [
    "pnpm-workspace.yaml",
    "packages:\n  # all\n  - 'packages/**'\n  - test/*\nother:\n  - test/**\n",
  ],
])("a package that %s lists comes before a nearer fake", async (path, text) => {
  expect(await alarms(...marked({ ...PACKAGES, [path]: text }))).toEqual(["a.ts:2 <-"]);
});

test("a type that JSDoc declares can be imported", async () => {
  const files = {
    "a.js":
      "/**\n * @typedef {A<{b: 1}>|B} Like\n */\n/** @callback Done */\nexport const a = {} \n",
    "b.ts": '«¦import { Done, Like } from "./a.js";\nimport { Other } from "./a.js";\n»',
  };
  expect(await alarms(...marked(files))).toEqual(["b.ts:2 <-"]);
});

test("a package's stub does not stand for its built entry", async () => {
  const files = {
    "package.json": '{ "workspaces": ["packages/*"] }',
    "packages/kit/package.json": JSON.stringify({
      name: "kit",
      exports: { import: "./dist/index.js", require: "./index.cjs" },
    }),
    "packages/kit/index.cjs": "throw new Error();\n",
    "a.ts": '«¦import { one } from "kit";\n»',
  };
  expect(await alarms(...marked(files))).toEqual([]);
});

test.each([
  ["    [Test]\n    void Run() {}", []],
  ["    [Fact, Test(1)] void Run() {}", []],
  ["    [Fact] Test Run() { return null; }", ["Test.cs:1 <- Use.cs:2"]],
])("a C# attribute may be a library's, whose name ends in Attribute: %s", async (code, found) => {
  const files = {
    "Test.cs": "public class «Test¦Trial» {}\n",
    "Use.cs": `class Use {\n${code}\n}\n`,
  };
  expect(await alarms(...marked(files))).toEqual(found);
});

test.each([
  [".phpstorm.meta.php", []],
  [".phpstorm.meta.php/calls.php", []],
  ["calls.php", ["calls.php:2 <- Box.php:2"]],
])("PhpStorm's hints only name a function: %s", async (path, found) => {
  const files = {
    "Box.php": "<?php\nclass Box { static function of($size) {} }\n",
    [path]: "<?php\n«¦expectedArguments(\\Box::of(), 0, 'big');\n»",
  };
  expect(await alarms(...marked(files))).toEqual(found);
});

test.each([
  ["$block", []],
  ["$other", ["Block.php:2 <- render.php:24"]],
])("a guard on %s narrows it in all of a long function", async (guarded, found) => {
  const guard = `if (!(${guarded} instanceof Code)) throw new Exception();`;
  const files = {
    "Block.php": "<?php\nclass Block { «function content() {}¦» }\n",
    "Code.php": "<?php\nclass Code extends Block { function content() {} }\n",
    "render.php": `<?php\nfunction render(Block $block, $other) {\n  ${guard}\n${"  step();\n".repeat(20)}  return $block->content();\n}\n`,
  };
  expect(await alarms(...marked(files))).toEqual(found);
});

test.each([
  ["examples", []],
  ["backend", ["tasks.py:1 <-"]],
])("a Python package in %s/ may only be named after a library", async (folder, found) => {
  const files = {
    [`${folder}/kit/__init__.py`]: "",
    [`${folder}/kit/tasks.py`]: "«¦from kit import Model\n»size = 1\n",
  };
  expect(await alarms(...marked(files))).toEqual(found);
});
