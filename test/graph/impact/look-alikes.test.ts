// Two things share a name, and a use is checked only against the one that it means.

import { expect, test } from "vitest";
import { brokenUses, marked } from "../../support/alarms.ts";

const crate = (text: string) => ({
  "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
  "src/lib.rs": text,
});
const UNIT = "struct Shell;\nimpl Shell { fn home(&self, a: u8) {} }\n";

test.each([
  [
    "Rust: a field that is called, beside a removed method",
    crate(
      "struct T { notify: fn() }\nimpl T {\n«  fn notify(&self) {}\n¦»  fn f(&self) { (self.notify)(); }\n}\n",
    ),
    [],
  ],
  [
    "Rust: a crate, inside a module of its name",
    crate("mod http {\n«¦  use http::{Client, Proxy};\n»  fn f() {}\n}\n"),
    [],
  ],
  [
    "Rust: an outer function that a glob brings into a module",
    crate("fn g(«¦a: u8») {}\nmod tests {\n  use super::*;\n  fn f() { g(); }\n}\n"),
    ["src/lib.rs:4"],
  ],
  ["Rust: a unit struct's value", crate(`${UNIT}«¦fn f() { Shell.home(1); }\n»`), []],
  [
    "Rust: a unit struct's value, with too few arguments",
    crate(`${UNIT}«¦fn f() { Shell.home(); }\n»`),
    ["src/lib.rs:2"],
  ],
  [
    "C#: a class and its generic namesake",
    {
      "A.cs":
        "abstract class S {}\nabstract class S<T> : S {\n«¦  public abstract T Next();\n»}\nclass Plain : S {}\n",
    },
    [],
  ],
])("%s", async (_, files, expected) => {
  expect((await brokenUses(...marked(files))).certain).toEqual(expected);
});
