// Broken calls of the extensions of C# and Kotlin, and the look-alikes that stay quiet.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

const CART =
  "namespace Shop;\npublic interface IBag {}\npublic class Cart : IBag {\n  public void Put() {}\n}\n";
const inCSharp = (extension: string, call: string, head = "using Shop.Extras;") => ({
  "Cart.cs": CART,
  "X.cs": `namespace Shop.Extras;\npublic static class X {\n  public static ${extension}\n}\n`,
  "A.cs": `${head}\nnamespace Shop;\nclass A { void F(Cart cart, string text) { ${call}; } }\n`,
});
const inKotlin = (extension: string, call: string, head = "package shop") => ({
  "Cart.kt": "package shop\nclass Cart {\n  companion object\n}\n",
  "x.kt": `package shop\n${extension}\n`,
  "a.kt": `${head}\nfun f(cart: shop.Cart, text: String) { ${call} }\n`,
});
const SLUG = "void Slug(this string s«¦, int size») {}";

test.each([
  ["one for the object's type", inCSharp("void Send(this Cart c«¦, int a») {}", "cart.Send()")],
  ["one for its interface", inCSharp("void «Send¦Post»(this IBag b) {}", "cart.Send()")],
  ["one for any type", inCSharp("void Slug<T>(this T b«¦, int a») {}", "cart.Slug()")],
  ["one for a library's type", inCSharp(SLUG, "text.Slug()")],
  ["one beside a member", inCSharp("void Put(this Cart c, int a«¦, int b») {}", "cart.Put(1)")],
  ["one that is called through its class", inCSharp(SLUG, "X.Slug(text)")],
  [
    "one that turns a static method around",
    inCSharp("void Slug(this string s«¦, int size») => Urls.Slug(s);", "text.Slug()"),
  ],
  [
    "a member, beside an extension for another type",
    {
      ...inCSharp("void Put(this string s) {}", "cart.Put()"),
      "Cart.cs": CART.replace("Put", "«Put¦Place»"),
    },
  ],
  [
    "one that goes with its class",
    {
      ...inCSharp("", "cart.Send()"),
      "X.cs": "namespace Shop;\n«static class X { public static void Send(this Cart c) {} }¦»\n",
    },
  ],
  [
    "a member of what extensions give",
    {
      ...inCSharp(
        "Cart Keep(this IBag b) => null;\n  public static T Tag<T>(this T t) => t;",
        "cart.Keep().Tag().Put()",
      ),
      "Cart.cs": CART.replace("Put()", "Put(«¦int a»)"),
    },
  ],
  [
    "a chain of Kotlin extensions",
    inKotlin("fun Cart.keep(): Cart = this\nfun Cart.send(«¦a: Int») {}", "cart.keep().send()"),
  ],
  [
    "one that a namespace's own `using` brings",
    {
      ...inCSharp(SLUG, ""),
      "A.cs": "namespace Shop;\nusing Extras;\nclass A { void F(string text) { text.Slug(); } }\n",
    },
  ],
  [
    "one that the projects' shared settings bring",
    {
      "Directory.Build.props": '<Using Include="Shop.Extras" />',
      "Shop.csproj": "<Project />",
      ...inCSharp(SLUG, "text.Slug()", ""),
    },
  ],
  [
    "one in an extension block",
    inCSharp(
      "int size;\n  extension(Cart c) {\n    public void Send(«¦int a») {}\n  }",
      "cart.Send()",
    ),
  ],
  ["a Kotlin extension's parameter", inKotlin("fun Cart.send(«¦a: Int») {}", "cart.send()")],
  [
    "one that Kotlin imports by name",
    inKotlin("fun String.slug(«¦a: Int») {}", "load().slug()", "package app\nimport shop.slug"),
  ],
  ["one on a lambda's receiver", inKotlin("fun Cart.send(«¦a: Int») {}", "cart.apply { send() }")],
  [
    "one that Java calls",
    {
      ...inKotlin("fun Cart.send(«¦a: Int») {}", ""),
      "shop/B.java": "package shop;\nclass B { void f(Cart cart) { XKt.send(cart); } }\n",
    },
  ],
])("broken: %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([lastLine(files)]);
});

test.each([
  ["one that is not in scope", inCSharp(SLUG, "text.Slug()", "using Lib;")],
  ["one for another type", inCSharp(SLUG, "cart.Slug()")],
  [
    "a long name that is not in scope",
    inCSharp("void AddTokenProviders(this App a«¦, int b») {}", "Load().AddTokenProviders()", ""),
  ],
  [
    "a long name that is not in scope in Kotlin",
    inKotlin("«fun View.hideSoftKeyboard() {}¦»", "load().hideSoftKeyboard()", "package app"),
  ],
  [
    "another class's private one",
    inKotlin(
      "class B {\n«  private fun View.hideSoftKeyboard() {}\n¦»}",
      "load().hideSoftKeyboard()",
    ),
  ],
  [
    "a library's object, for one of the repository's type",
    inKotlin("fun Cart.removeAllViews(«¦a: Int») {}", "text.removeAllViews()"),
  ],
  [
    "one for all enums",
    {
      ...inKotlin("enum class Kind { A }\n«fun Kind.label() {}¦»\nfun g(k: Kind) = k.label()", ""),
      "y.kt": "package shop\nfun Enum<*>.label() {}\n",
    },
  ],
  [
    "a name that Entity Framework has",
    inCSharp(
      "void SingleOrDefaultAsync(this Feed f«¦, int a») {}",
      "db.Users.SingleOrDefaultAsync()",
    ),
  ],
  [
    "one that only older platforms have",
    {
      ...inCSharp("", "text.Slug()"),
      "X.cs": `namespace Shop;\nstatic class X {\n#if NET48\n  public static ${SLUG}\n#endif\n}\n`,
    },
  ],
  [
    "what an extension that is not in scope gives",
    {
      ...inCSharp("Cart Should<T>(this T t) => null;", "cart.Should().Put()", "using Lib;"),
      "Cart.cs": CART.replace("Put()", "Put(«¦int a»)"),
    },
  ],
  [
    "a new call that passes a block's object on",
    inCSharp(
      "int size;\n  extension(Cart c) {\n    public void Send(int a) {}\n«¦    public void Go() => Send(c, 1);\n»  }",
      "",
    ),
  ],
  [
    "a plain name on an unknown object, for one of the repository's type",
    inKotlin(
      "fun Cart.newInstance(«¦a: Int») {}\nfun g(c: Cart) = c.newInstance(«¦1»)",
      "load().constructors.first().newInstance()",
    ),
  ],
  [
    "a stand-in for the standard library's, which goes with its import",
    inKotlin(
      "«fun String.toBooleanStrict() = true¦»",
      "",
      "package app\n«import shop.toBooleanStrict\n¦»fun String.g() = toBooleanStrict()",
    ),
  ],
  ["a common name", inCSharp("void Trim(this string s, int a«¦, int b») {}", "text.Trim(' ')")],
  [
    "a gap that the library may have closed",
    inCSharp("void «Slug¦Other»(this string s) {}", "text.Slug()"),
  ],
  ["a new default", inCSharp("void Send(this Cart c«¦, int a = 0») {}", "cart.Send()")],
  [
    "one that becomes a member",
    {
      ...inCSharp("void «Send¦Other»(this Cart c) {}", "cart.Send()"),
      "Cart.cs": CART.replace("Put() {}", "Put() {}«¦ public void Send() {}»"),
    },
  ],
  [
    "one that moves into an extension block",
    inCSharp(
      "«void Send(this Cart c) {}¦int size;\n  extension(Cart c) {\n    public void Send() {}\n  }»",
      "cart.Send(); X.Send(cart)",
    ),
  ],
  [
    "one for any object, as a library may have",
    inCSharp("void «Should¦Other»(this object o) {}", "cart.Should()"),
  ],
  [
    "one that a new namespace may bring",
    inCSharp(
      "void «Dump¦Other»(this Cart c) {}",
      "cart.Dump()",
      "using Shop.Extras;«¦\nusing Lib;»",
    ),
  ],
  [
    "one that a new wildcard may bring",
    inKotlin("fun Cart.«dump¦other»() {}", "cart.dump()", "package shop«¦\nimport lib.*»"),
  ],
  [
    "a variable that holds a function",
    inKotlin("fun Cart.send(«¦a: Int») {}", "val send: Cart.() -> Unit = {}; cart.send()"),
  ],
  [
    "what an extension for any type makes",
    {
      ...inCSharp("Mock<T> Fake<T>(this T t) => null;", "cart.Fake().Put()"),
      "Cart.cs": CART.replace("Put()", "Put(«¦int a»)"),
    },
  ],
  ["a library's member in Kotlin", inKotlin("fun Cart.slug(«¦a: Int») {}", "text.slug()")],
  [
    "a Kotlin default",
    inKotlin("fun Cart.send(«¦a: Int = 0») {}", "cart.send(); cart.run { send() }"),
  ],
  [
    "the member of a library's base class",
    inKotlin("fun Cart.show(«¦a: Int») {}\nclass V : lib.View() {\n  fun g() = show()\n}", ""),
  ],
  [
    "members that become extensions of a companion and of an alias",
    {
      ...inKotlin(
        "«¦fun Cart.Companion.make() {}\ntypealias Bag = Cart\nfun Bag.send() {}»",
        "Cart.make(); cart.send()",
      ),
      "Cart.kt":
        "package shop\nclass Cart {\n«  fun send() {}\n¦»  companion object {\n«    fun make() {}\n¦»  }\n}\n",
    },
  ],
])("sound: %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});
