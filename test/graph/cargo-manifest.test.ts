import { expect, test } from "vitest";
import { alarms, marked } from "../support/alarms.ts";

const EDITION = 'edition = "2021"\n';
const alarmsWith = (manifest, library = "src/lib.rs") =>
  alarms(
    ...marked({
      "Cargo.toml": manifest,
      [library]: "pub fn «old¦now»() {}\n",
      "tests/t.rs": "use my_shop::old;\n",
    }),
  );

test.each([
  ["a list before the name", `[package]\nauthors = ["A <a@b.c>"]\nname = "my-shop"\n${EDITION}`],
  ["single quotes and indents", `[ package ]\n  name = 'my-shop'\n  ${EDITION}`],
  ["dotted keys", `package.name = "my-shop"\npackage.${EDITION}`],
  ["a library of another name", `[package]\nname = "x"\n${EDITION}[lib]\nname = "my_shop"\n`],
  ["a byte-order mark and CRLF", '\uFEFF[package]\r\nname = "my-shop"\r\n'],
])("a crate is found with %s", async (_, manifest) => {
  expect(await alarmsWith(manifest)).toEqual(["lib.rs:1 <- t.rs:1"]);
});

test("a library is found where the manifest puts it", async () => {
  const manifest = `[package]\nname = "my-shop"\n${EDITION}[lib]\npath = "code/shop.rs"\n`;
  expect(await alarmsWith(manifest, "code/shop.rs")).toEqual(["shop.rs:1 <- t.rs:1"]);
});

test("a manifest that is not TOML names no crate, and fails nothing", async () => {
  expect(await alarmsWith('[package]\nname = "my-shop"\nauthors = [\n')).toEqual([]);
});

test.each([
  ["a path", '[dev-dependencies]\ncodec = { path = "../codec" }\n', "", 1],
  ["a target's path", '[target."cfg(unix)".dependencies.codec]\npath = "../codec"\n', "", 1],
  [
    "its workspace",
    "[dependencies]\ncodec.workspace = true\n",
    '[workspace.dependencies]\ncodec = { path = "codec" }\n',
    1,
  ],
  ["a patch", '[dependencies]\ncodec = "1"\n', '[patch.crates-io]\ncodec.path = "codec"\n', 1],
  ["the registry", '[dependencies]\ncodec = "1"\n', "", 0],
  ["nowhere, as it does std", "", "", 0],
])("a crate takes a namesake of one here from %s", async (_, dependencies, root, count) => {
  const files = {
    "Cargo.toml": `[workspace]\n${root}`,
    "codec/Cargo.toml": `[package]\nname = "codec"\n${EDITION}`,
    "codec/src/lib.rs": "pub fn own() {}\n",
    "shop/Cargo.toml": `[package]\nname = "shop"\n${EDITION}${dependencies}`,
    "shop/src/lib.rs": "«¦use codec::Reader;\n»",
  };
  expect(await alarms(...marked(files))).toHaveLength(count);
});
