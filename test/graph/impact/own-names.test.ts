// A call on an object of unknown type is a finding only if its name is plainly the repository's own.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

const CART =
  "class Cart {\n«  applyBulkDiscount() {}\n  dropCoupon() {}\n  toJsonString() {}\n¦»}\n";
const CALL = "function f(x) { x.applyBulkDiscount(); }\n";
const EXTENSION = "static class X {\n«  public static void PinCore(this Process p) {}\n¦»}\n";
const PINS = "class A { void F(Process p) { p.PinCore(); } }\n";

test.each([
  ["a long name", { "a.js": CART, "b.js": CALL }],
  ["an object named after the type", { "a.js": CART, "b.js": "(cart) => cart.dropCoupon();\n" }],
  [
    "a name whose other call is updated",
    { "a.js": `${CART}(y) => y.«dropCoupon¦drop»();\n`, "b.js": "(x) => x.dropCoupon();\n" },
  ],
  [
    "a call that no longer fits, beside a field of that name",
    {
      "a.rs": "struct T { max_open_slots: u8 }\nimpl T { fn max_open_slots(&self«¦, a: u8») {} }\n",
      "b.rs": "fn f() { g(|x| x.max_open_slots()); }\n",
    },
  ],
  [
    "a method that a mixin expects of its host",
    {
      "a.rb": "module Prices\n«  def net_price?; end\n¦»end\n",
      "b.rb": "module Totals\n  def f; net_price?; end; end\n",
    },
  ],
  [
    "a class that an include brings in",
    {
      "a.rb": "module Shop\n  class Cart\n«    def self.globs(a); end\n¦»  end\nend\n",
      "b.rb": "class CartTest\n  def f; Cart.globs(1); end; end\n",
    },
  ],
  [
    "one word, on an object with the type's name",
    {
      "a.rb": "class LineItem\n«  def refund; end\n¦»end\n",
      "b.rb": "f { |line_item| line_item.refund }\n",
    },
  ],
  [
    "a method that calls its private twin",
    { "a.js": CART.replace("{}", "{ this.#applyBulkDiscount(); }"), "b.js": CALL },
  ],
  [
    "a tests' helper whose other call is updated",
    {
      "test/helper.rb": "module Checks\n«  def with_strict_mode; end\n¦»end\n",
      "test/a_test.rb": "class ATest < Lib::Test\n  def f; «with_strict_mode¦strictly»; end; end\n",
      "test/b_test.rb": "class BTest < Lib::Test\n  def f; with_strict_mode; end; end\n",
    },
  ],
  [
    "a call beside a test for another object's method",
    {
      "a.rb": "class Cart\n«  def apply_bulk_discount; end\n¦»end\n",
      "b.rb": "def f(cart, item)\n  item.respond_to?(:price)\n  cart.apply_bulk_discount; end\n",
    },
  ],
  [
    "an extension whose other call is updated",
    { "X.cs": `${EXTENSION}class B { void F(Process p) { p.«PinCore¦Pin»(); } }\n`, "A.cs": PINS },
  ],
])("it is a finding for %s", async (_, files) => {
  expect(await brokenUses(...marked(files))).toEqual({ certain: [lastLine(files)], doubtful: [] });
});

test.each([
  ["a short name alone", { "a.js": CART, "b.js": "(x) => x.dropCoupon();\n" }],
  [
    "a common word, on an object with a part of the type's name",
    { "a.rb": "class LineItem\n«  def save; end\n¦»end\n", "b.rb": "f { |item| item.save }\n" },
  ],
  [
    "an object that is asked what it can do",
    {
      "a.py": "class Cart:\n  a = 1\n«  def apply_bulk_discount(self): pass\n¦»",
      "b.py": "def f(cart):\n  if hasattr(cart, 'total'):\n    cart.apply_bulk_discount()\n",
    },
  ],
  ["a name of stock words", { "a.js": CART, "b.js": "(cart) => cart.toJsonString();\n" }],
  [
    "a library's object",
    { "a.js": CART, "b.js": 'import lib from "lib";\nlib.open().applyBulkDiscount();\n' },
  ],
  ["a library's type", { "a.ts": CART, "b.ts": "(x: Lib) => x.applyBulkDiscount();\n" }],
  ["a test's fake", { "a.test.js": CART, "b.js": CALL }],
  ["a wrapper", { "a.js": CART.replace("{}", "{ lib.applyBulkDiscount(); }"), "b.js": CALL }],
  [
    "a name of one word under a library's base",
    {
      "a.js": "class Cart extends Lib {\n«  refund() {}\n¦»}\n",
      "b.js": "(cart) => cart.refund();\n",
    },
  ],
  ["a class that is gone", { "a.js": "«class C { applyBulkDiscount() {} }¦»\n", "b.js": CALL }],
  ["a new dependency", { "go.work": "«a¦b»\n", "a.js": CART, "b.js": CALL }],
  [
    "a name that a literal supplies",
    { "a.js": CART, "c.js": "use({ applyBulkDiscount: f });\n", "b.js": CALL },
  ],
  ["an extension that the platform may now have", { "X.cs": EXTENSION, "A.cs": PINS }],
])("it is only a doubt for %s", async (_, files) => {
  expect(await brokenUses(...marked(files))).toEqual({ certain: [], doubtful: [lastLine(files)] });
});
