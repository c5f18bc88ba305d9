// A script's methods that are assigned, and not declared in a class, are found under whatever name a user imports their owner.

import { expect, test } from "vitest";
import { brokenUses, marked } from "../../support/alarms.ts";

const ON_MODULE = 'const lib = require("./shop");\nlib.refund(1, 2);\n';
const ON_OBJECT = 'const Lib = require("./shop");\nconst x = new Lib(); x.refund(1, 2);\n';
const REFUND = "function refund(a, b) {}";
const EXPORTED = "function Shop() {}\nmodule.exports = Shop;\n";

const certainIn = async (shop, use) =>
  (await brokenUses(...marked({ "shop.js": shop, "use.js": use }))).certain;

test.each([
  ["a function that is handed on", `${EXPORTED}«${REFUND}\nShop.refund = refund;\n¦»`, ON_MODULE],
  [
    "one that is handed to a prototype",
    `${EXPORTED}«${REFUND}\nShop.prototype.refund = refund;\n¦»`,
    ON_OBJECT,
  ],
  [
    "one that only tests get",
    `${EXPORTED}«${REFUND}\n¦»if (process.env.TEST) {\n«  Shop.refund = refund;\n¦»}\n`,
    ON_MODULE,
  ],
  [
    "one whose arguments now land on other parameters",
    `${EXPORTED}function refund(a, «¦id, »b) { return a.x + b.y; }\nShop.refund = refund;\n`,
    ON_MODULE,
  ],
  [
    "a method of a constructor that is an expression",
    `var Shop = module.exports = function () {\n«  this.refund = ${REFUND};\n¦»};\n`,
    ON_OBJECT,
  ],
  [
    "a method of a default export",
    `const Shop = {};\n«Shop.refund = ${REFUND};\n¦»export default Shop;\n`,
    'import lib from "./shop";\nlib.refund(1, 2);\n',
  ],
  [
    "an export of a compiled module",
    `Object.defineProperty(exports, "__esModule", {});\n«exports.refund = refund;\n${REFUND}\n¦»`,
    ON_MODULE,
  ],
])("%s", async (_, shop, use) => {
  expect(await certainIn(shop, use)).toEqual(["use.js:2"]);
});

test.each([
  ["another module", 'const lib = require("./other");\nlib.refund(1, 2);\n'],
  ["a package", 'const Lib = require("pay");\nnew Lib().refund(1, 2);\n'],
  ["a parameter", "module.exports = (x) =>\n  x.refund(1, 2);\n"],
])("a call on %s is not taken for one of them", async (_, use) => {
  const shop = `${EXPORTED}«${REFUND}\nShop.prototype.refund = refund;\n¦»`;
  expect(await certainIn(shop, use)).toEqual([]);
});

test.each(["dropCoupon", "dropCoupon: dropCoupon"])(
  "a factory's object that is assigned with `%s` and then returned, despite a mock and a declaration",
  async (entry) => {
    const files = (object) => ({
      "CartModel.js": `export default function CartModel() {
  let instance;
«  function dropCoupon() {}
¦»  function open() {}
  instance = { «${entry}, ¦»open: open };
  return instance;
}
`,
      "index.d.ts": "export interface Model { dropCoupon(): void }\n",
      "test/mock.js": "export function ModelMock() { this.dropCoupon = function () {}; }\n",
      "use.js": `export function dropCoupon(${object}) {\n  ${object}.dropCoupon();\n}\n`,
    });
    expect((await brokenUses(...marked(files("cartModel")))).certain).toEqual(["use.js:2"]);
    expect((await brokenUses(...marked(files("other")))).certain).toEqual([]);
  },
);
