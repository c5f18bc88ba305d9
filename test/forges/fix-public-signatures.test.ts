// Which edits count as a change of a public signature, in each language.

import { expect, test } from "vitest";
import { openGraphResources } from "../../src/adapters/graph-resources.ts";
import { changedPublicSignature } from "../../src/graph/public-signatures.ts";

test.each([
  [
    "a.ts",
    "export class A { f(a: string): void {} private g() {} }\nfunction h() {}",
    ["a: string", "a: number"],
    [
      ["g()", "g(a)"],
      ["h()", "h(a)"],
      ["(a: ", "(/* why */ a: "],
    ],
  ],
  [
    "a.ts",
    "export const api = { limit: 1, f(a) {} };\nexport function g() { return { total: 2 }; }",
    ["f(a)", "f(a, b)"],
    [
      ["limit: 1", "limit: 5"],
      ["{ total: 2 }", "made()"],
    ],
  ],
  ["a.ts", "export interface A { f(): void }", ["f(): void", "f(): void; g(): void"], []],
  ["a.py", "def f(a):\n    pass\ndef _g():\n    pass\n", ["f(a)", "f(b)"], [["_g()", "_g(a)"]]],
  [
    "a.go",
    "package a\nfunc F() int { return 1 }\nfunc g() {}\n",
    ["F() int", "F() uint"],
    [["g()", "g(a int)"]],
  ],
  [
    "a.rs",
    "pub struct A;\nimpl A {\n pub fn f(&self) {}\n fn h(&self) {}\n}\nfn g() {}\n",
    ["f(&self)", "f(&mut self)"],
    [
      ["g()", "g(a: u8)"],
      ["h(&self)", "h(self)"],
    ],
  ],
  [
    "A.cs",
    "public class A {\n public void F() {}\n private void G() {}\n}",
    ["public void F", "private void F"],
    [["G()", "G(int a)"]],
  ],
  [
    "A.java",
    "public class A {\n public void f() {}\n private void g() {}\n}",
    ["f()", "f(int a)"],
    [["g()", "g(int a)"]],
  ],
  ["A.kt", "fun f() = 1\nprivate fun g() = 2\n", ["f()", "f(a: Int)"], [["g()", "g(a: Int)"]]],
])("public signatures in %s", async (path, code, refused, allowed) => {
  const changed = ([old, text]) =>
    changedPublicSignature(path, code, code.replace(old, text), openGraphResources(undefined));
  expect(await changed(refused)).toBeDefined();
  for (const pair of allowed) expect(await changed(pair), pair[1]).toBeUndefined();
});

test.each([
  ["a.js", "function f(a) {}\nexport { f };", "f(a)", "f(a, b)"],
  ["a.js", "function f(a) {}\nmodule.exports = { f };", "f(a)", "f(a, b)"],
  ["a.js", "exports.f = function (a) { return 1; };", "(a)", "(a, b)"],
  ["a.ts", "export default function (a: 1) { return 1; }", "(a: 1)", "(a: 2)"],
  ["a.ts", "export type T = { a: 1 };", "a: 1", "a: 2"],
  ["a.ts", "export interface T {\n  a: 1;\n}", "a: 1", "a: 2"],
  ["a.go", "package a\ntype S struct {\n\tA int\n}\n", "A int", "A uint"],
  ["a.rs", "pub enum E {\n    A(u8),\n}\n", "u8", "u16"],
  ["A.cs", "public class A {\n  public int P { get; set; }\n}", " set;", ""],
  ["A.kt", "fun f(\n  a: Int,\n) { return 1; }\n", "Int", "Long"],
])("in %s, the head of %j is public, and its body is not", async (path, code, old, text) => {
  const changed = (after) =>
    changedPublicSignature(path, code, after, openGraphResources(undefined));
  expect([
    await changed(code.replace(old, text)),
    await changed(`// Why.\n${code.replace("return 1", "return 2")}`),
  ]).toEqual([expect.any(String), undefined]);
});
