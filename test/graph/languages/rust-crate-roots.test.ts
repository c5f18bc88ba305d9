// Which Rust files are the root of a crate, and so are what `crate::` means.

import { expect, test } from "vitest";
import { alarms, marked } from "../../support/alarms.ts";

const MANIFEST = { "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n' };

test.each([
  ["tests", "cart"],
  ["examples", "cart"],
  ["benches", "cart"],
  ["bin", "cart"],
  ["steps", "build"],
])("src/sync/%s/%s.rs is a module of the library", async (folder, name) => {
  const files = {
    ...MANIFEST,
    "src/lib.rs": "mod sync;\n",
    "src/sync/mod.rs": `mod ${folder};\npub fn lock() {}\n«pub fn wait() {}\n¦»`,
    [`src/sync/${folder}/mod.rs`]: `mod ${name};\n`,
    [`src/sync/${folder}/${name}.rs`]: "use crate::sync::wait;\n«¦use crate::sync::lock;\n»",
  };
  expect(await alarms(...marked(files))).toEqual([`mod.rs:3 <- ${name}.rs:1`]);
});

test.each(["tests/cart.rs", "src/bin/cart.rs"])("%s is a crate of its own", async (path) => {
  const files = {
    ...MANIFEST,
    "src/lib.rs": "pub fn wait() {}\n",
    [path]: "«fn wait() {}\n¦»fn main() {\n  crate::wait();\n}\n",
  };
  expect(await alarms(...marked(files))).toEqual(["cart.rs:1 <- cart.rs:2"]);
});

test.each([
  ["is a module of the test crate that the manifest lists", "autotests = false\n", 1],
  ["is a crate of its own if Cargo finds the tests", "", 0],
])("tests/cart.rs %s", async (_, setting, count) => {
  const files = {
    "Cargo.toml": `${MANIFEST["Cargo.toml"]}${setting}[[test]]\nname = "all"\n`,
    "tests/all.rs": "mod cart;\n«fn wait() {}\n¦»",
    "tests/cart.rs": "use crate::*;\nfn f() { wait(); }\n",
  };
  expect(await alarms(...marked(files))).toHaveLength(count);
});

test.each([
  ["use ::http::Uri;", []],
  ["fn open() { ::http::connect(); }", []],
  ["use self::http::Uri;", ["lib.rs:2"]],
])("beside a module `http`, `%s` raises %j", async (line, expected) => {
  const files = {
    ...MANIFEST,
    "src/lib.rs": `mod http;\n«¦${line}\n»`,
    "src/http.rs": "pub fn send() {}\n",
  };
  expect((await alarms(...marked(files))).map((alarm) => alarm.split(" ")[0])).toEqual(expected);
});

test("a path that begins with `::` leads to a crate of the repository", async () => {
  const files = {
    ...MANIFEST,
    "src/lib.rs": "pub fn lock() {}\n«pub fn wait() {}\n¦»",
    "tests/cart.rs": "fn main() {\n  ::shop::wait();\n}\n",
  };
  expect(await alarms(...marked(files))).toEqual(["lib.rs:2 <- cart.rs:2"]);
});

test.each([
  ['mod inner {\n  #[path = "../cart.rs"]\n  mod cart;\n}\n', ["common.rs:1 <- cart.rs:2"]],
  ["mod cart;\n", []],
])("a file has its modules beside it only if a path places it: %j", async (lib, expected) => {
  const files = {
    ...MANIFEST,
    "src/lib.rs": lib,
    "src/cart.rs": "mod common;\nfn f() { common::wait(); }\n",
    "src/common.rs": "pub fn wait(«¦seconds: u8») {}\n",
  };
  expect(await alarms(...marked(files))).toEqual(expected);
});

test("`super` in a file that inline modules place with `#[path]` is one of them", async () => {
  const placing = (name) =>
    `#[path = "."]\nmod ${name} {\n  use super::*;\n  #[path = "cases/cart.rs"]\n  mod cart;\n}\n`;
  const files = {
    ...MANIFEST,
    "tests/all.rs": `mod common;\n${placing("fast")}${placing("slow")}`,
    "tests/common/mod.rs": "pub fn wait(«¦seconds: u8») {}\n",
    "tests/cases/cart.rs": "use super::common;\nfn run() {\n  common::wait();\n}\n",
  };
  expect(await alarms(...marked(files))).toEqual(["mod.rs:1 <- cart.rs:3"]);
});
