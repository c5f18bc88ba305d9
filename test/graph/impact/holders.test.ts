// Calls that go to a library's holder of an object, and calls at the end of a long chain.

import { test } from "vitest";
import { expectMarkedLines } from "../../support/marked-lines.ts";

test("C++: a holder's own method is not that of what it holds", () =>
  expectMarkedLines({
    "app.cc": `struct Cart { «void waitForFinished();¦» };
void f(QFuture<Cart> future) { future.waitForFinished(); }
void g(lib::Slot<Cart> slot) { slot->waitForFinished(); } // broken
`,
  }));

test("Go: neither a holder nor another package's type has the method", () =>
  expectMarkedLines({
    "go.mod": "module example.com/shop\n",
    "client.go":
      "package shop\ntype Client struct{}\n«func (c *Client) CompareAndSwap(a, b int) {}¦»\n",
    "app.go": "package shop\nfunc f(p atomic.Pointer[Client]) { p.CompareAndSwap(nil, nil) }\n",
    "pool.go":
      "package shop\nfunc g(all chan *http.Client) { for c := range all { c.CompareAndSwap(1, 2) } }\n",
  }));

test("Kotlin: a long chain of a builder's calls is followed", () =>
  expectMarkedLines({
    "app.kt": `class Builder {
  fun add() = apply { }
  fun build(«¦a: Int») {}
}
fun f() = Builder()${".add()".repeat(8)}.build() // broken
`,
  }));
