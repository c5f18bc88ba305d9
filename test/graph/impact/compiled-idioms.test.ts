// The everyday ways in which Kotlin, C#, Java, Go and C++ come by an object without writing its type.

import { test } from "vitest";
import { expectMarkedLines } from "../../support/marked-lines.ts";

test("Kotlin: containers, mocks, collections and the lambdas of own functions", () =>
  expectMarkedLines({
    "Cart.kt": `class Cart {
  fun send(«¦a: Int») {}
}
fun cart(id: Int = 0, fill: Cart.() -> Unit) {}
fun each(visit: (Cart) -> Unit) {}
fun mail(fill: lib.Mail.() -> Unit) {}
`,
    "app.kt": `val injected by inject<Cart>()
val latest get() = Cart()
fun f(some: Cart?, byId: Map<Int, Cart>, vararg all: Cart) {
  injected.send() // broken
  latest.send() // broken
  mockk<Cart>().send() // broken
  mutableListOf<Cart>()[0].send() // broken
  listOf(Cart())[0].send() // broken
  byId.values.forEach { it.send() } // broken
  all[0].send() // broken
  all.send()
  val any = some ?: Cart()
  any.send() // broken
  requireNotNull(some).send() // broken
  cart { send() } // broken
  cart(1) { send() } // broken
  cart { mail { send() } }
  each { it.send() } // broken
  each { one -> one.send() } // broken
}
`,
  }));

test("Kotlin: a builder's methods are told from its properties", () =>
  expectMarkedLines({
    "Builder.kt": `class Builder {
  var body: Body? = null
  var size: Int = 0
  val onDone«¦: () -> Unit» = {}
  fun body(body: Body«¦, type: String») = apply { }
«  fun size(size: Int) = apply { }
  fun onDone() {}
¦»  fun tag(tag: Tag) = apply { }
  fun tag(name: String) = tag(Tag(name))
}
`,
    "app.kt": `fun f(builder: Builder) {
  builder.tag("a").body(load()) // broken
  builder.size(1) // broken
  builder.onDone()
}
`,
  }));

test("Kotlin: Java calls a record's property as a method", () =>
  expectMarkedLines({
    "Cart.kt": "«class Cart {\n  fun size() = 1\n}¦@JvmRecord\ndata class Cart(val size: Int)»\n",
    "App.java": "class App { int f(Cart cart) { return cart.size(); } }\n",
  }));

test("C#: containers, mocks, dictionaries and the lambdas of own methods", () =>
  expectMarkedLines({
    "Cart.cs": `class Cart {
  public Cart(«¦int a») {}
  public void Send(«¦int a») {}
  «public int Key { get; }¦»
  public static void Each(string name, Action<Cart> visit) {}
}
`,
    "App.cs": `class App {
  Cart Made() => new(); // broken
  void F(Lazy<Cart> lazy, Dictionary<int, Cart> byId, Cart? some, params Cart[] all) {
    lazy.Value.Send(); // broken
    lazy.Send();
    services.GetRequiredService<Cart>().Send(); // broken
    Substitute.For<Cart>().Send(); // broken
    byId[1].Send(); // broken
    foreach (var cart in byId.Values) cart.Send(); // broken
    foreach (var pair in byId) Log(pair.Key);
    byId.Select(pair => pair.Key);
    all[0].Send(); // broken
    (some ?? Load()).Send(); // broken
    new List<Cart>()[0].Send(); // broken
    Cart.Each("a", one => one.Send()); // broken
  }
}
`,
  }));

test("Java: holders, mocks and patterns", () =>
  expectMarkedLines({
    "Cart.java": "class Cart { void send(«¦int a») {} }\n",
    "App.java": `import static org.mockito.Mockito.*;
class App {
  void f(Object any, Supplier<Cart> supplier, Cart... all) {
    supplier.get().send(); // broken
    mock(Cart.class).send(); // broken
    verify(all[0]).send(); // broken
    Objects.requireNonNull(all[0]).send(); // broken
    switch (any) {
      case Cart one -> one.send(); // broken
      case lib.Mail one -> one.send();
    }
  }
}
`,
  }));

test("Go: named slices and the rows of a table", () =>
  expectMarkedLines({
    "go.mod": "module example.com/shop\n",
    "cart.go":
      "package shop\ntype Cart struct{}\ntype Carts []*Cart\nfunc (c *Cart) Send(«¦a int») {}\n",
    "app.go": `package shop
func f(all Carts) {
	all[0].Send() // broken
	for _, row := range []struct{ cart *Cart; mail lib.Mail }{} {
		row.cart.Send() // broken
		row.mail.Send()
	}
}
`,
  }));

test("C++: Qt's shared pointers and constant views", () =>
  expectMarkedLines({
    "app.cc": `struct Cart { void send(«¦int a»); };
void f(QList<Cart*> all) {
  for (auto* cart : qAsConst(all)) cart->send(); // broken
  QSharedPointer<Cart>::create()->send(); // broken
}
`,
  }));

test("C++: of the names that `auto [a, b]` binds, only a map's value is known", () =>
  expectMarkedLines({
    "app.cc": `struct Cart { void send(«¦int a»); };
Cart id;
void f(std::map<lib::Id, Cart> byId, std::vector<Cart> all) {
  for (auto& [id, cart] : byId) cart.send(); // broken
  for (auto& [id, cart] : byId) id.send();
  for (auto [size, mail] : all) mail.send();
  auto [count, post] = all[0];
  post.send();
}
`,
  }));
