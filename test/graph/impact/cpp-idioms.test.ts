// C++'s ways to name a namespace and to make an object, and the look-alikes that stay quiet.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

const TAKE = "int «take_one¦take»(int a);\n";
const SHOP = `namespace shop { namespace aux {\n${TAKE}} }\n`;
const ALIAS = "namespace shop {}\nnamespace sh = shop;\n";
const CART = "class Cart { public:\nCart(int a, int b«¦, int c»);\n};\n";
const using = (header: string, code: string) => ({
  "alias.h": ALIAS,
  "a.h": `#include "alias.h"\n${header}`,
  "b.cpp": `#include "a.h"\n${code}\n`,
});

test.each([
  ["an alias from another header", using(SHOP, "int f() { return sh::aux::take_one(1); }")],
  [
    "an alias that is used",
    using(SHOP, "using namespace sh;\nint f() { return aux::take_one(1); }"),
  ],
  [
    "an inline namespace",
    using(`namespace shop { inline namespace v2 {\n${TAKE}} }\n`, "int n = shop::take_one(1);"),
  ],
  ["a variable with braces", using(CART, "void f() { Cart cart{1, 2}; }")],
  ["a value with braces", using(CART, "auto f() { return Cart{1, 2}; }")],
  [
    "a header that gains a macro within a method",
    using(
      "class Cart { public:\n«int num_waiting();\n¦»void g() {\n«¦\t\t\tSHOP_LOG(a,\nb);\n»}\n};\n",
      "int f(Cart c) { return c.num_waiting(); }",
    ),
  ],
])("a call is reported through %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([lastLine(files)]);
});

test.each([
  [
    "a nearer alias of the same name",
    using(SHOP, "namespace sh = boost::process;\nint f() { return sh::aux::take_one(1); }"),
  ],
  ["the items of an array", using(CART, "void f(Cart a) { Cart carts[2]{a, a}; }")],
  [
    "a list that one parameter takes",
    using(
      "class Cart { public:\nCart(«int a, int b¦std::initializer_list<int> all»);\n};\n",
      "Cart cart{1, 2};",
    ),
  ],
  [
    "the fields of what has become an aggregate",
    using(
      "struct Cart {\nCart() = default;\n«Cart(int a, int b);\n¦»int a, b;\n};\n",
      "Cart cart{1, 2};",
    ),
  ],
])("nothing is reported for %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});
