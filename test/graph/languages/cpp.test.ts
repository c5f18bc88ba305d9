// The breakages that the code graph finds in C and C++, with no model.

import { describe, expect, test } from "vitest";
import { alarmCases, alarms, marked } from "../../support/alarms.ts";

describe("C and C++", () => {
  alarmCases(
    {
      "include/lib.h":
        "int price(int a);\nnamespace shop {\nclass Store {\n public:\n  virtual void get() = 0;\n  void log(int a);\n};\n}\n",
      "lib.cc": '#include "lib.h"\nvoid shop::Store::log(int a) { get(); }\n',
      "main.c": '#include "lib.h"\nint main(void) { return price(1); }\n',
      "view.h": "class BigCart;\nclass View {\n  raw_ptr<BigCart> cart_;\n  void draw();\n};\n",
      "big_cart.h": "class BigCart {\n public:\n  explicit BigCart(int a);\n  void fill();\n};\n",
      "view.cc":
        '#include "view.h"\n#include "big_cart.h"\nvoid View::draw() {\n  cart_->fill();\n  auto* other = new BigCart(1);\n}\n',
      "disk.cc":
        '#include "lib.h"\nclass Disk : public shop::Store {\n  void get() override { log(1); }\n};\n',
      "other.c": "static int price(void) { return 0; }\nint f(void) { return price(); }\n",
    },
    [
      ["a renamed function", [["include/lib.h", "price", "fee"]], "lib.h:1 <- main.c:2"],
      [
        "a new parameter",
        [["include/lib.h", "price(int a)", "price(int a, int b)"]],
        "lib.h:1 <- main.c:2",
      ],
      [
        "a method's new parameter",
        [
          ["include/lib.h", "log(int a)", "log(int a, int b)"],
          ["lib.cc", "int a", "int a, int b"],
        ],
        "lib.h:6 <- disk.cc:3",
      ],
      [
        "a new pure virtual method",
        [["include/lib.h", "  void log", "  virtual void put() = 0;\n  void log"]],
        "lib.h:6 <- disk.cc:2",
      ],
      [
        "a method of an announced class",
        [["big_cart.h", "fill", "load"]],
        "big_cart.h:4 <- view.cc:4",
      ],
      [
        "a constructor's new parameter",
        [["big_cart.h", "int a", "int a, int b"]],
        "big_cart.h:3 <- view.cc:5",
      ],
      [
        "a function that becomes a macro",
        [["include/lib.h", "int price(int a);", "#define price(a) (a)"]],
      ],
      [
        "a default in the header only",
        [
          ["include/lib.h", "log(int a)", "log(int a, int b = 0)"],
          ["lib.cc", "int a", "int a, int b"],
        ],
      ],
    ],
  );
});

test.each([
  [
    "a function whose type is inside a macro",
    {
      "lib.h": "LIB_EXTERN(const char *) «name_of¦title_of»(\n  int a);\n",
      "app.c": '#include "lib.h"\nvoid f(void) { name_of(1); }\n',
    },
    "lib.h:1 <- app.c:2",
  ],
  [
    "a function that a macro marks as external",
    {
      "lib.h":
        "LIB_EXTERN status_t fetch(«const buf_t *buf¦\n  const buf_t *buf, charset_t charset»);\n",
      "app.c": '#include "lib.h"\nvoid f(void) { fetch(0); }\n',
    },
    "lib.h:1 <- app.c:2",
  ],
  [
    "a function in the second of two headers of one name",
    {
      "include/repo.h": "int open_repo(void);\n",
      "src/repo.h": "int wrap(int a«¦, int b»);\n",
      "tests/t.c": '#include "repo.h"\nvoid f(void) { wrap(1); }\n',
    },
    "repo.h:1 <- t.c:2",
  ],
  [
    "a method behind the project's own smart pointer",
    {
      "peer.h":
        "template <typename T> class SharedHandle {};\nclass Peer {\n public:\n  void «ban¦block»();\n};\n",
      "app.cc": '#include "peer.h"\nvoid f(const SharedHandle<Peer>& peer) { peer->ban(); }\n',
    },
    "peer.h:4 <- app.cc:2",
  ],
])("C and C++: a caller of %s is reported", async (_, files, expected) => {
  expect(await alarms(...marked(files))).toEqual([expected]);
});

test.each([
  ["#if 0\n#ifdef A\n#endif\n", []],
  ["#if 0\n#else\n", ["lib.h:1 <- app.c:4"]],
])("C: a call is switched off only in the branch of an `#if 0`: %j", async (lead, expected) => {
  const files = {
    "lib.h": "int wrap(int a«¦, int b»);\n",
    "app.c": `#include "lib.h"\n${lead}void f(void) { wrap(1); }\n#endif\n`,
  };
  expect(await alarms(...marked(files))).toEqual(expected);
});
