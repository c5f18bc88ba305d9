// How the graph follows imports and exports, seen through the findings that depend on it.

import { expect, test } from "vitest";
import { alarms, marked } from "../support/alarms.ts";

test.each([
  [
    "B.java",
    "package com.shop.app;\n«¦import com.shop.lib.Kart;\n»class B {}\n",
    "com/shop/lib/Cart.java",
    "package com.shop.lib;\nclass Cart {}\n",
  ],
  [
    "B.php",
    "<?php namespace Shop\\App;\n«¦use Shop\\Lib\\Kart;\nnew Kart();\n»",
    "Cart.php",
    "<?php\nnamespace Shop\\Lib;\nclass Cart {}\n",
  ],
])("an alarm for a new import of a missing class in %s", async (path, text, other, otherText) => {
  expect(await alarms(...marked({ [path]: text, [other]: otherText }))).toEqual([`${path}:2 <-`]);
});

test.each([
  "var LIMITS = 1;\nfunction f() {} export { LIMITS };\n",
  "function f() {} export const LIMITS = 1;\n",
  'function f() {} export * from "./c.js";\n',
  "var LIMITS = 1;\nexport\n{ LIMITS };\n",
  "export\nconst LIMITS = 1;\n",
])("an export is seen wherever its line breaks: %j", async (text) => {
  const added = [["b.js", 'import { LIMITS } from "./a.js";\n']];
  expect(await alarms({ "a.js": text, "c.js": "export const LIMITS = 1;\n" }, added)).toEqual([]);
});

test("a package's entry beside src/ is the one that is built", async () => {
  const files = {
    "package.json": '{"workspaces": ["packages/*"]}',
    "packages/core/package.json": '{"name": "core", "main": "dist/index.js"}',
    "packages/core/index.ts": 'export * from "./src/index.js";\nexport const extra = 1;\n',
    "packages/core/src/index.ts": "export const usual = 1;\n",
    "packages/app/a.ts":
      '«¦import { extra, usual } from "core";\nimport { absent } from "core";»\n',
  };
  expect(await alarms(...marked(files))).toEqual(["a.ts:2 <-"]);
});

test.each([
  ["class A { constructor(«¦n: number») {} }", "new A();"],
  ["function A(«¦n: number») {}", "A();"],
])("`export default %s` is followed through a re-export", async (declaration, call) => {
  const files = {
    "A.ts": `export default ${declaration}\n`,
    "index.ts":
      "export { default as A } from './A.js';\n«¦export { default as B } from './A.js';»\n",
    "use.ts": `import { A } from "./index.js";\n${call}\n`,
  };
  expect(await alarms(...marked(files))).toEqual(["A.ts:1 <- use.ts:2"]);
});

test.each(["export{s as t};", 'export*from"./c.js";'])(
  "an export is seen after a semicolon: %s",
  async (text) => {
    const files = {
      "a.js": '«¦import { t } from "./b.js";»\n',
      "b.js": `const s=1;${text}\n`,
      "c.js": "export const t = 1;\n",
    };
    expect(await alarms(...marked(files))).toEqual([]);
  },
);

test("the members of a class that may have moved to a dependency are doubted with it", async () => {
  const files = {
    "pom.xml": "<project/>\n",
    "lib/Tool.java": "package lib;\npublic class Tool { public static void make() {} }\n",
    "app/Use.java": "package app;\nimport lib.Tool;\nclass Use { void f() { Tool.make(); } }\n",
  };
  const removal = ["lib/Tool.java", null];
  expect(await alarms(files, [removal])).not.toEqual([]);
  expect(await alarms(files, [removal, ["pom.xml", "<project></project>\n"]])).toEqual([]);
});
