// Valid Kotlin that the grammar cannot read as it is written.

import { expect, test } from "vitest";
import { kotlin } from "../../../src/graph/languages/kotlin.ts";
import { brokenUses, marked } from "../../support/alarms.ts";

const inWhen = (branches: string) => `fun g(n: Any) = when (n) {\n${branches}\n}\n`;
const FORMS = [
  [
    "a trailing comma in an annotation's list",
    'class B {\n  @Option(names = [\n    "a", // short\n  ])\n  var n = 1\n}\n',
  ],
  [
    "an unnamed object that delegates",
    "fun g(r: R) = if (ok) {\n  object : R by r {\n    override fun end() {}\n  }\n} else r\n",
  ],
  ["a trailing comma among conditions", inWhen("  1,\n  2,\n  -> 3")],
  ["a trailing comma in a function's type", "fun g(on: (\n  a: Int,\n) -> Unit) {}\n"],
  ["a context parameter", "class B {\n  context(log: Log)\n  fun g() {}\n}\n"],
  ["a backing field", "class B {\n  val all: List<Int>\n    field = mutableListOf(1)\n}\n"],
  ["an assignment to a result's part", 'fun g() {\n  menu.find(1)?.title = "a"\n  h().n += 1\n}\n'],
  ["a receiver with a dot", "fun g(build: Cart.Builder.() -> Unit) {}\n"],
  ["a string with two dollars", 'val s = $$"$' + '{"\n'],
  ["an open range and a binary number", "fun g(n: Int) = (0..<n).sum() and 0b11\n"],
  ["a guard", inWhen("  is Int if n > 0 -> 1\n  else -> 2")],
  ["a range after a branch", inWhen("  in 1..2 -> n + 1\n  in 3..4 -> n")],
  ["`else` after a branch's own `if`", inWhen("  1 -> if (ok) h()\n  else -> return")],
  ["a negated name that begins like a keyword", "fun g() = when {\n  a -> B\n  !isNew -> C\n}\n"],
];

test.each(FORMS)("%s casts no doubt on its file", async (_, code) => {
  const files = {
    "a.kt": "class Cart {\n  fun «stop¦halt»() {}\n}\n",
    "b.kt": `fun f(cart: Cart) = cart.stop()\nlateinit var log: Log\n\n${code}`,
  };
  expect((await brokenUses(...marked(files))).certain).toEqual(["b.kt:1"]);
});

test("respelling moves no line", () => {
  const code = FORMS.map(([, form]) => form).join("");
  const lengths = (text: string) => text.split("\n").map((line) => line.length);
  expect(lengths(kotlin.syntax.preprocess(code))).toEqual(lengths(code));
});

test("a property's delegate and a setter's `field` are left as they are", () => {
  const code =
    "val a by lazy { 1 }\nval b: Map<K, V> by lazy { m }\nvar c: Int = 0\n  set(v) {\n    field = v\n  }\n";
  expect(kotlin.syntax.preprocess(code)).toBe(code);
});
