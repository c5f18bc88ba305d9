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
  [
    "a constructor that gains a macro and a condition",
    using(
      "class cart { public:\ncart(int a, int b, int c);\n«¦#if OLD\nSHOP_DEPRECATED\n»cart(int a, int b);\n«¦#endif\n»};\n",
      "auto made = new cart(1, 2);",
    ),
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

const REMOVED = "«void syncFile(int a);\n¦»";
const CALL = "void f() { syncFile(1); }";

test.each([
  ["includes a text that lacks the name", 1, `#include "help.md"\n${REMOVED}`],
  ["includes a list that has the name", 0, `#include "list.inc"\n${REMOVED}`],
  ["gains a standard header", 1, `«¦#include <vector>\n»${REMOVED}`],
  ["gains a library's header", 0, `«¦#include <disk.h>\n»${REMOVED}`],
])("a removed function whose header %s gives %i findings", async (_, count, header) => {
  const files = { "help.md": "Help\n", "list.inc": "DECLARE(syncFile)\n", ...using(header, CALL) };
  expect((await brokenUses(...marked(files))).certain).toHaveLength(count);
});

test("a standard header may bring a name in small letters", async () => {
  const files = using("«void sync_file(int a);¦#include <cstdio>»\n", "void f() { sync_file(1); }");
  expect(await brokenUses(...marked(files))).toEqual({ certain: [], doubtful: ["b.cpp:2"] });
});

test("a `ref` is read as a pointer", async () => {
  const files = using(
    "class Cart { public:\nvoid «stop¦halt»();\n};\n",
    "void f(ref<Cart> held) { held->stop(); }",
  );
  expect((await brokenUses(...marked(files))).certain).toEqual(["b.cpp:2"]);
});
