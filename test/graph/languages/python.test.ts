// The breakages that the code graph finds in Python, with no model.

import { describe, expect, test } from "vitest";
import { alarmCases, alarms, marked } from "../../support/alarms.ts";

describe("Python", () => {
  const LIB = "src/shop/lib.py";
  alarmCases(
    {
      "pyproject.toml": "",
      "src/shop/__init__.py": "from .lib import price\n",
      [LIB]:
        "from abc import ABC, abstractmethod\ndef price(a, *, tax=0):\n    return a\nclass Store(ABC):\n    @abstractmethod\n    def get(self): ...\n    def log(self, a): ...\n",
      "src/shop/disk.py":
        "from . import lib\nclass Disk(lib.Store):\n    def get(self):\n        self.log(1)\n        lib.Store.log(self, 1)\n",
      "app.py": "import shop\nshop.price(1, tax=2)\ndef f(price):\n    price()\n",
    },
    [
      ["a renamed function", [[LIB, "def price", "def fee"]], "lib.py:2 <- app.py:2 __init__.py:1"],
      ["a dropped keyword", [[LIB, ", *, tax=0", ""]], "lib.py:2 <- app.py:2"],
      [
        "an inherited method's new parameter",
        [[LIB, "log(self, a)", "log(self, a, b)"]],
        "lib.py:7 <- disk.py:4 disk.py:5",
      ],
      [
        "a new abstract method",
        [[LIB, "    def log", "    @abstractmethod\n    def put(self): ...\n    def log"]],
        "lib.py:8 <- disk.py:2",
      ],
      [
        "a new import of nothing",
        [["new.py", "from shop.lib import prize\nfrom shop import disk\n"]],
        "new.py:1 <-",
      ],
      ["keywords of any name", [[LIB, "*, tax=0", "**options"]]],
      ["a decorator", [[LIB, "def price(a, *, tax=0)", "@inject\ndef price(db, a, b)"]]],
      [
        "a module that answers to any name",
        [[LIB, "def price(a, *, tax=0)", "def __getattr__(a)"]],
      ],
      [
        "an import that is allowed to fail",
        [["new.py", "try:\n    from shop.lib import prize\nexcept ImportError:\n    pass\n"]],
      ],
    ],
  );
});

test.each([
  ["", []],
  ["(ABC)", ["store.py:5 <- disk.py:2"]],
  ["(metaclass=ABCMeta)", ["store.py:5 <- disk.py:2"]],
])("a new abstract method of Python's `class Store%s`", async (head, expected) => {
  const files = {
    "store.py": `from abc import ABC, ABCMeta, abstractmethod\nclass Store${head}:\n    def get(self): ...\n«¦    @abstractmethod\n    def put(self): ...\n»`,
    "disk.py": "from store import Store\nclass Disk(Store):\n    pass\n",
  };
  expect(await alarms(...marked(files))).toEqual(expected);
});
