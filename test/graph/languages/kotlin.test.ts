// The breakages that the code graph finds in Kotlin, and between it and Java.

import { describe, expect, test } from "vitest";
import { alarmCases, alarms, marked } from "../../support/alarms.ts";

const [CART, MAIN, TAX] = ["kt/model.kt", "kt/Main.kt", "java/shop/Tax.java"];
const FILES = {
  [CART]: `package shop
@Suppress("unused")
class Cart(val id: Int) {
  fun add(item: Int, count: Int = 1) {}
  companion object {
    @JvmStatic fun empty(): Cart = Cart(0)
  }
}
fun interface Store {
  fun load()
}
fun price(item: Int) = item
fun Cart.weight() = 1
`,
  [MAIN]: `package app
import shop.Cart
import shop.Store
import shop.Tax
import shop.price
import shop.weight
class Disk : Store {
  override fun load() {
    val cart = Cart(1)
    cart.add(price(1), count = 2)
    Cart.empty().weight()
    Tax().rate(1)
  }
}
`,
  "kt/Pool.kt":
    "package app\nclass Pool : lib.Base() {\n  override fun start() {}\n}\nfun open(pool: Pool) = pool.start()\n",
  [TAX]: `package shop;
public class Tax {
  public int rate(int a) { return ModelKt.price(a); }
  void fill(Cart cart) { cart.add(1, 2); }
  Cart make() { return Cart.Companion.empty(); }
}
`,
};
const inMain = (code: string) => [MAIN, "Tax().rate(1)", `Tax().rate(1)\n    ${code}`];

describe("what is broken", () => {
  alarmCases(FILES, [
    ["a renamed method", [[CART, "add", "put"]], "model.kt:4 <- Tax.java:4 Main.kt:10"],
    [
      "a renamed function",
      [[CART, "price", "fee"]],
      "model.kt:12 <- Tax.java:3 Main.kt:5 Main.kt:10",
    ],
    ["a renamed extension", [[CART, "weight", "mass"]], "model.kt:13 <- Main.kt:6 Main.kt:11"],
    ["a companion's function", [[CART, "empty", "blank"]], "model.kt:6 <- Tax.java:5 Main.kt:11"],
    ["a renamed parameter", [[CART, "count", "times"]], "model.kt:4 <- Main.kt:10"],
    [
      "a constructor's new parameter",
      [[CART, "id: Int", "id: Int, val size: Int"]],
      "model.kt:3 <- Main.kt:9 model.kt:6",
    ],
    [
      "a constructor on a line of its own",
      [[CART, "Cart(val id: Int)", "Cart\n  @JvmOverloads\n  internal constructor()"]],
      "model.kt:3 <- Main.kt:9 model.kt:8",
    ],
    ["a new member", [[CART, "load()", "load()\n  fun save()"]], "model.kt:11 <- Main.kt:7"],
    ["a Java method", [[TAX, "rate(int a)", "rate(int a, int b)"]], "Tax.java:3 <- Main.kt:12"],
    ["a new call", [inMain("cart.add()")], "Main.kt:13 <- model.kt:4"],
    ["an unclosed bracket", [[MAIN, "Cart(1)", "Cart(1"]], "Main.kt:9 <-"],
  ]);
});

describe("what is sound", () => {
  alarmCases(FILES, [
    ["a new default", [[CART, "id: Int", "id: Int, val size: Int /* kg */ = 0"]]],
    ["varargs", [[CART, "id: Int", "vararg id: Int"], inMain("Cart(1, 2, 3)")]],
    ["named arguments", [inMain("cart.add(count = 1, item = 2); cart.add(item = 1, 2)")]],
    [
      "a trailing lambda",
      [
        [CART, "fun price", "fun later(a: Int = 0, f: () -> Unit) {}\nfun price"],
        inMain("shop.later(1) {}"),
      ],
    ],
    ["a lambda's receiver", [inMain("java.util.Properties().apply { load(reader) }")]],
    ["local overloads", [inMain("fun f() {}\n    fun f(a: Int) {}\n    f()")]],
    [
      "a removed override of a library's method",
      [["kt/Pool.kt", "  override fun start() {}\n", ""]],
    ],
    [
      "a property with the name of a package",
      [
        ["kt/top.kt", "package shop\nval Store.cart: Cart get() = Cart(1)\n"],
        ["kt/line.kt", "package shop.cart\nclass Line\n"],
        [MAIN, "import shop.Tax", "import shop.cart.Line\nimport shop.Tax"],
      ],
    ],
    [
      "a class whose head the grammar misreads",
      [
        [CART, "(val id: Int) {", "(val id: Int) : Store by lib.disk {"],
        [
          "kt/odd.kt",
          "package shop\nclass Odd\n  context(A) constructor(val a: Int) {\n  class Part\n}\n",
        ],
        [MAIN, "import shop.Tax", "import shop.Odd.Part\nimport shop.Tax"],
      ],
    ],
    ["a smart cast", [inMain("if (cart is lib.Basket) cart.add()")]],
    [
      "a library's extension",
      [[MAIN, "import shop.Tax", "import lib.add\nimport shop.Tax"], inMain("cart.add()")],
    ],
    [
      "a method that becomes an extension",
      [
        [TAX, "int rate", "int ownRate"],
        ["kt/more.kt", "package app\nfun shop.Tax.rate(a: Int) = a\n"],
      ],
    ],
    [
      "a factory in place of a constructor",
      [
        [CART, "id: Int", "id: Int, val size: Int"],
        ["kt/make.kt", "package shop\nfun Cart(id: Int) = Cart(id, 0)\n"],
      ],
    ],
    [
      "a function that keeps its name for Java",
      [
        [CART, "  fun add", '  @JvmName("add") fun put'],
        [MAIN, "cart.add", "cart.put"],
      ],
    ],
    [
      "a file that keeps its name for Java",
      [
        [CART, null],
        ["kt/cart.kt", `@file:JvmName("ModelKt")\n${FILES[CART]}`],
      ],
    ],
    [
      "a Java class that becomes Kotlin",
      [
        [TAX, null],
        ["kt/rates.kt", "\uFEFFpackage shop\r\nclass Tax {\r\n  fun rate(a: Int) = a\r\n}\r\n"],
      ],
    ],
    [
      "a member that delegation supplies",
      [
        [CART, "load()", "load()\n  fun save()"],
        [MAIN, "Disk : Store", "Disk(s: Store) : Store by (s)"],
      ],
    ],
    [
      "Java's call of a suspending function",
      [
        [CART, "  companion", "  suspend fun sync() {}\n  companion"],
        [TAX, "cart.add(1, 2);", "cart.add(1, 2); cart.sync(null); cart.getId();"],
      ],
    ],
  ]);
});

test("a class that Kotlin imports from a library hides the package's own namesake", async () => {
  const files = {
    "ZipEntry.kt": "package zips\n\nclass ZipEntry(val path: String, val size: Long)\n",
    "Writer.kt":
      'package zips\n\nimport java.util.zip.ZipEntry\n\nfun write() {\n«¦  ZipEntry("a")\n»}\n',
  };
  expect(await alarms(...marked(files))).toEqual([]);
});

test.each([
  [
    "a variant of a standard extension",
    {
      "Bytes.kt":
        "package io\n\nclass Bytes\n«fun Bytes.forEachIndexed(block: (Int) -> Unit) {}\n¦»fun f(b: Bytes) {«\n  b.forEachIndexed { }\n¦»}\n",
      "Options.kt":
        "package io\n\nclass Options {\n  fun of(vararg all: String) {\n    all.forEachIndexed { a, b -> }\n  }\n}\n",
    },
  ],
  [
    "a standard annotation",
    {
      "js/Platform.kt": "package io\n\nclass Platform\n«annotation class JvmField\n¦»",
      "jvm/Buffer.kt": "package io\n\nclass Buffer {\n  @JvmField var size = 0\n}\n",
    },
  ],
  [
    "a method that Java calls",
    {
      "Utf8.kt": "package io\n\nclass Bytes\n«fun Bytes.codePointBefore(index: Int) = 0\n¦»",
      "io/Text.java": "package io;\nclass Text { int f() { return load().codePointBefore(1); } }\n",
    },
  ],
])("no alarm when Kotlin loses a namesake of %s", async (_, files) => {
  expect(await alarms(...marked(files))).toEqual([]);
});
