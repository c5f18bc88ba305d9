// Valid changes that look like broken ones. Each case stands beside its twin, which is broken.

import { describe, expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

async function expectOnlyTwinBroken(_, valid, twin) {
  expect((await brokenUses(...marked(valid))).certain).toEqual([]);
  expect((await brokenUses(...marked(twin))).certain).toEqual([lastLine(twin)]);
}

describe("a test's parameter is not the fixture of a conftest.py", () => {
  const fixture = (type, head = "@pytest.fixture", name = "store") =>
    `from shop import ${type}\n${head}\ndef ${name}():\n  return ${type}()\n`;
  const tested = (above, others = {}, head = "def test_it(store):") => ({
    "shop.py":
      "class Cart:\n  def close(self«¦, force»): pass\nclass Till:\n  def close(self): pass\n",
    "conftest.py": fixture("Cart"),
    "tests/shared.py": fixture("Till"),
    ...others,
    "tests/test_it.py": `${above}\n${head}\n    store.close()\n`,
  });
  const inClass = (head) => tested(head, {}, "  def test_it(self, store):");
  const inConftest = (text) => tested("", { "tests/conftest.py": text });
  const LONG = '@pytest.fixture(\n  scope="module",\n)';
  const STACKED = "@pytest.fixture\n@mock_aws";
  const named = (name) => fixture("Till", `@pytest.fixture(name="${name}")`, "make");

  test.each([
    ["under a head of several lines", tested(fixture("Till", LONG)), tested(fixture("Cart", LONG))],
    ["under two decorators", tested(fixture("Till", STACKED)), tested(fixture("Cart", STACKED))],
    ["where another takes its name", tested(named("store")), tested(named("till"))],
    [
      "where another is imported",
      tested("from tests.shared import (\n  store,\n)"),
      tested("from tests.shared import Till"),
    ],
    [
      "where a nearer one imports all of a module",
      inConftest("from tests.shared import *\n"),
      inConftest("import tests.shared\n"),
    ],
    ["where a base may have another", inClass("class TestIt(Base):"), inClass("class TestIt:")],
    [
      "where the class is patched",
      inClass('@patch("a.b")\nclass TestIt:'),
      inClass("@pytest.mark.slow\nclass TestIt:"),
    ],
    ["where a decorator may give it values", tested("@all_tills"), tested("@pytest.mark.slow")],
    [
      "where a keyword names it for parametrize",
      tested('@pytest.mark.parametrize(argnames="store", argvalues=TILLS)'),
      tested('@pytest.mark.parametrize(argnames="size", argvalues=SIZES)'),
    ],
    [
      "where that yields the items of an object",
      inConftest(fixture("Cart").replace("return", "yield from")),
      inConftest(fixture("Cart").replace("return", "yield")),
    ],
  ])("%s", expectOnlyTwinBroken);
});

describe("an object is of another type", () => {
  const rust = (method, rest) => ({
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": `struct Cart;\nimpl Cart { fn ${method}«¦, force: bool») {} }\n${rest}\n`,
  });
  const derefs = (target, method, call) =>
    rust(
      method,
      `#[derive(new)]\nstruct Shared(u8);\nimpl Deref for Shared { type Target = ${target}; }\nfn f(x: Shared) { ${call}; }`,
    );
  const held = (type) =>
    rust(
      "take(&self",
      `enum Event { Paid(${type}) }\nfn f(e: Event) {\n  if let Event::Paid(x) = e { x.take(); } }`,
    );
  const overloaded = (base) => ({
    "Cart.java": "class Cart { void close(«¦boolean force») {} }\n",
    "Base.java": `class Base { ${base} }\n`,
    "Shop.java": `class Shop extends Base {\n  void each(int most, Consumer<Cart> use) {}\n  void f() { each(${base ? "" : "1, "}x -> x.close()); } }\n`,
  });
  const narrowed = (tested) => ({
    "m.py":
      "class Cart:\n  def close(self«, a=1¦»): pass\nclass Big(Cart):\n  def close(self, a=1): pass\nclass Shop:\n  def cart(self) -> Cart: pass\n",
    "b.py": `from m import *\ndef f(s: Shop):\n  if isinstance(${tested}, Big):\n    s.cart().close(1)\n`,
  });
  const extended = (name) => ({
    "Text.cs": `static class Text { public static void ${name}(this StringBuilder s, string a«¦, int n») {} }\n`,
    "B.cs": `class B { void F(Lib x) { x.Out.${name}("a"); } }\n`,
  });

  test.each([
    [
      "a lock that a type derefs to",
      derefs("Mutex<Cart>", "lock(&self", "x.lock()"),
      derefs("Cart", "lock(&self", "x.lock()"),
    ],
    [
      "a type that derefs, in a call with no object",
      derefs("Cart", "new(a: u8", "Shared::new(1)"),
      derefs("Cart", "new(a: u8", "Cart::new(1)"),
    ],
    ["an option in a variant", held("Option<Cart>"), held("Cart")],
    [
      "what a base's overload hands to a lambda",
      overloaded("void each(Consumer<Reader> use) {}"),
      overloaded(""),
    ],
    ["a method's result that is tested", narrowed("s.cart()"), narrowed("s")],
    ["a library's, with an extension's name", extended("WriteLine"), extended("WriteMarkup")],
  ])("%s", expectOnlyTwinBroken);
});

describe("a removed name lives on", () => {
  const script = (rest, others = {}, made = "new Cart()") => ({
    "cart.js": `export class Cart {\n«  refund() {}\n¦»${rest}\n`,
    ...others,
    "b.js": `import { Cart } from "./cart.js";\nconst cart = ${made};\ncart.refund();\n`,
  });
  const plugged = (name) =>
    script("  constructor() { for (const k in api) this[k] = api[k]; } }", {
      "api.js": `export function pay() {}\n«¦export function ${name}() {}\n»`,
    });
  const configured = (name) =>
    script("  constructor(o) { Object.assign(this, o); } }", {}, `new Cart({ ${name}: () => 1 })`);
  const forwarded = (name) =>
    script(`  init() {\n    forward(this, ["pay"«¦, "${name}"»]);\n  } }`);
  const mixed = (line) => ({
    "pays.js": "export class Pays { «¦refund() {}» }\n",
    "index.js": `${line}\n`,
    "cart.js": "export class Cart {\n«  refund() {}\n¦»  pay() { this.refund(); } }\n",
  });
  const model = (name, object = "Cart()") => ({
    "m.py": `class Cart(lib.Model):\n«  def ${name}(self): pass\n¦»  def pay(self): ${object}.${name}()\n`,
  });
  const column = (body) => ({
    "cart.rb": `class Cart < Lib::Record\n«  def last_coupon_used_at\n    ${body}\n  end\n¦»end\n`,
    "b.rb": "Cart.new.last_coupon_used_at()\n",
  });
  const compiled = (line) => ({
    "util.js": `Object.defineProperty(exports, "__esModule", {});\n${line}\n«exports.debounce = function () {};\n¦»`,
    "b.js": 'const util = require("./util.js");\nutil.debounce();\n',
  });
  const namespaced = (outside, inside) => ({
    "cart.h": `${outside}\nnamespace shop {\n${inside}\nvoid open();\n«void refund();\n¦»}\nvoid f() { shop::refund(); }\n`,
  });

  test.each([
    ["in a module that the class copies", plugged("refund"), plugged("ship")],
    ["in the options that the class copies", configured("refund"), configured("ship")],
    ["in a list that a function hands on", forwarded("refund"), forwarded("ship")],
    ["in a class that is mixed in", mixed("applyMixins(Cart, [Pays]);"), mixed("new Cart(Pays);")],
    ["in a framework's base", model("full_clean"), model("drop_coupon")],
    [
      "as what a framework makes of a field",
      model("get_payment_status_display"),
      model("get_payment_status_color"),
    ],
    [
      "as a long hook that the class calls",
      model("get_paginated_response_schema", "self"),
      model("drop_expired_guest_coupons", "self"),
    ],
    ["as a column", column("self[:last_coupon_used_at]"), column("coupons.last")],
    [
      "in a library whose exports are copied",
      compiled("for (const key in lib) exports[key] = lib[key];"),
      compiled(""),
    ],
    [
      "in a namespace that its own one uses",
      namespaced("", "using namespace lib;"),
      namespaced("using namespace lib;", ""),
    ],
  ])("%s", expectOnlyTwinBroken);
});

test("the code between two strings is read for an expected failure", async () => {
  const tested = (verb) => ({
    "m.js": "export const a = 1;\n«export function old() {}¦»\n",
    "b.js": `import * as m from "./m.js";\nit("old", () => assert.${verb}(() => m.old(), "gone"));\n`,
  });
  await expectOnlyTwinBroken("", tested("throws"), tested("ok"));
});
