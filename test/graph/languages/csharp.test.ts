// The breakages that the code graph finds in C#, with no model.

import { describe, expect, test } from "vitest";
import { alarmCases, alarms, marked } from "../../support/alarms.ts";

describe("C#", () => {
  alarmCases(
    {
      "Cart.cs":
        "namespace Shop;\npublic partial class Cart {\n  public void Put(int count) {}\n}\npublic interface IStore {\n  void Get();\n}\n",
      "More.cs": "namespace Shop { public partial class Cart { void More() { Put(1); } } }\n",
      "Disk.cs":
        "using Shop;\nclass Disk : IStore, IDisposable {\n  public void Get() { var cart = new Cart(); cart?.Put(count: 1); }\n}\n",
    },
    [
      ["a renamed method", [["Cart.cs", "Put", "Store"]], "Cart.cs:3 <- Disk.cs:3 More.cs:1"],
      ["a renamed parameter", [["Cart.cs", "int count", "int amount"]], "Cart.cs:3 <- Disk.cs:3"],
      [
        "a new interface member",
        [["Cart.cs", "Get();", "Get();\n  int Size { get; }"]],
        "Cart.cs:7 <- Disk.cs:2",
      ],
      ["a default", [["Cart.cs", "int count", "int count, int b = 1"]]],
      [
        "a move to another part",
        [
          ["Cart.cs", "  public void Put(int count) {}\n", ""],
          ["More.cs", "void More", "public void Put(int count) {} void More"],
        ],
      ],
      [
        "a method that becomes an extension",
        [
          ["Cart.cs", "  public void Put(int count) {}\n", ""],
          ["X.cs", "static class X { public static void Put(this Cart c, int count) {} }\n"],
        ],
      ],
    ],
  );
});

describe("a C# class that extends its generic namesake", () => {
  alarmCases(
    {
      "IBox.cs": "namespace Shop;\npublic interface IBox {\n  void Open();\n}\n",
      "Box.cs": "namespace Shop;\npublic class Box<T> {\n  public void Open() {}\n}\n",
      "Store.cs": "namespace Shop;\nclass Store {\n  class Box : Box<object>, IBox {}\n}\n",
    },
    [
      [
        "inherits a new member from it",
        [
          ["IBox.cs", "Open();", "Open();\n  void Shut();"],
          ["Box.cs", "Open() {}", "Open() {}\n  public void Shut() {}"],
        ],
      ],
    ],
  );
});

test("an #if within a declaration of C# hides no broken caller", async () => {
  const files = {
    "A.cs":
      "class A\n#if NET5\n  : Base\n#endif\n{\n  public void Put(\n#if NET5\n    [NotNull]\n#endif\n    int count«¦, int size») {}\n}\nclass Base {}\n",
    "B.cs": "class B {\n  void Use(A a) { a.Put(1); }\n}\n",
  };
  expect(await alarms(...marked(files))).toEqual(["A.cs:10 <- B.cs:2"]);
});

test("a C# class that moves may keep its namespace in one branch of an #if", async () => {
  const body = "{\n  static class Guard {\n    public static void Check(int a) {}\n  }\n}\n";
  const files = {
    "Guard.cs": `namespace Shop\n${body}`,
    "B.cs": "namespace Shop.Carts {\n  class B {\n    void Use() { Guard.Check(1); }\n  }\n}\n",
  };
  const head = "#if ENGINE\nnamespace Engine\n#elif SHOP\nnamespace Shop\n#endif\n";
  const edits = [
    ["Guard.cs", null],
    ["Common/Guard.cs", head + body],
  ];
  expect(await alarms(files, edits)).toEqual([]);
});

test.each([
  ["every build", (code) => code, []],
  ["the same builds", (code) => `#if NET40\n${code}#endif\n`, ["Info.cs:3 <- B.cs:3"]],
])(
  "a C# method that only some builds had is removed, with a use in %s",
  async (_, wrap, expected) => {
    const files = {
      "Info.cs": "class Info {\n#if NET40\n«  public void Capture() {}\n¦»#endif\n}\n",
      "B.cs": wrap("class B {\n  void Use(Info info) { info.Capture(); }\n}\n"),
    };
    expect(await alarms(...marked(files))).toEqual(expected);
  },
);

test("a C# parameter under an #if is not required of the other builds' calls", async () => {
  const files = {
    "A.cs": "class A {\n  public void Put(int a«¦\n#if NET5\n, int b\n#endif\n») {}\n}\n",
    "B.cs": "class B {\n  void Use(A a) {\n#if !NET5\n    a.Put(1);\n#endif\n  }\n}\n",
  };
  expect(await alarms(...marked(files))).toEqual([]);
});
