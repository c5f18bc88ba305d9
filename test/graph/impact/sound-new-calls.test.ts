// A new call that seems not to fit what the graph takes for its function, and works all the same.
// Each stands beside a twin that does fail.

import { expect, test } from "vitest";
import { brokenUses, marked } from "../../support/alarms.ts";

const stubbed = (ending) => ({
  [`shop/cart.${ending}`]: "class Cart:\n  def __init__(self, items): ...\n",
  "shop/__init__.py": "from .cart import Cart\n«¦Cart([], rate=2)»\n",
});
const made = (given) => ({
  "use.py": `class Base(type):\n  def __new__(cls, name): pass\nclass Cart(Base):\n  def __new__(cls, name):\n    «pass¦return super().__new__(${given})»\n`,
});
const wrapped = (header) => ({
  "use.cpp": `#include <${header}>\nstatic bool zip_open(int a) { return a; }\nvoid f() { «¦zip_open(1, 2);» }\n`,
});

test.each([
  ["a stub that lags behind", stubbed("pyi"), stubbed("py")],
  ["`__new__`, which is passed its class", made("cls, name"), made("cls, name, 1")],
  ["an overload of a library's function", wrapped("zip.h"), wrapped("zlib.h")],
])("%s", async (_, sound, twin) => {
  expect((await brokenUses(...marked(sound))).certain).toEqual([]);
  expect((await brokenUses(...marked(twin))).certain).toHaveLength(1);
});

test("a conversion outside its class declares no function of its type's name", async () => {
  const files = {
    "view.hpp": `namespace shop {
template <typename C> class view { public: explicit operator std::basic_string<C>() const; };
template <typename C>
inline constexpr view<C>::operator
  std::basic_string<C>()
  const
{
  return «{}¦std::basic_string<C>(text, size)»;
}
}
`,
  };
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});
