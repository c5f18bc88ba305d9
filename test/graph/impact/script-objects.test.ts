// The ways in which TypeScript and JavaScript hand a function to its caller, and their look-alikes.

import { expect, test } from "vitest";
import { alarms, brokenUses, lastLine, marked } from "../../support/alarms.ts";

// A name of one word is too common to go by, so these cases pass only if the call is resolved.
const RENAMED = "«refund¦repay»";
const CART = `export class Cart {\n  ${RENAMED}() {}\n}\n`;
const FUNCTION = `export function ${RENAMED}() {}\n`;
const FACTORY = `export function open() {\n  return {\n    ${RENAMED}() {},\n  };\n}\n`;
const GAINS = "(a: number«¦, b: number»)";

const usingCart = (code) => ({ "a.ts": CART, "b.ts": `import { Cart } from "./a";\n${code}\n` });
const using = (name, source, code, ending = "ts") => ({
  [`a.${ending}`]: `${source}\n`,
  [`b.${ending}`]: `import { ${name} } from "./a";\n${code}\n`,
});

const BROKEN = {
  "a factory's method": using("open", FACTORY, "open().refund();"),
  "an arrow's object": using(
    "open",
    `export const open = () => ({ ${RENAMED}: () => 1 });`,
    "open().refund();",
  ),
  "a constant that a factory returns": using(
    "open",
    `export function open() {\n  const made = {\n    ${RENAMED}() {},\n  };\n  return made;\n}`,
    "open().refund();",
  ),
  "an instance that a function keeps in a local and returns": using(
    "open",
    `${CART}export function open() {\n  const made = new Cart();\n  return made;\n}`,
    "open().refund();",
  ),
  "a hook's function that gains a parameter": using(
    "useCart",
    `export function useCart() {\n  const refund = useCallback(${GAINS} => a, []);\n  return { refund };\n}`,
    "const { refund } = useCart();\nrefund(1);",
  ),
  "a hook's value that is no longer returned": using(
    "useCart",
    "export function useCart(total, items) {\n  return { «total, ¦»items };\n}",
    "const { total } = useCart(1, 2);",
  ),
  "a field that JavaScript calls": using(
    "open",
    "export function open(refund, pay) {\n  return { «refund, ¦»pay };\n}",
    "open().refund();",
    "js",
  ),
  "the type of a factory's result": using(
    "Shop",
    `${FACTORY}export type Shop = ReturnType<typeof open>;`,
    "export const f = (x: Shop) => x.refund();",
  ),
  "an object that is `as const`": using(
    "api",
    `export const api = { ${RENAMED}() {} } as const;`,
    "api.refund();",
  ),
  "an object that satisfies a type": using(
    "api",
    `export const api = { ${RENAMED}() {} } satisfies object;`,
    "api.refund();",
  ),
  "a frozen object": using(
    "api",
    `export const api = Object.freeze({ ${RENAMED}() {} });`,
    "api.refund();",
  ),
  "an object within an object": using(
    "api",
    `export const api = { v1: { ${RENAMED}: () => 1 } };`,
    "api.v1.refund();",
  ),
  "a listed function that gains a parameter": using(
    "api",
    `function refund${GAINS} {}\nexport const api = { refund };`,
    "api.refund(1);",
  ),
  "a property of a function's type": using(
    "Api",
    `export interface Api {\n  refund: ${GAINS} => void;\n}`,
    "export const f = ({ refund }: Api) =>\n  refund(1);",
  ),
  "a constant of a function's type": using(
    "refund",
    `export const refund: ${GAINS} => void = () => {};`,
    "refund(1);",
  ),
  "an intersection": usingCart("type Own = Cart & { id: 1 };\nconst f = (x: Own) => x.refund();"),
  "an injected class": usingCart("const x = inject(Cart);\nx.refund();"),
  "a container's instance": usingCart("export const f = (app) => app.get(Cart).refund();"),
  "a fallback": usingCart("export const f = (given) => (given ?? new Cart()).refund();"),
  "properties with their types": usingCart("const F = ({ x }: { x: Cart }) => x.refund();"),
  "a component's properties": usingCart(
    "interface Props { x: Cart }\nconst F: React.FC<Props> = ({ x }) => x.refund();",
  ),
  "a constraint": usingCart("export const f = <T extends Cart>(x: T) => x.refund();"),
  "a record's value": usingCart("export const f = (x: Record<string, Cart>) => x[k].refund();"),
  "a type without its null": usingCart("export const f = (x: NonNullable<Cart>) => x.refund();"),
  "React's state": usingCart("const [x] = useState<Cart>();\nx.refund();"),
  "React's context": usingCart("const C = createContext<Cart>(null);\nuseContext(C).refund();"),
  "React's memo": usingCart("useMemo(() => new Cart(), []).refund();"),
  "a method that a factory assigns": {
    "a.js":
      "export function createCart() {\n  const self = {};\n  self.«applyDiscount¦other» = function () {};\n  return self;\n}\n",
    "b.js":
      'import { createCart } from "./a";\nconst cart = createCart();\ncart.applyDiscount();\n',
  },
  "a method that a constructor function assigns": {
    "a.js": "export function Cart() {\n  this.«applyDiscount¦other» = function () {};\n}\n",
    "b.js": 'import { Cart } from "./a";\nconst cart = new Cart();\ncart.applyDiscount();\n',
  },
  "what a function that is called at once returns": {
    "a.js":
      "export const api = (function () {\n  function refund() {}\n  return { «refund¦repay»: refund };\n})();\n",
    "b.js": 'import { api } from "./a";\napi.refund();\n',
  },
  "a module that is loaded later": {
    "a.ts": FUNCTION,
    "b.ts": 'import("./a").then((loaded) => loaded.refund());\n',
  },
  "the package's folder, whose entry is built": {
    "package.json": '{ "name": "shop", "main": "build/cjs/index.js" }\n',
    "lib/index.ts": FUNCTION,
    "test/a.js": 'require("..").refund();\n',
  },
  "a built file": {
    "package.json": '{ "name": "shop" }\n',
    "src/pay/cards.ts": FUNCTION,
    "test/a.js": 'require("../dist/pay/cards.js").refund();\n',
  },
  "the package's bundle": {
    "package.json": '{ "name": "shop", "exports": "./dist/shop.esm.js" }\n',
    "src/Shop.js": FUNCTION,
    "test/a.js": 'import * as all from "shop";\nall.refund();\n',
  },
  "a global that holds the module": {
    "src/CartUtil.js": FUNCTION,
    "test/a.js": "Shop.CartUtil.refund();\n",
  },
  "a module that is handed in": {
    "pricing.js": FUNCTION,
    "a.js": "export default (context) => context.pricing.refund();\n",
  },
  "a function that scripts share": {
    "a.js": "function «applyBulkDiscount¦other»() {}\n",
    "b.js": "applyBulkDiscount();\n",
  },
  "a prototype in a function that is called at once": {
    "a.js": `(function () {\n  function Cart() {}\n  Cart.prototype.${RENAMED} = function () {};\n})();\n`,
    "b.js": "const f = (cart) => cart.refund();\n",
  },
  "a component's method": {
    "a.js": `export default { methods: {\n  ${RENAMED}() {},\n  cancel() { this.refund(); } } };\n`,
  },
};

test.each(Object.entries(BROKEN))("a broken use is found through %s", async (_, files) => {
  expect(await brokenUses(...marked(files))).toEqual({ certain: [lastLine(files)], doubtful: [] });
});

const SOUND = {
  "a method that a spread now brings": using(
    "open",
    "export function open(more) {\n  return { «refund() {}¦...more», pay() {} };\n}",
    "open(1).refund();",
  ),
  "a factory that is given a library's type": using(
    "open",
    'import type { Till } from "tills";\nexport function open()«¦: Till» {\n  const applyBulkDiscount = useCallback(() => 1);\n  return { applyBulkDiscount };\n}',
    "open().applyBulkDiscount();",
  ),
  "a method that becomes a wrapped function": using(
    "open",
    "export function open() {\n  return { «applyBulkDiscount() {}¦applyBulkDiscount: debounce(f)» };\n}",
    "open().applyBulkDiscount();",
  ),
  "a method that another `return` has": using(
    "open",
    "export function open(a) {\n  if (a) return { «refund() {}, ¦»pay() {} };\n  return { refund() {} };\n}",
    "open(0).refund();",
    "js",
  ),
  "a field that JavaScript calls only if it is there": using(
    "open",
    "export function open(refund, pay) {\n  return { «refund, ¦»pay };\n}",
    "open().refund?.();",
    "js",
  ),
  "a function that JavaScript unpacks and never calls": using(
    "open",
    "export function open() {\n  return { «refund() {}, ¦»pay() {} };\n}",
    "const { refund, pay } = open();\npay();",
    "js",
  ),
  "a variable that is unpacked and then set anew": using(
    "api",
    `export const api = { refund${GAINS} {} };`,
    "let { refund }: any = api;\nrefund = () => {};\nrefund(1);",
  ),
  "a member that moves to the intersection's literal": {
    "a.ts": "export interface Cart {\n«  refund(): void;\n¦»}\n",
    "b.ts":
      'import { Cart } from "./a";\ntype Own = Cart & { id: 1«¦; refund(): void» };\nconst f = (x: Own) => x.refund();\n',
  },
  "a constructor's method that a base now brings": {
    "a.js":
      "export function Cart() {\n«  this.emit = function () {};¦  EventEmitter.call(this);»\n}\n",
    "b.js": "const f = (cart) => cart.emit();\n",
  },
  "a constructor's method that is now conditional": {
    "a.js":
      "export function Cart(o) {\n«¦  if (o) {\n»  this.applyDiscount = function () {};\n«¦  }\n»}\n",
    "b.js": "const f = (cart) => cart.applyDiscount();\n",
  },
  "a method that another file now assigns": {
    "a.js":
      "var Cart = (function () {\n  return {\n«    applyDiscount: function () {},\n¦»    x: 1,\n  };\n})();\n",
    "c.js": "«¦Cart.applyDiscount = function () {};»\n",
    "b.js": "Cart.applyDiscount();\n",
  },
  "the setter of React's state": {
    "a.ts":
      "export class Cart { «call() {}¦» }\nexport function f() { const [, set] = useState<Cart>(); set.call(); }\n",
  },
  "a bundle of another entry": {
    "package.json": '{ "name": "shop" }\n',
    "src/index.js": FUNCTION,
    "test/a.js": 'require("../dist/shop.browser.js").refund();\n',
  },
  "a built folder that is committed": {
    "package.json": '{ "name": "shop" }\n',
    "lib/other.js": "exports.a = 1;\n",
    "src/index.js": FUNCTION,
    "test/a.js": 'require("../lib/index.js").refund();\n',
  },
  "a library's module of the same name": {
    "pricing.js": FUNCTION,
    "a.js": 'import tills from "tills";\ntills.pricing.refund();\n',
  },
  "a standard global with the module's name": {
    "history.js": "export function «pushState¦push»() {}\n",
    "a.js": "window.history.pushState();\n",
  },
  "a bundle with its own copy": {
    "m.js": "const Sql = {};\nSql.quote = function (a«¦, b») { «¦b.c; »};\n",
    "b.js": "(function (Sql) {\n  Sql.quote = function (a) {};\n  Sql.quote(1); })({});\n",
  },
  "a component's method that a mixin now brings": {
    "a.js":
      "export default { «¦mixins: [paying], »methods: {\n«  refund() {},\n¦»  cancel() { this.refund(); } } };\n",
  },
};

test.each(Object.entries(SOUND))("nothing is reported for %s", async (_, files) => {
  expect(await alarms(...marked(files))).toEqual([]);
});

test("a build's entry may be renamed, while the file that it writes is not", async () => {
  const source = "export function refund() {\n  return 1;\n}\n";
  const files = {
    "package.json": '{ "name": "shop" }\n',
    "src/index.ts": source,
    "test/a.js": 'import { refund } from "../dist/index.js";\nrefund();\n',
  };
  const edits = [
    ["src/index.ts", null],
    ["src/entry.ts", source],
  ];
  expect(await alarms(files, edits)).toEqual([]);
});
