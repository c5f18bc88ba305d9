// Changes that look like breakages, but are sound and must not be reported.

import { expect, test } from "vitest";
import { alarms, marked } from "../support/alarms.ts";

const GO = { "go.mod": "module m\n" };

test.each([
  [
    "a class from a library's namespace",
    {
      "org/lib/Patch.java": "package org.lib;\nclass Patch {}\n",
      "com/shop/B.java": "package com.shop;\n«¦import org.lib.Other;\n»class B {}\n",
    },
  ],
  [
    "a test package that shares a module's name",
    {
      "app/__init__.py": "x = 1\n",
      "tests/app/__init__.py": "",
      "tests/app/t.py": "«¦from app import x\n»",
    },
  ],
  [
    "an embedded interface",
    {
      ...GO,
      "a.go":
        "package a\ntype S interface {\nGet()\n«¦Put()\n»}\ntype W struct{ S }\nvar _ S = &W{}\n",
    },
  ],
  [
    "a test's own export",
    {
      ...GO,
      "l/l.go": "package l\n",
      "l/export_test.go": "package l\n«¦func T() {}\n»",
      "l/x_test.go": 'package l_test\nimport "m/l"\nfunc f() {\n«¦l.T()\n»}\n',
    },
  ],
  [
    "an exported macro",
    {
      "src/lib.rs": "mod a;\nmod b;\n",
      "src/a.rs": "#[macro_export]\nmacro_rules! mm { () => {} }\n",
      "src/b.rs": "«¦use crate::mm;\n»",
    },
  ],
  [
    "exports that have a method among them",
    {
      "a.js": "const version = 1;\nmodule.exports = {\n  format() {},\n  version,\n};\n",
      "b.js": '// Cache\n«¦const { version } = require("./a.js");\n»',
    },
  ],
  [
    "a standard module whose name a namespace package also has",
    { "shop/json/__init__.py": "x = 1\n", "shop/cart.py": "import json\n«¦json.dumps(1)\n»" },
  ],
  [
    "a library whose name a namespace package also has",
    { "src/shop/yaml.py": "x = 1\n", "src/shop/cart.py": "import yaml\n«¦yaml.dump(1)\n»" },
  ],
  [
    "a guarded parameter",
    {
      "a.js":
        'function save(a«¦, done») {\n«¦if (typeof done === "function") done();\n»}\nsave(1);\n',
    },
  ],
  [
    "a copy constructor",
    { "a.cc": "struct P { P(int a, int b); };\nvoid f(P p) {\n«¦new P(p);\n»}\n" },
  ],
  [
    "an implied constructor and params by name",
    {
      "a.cs":
        "struct V { public V(int a) {} }\nclass C { void P(params int[] a) {}\nvoid F() {\n«¦var v = new V(); P(a: null);\n»} }\n",
    },
  ],
  [
    "an inner class's library base",
    {
      "P.java":
        'class P { void setName() {}\nvoid f() {\n«¦new Thread() { public void run() { setName("a"); } };\n»} }\n',
    },
  ],
  [
    "a narrowed type",
    {
      "a.ts":
        "class A {\n«  bark() {}\n¦»}\nclass D extends A { bark() {} }\nfunction h(a: A) { if (a instanceof D) a.bark(); }\n",
    },
  ],
  [
    "a polyfill",
    {
      "a.php": "<?php\n«if (!function_exists('has')) {\n  function has($a) {}\n}\n¦»",
      "b.php": "<?php\nhas(1);\n",
    },
  ],
  [
    "a captured name",
    {
      "a.py":
        'def parse(a): ...\ndef f(x):\n    match x:\n        case {"a": parse}:\n            parse(1«¦, 2»)\n',
    },
  ],
  [
    "a path that climbs two modules",
    {
      "src/lib.rs": "mod a;\npub fn f() {}\n",
      "src/a.rs":
        "mod tests {\n«¦use super::{super::f, *};\nuse super::super::f as g;\nfn t() { self::super::super::f(); }\n»}\n",
    },
  ],
  [
    "a class that is only announced",
    {
      "a.h": "«namespace n { class Args {}; }¦»\n",
      "b.h": '#include "a.h"\nnamespace n {\nclass Args;\n}\nvoid f(n::Args* args);\n',
    },
  ],
  [
    "a namespace with the name of a class",
    {
      "Cloud.php": "<?php\nnamespace App;\n«¦use App\\Cloud\\Events;\n»class Cloud {}\n",
      "Cloud/Events.php": "<?php\nnamespace App\\Cloud;\nclass Events {}\n",
    },
  ],
  [
    "a namespace that outlives the class of its name",
    {
      "Cloud.php": "<?php\nnamespace App;\nclass «Cloud¦Sky» {}\n",
      "Cloud/Events.php": "<?php\nnamespace App\\Cloud;\nclass Events {}\n",
      "b.php": "<?php\nuse App\\Cloud\\Events;\nnew Events();\n",
    },
  ],
  [
    "a package whose generated part is not committed",
    {
      ...GO,
      "rpc/hello.proto": "service Hello {}\n",
      "rpc/server.go": "package rpc\n",
      "main.go": 'package main\nimport "m/rpc"\nfunc main() {\n«¦rpc.RegisterHelloServer()\n»}\n',
    },
  ],
])("no alarm for %s", async (_, files) => {
  expect(await alarms(...marked(files))).toEqual([]);
});

test.each([
  [
    "a list's own method",
    "a.ts",
    "class T { «map¦now»() {} }\nfunction f(all: T[]) { all.map(); }",
  ],
  [
    "the keys of a list",
    "a.ts",
    "class T { «at¦now»() {} }\nfunction f(all: T[]) { for (const key in all) key.at(); }",
  ],
  [
    "a dropped override of a library's method",
    "a.py",
    "from lib import V\nclass A(V):\n«  def get_next_url(self): ...\n¦»  def f(self): self.get_next_url()",
  ],
  [
    "a parameter that a decorator may supply",
    "a.py",
    "from di import inject\n@inject\ndef f(a«¦, db»): ...\nf(1)",
  ],
  [
    "a keyword that a decorator comes to take",
    "a.py",
    "def d(g):\n  return lambda «¦fast, »**k: g(**k)\n@d\ndef f(a«, fast¦»): ...\nf(a=1, fast=1)",
  ],
  [
    "a dataclass below a changed constructor",
    "a.py",
    "class A:\n  def __init__(self«¦, b»): ...\n@dataclass\nclass B(A): ...\nB()",
  ],
  [
    "a class that a new macro keeps from parsing",
    "a.cc",
    'class P final : public W<P>, private R {\n public:\n  void Close();\n«¦  IGNORE(\n "a"\n "b")\n»  std::unique_ptr<m::C> c_;\n};\nvoid f(P* p) { p->Close(); }',
  ],
  [
    "a template that a new macro keeps from parsing",
    "a.cc",
    "namespace d {}\n«¦BEGIN_EXPORT\n»template <typename C>\nstruct writer : base<view<C>, C> {\n  void put() = delete;\n};\nusing plain = writer<char>;",
  ],
  ["a macro that is only asked for", "a.c", "«#define FAST 1\n¦»#ifndef FAST\nint a;\n#endif"],
  ["a name that is only asked for", "a.js", '«function go() {}\n¦»f(typeof go === "function");'],
  [
    "a library's package with the last name of the file's own",
    "a.java",
    "package org.shop.junit;\nclass A { void f() {\n«¦Object c = junit.framework.Failure.class;\n»} }",
  ],
  [
    "a macro that moves into an enum which does not parse",
    "a.c",
    "«#define NONE 1\n¦»enum {\n«¦\tUSER = SHIFT(T),\n\tNONE = SHIFT(F),\n»\tANY,\n\tKEYS(MOVE),\n\tKEYS(DOWN),\n};\nint f(void) { return NONE; }",
  ],
  [
    "an overload that an error puts in another scope",
    "a.cc",
    "struct T {\n  OPEN(a b) }}\nnamespace d {\nint fits(int a, int b) { return 1; }\nCLOSE }\nint fits(int a) {\n«¦  fits(a, a);\n»}",
  ],
  [
    "a getter that Lombok takes over",
    "a.java",
    "@Data class T { int a; «int getA() { return a; }¦» }\nclass B { void f(T t) { t.getA(); new T(1); } }",
  ],
  [
    "arguments that a conditional chooses",
    "a.cc",
    "void f(int a, int b);\n«¦void g() { f(1\n#if A\n#else\n, 2\n#endif\n); }»",
  ],
  [
    "a function that may return either of two types",
    "a.py",
    "class T:\n  def «old¦now»(self): ...\ndef g(x):\n  if x: return T()\n  return x\ng(1).old()",
  ],
  [
    "an item that an earlier adapter has mapped",
    "a.rs",
    "struct T; impl T { fn «old¦now»(&self) {} }\nfn f(all: Vec<T>) { all.iter().map(g).map(|u| u.old()); }",
  ],
  [
    "a new parameter that is looked for before its use",
    "a.js",
    "function f(a«¦, log») {\n  if (a) return;\n«¦  if (isSet(log))\n    log.push(a);\n»}\nf(1);",
  ],
  [
    "a new parameter that is given a value before its use",
    "a.js",
    "function f(a«¦, log») {\n  if (a) return;\n«¦  log = orEmpty(log);\n  log.push(a);\n»}\nf(1);",
  ],
  [
    "a macro's parameter, member or pasted name",
    "a.c",
    "int «old¦now»(void);\n#define A(old) old()\n#define B(p) p->old(); x_ ## old()",
  ],
  [
    "a function that a macro comes to define",
    "a.c",
    "«int old(void) { return 1; }¦#define MAKE int old(void) { return 1; }\nMAKE»\nvoid f(void) { old(); }",
  ],
  [
    "a method that a condition in its class defines",
    "a.py",
    "class T:\n  if OLD:\n    def has(self, x): ...\n«¦  def f(self): self.has(1)»",
  ],
])("no alarm for %s", async (_, path, text) => {
  expect(await alarms(...marked({ [path]: `${text}\n` }))).toEqual([]);
});
