// Broken calls in the usual idioms of each language, and the look-alikes that are only doubts.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

/** Marks lines that the change removes. */
const gone = (lines: string): string => `«${lines}\n¦»`;

const REQUIRES = 'const m = require("./m");\n';
const PARSES = `exports.a = 1;\n${gone("exports.parseHeader = () => {};")}`;
const POOL = `class Pool {\n${gone("  drain() {}")}}\n`;
const MODEL = "from lib import Model\nclass Order(Model):\n  a = 1\n";
const CATCH_ALL = "class App:\n  def __getattr__(self, k): return self.conf[k]\n";
const CLOSES = "from m import App\nApp().close_pool()\n";
const DUMPS = "package p\nfun f(x: File) { x.writeHeapDump() }\n";

test.each([
  [
    "a prototype in a namespace",
    {
      "m.js": `const my = {};\nmy.Auth = function () {};\n${gone("my.Auth.prototype.loadRules = function () {};")}`,
      "b.js": "(server) => server.auth.loadRules();\n",
    },
  ],
  [
    "a prototype that is a literal, on an object made from it",
    {
      "m.js": `function Query() {}\nQuery.prototype = {\n  a() {},\n${gone("  run: function () {},")}};\n`,
      "b.js": 'const Query = require("./m");\nconst q = new Query();\nq.run();\n',
    },
  ],
  [
    "a private method of a class that `extend` makes",
    {
      "m.js": `export const Layer = Base.extend({\n  a() {},\n${gone("  _updateZoom() {},")}});\n`,
      "b.js": "export const Tile = Layer.extend({ f() { this._updateZoom(); } });\n",
    },
  ],
  [
    "a function on the object that a module is",
    {
      "m.js": `var util = module.exports = {};\n${gone("util.escapeId = function () {};")}`,
      "b.js": `${REQUIRES}m.escapeId();\n`,
    },
  ],
  [
    "an exported instance",
    { "m.js": `${POOL}module.exports = new Pool();\n`, "b.js": `${REQUIRES}m.drain();\n` },
  ],
  [
    "a module that is spread into another",
    {
      "n.js": PARSES,
      "m.js": 'module.exports = { ...require("./n") };\n',
      "b.js": `${REQUIRES}m.parseHeader();\n`,
    },
  ],
  [
    "a module that another exports by name",
    {
      "n.js": PARSES,
      "m.js": 'module.exports = Object.freeze({ n: require("./n") });\n',
      "b.js": `${REQUIRES}m.n.parseHeader();\n`,
    },
  ],
  [
    "a default export that lists functions",
    {
      "m.js": "function merge(a«¦, b») { return a.x«¦ + b.x»; }\nexport default { merge };\n",
      "b.js": 'import utils from "./m.js";\nutils.merge(1);\n',
    },
  ],
  [
    "a default export with no name",
    { "m.ts": "export default (a: 1«¦, b: 2») => a;\n", "b.ts": 'import f from "./m";\nf(1);\n' },
  ],
  [
    "an object of functions in TypeScript",
    {
      "m.ts": `export const api = {\n  a() {},\n${gone("  get: () => 1,")}};\n`,
      "b.ts": 'import { api } from "./m";\napi.get();\n',
    },
  ],
  [
    "an object whose type JSDoc gives",
    { "m.js": POOL, "b.js": "/** @param {Pool} p */\nfunction f(p) { p.drain(); }\n" },
  ],
  [
    "an object that is used as that type nearby",
    {
      "m.js": `class Pool {\n  countIdle() {}\n${gone("  refill() {}")}}\n`,
      "b.js": "function f(p) {\n  p.countIdle();\n  p.refill(); }\n",
    },
  ],
  [
    "a callback that a promise replaces",
    {
      "m.js": "exports.stop = «function (done) { done(); }¦async function () {}»;\n",
      "b.js": `${REQUIRES}m.stop(() => {});\n`,
    },
  ],
  [
    "a signature, although another type's method would take the call",
    {
      "m.py": "class Reporter:\n  def summarize(self, a«¦, b»): pass\n",
      "n.py": "class Page:\n  def summarize(self, a): pass\n",
      "b.py": "def f(reporter): reporter.summarize(1)\n",
    },
  ],
  [
    "what `with` and a class method give",
    {
      "m.py": `class P:\n  @classmethod\n  def make(cls): return cls()\n  def __enter__(self) -> Self: ...\n${gone("  def close(self): pass")}`,
      "b.py": "from m import P\nwith P.make() as s: s.close()\n",
    },
  ],
  [
    "a long name under a library's base",
    {
      "m.py": MODEL + gone("  def mark_as_shipped(self): pass"),
      "b.py": "def f(order): order.mark_as_shipped()\n",
    },
  ],
  [
    "a renamed method under a library's base",
    {
      "m.py": `${MODEL}  def «ship¦post»(self):\n    self.a = 2\n    return 1\n`,
      "b.py": "from m import Order\nOrder().ship()\n",
    },
  ],
  [
    "a method beside a `__getattr__`",
    { "m.py": CATCH_ALL + gone("  def close_pool(self): pass"), "b.py": CLOSES },
  ],
  [
    "a method that names itself in a warning",
    {
      "a.rb": `class Link\n${gone("  def token_auth; warn 'token_auth is old'; end")}end\n`,
      "b.rb": "f { |link| link.token_auth }\n",
    },
  ],
  [
    "RSpec's implied subject",
    {
      "a.rb": `class Job\n${gone("  def run; end")}end\n`,
      "b_spec.rb": "describe(Job) { it { subject.run } }\n",
    },
  ],
  [
    "a loop's variable in PHP",
    {
      "Cart.php": `<?php\nclass Cart {\n${gone("  function getTotal() {}")}}\n`,
      "b.php": "<?php\nforeach ($all as $cart) $cart->getTotal();\n",
    },
  ],
  [
    "a subclass's method, on an object that is narrowed to it",
    {
      "Image.php": `<?php\nclass Node {}\nclass Image extends Node {\n${gone("  function getAlt() {}")}}\n`,
      "b.php": "<?php\nfunction f(Node $n) { if ($n instanceof Image) $n->getAlt(); }\n",
    },
  ],
  [
    "an exception's factory",
    {
      "Bad.php": `<?php\nclass Bad extends \\RuntimeException {\n${gone("  static function at() {}")}}\n`,
      "b.php": "<?php\n/** @throws Bad */\nfunction f() { throw Bad::at(); }\n",
    },
  ],
  [
    "an extension in Kotlin",
    { "a.kt": `package p\n${gone("fun File.writeHeapDump() {}")}fun z() {}\n`, "b.kt": DUMPS },
  ],
  [
    "a function that is called in a Kotlin lambda",
    {
      "a.kt": "package p\nfun computeScale(a: Int«¦, b: Int») {}\n",
      "b.kt": "package p\nfun f() = runTest { computeScale(1) }\n",
    },
  ],
  [
    "a method that calls itself on its children",
    {
      "m.js": `class Suite {\n${gone("  walkTests() { this.all.forEach((suite) => suite.walkTests()); }")}}\n`,
      "b.js": "(suite) => suite.walkTests();\n",
    },
  ],
  [
    "a module that holds another's text",
    {
      "m.js": `exports.a = write(\`module.exports = {}\`);\n${gone("exports.run = () => {};")}`,
      "b.js": `${REQUIRES}m.run();\n`,
    },
  ],
])("it is a finding for %s", async (_, files) => {
  expect(await brokenUses(...marked(files))).toEqual({ certain: [lastLine(files)], doubtful: [] });
});

test.each([
  [
    "a patch of a library's object",
    {
      "m.js": `const fs = require("fs");\n${gone("fs.copyTree = function () {};")}`,
      "b.js": "(fs) => fs.copyTree();\n",
    },
  ],
  [
    "a method that is called only if it is there",
    { "m.js": POOL, "b.js": "(pool) => pool.drain?.();\n" },
  ],
  [
    "a function that asks which argument is its callback",
    {
      "m.js":
        "exports.send = function («¦options, »done) { «¦if (typeof options === 'function') a(); »};\n",
      "b.js": `${REQUIRES}m.send(() => {});\n`,
    },
  ],
  [
    "a method that does what the `__getattr__` does",
    {
      "m.py": CATCH_ALL + gone("  def close_pool(self): return self.conf['close_pool']()"),
      "b.py": CLOSES,
    },
  ],
  [
    "a `__getattr__` that the change adds",
    {
      "m.py": "class App:\n«  def close_pool(self): pass¦  def __getattr__(self, k): pass»\n",
      "b.py": CLOSES,
    },
  ],
  [
    "a getter under a library's base",
    {
      "m.py": MODEL + gone("  def get_absolute_url(self): pass"),
      "b.py": "def f(order): order.get_absolute_url()\n",
    },
  ],
  [
    "an accessor that a generator may write for another class",
    {
      "Cart.java": `class Cart {\n${gone("  int getOwnerAccountId() {}")}}\n`,
      "B.java": "class B { void f() { g(x -> x.getOwnerAccountId()); } }\n",
    },
  ],
  [
    "an extension of a standard type in Kotlin",
    { "a.kt": `package p\n${gone("fun String.writeHeapDump() {}")}fun z() {}\n`, "b.kt": DUMPS },
  ],
  [
    "a call that a wrapper passes on",
    {
      "a.rb": "class OldPrinter\n  def dump_totals«¦(event)»\n    @printer.dump_totals; end; end\n",
    },
  ],
  [
    "a Ruby class that may only be reopened",
    { "patch.rb": gone("class Target\n  def label; end\nend"), "b.rb": "Target.new\n" },
  ],
  [
    "a Ruby method that called an inherited one",
    {
      "a.rb": `module Safe\n${gone("  def prune; super rescue {}; end")}  def f; prune; end; end\n`,
    },
  ],
  [
    "a Ruby module that now includes a library's",
    {
      "actor.rb":
        "module Actor\n«  def defer; end¦  def self.included(k) = k.send(:include, Lib)»\nend\n",
      "b.rb": "class Job\n  include Actor\n  def f; defer; end; end\n",
    },
  ],
  [
    "a Ruby method that moves to a gem with its test",
    {
      "warnings.rb": `module App\n${gone("  def self.warn_with(a); end")}end\n`,
      "boot.rb": "«¦require 'support/warnings'»\n",
      "a_spec.rb": `${gone("App.warn_with(1)")}a = 1\n`,
      "b.rb": "App.warn_with(1)\n",
    },
  ],
  [
    "a class that PHP imports and never uses",
    {
      "Cart.php": `<?php\nnamespace Shop;\n${gone("class Cart {}")}`,
      "b.php": "<?php\nuse Shop\\Cart;\n",
    },
  ],
])("it is only a doubt for %s", async (_, files) => {
  expect(await brokenUses(...marked(files))).toEqual({ certain: [], doubtful: [lastLine(files)] });
});

test("a class that becomes a CommonJS module is still its default export", async () => {
  const files = {
    "m.js": "class A {}\n«export default A¦module.exports = A»;\n",
    "b.js": 'import A from "./m.js";\nnew A();\n',
  };
  expect(await brokenUses(...marked(files))).toEqual({ certain: [], doubtful: [] });
});

test("a module that exports through another name for `exports` may have any name", async () => {
  const files = {
    "m.js": "var Sql = exports;\nSql.quote = function () {};\n",
    "b.js": '«¦const { quote } = require("./m");\nquote();\n»',
  };
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});

test("a folder without an index is what its `package.json` names", async () => {
  const files = {
    "package.json": '{ "main": "index.js" }\n',
    "index.js": 'module.exports = require("./lib");\n',
    "lib/index.js": "exports.a = 1;\n",
    "test/a.js": 'const { a } = require("..");\nuse(a);\n',
  };
  const edits = [
    ["index.js", null],
    ["package.json", "index.js", "lib/index.js"],
  ];
  expect(await brokenUses(files, edits)).toEqual({ certain: [], doubtful: [] });
});

test("a function that becomes `async` may drop a callback that it never called", async () => {
  const files = {
    "m.js": "exports.end = «function (res, next)¦async function (res)» { res.end(); };\n",
    "b.js": `${REQUIRES}m.end(1, () => {});\n`,
  };
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});
