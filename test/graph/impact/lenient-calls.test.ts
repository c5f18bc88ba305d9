// Calls that the language may accept although they do not fit: JavaScript's, and Ruby 2's last hash.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

const UPDATED = "f(1, «2¦2, 3»);\n";
const script = (head, rest, body = "g(«a¦a, c»);") => ({
  "a.js": `function f(${head}) { ${body} }\n${rest}\n`,
});
const documented = (tag, config, caller = "src/b.js") => ({
  "tsconfig.json": `{\n  "compilerOptions": {\n    "checkJs": ${config}\n  }\n}\n`,
  "src/a.js": `/**\n * @param {A} a\n«¦ * @param ${tag}\n» */\nexport function f(a«¦, c») { g(a«¦, c»); }\n`,
  [caller]: 'import { f } from "../src/a.js";\nf(1);\n',
});
const ruby = (head, call, others = {}) => ({
  ...others,
  "a.rb": `class A\n  def f(${head}); end\n  def g(x); ${call}; end; end\n`,
});
const RUBY_3 = { "a.gemspec": "  s.required_ruby_version = '>= 3.1'\n" };

const FINDINGS = [
  ["a parameter gives way to two", script("a, «model¦b, c»", `${UPDATED}f(4, 5);`)],
  ["parameters are bundled", script("a, «b, c¦{ b, c }»", "f(1, 2, 3);")],
  ["parameters become options", script("a, «b, c¦options = {}»", "f(1, 2, 3);")],
  ["checked JSDoc requires the argument", documented("{C} c", true)],
  [
    "a prototype's method has its parameters moved",
    {
      "a.js": "Cart.prototype.applyBulkDiscount = function («¦scope, »rate) { g(rate); };\n",
      "b.js": "(x) => x.applyBulkDiscount(1);\n",
    },
  ],
  ["Ruby 3 is required", ruby("«opts = {}¦**opts»", "f(x)", RUBY_3)],
  ["the argument's own parameter becomes a keyword", ruby("«deep¦deep:»", "f(x)")],
  ["more than a hash is left over", ruby("«a, b¦**opts»", "f(x, x)")],
];

const DOUBTS = [
  ["a parameter may only be renamed", script("a, «model¦b, c»", "f(4, 5);")],
  ["a parameter gets a like name", script("a, «model¦baseModel, c»", `${UPDATED}f(4, 5);`)],
  ["options are unpacked", script("«opts, b¦{ a }»", "f(1, 2);")],
  ["only a stored function needs it", script("a«¦, c»", "f(1);", "a.get = () => «a¦c».b;")],
  ["JSDoc is not checked", documented("{C} c", false)],
  ["JSDoc brackets the parameter", documented("{C} [c]", true)],
  ["JSDoc lets it be undefined", documented("{C | undefined} c", true)],
  ["the call is outside the checked tree", documented("{C} c", true, "tools/b.js")],
  ["Ruby 2 takes a hash for keywords", ruby("«opts = {}¦a: 1, **rest»", "f(x)")],
  ["Ruby 2 is pinned", ruby("«opts¦a:»", "f(x)", { ".ruby-version": "2.7.8\n" })],
  ["Ruby 2 takes keywords for a hash", ruby("a«¦, **opts»", "f(b: 1)")],
  ["a new Ruby call ends in a hash", ruby("**opts", "«¦f(x)»")],
];

test.each(FINDINGS)("it is a finding if %s", async (_, files) => {
  expect(await brokenUses(...marked(files))).toEqual({ certain: [lastLine(files)], doubtful: [] });
});

test.each(DOUBTS)("it is only a doubt if %s", async (_, files) => {
  const { certain, doubtful } = await brokenUses(...marked(files));
  expect(certain).toEqual([]);
  expect(doubtful).toHaveLength(1);
});

test("a name that is required and never used does no harm, but a missing file does", async () => {
  const user = 'const { a, b } = require("./lib.js");\na();\n';
  const files = { "lib.js": "exports.a = () => {};\n«exports.b = 1;\n¦»", "app.js": user };
  expect(await brokenUses(...marked(files))).toEqual({ certain: [], doubtful: ["app.js:1"] });
  const { certain } = await brokenUses(marked(files)[0], [["lib.js", null]]);
  expect(certain).toContain("app.js:1");
});
