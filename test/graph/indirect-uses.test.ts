// Broken uses that are reached indirectly: through a base class, a macro, a crate or the like.

import { expect, test } from "vitest";
import { alarms, marked } from "../support/alarms.ts";

test.each([
  [
    "super() in TypeScript",
    {
      "a.ts":
        "class A { constructor(a: number«¦, b: number») {} }\nclass B extends A { constructor() { super(1); } }\n",
    },
  ],
  [
    "super() in Java",
    { "a.java": "class A { A(int a«¦, int b») {} }\nclass B extends A { B() { super(1); } }\n" },
  ],
  [
    "base() in C#",
    { "a.cs": "class A { A(int a«¦, int b») {} }\nclass B : A { B() : base(1) {} }\n" },
  ],
  [
    "parent:: in PHP",
    {
      "a.php":
        "<?php class A { function __construct($a«¦, $b») {} }\nclass B extends A { function f() { parent::__construct(1); } }\n",
    },
  ],
  [
    "a call within a Rust macro",
    { "a.rs": "fn f(a: u8«¦, b: u8») {}\nfn t() { assert_eq!(f(g(1, 2)), ()); }\n" },
  ],
  [
    "an interface's new overload",
    {
      "a.java":
        "interface I { void a();«¦ void a(int x);» }\nclass B implements I { public void a() {} }\n",
    },
  ],
  [
    "a name that is left in __all__",
    { "b.py": 'def «pub¦other»(): ...\n__all__ = ["pub"]\n', "a.py": "\nfrom b import pub\n" },
  ],
  [
    "a function two modules up",
    {
      "src/lib.rs": "mod b;\n",
      "src/b.rs": "pub fn «f¦g»() {}\nmod a;\n",
      "src/b/a.rs": "mod tests {\nuse super::{super::f, *};\n}\n",
    },
  ],
  [
    "a module that #[path] places",
    {
      "src/lib.rs": "mod b;\n",
      "src/b.rs": 'pub fn «f¦g»() {}\n#[path = "unit/a.rs"]\nmod tests;\n',
      "src/unit/a.rs": "use super::*;\nfn t() { f(); }\n",
    },
  ],
])("an alarm for %s", async (_, files) => {
  expect(await alarms(...marked(files))).toEqual([
    expect.stringMatching(/^\w\.\w+:1 <- a\.\w+:2$/),
  ]);
});

test.each([
  [
    "an inherited constructor",
    {
      "a.py": "class A:\n  def __init__(self«¦, b»): ...\nclass B(A): ...\n",
      "b.py": "from a import B\nB()\n",
    },
    "a.py:2 <- b.py:2",
  ],
  [
    "a base's initialiser",
    { "a.cc": "struct A { A(int a, int b«¦, int c»); };\nstruct B : A { B() : A(1, 2) {} };\n" },
    "a.cc:1 <- a.cc:2",
  ],
  [
    "a target-typed `new`",
    { "a.cs": "class A { A(int a«¦, int b») {} }\nclass B { A a = new(1); }\n" },
    "a.cs:1 <- a.cs:2",
  ],
  [
    "a keyword dropped under a decorator",
    { "a.py": "@db.session()\ndef f(a«, fast¦»): ...\nf(1, fast=True)\n" },
    "a.py:2 <- a.py:3",
  ],
  [
    "a method whose other callers moved on, beside a library's base",
    {
      "a.rb":
        "class A < Lib::Base\n  def «total¦sum»; end\n  def f; «total¦sum»; end\n  def g; total; end\nend\n",
    },
    "a.rb:2 <- a.rb:4",
  ],
  [
    "a class of the own namespace, with a namesake behind a `using`",
    {
      "a.cs": "namespace New { class T { public void «Go¦Run»() {} } }\n",
      "b.cs": "namespace Old { class T { public void Go() {} } }\n",
      "c.cs": "using Old;\nnamespace New { class U { void F(T t) { t.Go(); } } }\n",
    },
    "a.cs:1 <- c.cs:2",
  ],
  [
    "a method that Lombok would not write",
    {
      "a.java": "@Data class T { void «copy¦twin»() {} }\nclass B { void f(T t) { t.copy(); } }\n",
    },
    "a.java:1 <- a.java:2",
  ],
  [
    "a class with a conditional in its head, reached through an inner namespace",
    {
      "a.h":
        "namespace n::api {\nclass UI_EXPORT T : public A\n#if X\n, public B\n#else\n, public C\n#endif\n{\n public:\n  void «Old¦Now»();\n};\n}\n",
      "b.cc": '#include "a.h"\nnamespace n { void f(class api::T* t) { t->Old(); } }\n',
    },
    "a.h:10 <- b.cc:2",
  ],
  [
    "a Rust test that is placed by its path",
    {
      "Cargo.toml": "",
      "src/lib.rs": 'pub fn «old¦now»() {}\n#[path = "unit/t.rs"] mod tests;\n',
      "src/unit/t.rs": "fn t() { crate::old(); }\n",
    },
    "lib.rs:1 <- t.rs:1",
  ],
  [
    "a JavaScript argument whose parameter has moved",
    { "a.js": "function f(a, «¦root, »inert) { if (inert) return root; }\nf(1, false);\n" },
    "a.js:1 <- a.js:2",
  ],
  [
    "a mixin's new parameter, beside a library's base",
    {
      "a.rb":
        "module M; def pad(a«¦, b»); end; end\nclass A < Lib::Base\n  include M\n  def f; pad(1); end\nend\n",
    },
    "a.rb:1 <- a.rb:4",
  ],
  [
    "a C function declared among macros",
    {
      "a.h":
        "extern LIB_DECLSPEC Text * LIBCALL lib_«old¦now»(LIB_FORMAT_STRING const char *f, ...) LIB_VARARG_FUNC(1);\n",
      "b.c": '#include "a.h"\nvoid f(void) { lib_old(""); }\n',
    },
    "a.h:1 <- b.c:2",
  ],
  [
    "a JavaScript parameter that a branch uses untested",
    { "a.js": "function f(a«¦, log») {\n  if (a) {\n«¦    log.push(a);\n»  }\n}\nf(1);\n" },
    "a.js:1 <- a.js:6",
  ],
  [
    "an ES module with a variable named `exports`",
    {
      "a.js": "export function «old¦now»() {}\nexport const f = (exports) => exports.default;\n",
      "b.js": 'import { old } from "./a.js";\n',
    },
    "a.js:1 <- b.js:1",
  ],
  [
    "a Rust module that a build script places",
    {
      "src/app.rs": "pub fn «old¦now»() {}\n",
      "build.rs": '#[path = "src/app.rs"]\nmod app;\nfn main() { app::old(); }\n',
    },
    "app.rs:1 <- build.rs:3",
  ],
  [
    "a crate that another passes on under a new name",
    {
      "p/Cargo.toml": '[package]\nname = "my-printer"\nedition = "2021"\n',
      "p/src/lib.rs": "pub fn «old¦now»() {}\n",
      "Cargo.toml":
        '[package]\nname = "all"\nedition = "2021"\n[dependencies]\nmy-printer.path = "p"\n',
      "src/lib.rs": "pub extern crate my_printer as printer;\n",
      "src/main.rs": "fn main() { all::printer::old(); }\n",
    },
    "lib.rs:1 <- main.rs:1",
  ],
  [
    "an import from the crate's root in Rust 2015",
    {
      "Cargo.toml": '[package]\nname = "all"\n',
      "src/lib.rs": "mod a;\nmod b;\n",
      "src/a.rs": "pub fn «old¦now»() {}\n",
      "src/b.rs": "use a::old;\n",
    },
    "a.rs:1 <- b.rs:1",
  ],
  [
    "a C call with a macro between its strings",
    {
      "a.h": "void «old¦now»(const char *f, ...);\n",
      "b.c": '#include "a.h"\nvoid f(void) { old("for %" LIB_PRIu64 " seconds", 1); }\n',
    },
    "a.h:1 <- b.c:2",
  ],
  [
    "a new parameter of a function that CommonJS exports in place",
    {
      "a.js": "exports.f = function (a«¦, b») { return a«¦ + b.c»; };\n",
      "b.js": 'const a = require("./a");\na.f(1);\n',
    },
    "a.js:1 <- b.js:2",
  ],
  [
    "a CommonJS module that calls its own exports",
    {
      "a.js": "exports.«old¦now» = () => 1;\nexports.f = () => exports.g();\n",
      "b.js": 'const a = require("./a");\na.old();\n',
    },
    "a.js:1 <- b.js:2",
  ],
  [
    "a C function that a macro calls",
    {
      "a.h": "int «old¦now»(void);\n",
      "b.h": '#include "a.h"\n#define CHECK(x) do { \\\n  if (old() > 1) x(); \\\n} while (0)\n',
    },
    "a.h:1 <- b.h:3",
  ],
  [
    "a C function whose type has a line of its own, and which becomes static",
    {
      "a.h": "«void send_all(int a);¦»\n",
      "a.c": '#include "a.h"\n«¦static »void\nsend_all(int a) {}\n',
      "b.c": '#include "a.h"\nvoid f(void) { send_all(1); }\n',
    },
    "a.h:1 <- b.c:2",
  ],
  [
    "a Rust import beside one that has its crate's name",
    {
      "Cargo.toml": '[package]\nname = "check"\nedition = "2021"\n',
      "src/lib.rs": "pub fn «old¦now»() {}\npub fn check() {}\n",
      "tests/t.rs": "use check::{check, old};\n",
    },
    "lib.rs:1 <- t.rs:1",
  ],
])("an alarm for %s", async (_, files, expected) => {
  expect(await alarms(...marked(files))).toEqual([expected]);
});
