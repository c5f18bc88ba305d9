// A new use of an export that a module's source lacks, and that its build may add.

import { expect, test } from "vitest";
import { alarms, marked } from "../../support/alarms.ts";

const IMPORT = 'import * as browser from "./browser.js";\n';
const FILES = {
  "browser.js": "export let isPhone = false;\n",
  "new.js": `${IMPORT}«¦browser.stub_isPhone(true);\n»`,
};

test.each([
  [
    "the build gains a plugin",
    { "rollup.config.js": '«¦import stub from "rollup-plugin-stub";\n»' },
  ],
  ["other code has used it all along", { "old.js": `${IMPORT}browser.stub_isPhone(false);\n` }],
])("it is no finding if %s", async (_, more) => {
  expect(await alarms(...marked({ ...FILES, ...more }))).toEqual([]);
});

test.each([
  ["nothing speaks for it", {}],
  ["the build changes otherwise", { "rollup.config.js": "export const size = «1¦2»;\n" }],
  ["another object has the name", { "old.js": "screen.stub_isPhone(false);\n" }],
  [
    "the module had it before",
    {
      "browser.js": "export let isPhone = false;\n«export function stub_isPhone() {}\n¦»",
      "old.js": `${IMPORT}«browser.stub_isPhone(false);\n¦»`,
    },
  ],
])("it is a finding if %s", async (_, more) => {
  expect(await alarms(...marked({ ...FILES, ...more }))).toEqual(["new.js:2 <-"]);
});
