// The graph follows a value that a framework, a callback or a pattern hands to the code.

import { test } from "vitest";
import { expectMarkedLines } from "../../support/marked-lines.ts";

const PYTHON_CART = "class Cart:\n  def close(self«¦, force»): pass\n";
const RUST_CART = "pub struct Cart;\nimpl Cart { pub fn close(&self«¦, force: bool») {} }\n";

test("pytest: a parameter holds what the nearest fixture of its name gives", async () => {
  await expectMarkedLines({
    "shop.py": `${PYTHON_CART}class Till:\n  def close(self): pass\n`,
    "conftest.py": `import pytest
from shop import Cart
@pytest.fixture
def first():
  return Cart()
@pytest.fixture(scope="session")
def second():
  cart = Cart()
  yield cart
@pytest.fixture
def third(first):
  return first
def helper():
  return Cart()
`,
    "tests/test_cart.py": `def test_all(first, second, third, helper):
  first.close() #// broken
  second.close() #// broken
  third.close() #// broken
  helper.close()
def check(first):
  first.close()
`,
    "tests/test_till.py": `import pytest
from shop import Till
@pytest.fixture
def first():
  return Till()
def test_own(first):
  first.close()
@pytest.mark.parametrize("size, second", [(1, Till())])
def test_given(size, second):
  second.close()
class TestClass:
  @pytest.fixture
  def third(self):
    return Till()
  def test_inner(self, third):
    third.close()
`,
  });
});

test("Rust: what a variant holds, and the values of a map", async () => {
  await expectMarkedLines({
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/cart.rs": RUST_CART,
    "src/lib.rs": `mod cart;
use cart::Cart;
use std::{collections::HashMap, fs::File};
enum Event { Paid(Cart), Saved(File), Moved(File, Cart) }
fn handle(event: Event, all: &HashMap<u8, Cart>, pairs: Vec<(Cart, File)>) {
  match event {
    Event::Paid(x) => x.close(), // broken
    Event::Saved(x) => x.close(),
    Event::Moved(x, _) => x.close(),
  }
  if let Event::Paid(ref y) = event { y.close(); } // broken
  for (_, z) in all.iter() { z.close(); } // broken
  for (_, z) in pairs { z.close(); }
}
`,
  });
});

test("Rust: a type has the methods of what it derefs to, after its own", async () => {
  await expectMarkedLines({
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/cart.rs": RUST_CART,
    "src/lib.rs": `mod cart;
use cart::Cart;
struct Shared(Arc<Cart>);
impl std::ops::Deref for Shared { type Target = Cart; fn deref(&self) -> &Cart { &self.0 } }
struct Own(Cart);
impl Deref for Own { type Target = Cart; fn deref(&self) -> &Cart { &self.0 } }
impl Own { fn close(&self) {} }
fn f(a: Shared, b: Own) {
  a.close(); // broken
  b.close();
}
`,
  });
});

test("Rust: a type that derefs to a trait's object does not implement the trait", async () => {
  await expectMarkedLines({
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": `trait Till { fn open(&self);«¦ fn close(&self);» }
struct Shared(Box<dyn Till>);
impl Deref for Shared { type Target = dyn Till; fn deref(&self) -> &dyn Till { &self.0 } }
`,
  });
});

test("Java: a lambda's parameter has the type that the method declares for it", async () => {
  await expectMarkedLines({
    "Cart.java": "class Cart { void close(«¦boolean force») {} }\n",
    "Shop.java": `class Shop {
  void each(int most, Consumer<? super Cart> use) {}
  void read(Consumer<Reader> use) {}
  void f(Shop other) {
    each(1, x -> x.close()); // broken
    other.each(1, x -> x.close()); // broken
    read(x -> x.close());
  }
}
`,
  });
});

test("a container gives an object of the class that it is asked for", async () => {
  await expectMarkedLines({
    "Cart.java": "class Cart { void close(«¦boolean force») {} }\n",
    "Shop.java": `class Shop { void f() {
  context.getBean(Cart.class).close(); // broken
  logs.getLogger(Cart.class).close();
} }
`,
    "Cart.php": "<?php\nclass Cart { function close(«¦$force») {} }\n",
    "use.php": `<?php
app(Cart::class)->close(); // broken
app()->make(Cart::class)->close(); // broken
$this->container->get(Cart::class)->close(); // broken
$manager->getRepository(Cart::class)->close();
`,
  });
});
