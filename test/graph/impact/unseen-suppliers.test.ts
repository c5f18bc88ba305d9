// New uses that look broken, but are served by something that the graph does not read.

import { expect, test } from "vitest";
import { alarms, marked } from "../../support/alarms.ts";

const derived = (name: string) => ({
  "src/cart.rs": "#[derive(EnumKinds)]\npub enum Cart { Empty }\n",
  "src/lib.rs": `mod cart;\n«¦pub use cart::${name};\n»`,
});
const imported = (from: string) => ({
  "package.json": '{ "workspaces": ["db", "app"] }\n',
  "db/package.json": '{ "name": "db", "main": "index.js" }\n',
  "db/index.js": "export const open = 1;\n",
  "app/a.ts": `«¦import { Row } from "${from}";\n»export {};\n`,
});
const invoked = (extension: string) => ({
  "a.kt": "class Request {\n  companion object\n}\n",
  "b.kt": `${extension}\n«¦val made = Request(1)\n»`,
});

test.each([
  ["a type that a derive may name after its own", 0, derived("CartKind")],
  ["a type of another name", 1, derived("Basket")],
  ["a type from a package of JavaScript", 0, imported("db")],
  ["one from a file of JavaScript", 1, imported("../db/index.js")],
  [
    "a method whose first parameter is its object",
    0,
    {
      "a.cpp":
        "struct Cart {\n  int total(this auto & self) { return 1; }\n};\n«¦int f(Cart c) { return c.total(); }\n»",
    },
  ],
  [
    "a field of a struct, inside a class with a method of that name",
    0,
    {
      "a.rb":
        "class Hook\n  Job = Struct.new(:body) do\n«¦    def run\n      puts body\n    end\n»  end\n  def body(event); end\nend\n",
    },
  ],
  [
    "a variable with a module's name, in a macro's arguments",
    0,
    {
      "src/route.rs": "pub struct Route;\n",
      "src/lib.rs": "mod route;\n«¦fn f() {\n    tap!({ let route = take(); route.send(1) })\n}\n»",
    },
  ],
  [
    "a class that a package puts in its module's place",
    0,
    {
      "shop/__init__.py": "for found in load():\n    globals()[found.__name__] = found\n",
      "shop/Cart.py": "class Cart:\n    @staticmethod\n    def parse(text): pass\n",
      "use.py": "import shop\n«¦shop.Cart.parse(1)\n»",
    },
  ],
  [
    "the results of a generic call in Go",
    0,
    {
      "go.mod": "module a\n",
      "a.go":
        "package a\nfunc all(rows Rows, err error) {}\n«¦func f() { all(read[Row](open())) }\n»",
    },
  ],
  ["a call of a companion", 0, invoked("operator fun Request.Companion.invoke(n: Int) = n")],
  ["a call of a class whose companion has no `invoke`", 1, invoked("")],
])("%s gives %i findings", async (_, count, files) => {
  expect(await alarms(...marked(files))).toHaveLength(count);
});
