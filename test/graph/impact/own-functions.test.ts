// Removed functions that no library can have taken over, each beside one that a library may have.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

const UPGRADE = { "a.csproj": '<PackageReference Include="Web" Version="«1¦2».0" />\n' };
const extension = (head: string, call: string, build = {}) => ({
  ...build,
  "Cart.cs": "public class Cart {}\n",
  "X.cs": `public static class X {\n«  public static void ${head} {}\n¦»}\n`,
  "A.cs": `class A { void F(string text, IHost host, Cart cart) { ${call}; } }\n`,
});
const inRust = (holder: string, method = "pub fn") => ({
  "Cargo.toml": '[package]\nname = "shop"\n[dependencies]\nwidth = "«1¦2»"\n',
  "src/theme.rs": `pub struct Theme;\nimpl Default for Theme {}\n${holder} {\n«    ${method} toolbar(&self) {}\n¦»}\n`,
  "src/lib.rs":
    "mod theme;\nuse theme::Theme;\nuse width::Width;\nfn f(t: Theme) { t.toolbar(); }\n",
});
const adapter = (other: string) => ({
  "Rows.java": `class Rows extends Adapter {\n  ${other} public int count() {}\n«  public void setHeader() {}\n¦»}\n`,
  "Page.java": "class Page { void f(Rows rows) { rows.setHeader(); } }\n",
});
const besideWildcard = (type: string) => ({
  "a.kt": `class Cart\n«fun openBasket(of: ${type}) {}\n¦»`,
  "b.kt": "import lib.*\nfun f() = openBasket(load())\n",
});
const inHelper = (name: string) => ({
  "helper.rb": `module Helper\n  include Web::Tags\n«  def ${name}(a)\n  end\n¦»end\n`,
  "page.rb": `class Page < Web::View\n  include Helper\n  def show; ${name}(1); end; end\n`,
});
const inSpec = (object: string) => ({
  "tests/PoolMock.php": "<?php\nclass PoolMock {\n«  function queueNextReply() {}\n¦»}\n",
  "tests/PoolTest.php": `<?php\nfunction check(${object}) { ${object}->queueNextReply(); }\n`,
});
const inFault = (name: string) => ({
  "Fault.java": `class Fault extends RuntimeException {\n«  public void ${name}(Exception e) {}\n¦»}\n`,
  "Use.java": `class Use { void f(Fault fault) { fault.${name}(null); } }\n`,
});

test.each([
  [
    "an extension that takes one of our types",
    extension("UseBasket(this IHost h, Cart c)", "host.UseBasket(cart)", UPGRADE),
  ],
  [
    "an extension of text that .NET lacks",
    extension("ScreenWidth(this string s)", "text.ScreenWidth()"),
  ],
  ["a function that takes one of our types, beside a wildcard", besideWildcard("Cart")],
  [
    "a method of a type that a macro declares",
    {
      "src/a.rs": "make!(Limits);\nimpl Limits {\n«    pub fn check_upper_bound(&self) {}\n¦»}\n",
      "src/lib.rs": "mod a;\nfn f() { let limits = load(); limits.check_upper_bound(); }\n",
    },
  ],
  [
    "a function of a crate that the manifest renames",
    {
      "net/Cargo.toml": '[package]\nname = "shop-net"\n',
      "net/src/lib.rs": "«pub fn caps() {}¦»\n",
      "app/Cargo.toml":
        '[package]\nname = "app"\nedition = "2021"\n[dependencies]\nwire = { package = "shop-net", path = "../net" }\n',
      "app/src/lib.rs": "fn f() { wire::caps(); }\n",
    },
  ],
  [
    "a method in an `impl` that names its type by a path",
    {
      "src/size.rs": "impl super::Window {\n    pub fn «grow¦widen»(&self) {}\n}\n",
      "src/lib.rs": "mod size;\npub struct Window;\nimpl Window { fn f(&self) { self.grow(); } }\n",
    },
  ],
  [
    "a method that shares its name with another module's function",
    {
      "wait.js": "export function waitForPageDrawn(page) {}\n",
      "manager.js":
        "export class EditorManager {\n  «waitForPageDrawn¦waitForEditors»(page) {}\n}\n",
      "notes.js": "export function show(editorManager) { editorManager.waitForPageDrawn(1); }\n",
    },
  ],
  ["a fake's method, on what is named as the fake", inSpec("$poolMock")],
  ["a method that Java's exceptions lack", inFault("addError")],
  [
    "an assertion that is not spelled as those of `unittest` are",
    {
      "test_a.py":
        "import unittest\nclass T(unittest.TestCase):\n«    def assert_same(self): pass\n¦»    def test_a(self): self.assert_same()\n",
    },
  ],
  ["a method of our own struct, as a crate is upgraded", inRust("impl Theme")],
  ["a method that does not override, in a file that marks those that do", adapter("@Override")],
  [
    "a method that is `pub(super)`",
    {
      "src/bar.rs":
        "pub struct Bar;\nimpl Bar {\n«    pub(super) fn draw_label_above(self) {}\n¦»}\n",
      "src/lib.rs": "mod bar;\nfn f() { for bar in bars() { bar.draw_label_above(); } }\n",
    },
  ],
])("%s is missed", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([lastLine(files)]);
});

test.each([
  [
    "an extension with only a library's types",
    extension("UseBasket(this IHost h, string s)", "host.UseBasket(text)"),
  ],
  [
    "an extension of text that .NET has",
    extension("ReplaceLineEndings(this string s)", "text.ReplaceLineEndings()"),
  ],
  [
    "an extension of text, as a package is upgraded",
    extension("ScreenWidth(this string s)", "text.ScreenWidth()", UPGRADE),
  ],
  ["a function that takes a standard type, beside a wildcard", besideWildcard("String")],
  [
    "a method that a trait gives to references of all types",
    {
      "src/a.rs":
        "pub trait Draw { fn draw_boxed(&self); }\nimpl<W> Draw for &W { fn draw_boxed(&self) {} }\n",
      "src/lib.rs":
        "mod a;\nuse a::Draw;\nstruct Note;\n«impl Note { fn draw_boxed(&self) {} }\n¦»fn f(n: &Note) { n.draw_boxed(); }\n",
    },
  ],
  ["a method with a long name, below a library's base", inHelper("assert_matches_whole_pattern")],
  ["a fake's method, on what may be the real thing", inSpec("$pool")],
  ["a method that Java's exceptions have", inFault("addSuppressed")],
  [
    "a trait's method that passed its call on, beside a library's base",
    {
      "Words.php":
        "<?php\ntrait Words {\n«  function ageForHumans() { return $this->style()->ageForHumans($this); }\n¦»}\n",
      "Day.php": "<?php\nclass Day extends \\Clock\\Day { use Words; }\n",
      "use.php": "<?php\nfunction f(Day $day) { $day->ageForHumans(); }\n",
    },
  ],
  ["a method in a file that marks no override", adapter("")],
])("%s is only a doubt", async (_, files) => {
  expect(await brokenUses(...marked(files))).toEqual({ certain: [], doubtful: [lastLine(files)] });
});

test.each([
  [1, 1],
  [20, 0],
])(
  "a method that a base may have, and that %i files keep, gives %i findings",
  async (users, count) => {
    const use = (name: string, call: string) =>
      `<?php\nclass ${name} extends Base { function f() {\n${call}\n} }\n`;
    const call = "$this->assertWholePattern();";
    const files = {
      "Base.php":
        "<?php\nclass Base extends \\Unit\\Base {\n«  function assertWholePattern() {}\n¦»}\n",
      "Edited.php": use("Edited", `«${call}¦»`),
      ...Object.fromEntries(
        Array.from({ length: users }, (_, n) => [`U${n}.php`, use(`U${n}`, call)]),
      ),
    };
    expect((await brokenUses(...marked(files))).certain).toHaveLength(count);
  },
);
