// Which definitions and callers are shown beside a diff.

import { expect, test } from "vitest";
import { reviewWith } from "../../support/cli.ts";
import { reviewer } from "../../support/endpoint.ts";
import { changed } from "../../support/repo.ts";

const promptOf = async (before, after) =>
  (await reviewWith(reviewer(), changed(before, after))).requests[0].prompt;

test("a definition shows its body and not its docstring, and says where it is cut", async () => {
  const steps = Array.from({ length: 50 }, (_, i) => `    x += ${i}\n`).join("");
  const lib = `def scale(x):\n    """Scales.\n${"    Prose.\n".repeat(30)}    """\n${steps}\nLIMIT = 3\nalias = print\n`;
  const main = (body) => `from lib import scale, LIMIT, alias\n\ndef run():\n    ${body}\n`;
  const prompt = await promptOf(
    { "lib.py": lib, "main.py": main("pass") },
    { "main.py": main("alias(scale(LIMIT))") },
  );
  expect(prompt).toContain("1   def scale(x):\n34       x += 0\n");
  expect(prompt).toContain("@@ Cut here. It goes on to line 83.");
  expect(prompt.match(/Definition of \w+/g)).toEqual(["Definition of scale"]);
});

test("a C function is shown by its body, not its prototype", async () => {
  const main = (body) => `#include "lib.h"\nvoid run(void)\n{\n  ${body};\n}\n`;
  const lib = {
    "lib.h": "int twice(int x);\n",
    "lib.c": '#include "lib.h"\nint twice(int x)\n{\n  return x * 2;\n}\n',
  };
  const prompt = await promptOf({ ...lib, "main.c": main("") }, { "main.c": main("twice(1)") });
  expect(prompt).toContain("return x * 2;");
});

test("of overloads, the one that takes the call's arguments is shown", async () => {
  const lib =
    "class Lib {\n  static void put(int a) { one(); }\n  static void put(int a, int b) {\n    two();\n  }\n}\n";
  const main = (body) => `class Main {\n  void run() {\n    ${body};\n  }\n}\n`;
  const prompt = await promptOf(
    { "Lib.java": lib, "Main.java": main("") },
    { "Main.java": main("Lib.put(1)") },
  );
  expect([prompt.includes("one()"), prompt.includes("two()")]).toEqual([true, false]);
});

const PRICE = `export function price(a) {
  log("start");
  if (a < 0)
    throw new Error("negative");
  this.last = a;
  return a * 2;
}
`;

test.each([
  ["price(a)", "price(a, b = 1)", true],
  ["a * 2", "a * 3", true],
  ["a < 0", "a <= 0", true],
  ["last = a", "last = -a", true],
  ['"start"', '"begin"', false],
])("an edit of %s to %s shows callers: %s", async (from, to, shown) => {
  const prompt = await promptOf(
    { "price.js": PRICE, "app.js": 'import { price } from "./price.js";\nprice(1);\n' },
    { "price.js": PRICE.replace(from, to) },
  );
  expect(prompt.includes("Caller of price")).toBe(shown);
});

test.each([
  [9, ["named.ts", "unnamed.ts"]],
  [10, ["named.ts"]],
])("with %i more files that hold a method's name, its callers are from %j", async (more, paths) => {
  const cart = "export class Cart {\n  get() { return 1; }\n}\nexport const cart = new Cart();\n";
  const others = Array.from({ length: more }, (_, at) => [`z${at}.ts`, "new Map().get(1);\n"]);
  const prompt = await promptOf(
    {
      ...Object.fromEntries(others),
      "cart.ts": cart,
      "named.ts": 'import { Cart } from "./cart";\nnew Cart().get();\n',
      "unnamed.ts": 'import { cart } from "./cart";\ncart.get();\n',
    },
    { "cart.ts": cart.replace("1", "2") },
  );
  const callers = prompt.matchAll(/path="(.*)" why="Caller of Cart.get"/g);
  expect([...callers].map(([, path]) => path)).toEqual(paths);
});

test("a method of a class with no name goes by its own", async () => {
  const code = `export default make(class {\n  size() { return 1; }\n${"\n".repeat(50)}  twice() { return this.size() * 2; }\n});\n`;
  const prompt = await promptOf({ "a.ts": code }, { "a.ts": code.replace("1", "3") });
  expect(prompt).toContain('why="Caller of size"');
});
