// What only looks like a way for a broken use to work is no reason to keep quiet. Each case stands
// beside its twin, in which the reason is real.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";
import { expectMarkedLines } from "../../support/marked-lines.ts";

const python = (rest, base = "", name = "refund") => ({
  "m.py": `class Cart${base}:\n«  def ${name}(self): pass\n¦»${rest}`,
  "b.py": `from m import Cart\nCart().${name}()\n`,
});
const script = (rest) => ({
  "cart.js": `export class Cart {\n«  refund() {}\n¦»${rest}}\n`,
  "b.js": 'import { Cart } from "./cart.js";\nnew Cart().refund();\n',
});
const java = (head, name) => ({
  "Cart.java": `${head} {\n«  public void ${name}(int a) {}\n¦»}\n`,
  "B.java": `class B { void f(Cart cart) { cart.${name}(1); } }\n`,
});
const php = (head, body, name = "refund") => ({
  "Cart.php": `<?php\n${head} {\n«  function ${name}() {}\n¦»${body}}\n`,
  "b.php": `<?php\nfunction f(Cart $cart) { $cart->${name}(); }\n`,
});
const go = (name) => ({
  "go.mod": "module shop\n",
  "cart.go": `package shop\nimport "x.org/ui"\ntype Cart struct{ ui.Box }\n«func (c Cart) ${name}() {}\n¦»`,
  "b.go": `package shop\nfunc f(c Cart) { c.${name}() }\n`,
});
const tried = (lines) => ({
  "m.py": "def total(«¦rate»): pass\n",
  "b.py": `import m\ntry:\n  ${lines}\n`,
});
const tested = (head) => ({
  "cart.js": "«export function total() {}\n¦»export const a = 1;\n",
  "b.js": `import * as cart from "./cart.js";\n${head}\n  cart.total()); \n`,
});
const qt = (widget) => ({
  "cart.h": "class CartView {\npublic:\n«  void dropCoupon();\n¦»};\n",
  "page.ui": `<ui><widget class="${widget}" name="cartView"/><class>CartView</class></ui>\n`,
  "page.cpp":
    '#include "cart.h"\nclass Page { Ui::Page *ui; void f(); };\nvoid Page::f() { ui->cartView->dropCoupon(); }\n',
});
const withMacro = (name) => ({
  "cart.h": `class Cart {\npublic:\n«  void refund();¦  ${name}(Cart)»\n};\n`,
  "b.cpp": '#include "cart.h"\nvoid f(Cart c) { c.refund(); }\n',
});
const inTests = (type) => ({
  "test/log.js": `export class ${type} {\n«  discardDebugLines() {}\n¦»}\n`,
  "test/a.test.js": "it((logger) => logger.discardDebugLines());\n",
});
const recursive = (name) => ({
  "m.py": `class Cart:\n«  def ${name}(self): return self.inner().${name}()\n¦»  pass\n`,
  "b.py": `def f(x): x.${name}()\n`,
});
const cast = (lines) => ({
  "Cart.kt": "class Cart {\n«  fun close() {}\n¦»}\n",
  "Page.kt": `fun f(item: Any) {\n  ${lines}\n  cart.close() }\n`,
});
const onThis = (other) => ({
  "other.js": `${other} { refund() {} }\n`,
  "cart.js": "export class Cart {\n«  refund() {}\n¦»  pay() { this.refund(); } }\n",
});

test.each([
  [
    "a string in an ordinary function",
    python('  def log(self): print("refund")\n'),
    python('  def log(self): install(type("X", (), {"refund": 1}))\n'),
  ],
  [
    "members that are set by computed names",
    python("  def load(self, a): self.__dict__.update(a)\n"),
    python("  def __getattr__(self, a): pass\n"),
  ],
  [
    "the same in a script",
    script("  set(key, value) { this[key] = value; }\n"),
    script("  constructor() { return new Proxy(this, handler); }\n"),
  ],
  [
    "a standard collection as a base",
    python("  pass\n", "(abc.MutableMapping)", "set_rate"),
    python("  pass\n", "(abc.MutableMapping)", "setdefault"),
  ],
  [
    "a standard stream as a base",
    java("class Cart extends FilterOutputStream", "writeInt"),
    java("class Cart extends FilterOutputStream", "write"),
  ],
  [
    "a library's base, under a name of four words",
    php("class Cart extends \\Lib\\Model", "", "getCouponsForGuest"),
    php("class Cart extends \\Lib\\Model", "", "getRouteKey"),
  ],
  [
    "a library's base, under two telling words that are no hook's",
    python("  pass\n", "(lib.Model)", "drop_coupon"),
    python("  pass\n", "(lib.Model)", "before_checkout"),
  ],
  ["another package's type, under a name in lower case", go("redraw"), go("Redraw")],
  [
    "a trait whose method gets another name",
    php("trait Pays { function pay() {} }\nclass Cart", "  use Pays { pay as settle; }\n"),
    php("trait Pays { function pay() {} }\nclass Cart", "  use Pays { pay as refund; }\n"),
  ],
  [
    "a handler of another error",
    tried("pass\nexcept ImportError:\n  m.total()"),
    tried("import fast\nexcept ImportError:\n  m.total()"),
  ],
  [
    "a test's title that speaks of throwing",
    tested('it("throws the total away", () =>'),
    tested("assert.throws(() =>"),
  ],
  ["a macro that only forbids copies", withMacro("Q_DISABLE_COPY"), withMacro("ADD_MEMBERS")],
  ["a test's class that is no fake", inTests("TestLogger"), inTests("MockLog")],
  [
    "a call of a private name in the method itself",
    recursive("_list_coupon_codes"),
    recursive("list_coupon_codes"),
  ],
  [
    "a cast that declares the object",
    cast("val cart = item as Cart"),
    cast("val cart = Cart()\n  cart as Open"),
  ],
  ["a form that Qt generates", qt("CartView"), qt("QListView")],
  [
    "another class's method of the name",
    onThis("export class Till"),
    onThis("export class Till extends mixin(Cart)"),
  ],
])("%s", async (_, broken, twin) => {
  expect((await brokenUses(...marked(broken))).certain).toEqual([lastLine(broken)]);
  expect((await brokenUses(...marked(twin))).certain).toEqual([]);
});

test.each([
  [
    "a comment whose lines have no stars",
    java("/**\n   See #refund for more.\n */\nclass Cart", "refund"),
  ],
  [
    "a callable that names the method",
    php("class Cart", "  function all() { return [self::class, 'refund']; }\n"),
  ],
  [
    "a declaration of the member for TypeScript",
    { "types.d.ts": "export interface Cart { refund(): void }\n", ...script("") },
  ],
  [
    "a variable with the name of an import",
    {
      "go.mod": "module shop\n",
      "cart.go": "package shop\ntype Cart struct{}\n«func (c Cart) Refund() {}\n¦»",
      "b.go": 'package shop\nimport "context"\nfunc f() { context := Cart{}; context.Refund() }\n',
    },
  ],
  [
    "a test of the object whose method gives the receiver",
    {
      "Cart.php":
        "<?php\nclass Cart {\n«  function close() {}\n¦»}\nclass Shop { function cart(): Cart {} }\n",
      "b.php": "<?php\nfunction f(Shop $s) { if ($s instanceof Open) $s->cart()->close(); }\n",
    },
  ],
  [
    "a type in quotes",
    {
      "m.py": "class Cart:\n«  def close(self): pass\n¦»  pass\n",
      "b.py": 'from m import Cart\ncast("Cart", x).close()\n',
    },
  ],
  [
    "a standard trait",
    {
      "Cargo.toml": '[package]\nname = "shop"\n',
      "src/cart.rs":
        "pub struct Cart;\n«impl Cart { pub fn get_rate(&self) {} }¦impl From<u8> for Cart { fn from(_: u8) -> Self { Cart } }»\n",
      "src/lib.rs": "mod cart;\nfn f(cart: cart::Cart) { cart.get_rate(); }\n",
    },
  ],
  [
    "a library's function that is asked for the type",
    {
      "Cart.kt": "class CartModel {\n«  fun togglePin() {}\n¦»}\n",
      "Page.kt":
        "import lib.screenModel\nfun f() {\n  val model = screenModel<CartModel>()\n  model.togglePin() }\n",
    },
  ],
  [
    "a library's type, for an extension that only changes",
    {
      "Text.cs":
        "static class Text { public static void RemoveMarkup(this string s«¦, int n») {} }\n",
      "B.cs": "class B { void F() { Read().RemoveMarkup(); } }\n",
    },
  ],
  [
    "an extension with the name of a static method",
    {
      "Cart.cs":
        "class Cart { public static void IsOpen(«int a¦») {} }\n«¦static class X { public static void IsOpen(this int a) {} }»\n",
      "B.cs": "class B { void F() { Cart.IsOpen(1); } }\n",
    },
  ],
  [
    "a library's namespace, for a name that has its own",
    {
      "cart.h": "namespace shop {\nvoid open();\n«void refund();\n¦»}\n",
      "b.cpp": '#include "cart.h"\nusing namespace lib::literals;\nvoid f() { shop::refund(); }\n',
    },
  ],
  [
    "a trace that is lost, under a name of four words",
    {
      "cart.h": "class Cart {\npublic:\n«  void dropCouponsOfGuest();\n¦»};\n",
      "b.cpp": '#include "cart.h"\nvoid f() { auto x = a ? b : c; x->dropCouponsOfGuest(); }\n',
    },
  ],
])("%s is no excuse", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([lastLine(files)]);
});

test("the import of a companion's extension is of that extension, and no other", async () => {
  await expectMarkedLines({
    "Cart.kt":
      "package shop\nclass Cart {\n  companion object {\n«    fun Order.toCartOfGuest() {}\n¦»  }\n}\nclass Order\n",
    "Page.kt": `package page
import shop.Order
import shop.Cart.Companion.toCartOfGuest // broken
fun f(order: Order) { order.toCartOfGuest() } // broken
`,
  });
});
