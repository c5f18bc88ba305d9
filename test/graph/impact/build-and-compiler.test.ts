// What a compiler or a build supplies, or leaves out, although the source does not show it.

import { expect, test } from "vitest";
import { alarms, brokenUses, marked } from "../../support/alarms.ts";

const REQUIRED = "struct I {\n  virtual void get() = 0;\n«¦  virtual void put(int a) = 0;\n»};\n";
const SKETCH = {
  "lib.h": "int «parse¦load»(int a);\n",
  "util/tool.cc": "int main() {}\n",
  "util/sketch.cc": '#include "../lib.h"\nint f() { return parse(1); }\n',
};
const HEADER = { "inc/lib.h": "#pragma once\nint one();\n", "a.c": '#include "inc/lib.h"\n' };

function renamed(path: string, build: string): (string | null)[][] {
  return [
    ["inc/lib.h", null],
    [path, HEADER["inc/lib.h"]],
    ["CMakeLists.txt", build],
  ];
}

test("a class with a pure virtual method of its own need not implement its base's", async () => {
  const files = { "a.h": `${REQUIRED}struct D : I {\n  virtual void show() = 0;\n};\n` };
  expect(await alarms(...marked(files))).toEqual([]);
});

test("a pure virtual destructor asks nothing of a subclass", async () => {
  const files = {
    "a.h": "struct I {\n«¦  virtual ~I() = 0;\n»  int a;\n};\nstruct D : I {\n  int b;\n};\n",
  };
  expect(await alarms(...marked(files))).toEqual([]);
});

test.each(["MOCK_METHOD1(put, void(int));", "MOCK_CONST_METHOD1 (put, void(int));"])(
  "%s may implement a required method",
  async (macro) => {
    const mock = `#include "a.h"\nclass M : public I {\n public:\n  ${macro}\n};\n`;
    expect(await brokenUses(...marked({ "a.h": REQUIRED, "m.h": mock }))).toEqual({
      certain: [],
      doubtful: ["m.h:2"],
    });
  },
);

test("the model is left to judge a renamed file that the build now names", async () => {
  const edits = renamed("inc/new.h", "configure_file(inc/new.h inc/lib.h COPYONLY)\n");
  expect(await brokenUses(HEADER, edits)).toEqual({ certain: [], doubtful: ["a.c:1"] });
});

test("a build that names a file's new place does not write the old one", async () => {
  const edits = renamed("api/lib.h", "install(FILES api/lib.h)\n");
  expect(await brokenUses(HEADER, edits)).toEqual({ certain: ["a.c:1"], doubtful: [] });
});

test.each([
  ["util/CMakeLists.txt", "add_executable(tool tool.cc)\n"],
  ["Makefile", "tool: util/tool.o\n%.o: %.cc\nclean:\n\trm */*.o\n"],
])("the model is left to judge a use in a file that %s leaves out", async (path, build) => {
  const files = { ...SKETCH, [path]: build };
  expect(await brokenUses(...marked(files))).toEqual({
    certain: [],
    doubtful: ["util/sketch.cc:2"],
  });
});

test.each([
  ["by name", "add_executable(tool tool.cc sketch.cc)\n", ""],
  ["by a pattern", "file(GLOB all *.cc)\nadd_executable(tool tool.cc)\n", ""],
  ["from above", "add_executable(tool tool.cc)\n", "add_executable(s util/sketch.cc)\n"],
])("a use in a file that is built %s is broken", async (_, own, top) => {
  const files = { ...SKETCH, "util/CMakeLists.txt": own, "CMakeLists.txt": top };
  expect(await alarms(...marked(files))).toEqual(["lib.h:1 <- sketch.cc:2"]);
});

test("the model is left to judge a Java class that moves to a file of another name", async () => {
  const helper = "class Helper {\n  static int one() { return 1; }\n}\n";
  const files = {
    "shop/Helper.java": `package shop;\n${helper}`,
    "shop/Cart.java": "package shop;\nclass Cart {\n  Helper h;\n  int a = Helper.one();\n}\n",
  };
  const { certain, doubtful } = await brokenUses(files, [
    ["shop/Helper.java", null],
    ["shop/Tools.java", `package shop;\n${helper}`],
  ]);
  expect(certain).toEqual([]);
  expect(doubtful).toContain("shop/Cart.java:3");
});

test("the model is left to judge names that a header now takes from a library", async () => {
  const own = [
    "namespace testing { struct Test { void SetUp(); }; }",
    "#define CHECK(a) a",
    "#define MUST(a) CHECK(a)",
  ].join("\n");
  const files = {
    "t.h": `«${own}¦#include <gtest/gtest.h>»\n`,
    "b.cc": '#include "t.h"\nvoid g() { «MUST(1);¦» }\n',
    "a.cc": `#include "t.h"\nstruct A : testing::Test {\n  void f() {\n    SetUp();\n    MUST(1);\n  }\n};\n`,
  };
  expect(await brokenUses(...marked(files))).toEqual({
    certain: [],
    doubtful: expect.arrayContaining(["a.cc:4", "a.cc:5"]),
  });
});

test("a use inside what is removed beside a name does not show that the name is retired", async () => {
  const files = {
    "t.h": "«int narrow();\nint widen() { return narrow(); }¦#include <lib.h>»\n",
    "a.c": '#include "t.h"\nint f() { return narrow(); }\n',
  };
  expect(await brokenUses(...marked(files))).toEqual({ certain: [], doubtful: ["a.c:2"] });
});

test("the model is left to judge a call whose overload moves to where the file does not parse", async () => {
  const moved = "int join(int a, int b) { return 0; }\n";
  const hidden = "@ $ {\nint join(int a, int b) ) ( {\n}}\n";
  const files = {
    "a.h": `«${moved}¦»int join(int a) { return 0; }\n«¦${hidden}»`,
    "b.cc": '#include "a.h"\nint f() { return join(1, 2); }\n',
  };
  expect(await brokenUses(...marked(files))).toEqual({ certain: [], doubtful: ["b.cc:2"] });
});

test.each([
  ['<PackageReference Include="Shop" />', "doubtful"],
  ['<PackageReference Include="Log" /><ProjectReference Include="../a/a.csproj" />', "certain"],
])("a use in a C# project with %s is %s", async (references, verdict) => {
  const files = {
    "a/a.csproj": "<Project/>",
    "a/Cart.cs": "class Cart { public static void «Price¦Total»() {} }\n",
    "b/b.csproj": references,
    "b/Sample.cs": "class Sample { void F() { Cart.Price(); } }\n",
  };
  expect((await brokenUses(...marked(files)))[verdict]).toEqual(["b/Sample.cs:1"]);
});

test("a use in a file that only a second build compiles is broken", async () => {
  const builds = {
    Makefile: "tool: util/tool.o\n",
    "build.ninja": "build s: cxx util/sketch.cc\n",
  };
  expect(await alarms(...marked({ ...SKETCH, ...builds }))).toEqual(["lib.h:1 <- sketch.cc:2"]);
});

test.each([
  ["is a build apart", "", "", []],
  ["includes the library's build", "", 'includeBuild("..")', ["Api.java:3 <- Sample.java:3"]],
  ["is included in the library's build", 'include("sample")', "", ["Api.java:3 <- Sample.java:3"]],
])("a sample with Gradle settings of its own that %s", async (_, outer, inner, expected) => {
  const files = {
    "settings.gradle.kts": `${outer}\n`,
    "sample/settings.gradle.kts": `${inner}\n`,
    "api/shop/Api.java":
      "package shop;\npublic class Api {\n  public static void run(«¦int times») {}\n}\n",
    "sample/demo/Sample.java":
      "package demo;\nimport shop.Api;\nclass Sample { void go() { Api.run(); } }\n",
  };
  expect(await alarms(...marked(files))).toEqual(expected);
});

test.each([
  ["//include 'core', 'shop-app'\ninclude 'shop-app-api'", []],
  ["//include 'shop-app'\ninclude ':shop-app'", ["Api.java:1 <- App.java:1"]],
])("a project of the Gradle settings %j", async (settings, expected) => {
  const files = {
    "settings.gradle": `${settings}\n`,
    "shop-app/build.gradle": "",
    "shop-app-api/Api.java": "class Api { static void run(«¦int times») {} }\n",
    "shop-app/App.java": "class App { void go() { Api.run(); } }\n",
  };
  expect(await alarms(...marked(files))).toEqual(expected);
});

test.each([
  ["declares", "mod app;", ["lib.rs:2 <- app.rs:1"]],
  ["leaves out", "", []],
])("a Rust file that its crate %s", async (_, line, expected) => {
  const files = {
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/lib.rs": `${line}\nfn run(«¦times: u8») {}\n`,
    "src/app.rs": "fn go() { crate::run(); }\n",
  };
  expect(await alarms(...marked(files))).toEqual(expected);
});

const inMaven = (entry: string) => ({
  "pom.xml": `<project><modules>\n<module>core</module>\n${entry}\n</modules></project>\n`,
  "core/Cart.java": "class Cart { «void stop() {}¦» }\n",
  "old/Use.java": "class Use { void f(Cart c) { c.stop(); } }\n",
});
const inProject = (items: string) => ({
  "a.csproj": `<Project>${items}</ItemGroup></Project>`,
  "Cart.cs": "class Cart { «public void Stop() {}¦» }\n",
  "Old/Use.cs": "class Use { void F(Cart c) { c.Stop(); } }\n",
});
const REMOVE = '<Compile Remove="Old\\**" />';

test.each([
  ["a Maven module", 1, inMaven("<module>old</module>")],
  ["one that is commented out", 0, inMaven("<!--\n<module>old</module>\n-->")],
  ["a file that a C# project removes", 0, inProject(`<ItemGroup>${REMOVE}`)],
  ["one that only some builds remove", 1, inProject(`<ItemGroup Condition="$(Old)">${REMOVE}`)],
])("a broken call in %s gives %i findings", async (_, count, files) => {
  expect((await brokenUses(...marked(files))).certain).toHaveLength(count);
});

const inJava = (test: string) => ({
  "Cart.java": "class Cart { «void stop() {}¦» }\n",
  "Van.java": "class Van { void stop() {} }\n",
  "Use.java": `class Use { Van v; void f(Object o) { if (${test}) return;\nv.stop(); } }\n`,
});

test.each([
  ["Java's `if`", 0, inJava("o instanceof Cart v")],
  ["a negated `if`", 1, inJava("!(o instanceof Cart v)")],
  [
    "a case in C#",
    0,
    {
      "Cart.cs": "class Cart { «public void Stop() {}¦» }\nclass Van { public void Stop() {} }\n",
      "Use.cs":
        "class Use { Van v; void F(object o) { switch (o) { case Cart v: break; default: v.Stop(); break; } } }\n",
    },
  ],
])("a field that a pattern hides in %s gives %i findings after it", async (_, count, files) => {
  expect((await brokenUses(...marked(files))).certain).toHaveLength(count);
});
