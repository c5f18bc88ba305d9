// Broken calls in Kotlin, Java and C#, on objects whose type is not written beside them.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

const inKotlin = (code: string, head = "") => ({
  "Cart.kt": `package shop
class Cart {
  val total = 0
  fun add(item: Int«¦, count: Int») {}
  fun each(«¦step: Int, »action: () -> Unit) {}
  fun «getTotal¦sum»() = total
  fun «find¦seek»() {}
}
fun cart() = Cart()
fun scan(«¦a: Int») {}
`,
  "a.kt": `package app\nimport shop.Cart\nimport shop.cart\n${head}\n${code}\n`,
});
const inFunction = (code: string, head = "") =>
  inKotlin(`fun f(one: Cart?, all: List<Cart>, byId: Map<Int, Cart>) { ${code} }`, head);
const inJava = (code: string) => ({
  "Cart.java": "class Cart { void put(int a«¦, int b») {} }\n",
  "A.java": `class A { void f(Object o, List<? extends Cart> all, Map<String, Cart> byId) { ${code}; } }\n`,
});
const inCSharp = (code: string, members = "") => ({
  "Cart.cs": `namespace Shop;\nclass Cart {\n  public void «Add¦Put»(int a) {}\n${members}}\nclass Base { public Base(int a«¦, int b») {} }\n`,
  "A.cs": `namespace Shop;\n${code}\n`,
});
const inMethod = (code: string, members = "") =>
  inCSharp(
    `class A { async void F(Cart one, List<Cart> all, Task<Cart> late) { ${code}; } }`,
    members,
  );

test.each([
  ["a result with no declared type", inFunction("cart().add(1)")],
  ["a lazy value", inFunction("val c by lazy { Cart() }; c.add(1)")],
  ["a value that is not null", inFunction("val c = one ?: return; c.add(1)")],
  ["what `also` gives", inFunction("Cart().also { }.add(1)")],
  ["a loop's item", inFunction("for (c in all) c.add(1)")],
  ["a map's value", inFunction("byId[1]?.add(1)")],
  ["`it`", inFunction("all.forEach { it.add(1) }")],
  ["a lambda's parameter", inFunction("one?.let { c -> c.add(1) }")],
  ["a lambda's receiver", inFunction("with(cart()) { add(1) }")],
  ["an extension's receiver", inKotlin("fun Cart.f() = add(1)")],
  ["an extension's `this`", inKotlin("val Cart.size get() = this.add(1)")],
  ["a trailing lambda", inFunction("cart().each { }")],
  ["a getter that only Java would see", inFunction("cart().getTotal()")],
  ["a name that only collections have", inFunction("cart().find()")],
  ["a call beside a library's wildcard", inFunction("cart().add(1)", "import lib.*")],
  ["an imported function in a lambda", inFunction("test { scan() }", "import shop.scan")],
  [
    "a test of a type in another function",
    inFunction("one?.add(1)", "fun g(one: Any) = one is Cart"),
  ],
  [
    "a Kotlin file whose last line does not end",
    { "a.kt": "class Cart {\n  fun «add¦put»() {}\n}", "b.kt": "fun f(c: Cart) = c.add()" },
  ],
  [
    "a Kotlin class with a body that the grammar cannot read",
    {
      "a.kt":
        "class Cart {\n  fun add(«¦a: Int») {}\n\n\n\n  fun g() {\n    find<A>(1).b = 2\n  }\n}\n",
      "b.kt": "fun f(c: Cart) = c.add()\n",
    },
  ],
  ["Java's map", inJava('byId.get("a").put(1)')],
  ["Java's stream", inJava("all.stream().forEach(c -> c.put(1))")],
  ["Java's pattern", inJava("if (o instanceof Cart c) c.put(1)")],
  ["C#'s query", inMethod("all.Where(c => true).First().Add(1)")],
  ["C#'s lambda", inMethod("all.ForEach(c => c.Add(1))")],
  ["C#'s configured task", inMethod("(await late.ConfigureAwait(false)).Add(1)")],
  ["C#'s empty collection", inMethod("one.Add(1)", "  int[] all = [];\n")],
  [
    "C#'s two branches",
    inMethod("one.Add(1)", "  int Size() =>\n#if A\n 1;\n#else\n 2;\n#endif\n"),
  ],
  ["C#'s primary constructor", inCSharp("class A(int a) : Base(a);")],
  [
    "a name that begins with the file's namespace",
    inCSharp("class A { void F(Shop.Cart c) { c.Add(1); } }"),
  ],
])("broken: %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([lastLine(files)]);
});

test.each([
  ["another lambda's `it`", inFunction("one?.let { load { it.add(1) } }")],
  ["another lambda's receiver", inFunction("one?.apply { build { add(1) } }")],
  ["a library's receiver", inKotlin("fun Cart.f(list: Stack) = list.apply { add(1) }")],
  ["a narrowed receiver", inKotlin("fun Cart.f() = if (this is lib.Big) add(1) else 0")],
  ["a list itself", inFunction("all.also { it.add(1) }")],
  [
    "a parameter that hides a function",
    inKotlin("fun g(cart: () -> Stack) = cart()\nfun f() = g(h).add(1)"),
  ],
  ["a lambda after a named argument", inFunction("«¦cart().each(step = 1) { }»")],
  ["Java's lower bound", inJava("List<? super Cart> some = all; some.get(0).put(1)")],
  [
    "a C# type with the name of a removed property",
    { "A.cs": "class A {\n«  Color Color { get; }\n¦»  object F() => Color.Red;\n}\n" },
  ],
  [
    "a C# sequence",
    {
      "Cart.cs": "class Cart : IEnumerable<int> { public int «Count¦Size»() => 0; }\n",
      "A.cs": "class A { int F(Cart cart) => cart.Count(); }\n",
    },
  ],
  [
    "a C# type with the name of a removed method",
    {
      "A.cs":
        "class A {\n  void «BitSet¦Sets»() {}\n  BitSet G(List<BitSet> a) => new BitSet[1][0];\n}\n",
    },
  ],
])("sound: %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});

test("a wildcard does not supply what Kotlin imports by its name", async () => {
  const files = {
    "a.kt": "package shop\nfun other() {}\n«fun scan() {}\n¦»",
    "b.kt": "package app\nimport lib.*\nimport shop.scan\n",
  };
  expect((await brokenUses(...marked(files))).certain).toEqual(["b.kt:3"]);
});

test("in Kotlin, an accessor's name counts if the change updates another call", async () => {
  const files = {
    "a.kt":
      "class Page {\n  fun «hasNextChapter¦goesOn»() = true\n}\nfun g() = load().«hasNextChapter¦goesOn»()\n",
    "b.kt": "fun f() = each { it.hasNextChapter() }\n",
  };
  expect((await brokenUses(...marked(files))).certain).toEqual(["b.kt:1"]);
});

test("a Kotlin constructor calls that of its base", async () => {
  const files = {
    "a.kt": "open class Base(«¦a: Int»)\ninterface Named\n",
    "b.kt": "class B : Base {\n  constructor() : super()\n}\n",
    "c.kt": "class C : Named, lib.View {\n  constructor() : super()\n}\nval b: Base? = null\n",
  };
  expect((await brokenUses(...marked(files))).certain).toEqual(["b.kt:2"]);
});

test("a build file that names a removed function does not define it", async () => {
  const files = {
    "build.gradle": "«¦excludes = ['shop.AKt#scan']»\n",
    "a.kt": "package shop\nfun other() {}\n«fun scan() {}\n¦»",
    "b.kt": "package shop\nfun f() = scan()\n",
  };
  expect((await brokenUses(...marked(files))).certain).toEqual(["b.kt:2"]);
});

test("an error that ends a Kotlin class early hides no member that moves into it", async () => {
  const setter =
    "  var a: Int\n    get() = 1\n    set(value) {\n      held.get().a = value\n    }\n";
  const files = {
    "base.kt": `open class Base {\n«¦${setter}\n  fun stop() {}\n»}\n`,
    "cart.kt": "class Cart : Base() {\n«  fun stop() {}\n¦»}\n",
    "use.kt": "fun f(cart: Cart) = cart.stop()\n",
  };
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});

test("an error in a file that is renamed hides no member", async () => {
  const cart = (head: string) =>
    `class Cart {\n${head}  void stop() {}\n${"  // A line that stays.\n".repeat(20)}}\n`;
  const files = { "a/Cart.cs": cart(""), "Use.cs": "class U { void F(Cart c) { c.stop(); } }\n" };
  const edits = [
    ["a/Cart.cs", null],
    ["b/Cart.cs", cart("#if A\n  public void F() {\n#else\n  public void G() { }}\n#endif\n")],
  ];
  expect((await brokenUses(files, edits)).certain).toEqual([]);
});

const DELEGATING =
  "class Queue(val all: List<Job>) : List<Job> by all {\n  fun «stop¦halt»() {}\n}\n";

test.each([
  ["a Kotlin class that delegates", { "a.kt": DELEGATING, "b.kt": "fun f(q: Queue) = q.stop()\n" }],
  [
    "what Compose remembers",
    {
      "a.kt": "class Cart {\n  fun «stop¦halt»() {}\n}\n",
      "b.kt": "fun f(id: Int) {\n  val it = remember(id) { Cart() }\n  it.stop() }\n",
    },
  ],
  [
    "a property whose type a library's base is given",
    {
      "a.kt": "class CartPresenter {\n  fun «reloadPrices¦reload»() {}\n}\n",
      "b.kt": "class Page : Screen<CartPresenter>() {\n  fun f() = presenter.reloadPrices() }\n",
    },
  ],
  [
    "a builder whose base gives the subclass back",
    {
      "Base.java": "class Base<B extends Base<B>> { B open() {} }\n",
      "Maker.java": "class Maker extends Base<Maker> {\n  void «stop¦halt»() {}\n}\n",
      "Use.java": "class Use { void f() { new Maker().open().stop(); } }\n",
    },
  ],
])("a call is followed through %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([lastLine(files)]);
});

test("a Kotlin class that delegates an interface need not implement its new member", async () => {
  const files = {
    "a.kt": "interface Sink {\n  fun put()\n«¦  fun flush()\n»}\n",
    "b.kt": "class Loud(val to: Sink) : Sink by to {\n  override fun put() {}\n}\n",
  };
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});

test("a check that hands its argument back is no call of a method of that name", async () => {
  const files = {
    "Maker.java":
      'class Maker {\n  void owner(String owner) {\n«¦    checkNotNull(owner, "It is needed");\n»  }\n}\n',
  };
  expect(await brokenUses(...marked(files))).toEqual({ certain: [], doubtful: [] });
});
