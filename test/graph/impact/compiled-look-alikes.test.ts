// Code in the compiled languages that only seems to use what a change removes or alters.

import { test } from "vitest";
import { expectMarkedLines } from "../../support/marked-lines.ts";

test("C++: the members of a pointer or a pair are not those of its object", () =>
  expectMarkedLines({
    "cart.h": "struct Cart { void lock(«¦int a»); «bool isNull(); int first;¦» };\n",
    "app.cc": `#include "cart.h"
void f(std::weak_ptr<Cart> weak, std::map<int, Cart> byId) {
  weak.lock();
  auto copy = weak;
  copy.isNull();
  for (auto& pair : byId) use(pair.first);
}
void g(Cart cart, QPointer<Cart> pointer) {
  cart.lock(); // broken
  pointer->isNull(); // broken
}
`,
  }));

test("Rust: the members of an option or a lock are not those of its object", () =>
  expectMarkedLines({
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/lib.rs": `struct Cart {}
impl Cart { fn take(&self«¦, a: u8») {} «fn lock(&self) {}¦» }
fn load() -> Option<Cart> { None }
fn f(mut some: Option<Cart>, shared: Arc<Mutex<Cart>>) {
    some.take();
    shared.lock();
    load().take();
    load()?.take(); // broken
    let cart = load().unwrap();
    cart.take(); // broken
}
`,
  }));

test("C#: the members of a task are not those of its result", () =>
  expectMarkedLines({
    "Cart.cs": "class Cart { public void Wait(«¦int a») {} }\n",
    "App.cs": `class App {
  Task<Cart> Load() => null;
  async void F() {
    Load().Wait();
    var cart = await Load();
    cart.Wait(); // broken
  }
}
`,
  }));

test("C#: classes of one name have bases of their own", () =>
  expectMarkedLines({
    "List.cs": `class Bag { public Bag(int a) {} }
class List<T, U> : Bag { public List(int a, int b) : base(a) {} }
class List<T> : List<T, int> { «¦public List() : base(1, 2) {}» }
`,
  }));

test("Java: a stream's `peek` gives no item", () =>
  expectMarkedLines({
    "Cart.java": `class Cart {
  int count(«¦int a») { return 0; }
  long f(List<Cart> all) { return all.stream().peek(this::log).count(); }
}
`,
  }));

test("C++: a method that called its base's may have hidden it", () =>
  expectMarkedLines({
    "view.h": "struct View : QDialog {\n«  void show();\n¦»};\n",
    "view.cc": '#include "view.h"\n«void View::show() { QDialog::show(); }\n¦»',
    "app.cc": '#include "view.h"\nvoid f(View* view) { view->show(); }\n',
  }));

test.each([
  ["the library that has its prefix", "«int sd_notify(int a);¦#include <systemd/sd-daemon.h>»"],
  ["a generated header", '«int sd_notify(int a);¦#include "sd_generated.h"»'],
  ["a macro that pastes its name", "«int sd_notify(int a);¦DECLARE_CALL(notify)»"],
  ["a macro among its parameters", "int sd_notify(«int a¦SD_CALL_ARGS, SD_MORE_ARGS»);"],
])("C: a function may live on through %s", (_, line) =>
  expectMarkedLines({
    "sd.h": `int sd_a(); int sd_b(); int sd_c();\n${line}\n`,
    "app.c": '#include "sd.h"\nvoid f() { sd_notify(1); }\n',
  }),
);

test("C: a macro may stand for no parameter", () =>
  expectMarkedLines({
    "app.c": "int open(VOID);\nint shut(NOTHING);\n«¦void f() { open(); shut(); }\n»",
  }));

test("C#: a struct keeps its empty constructor, and a nullable one its `Value`", () =>
  expectMarkedLines({
    "Money.cs": "struct Money {\n  public Money(«¦int a») {}\n«  public int Value;\n¦»}\n",
    "App.cs": `class App {
  object F(Money? some) => some.Value + new Money();
  object G(Money one) => one.Value; // broken
}
`,
  }));

test("Kotlin: an outer receiver takes the call that the inner one refuses", () =>
  expectMarkedLines({
    "Page.kt": `class Row {
  fun add(a: Int«¦, b: Int») {}
}
class Page {
  fun add(a: Int) {}
  fun row(fill: Row.() -> Unit) {}
}
`,
    "app.kt": "fun Page.f() = row { add(1) }\n",
  }));

test.each([
  ["Directory.Build.props", '<Using Include="Shop.Tools"/>', ""],
  ["shared/Tests.props", '<Using Include="Shop.Tools"/>', ""],
  ["shared/Usings.cs", "global using Shop.Tools;", ""],
  ["shared/Usings.cs", "global using Shop.Other;", " // broken"],
])("C#: a class moves to another namespace, and %s has %s", (path, text, mark) =>
  expectMarkedLines({
    [path]: `${text}\n`,
    "Runner.cs": "namespace Shop.«Helpers¦Tools»;\nclass Runner { public static void Run() {} }\n",
    "app/App.csproj": "<Project />",
    "app/App.cs": `using Shop.Helpers;\nclass App { void F() { Runner.Run(); } }${mark}\n`,
  }),
);
