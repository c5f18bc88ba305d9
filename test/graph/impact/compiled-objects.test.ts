// How the types of objects are found in C++, Go and Rust, and what is reported where they are not.

import { describe, test } from "vitest";
import { expectMarkedLines } from "../../support/marked-lines.ts";

describe("C and C++", () => {
  test("names are found through `using namespace`, and around a method's class", () =>
    expectMarkedLines({
      "shop.h": `namespace shop {
namespace tax { int rate(int a«¦, int b»); }
struct Cart { void sum(); };
«int round_up(int a);¦»
int label(Cart a«¦, int b»);
}
namespace bank { struct Bill {}; int label(Bill a); }
`,
      "cart.cc": `#include "shop.h"
void shop::Cart::sum() {
  tax::rate(1); // broken
}
`,
      "app.cc": `#include "shop.h"
using namespace shop;
using namespace bank;
void f(Bill bill) {
  using namespace tax;
  rate(1); // broken
  round_up(1); // broken
  label(bill);
}
`,
    }));

  test("a new call may mean the system's function, beside that of a used namespace", () =>
    expectMarkedLines({
      "app.cc": `namespace secure { int accept(int session); }
using namespace secure;
«¦void f() { accept(1, 0, 0); }
»`,
    }));

  test("a header that another source file gains supplies nothing", () =>
    expectMarkedLines({
      "sum.h": "«int total(int a);¦»\n",
      "other.cc": '«¦#include <numeric>\n#include "made.h"\n»int other;\n',
      "app.cc": `#include "sum.h"
void f() { total(1); } // broken
`,
    }));

  test("types are followed through containers, pointers and fixtures", () =>
    expectMarkedLines({
      "cart.h": `struct Cart { «void run();¦» };
typedef std::vector<Cart*> Carts;
auto latest() -> Cart*;
struct CartTest { Cart mine; };
`,
      "app.cc": `#include "cart.h"
void f(Carts all, std::map<int, Cart> byId, std::unique_ptr<Cart> one, Cart few[2]) {
  all.front()->run(); // broken
  for (Carts::iterator i = all.begin();;) (*i)->run(); // broken
  byId[1].run(); // broken
  byId.find(1)->second.run(); // broken
  one.get()->run(); // broken
  few[0].run(); // broken
  if (auto c = latest()) c->run(); // broken
  auto moved{std::move(one)};
  emit moved->run(); // broken
}
TEST_F(CartTest, Runs) {
  mine.run(); // broken
}
`,
    }));

  test("a constructor's calls are told from copies and from a pointer's arguments", () =>
    expectMarkedLines({
      "cart.h": "struct Cart { Cart(int a«¦, int b»); };\n",
      "app.cc": `#include "cart.h"
void f(int size, Cart* other) {
  Cart a(size); // broken
  auto b = std::make_unique<Cart>(1); // broken
  Cart c(a);
  auto d = new Cart(*other);
  auto e = new Cart(fromLibrary());
  std::unique_ptr<Cart> g(nullptr);
}
`,
    }));

  test("attributes and the keywords of C++ do not hide a call in C", () =>
    expectMarkedLines({
      "lib.h": `void NORETURN fail(int a«¦, int b»);
int first(UNUSED int a«¦, int b»);
int last(int a UNUSED«¦, int b»);
`,
      "app.c": `#include "lib.h"
void f(struct item *new) {
  fail(1); // broken
  first(new->size); // broken
  last(container_of(link, struct item, next)); // broken
}
`,
    }));

  test("macros around declarations and among arguments do not hide a call", () =>
    expectMarkedLines({
      "view.h": `class UI_EXPORT UI_PURE View UI_FINAL : public QWidget {
  Q_OBJECT
public:
  explicit View(int a«¦, int b», Options c = {});
  UILIB static std::string title(nonneg int a«¦, int b»);
signals:
  «void clicked();¦»
private slots:
  «void redraw(int a);¦»
  void bind();
};
int sort(LIST_OF(item) *a«¦, int b»);
`,
      "view.cc": `#include "view.h"
void View::bind() {
  new View(1); // broken
  check(0, ==, sort(ROOT "/items")); // broken
  foreach (View* other, all) other->title(1); // broken
  connect(slider, SIGNAL(moved(int)), SLOT(redraw(int))); // broken
  connect(button, SIGNAL(clicked()), other, SLOT(redraw(int)));
}
`,
    }));

  test("a telling name counts on an unknown object, unless that is a library's", () =>
    expectMarkedLines({
      "cart.h": "struct Cart { «void applyBulkDiscount();¦» };\n",
      "app.cc": `#include "cart.h"
struct Page : lib::Widget {};
void f(lib::Slot<Cart> slot, lib::Till till, Page page) {
  slot.load()->applyBulkDiscount(); // broken
  auto drawer = till.drawer();
  drawer.applyBulkDiscount();
  page.child()->applyBulkDiscount();
  ui->till->applyBulkDiscount();
}
`,
    }));
});

describe("Go", () => {
  const MODULE = { "go.mod": "module example.com/shop\n" };

  test("types are followed through later results, type switches and slices", () =>
    expectMarkedLines({
      ...MODULE,
      "cart.go": `package shop
type Cart struct{}
«func (c *Cart) Run() {}¦»
func open() (a, b int, c *Cart) { return }
`,
      "app.go": `package shop
func f(x any, rest ...*Cart) {
	_, _, c := open()
	c.Run() // broken
	rest[1:][0].Run() // broken
	all := make(map[int][]*Cart)
	all[0][0].Run() // broken
	switch v := x.(type) {
	case *Cart:
		v.Run() // broken
	case lib.Job:
		v.Run()
	}
}
`,
    }));

  test("a call that was the one argument stays one, unless it gains results", () =>
    expectMarkedLines({
      ...MODULE,
      "sum.go": `package shop
func sum(a int«¦, b int») {}
func one() int { return 1 }
func grows() «int¦(int, int)» { panic(0) }
`,
      "app.go": `package shop
func f() {
	sum(one()) // broken
	sum(grows())
«¦	sum(lib.Pair())
»}
`,
    }));

  test("a telling name counts on an unknown object, unless that is a library's", () =>
    expectMarkedLines({
      ...MODULE,
      "cart.go": "package shop\ntype Cart struct{}\n",
      "discount.go": "package shop\n«func (c *Cart) ApplyBulkDiscount() {}\n¦»",
      "app.go": `package shop
import "example.org/lib"
type till struct {
	current lib.Slot[Cart]
	remote  *lib.Cart
}
func (t *till) f() {
	t.current.Load().ApplyBulkDiscount() // broken
	t.remote.ApplyBulkDiscount()
	_, session := lib.Dial()
	cart := session.Open()
	cart.ApplyBulkDiscount()
}
`,
    }));
});

test("Rust: types are followed through bounds, tuple structs, patterns and pointers", () =>
  expectMarkedLines({
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/lib.rs": `mod app;
#[derive(Default)]
pub struct Cart;
impl Cart { «pub fn run(&self) {}¦» }
pub trait Job { «fn start(&self);¦» }
pub struct Shared(pub Cart);
`,
    "src/app.rs": `use crate::*;
fn f<T: Job + Send, U>(t: T, u: &U, b: Box<dyn Job + Send>, s: Shared, o: Option<Cart>) where U: Job {
    t.start(); // broken
    u.start(); // broken
    b.start(); // broken
    s.0.run(); // broken
    match o.as_ref() {
        Some(c) => c.run(), // broken
        None => {}
    }
    let a = Arc::new(Cart::default());
    a.run(); // broken
}
fn g<T: Job + lib::Task>(t: T) {
    t.start();
}
`,
  }));

test("Rust: the items of a macro that passes them on are read", () =>
  expectMarkedLines({
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/lib.rs": `cfg_net! {
    mod app;

    pin_project! {
        pub struct Cart {}
    }
}
impl Cart { «pub fn open() {}¦» }
`,
    "src/app.rs": `fn f() {
    crate::Cart::open(); // broken
}
`,
  }));
