// A definition is removed, and nothing that the change adds can supply its name.

import { expect, test } from "vitest";
import { alarms, marked } from "../support/alarms.ts";

const CARGO = { "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n' };
const JAVA_HELPER = "«  private static int narrow(long x) { return 0; }\n¦»";
const JAVA_USER = `class A {\n${JAVA_HELPER}  int f() { return narrow(1); }\n}\n`;
const CS_USER = "class A {\n«  static int Clamp(int x) => x;\n¦»  int F() => Clamp(1);\n}\n";
const RUST_METHOD = "impl T {\n«  fn total(&self) {}\n¦»}\nfn f(t: T) { t.total(); }\n";

test.each([
  ["an unrelated import", { "A.java": `«¦import static lib.M.other;\n»${JAVA_USER}` }],
  ["a package's types, for a method", { "A.java": `«¦import java.util.*;\n»${JAVA_USER}` }],
  ["a namespace's types, for a method", { "A.cs": `«¦using System.Text;\n»${CS_USER}` }],
  [
    "a library's base, for a private method",
    { "A.java": JAVA_USER.replace("A {", "A extends L {") },
  ],
  [
    "a wildcard, if other calls go",
    { "A.java": `import static lib.M.*;\n${JAVA_USER}class B {\n«  int g = A.narrow(2);\n¦»}\n` },
  ],
  [
    "an import of the class that is gone",
    {
      "p/Pair.java": "package p;\n«public class Pair {}\n¦»",
      "q/A.java": "package q;\nimport java.util.*;\nimport p.Pair;\nclass A { Pair p; }\n",
    },
  ],
  [
    "a namespace of the repository",
    {
      "T.cs": "namespace Shop;\nclass T {\n«  public void Dump() {}\n¦»}\n",
      "X.cs": "namespace Shop.Text;\nclass X {}\n",
      "A.cs": "«¦using Shop.Text;\n»namespace Shop;\nclass A { void F(T t) { t.Dump(); } }\n",
    },
  ],
  [
    "the compiler's derives and a standard type",
    {
      ...CARGO,
      "src/lib.rs": `«¦use std::fs::File;\n#[derive(Clone, Debug)]\n»struct T;\n${RUST_METHOD}`,
    },
  ],
  [
    "an embedded type that is known to lack it",
    {
      "a.go":
        "package a\ntype T struct{ sync.Mutex }\n«func (T) Sum() {}\n¦»func f(t T) { t.Sum() }\n",
    },
  ],
  [
    "a standard exception as a base",
    { "a.rb": "class E < StandardError\n«  def self.from_token(t); end\n¦»end\nE.from_token(1)\n" },
  ],
  [
    "exports that cannot be listed, if other calls go",
    {
      "a.js": "«exports.warnOnce = () => {};¦module.exports = make();»\n",
      "b.js": 'const a = require("./a.js");\na.«warnOnce¦emit»();\n',
      "c.js": 'const a = require("./a.js");\na.warnOnce();\n',
    },
  ],
  [
    "a standard container as a new base",
    {
      "a.cc":
        "struct Q «¦: std::vector<int> »{\n«  void drain();\n¦»};\nvoid f(Q q) { q.drain(); }\n",
    },
  ],
  [
    "a system header, for a name with the project's prefix",
    {
      "a.c":
        "«int uv_pipe(void);¦#include <fcntl.h>»\nint uv_a, uv_b;\nvoid uv_f(void) { uv_pipe(); }\n",
    },
  ],
  [
    "a macro in a test",
    {
      "q.h": "struct Q {\n«  void drain();\n¦»};\n",
      "a.cc": '#include "q.h"\nvoid f(Q q) { q.drain(); }\n',
      "q_test.cc": "// Tests\n«¦TEST_F(Q, Fills) {}\n»",
    },
  ],
  [
    "a glob in the file that imports the name",
    {
      ...CARGO,
      "src/lib.rs": "mod a;\nuse lib::*;\nuse a::narrow;\n",
      "src/a.rs": "«pub fn narrow() {}¦»\n",
    },
  ],
  [
    "a polyfill in the module that had it",
    {
      "a.js": '«export function go() {}¦import "polyfill";»\n',
      "b.js": 'import { go } from "./a.js";\n',
    },
  ],
  [
    "the standard namespace, for a name that it lacks",
    { "a.cc": "using namespace std;\n«int narrow();\n¦»void f() { narrow(); }\n" },
  ],
  [
    "a global, for an imported name",
    { "a.js": "«export function confirm() {}¦»\n", "b.js": 'import { confirm } from "./a.js";\n' },
  ],
])("a use is still broken beside %s", async (_, files) => {
  expect(await alarms(...marked(files))).toHaveLength(1);
});
