// The search for broken uses does no more work than it must, and misses nothing by that.

import { describe, expect, test } from "vitest";
import { mentions } from "../../../src/graph/source-file.ts";
import { WordIndex } from "../../../src/graph/words.ts";
import { review } from "../../support/cli.ts";
import { expectMarkedLines } from "../../support/marked-lines.ts";
import { changed } from "../../support/repo.ts";

const brokenIn = ({ result }) =>
  result.findings.flatMap(({ evidence }) => evidence.map(({ path }) => path)).sort();
const many = (count, entry) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => entry(i)));

test("an index of words agrees with a search of each text", () => {
  const texts = ["$name = 1", "name$ x", "a.name()", "names", "é name_", "empty? ~Cart", ""];
  const index = new WordIndex(texts, (text) => text);
  for (const name of ["name", "$name", "name$", "x", "empty?", "~Cart", "é", "absent", ""])
    expect(index.mentioning(name)).toEqual(texts.filter((text) => mentions(text, name)));
});

test("names that begin alike are each found, and not inside a longer word", async () => {
  const names = ["get", "get_a", "get_all", "get_all_items", "getter", "$get", "g"];
  const lib = (ending) => names.map((name) => `export function ${name}${ending}() {}\n`).join("");
  const users = names.map((name, i) => [`use${i}.ts`, `import { ${name} } from "./lib";\n`]);
  const repo = changed(
    { "lib.ts": lib(""), "other.ts": "forget(get_allowed);\n", ...Object.fromEntries(users) },
    { "lib.ts": lib("Now") },
  );
  expect(brokenIn(await review(repo))).toEqual(users.map(([path]) => path));
});

describe("a common name in Rust", () => {
  const USERS = {
    direct: "use crate::cart::Cart;\nfn f() { Cart::new(); }\n",
    generic: "use crate::cart::Cart;\nfn f() { Cart::<u8>::new(); }\n",
    renamed: "use crate::names::Basket;\nfn f() { Basket::new(); }\n",
    aliased: "use crate::names::Trolley;\nfn f() { Trolley::new(); }\n",
    wrapped: "use crate::names::Wagon;\nfn f() { Wagon::new(); }\n",
    own: "use crate::cart::Cart;\nimpl Cart<u8> {\n    fn f() { Self::new(); }\n}\n",
    method: "use crate::cart::Cart;\nfn f(cart: Cart<u8>) {\n    cart\n        .len();\n}\n",
  };
  const others = many(31, (i) => [`other${i}`, "fn f() { let len = Vec::new(); }\n"]);
  const modules = {
    ...USERS,
    ...others,
    names:
      "pub use crate::cart::Cart as Basket;\npub type Trolley = Basket<u8>;\npub type Wagon =\n    Trolley;\n",
  };
  const cart = (more) =>
    `pub struct Cart<T>(T);\nimpl<T> Cart<T> {\n    pub fn new(${more}) {}\n    pub fn len(&self, ${more}) {}\n}\n`;

  test("is found through aliases, generics and `Self`", async () => {
    const repo = changed(
      {
        "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
        "src/lib.rs": ["cart", ...Object.keys(modules)].map((name) => `mod ${name};\n`).join(""),
        "src/cart.rs": cart(""),
        ...Object.fromEntries(
          Object.entries(modules).map(([name, text]) => [`src/${name}.rs`, text]),
        ),
      },
      { "src/cart.rs": cart("size: u8") },
    );
    expect(brokenIn(await review(repo))).toEqual(
      Object.keys(USERS)
        .map((name) => `src/${name}.rs`)
        .sort(),
    );
  });
});

test("a Go package's names are found however they are laid out, and its locals are not", async () => {
  const declarations = {
    Plain: "func Plain() {\n\tLocal := 1\n}\n",
    Générique: "func Générique[T any]() {\n\treturn\n}\n",
    Wrapped: "func Wrapped(\n\tall ...int,\n) {\n}\n",
    Grouped: "var (\n\tother = 1\n\tGrouped = func() {\n\t}\n)\n",
    Second: "func first() {}; func Second() {}\n",
    AfterText: "var text = `\nfunc inText() {\n`\nfunc AfterText() {\r\n}\r\n",
  };
  const files = Object.values(declarations).map((text, i) => [
    `lib/${i}.go`,
    `package lib\n${text}`,
  ]);
  const calls = [...Object.keys(declarations), "Local"].map((name) => `\tlib.${name}()\n`);
  const repo = changed(
    { "go.mod": "module example.com/shop\n", ...Object.fromEntries(files) },
    {
      "main.go": `package main\nimport "example.com/shop/lib"\nfunc main() {\n${calls.join("")}}\n`,
    },
  );
  const { result } = await review(repo);
  expect(result.findings.map(({ title }) => title)).toEqual(["`Local` is not in `lib`"]);
});

test("a name is found behind many wildcards of libraries, which are not tried in every order", async () => {
  const libraries = [..."abcdefghij"].map((name) => `use ${name}::*;\nuse sys::${name}::*;\n`);
  await expectMarkedLines({
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/cart.rs": "pub mod rates { pub fn total(«¦rate: u8») {} }\n",
    "src/lib.rs": `mod cart;\n${libraries.join("")}use crate::cart::*;\nuse rates::*;\nfn pay() { total(); } // broken\n`,
  });
});
