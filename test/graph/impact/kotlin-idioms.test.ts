// Kotlin's ways to call a function, and the look-alikes that stay quiet.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

const CART =
  "open class Bag\nopen class Cart : Bag() {\n  infix fun «dropCoupon¦drop»(id: Int) {}\n  fun «refresh¦reload»() {}\n}\n";
const using = (code: string) => ({ "a.kt": CART, "b.kt": `${code}\n` });

test.each([
  ["an infix call", using("fun f(cart: Cart) = cart dropCoupon 1")],
  ["a reference", using("fun f(cart: Cart) = each(cart::dropCoupon)")],
  ["a smart cast after `if`", using("fun f(bag: Bag) { if (bag is Cart) bag.dropCoupon(1) }")],
  [
    "a smart cast in `when`",
    using("fun f(bag: Bag) = when (bag) {\n  is Cart -> { bag.dropCoupon(1) } }"),
  ],
  ["a coroutine", using("class Big : Cart() {\n  fun f() = scope.launch { refresh() }; }")],
  [
    "an enum's entry",
    {
      "a.kt": "enum class Kind { A;\n  fun «label¦text»() = 1\n}\n",
      "b.kt": "fun f() = Kind.A.label()\n",
    },
  ],
  [
    "the entry of a Java enum",
    {
      "Kind.java": "enum Kind { A;\n  int «label¦text»() {}\n}\n",
      "b.kt": "fun f() = Kind.A.label()\n",
    },
  ],
])("a removed method is found through %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([lastLine(files)]);
});

test.each([
  ["the other branch of a test", "fun f(it: Lib) { if (it is Cart) stop() else it.refresh() }"],
  ["a negated test", "fun f(it: Lib) { if (it !is Cart) it.refresh() }"],
  ["a library's lambda", "class Big : Cart() {\n  fun f() = screen { refresh() }\n}"],
])("nothing is reported for a call in %s", async (_, code) => {
  expect((await brokenUses(...marked(using(code)))).certain).toEqual([]);
});
