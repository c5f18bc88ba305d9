// The ways in which a script exports or fills one object: the calls that break, and the refactorings that keep them working.

import { expect, test } from "vitest";
import { alarms, brokenUses, lastLine, marked } from "../../support/alarms.ts";

const CALLS = 'const shop = require("./m");\nshop.pay(1);\n';
const IMPORTS = 'import shop = require("./m");\nshop.pay(1);\n';
const BY_DEFAULT = 'import shop from "./m";\nshop.pay(1);\n';
const PART = "app.Part = function () {};\n";
const USES_PART = "app.Button = function () {\n  this.mergeChildOptions(); };\n";
const LOSES = "«app.Part.prototype.mergeChildOptions = function () {};\n¦»";
const MIXIN =
  "module.exports = function (Shop) {\n«  Shop.refund = function () {};\n¦»  Shop.pay = function () {};\n};\n";

const BROKEN = {
  "a function that `export =` lists": {
    "m.ts": "function pay(a: number«¦, b: number») {}\nexport = { pay };\n",
    "a.ts": IMPORTS,
  },
  "a name that `export =` drops": {
    "m.ts": "function pay(a: number) {}\nexport = { «pay, ¦»tax: 1 };\n",
    "a.ts": IMPORTS,
  },
  "a method of `export =`": {
    "m.ts": "export = { pay(a: number«¦, b: number») {} };\n",
    "a.ts": IMPORTS,
  },
  "an arrow of `export =`": {
    "m.ts": "export = { pay: (a: number«¦, b: number») => {} };\n",
    "a.ts": BY_DEFAULT,
  },
  "a function that is `export =`": {
    "m.ts": "function pay(a: number«¦, b: number») {}\nexport = pay;\n",
    "a.ts": 'import pay = require("./m");\npay(1);\n',
  },
  "a name that `Object.assign` drops": {
    "m.js": "function pay(a) {}\nObject.assign(module.exports, { «pay, ¦»tax: 1 });\n",
    "a.js": CALLS,
  },
  "a method that `Object.assign` exports": {
    "m.js": "Object.assign(exports, {\n  pay(a«¦, b») { «¦b.c; »},\n});\n",
    "a.js": CALLS,
  },
  "a CommonJS module that is imported as a default": {
    "m.js": "module.exports = { «pay(a) {}, ¦»tax: 1 };\n",
    "a.mjs": BY_DEFAULT.replace("./m", "./m.js"),
  },
  "a prototype under a global of the repository": {
    "part.js": `${PART}${LOSES}`,
    "a.js": USES_PART,
  },
  "an object that another file fills": {
    "shop/orders.js": MIXIN,
    "shop/index.js": 'const Shop = module.exports;\nrequire("./orders")(Shop);\n',
    "a.js": 'const shop = require("./shop");\nshop.refund();\n',
  },
};

test.each(Object.entries(BROKEN))("a call is broken on %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([lastLine(files)]);
});

const SOUND = {
  "a default export that becomes CommonJS": {
    "m.js": "«export default¦module.exports =» { pay(a) {} };\n",
    "a.js": BY_DEFAULT,
  },
  "a default export that becomes `export =`": {
    "m.ts": "export «default¦=» { pay(a: number) {} };\n",
    "a.ts": BY_DEFAULT,
  },
  "a new default import of `export =`": {
    "m.ts": "export = { pay(a: number) {} };\n",
    "a.ts": `«¦${BY_DEFAULT}»`,
  },
  "a new default import of CommonJS": {
    "m.js": "exports.pay = function (a) {};\n",
    "a.js": `«¦${BY_DEFAULT}»`,
  },
  "a new import from the namespace that `export =` gives": {
    "m.ts": "function shop() {}\nnamespace shop { export function pay() {} }\nexport = shop;\n",
    "a.ts": '«¦import { pay } from "./m";\npay();\n»',
  },
  "a name that a spread in `export =` may bring": {
    "m.ts": "export = { «pay(a: number) {}¦...load()» };\n",
    "a.ts": IMPORTS,
  },
  "a name that a further source of `Object.assign` may bring": {
    "m.js": "Object.assign(exports, { «pay(a) {}, ¦»tax: 1 }«¦, load()»);\n",
    "a.js": CALLS,
  },
  "an export that moves into `Object.assign`": {
    "m.js": "function pay(a) {}\n«exports.pay = pay¦Object.assign(exports, { pay })»;\n",
    "a.js": CALLS,
  },
  "an export that moves into a function": {
    "m.js":
      "«exports.pay = function (a) {};¦function init() {\nObject.assign(exports, { pay(a) {} });\n}\ninit();»\n",
    "a.js": CALLS,
  },
  "a prototype under a library's global": {
    "part.js": `app.Part.prototype.hide = function () {};\n${LOSES}`,
    "a.js": USES_PART,
  },
  "a library's object that a file patches": {
    "shop/orders.js": MIXIN,
    "shop/index.js": 'const Shop = require("shop-lib");\nrequire("./orders")(Shop);\n',
    "a.js": "exports.run = (shop) => shop.refund();\n",
  },
};

test.each(Object.entries(SOUND))("nothing is reported for %s", async (_, files) => {
  expect(await alarms(...marked(files))).toEqual([]);
});
