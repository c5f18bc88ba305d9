// How the graph learns what a method is called on, seen through the findings that depend on it.

import { expect, test } from "vitest";
import { alarms, brokenUses, lastLine, marked } from "../support/alarms.ts";

/** For each language: a type whose method is renamed on line 1, then ways to reach it. */
const USES = {
  ts: [
    "class T { «old¦now»() {} }",
    "function f(all: T[]) { for (const t of all) t.old(); }",
    "function f(all: ReadonlyArray<T>) { all[0].old(); }",
    "async function f(all: () => void) { (all as T).old(); }",
    "function g(): Promise<T[]> {}; async function f() { (await g())[0].old(); }",
    "function f(all: T[]) { all.forEach((t) => t.old()); }",
    "function f(all: T[]) { all.slice(1).map(t => t.old()); }",
    "function f(all: T[]) { all.at(-1)?.old(); }",
    "function f(all: Map<string, T[]>) { all.get('a')![0].old(); }",
    "const all = new Map<string, T>(); for (const t of all.values()) t.old();",
    "suite(() => { let t; before(() => { t = new T(); }); t.old(); });",
    "type Box = { t: T }; function f(box: Box) { box.t.old(); }",
    "type Run = (n: number, t: T) => void; const run: Run = (n, t) => t.old();",
  ],
  py: [
    "class T:\n  def «old¦now»(self): ...",
    "def f(ts: list[T]): return [t.old() for t in ts]",
    "def g(): return T()\ng().old()",
  ],
  go: [
    "package a; type T struct{}; func (t T) «Old¦Now»() {}",
    "func f(all []*T) { for _, t := range all { t.Old() } }",
    "func f(all map[string]T) { all[`a`].Old() }",
    "func f(x any) { x.(*T).Old() }",
    "func f() { t := new(T); t.Old() }",
  ],
  rs: [
    "struct T; impl T { fn «old¦now»(&self) {} }",
    "fn f(all: &Vec<T>) { for t in all { t.old(); } }",
    "fn f(t: Option<T>) { if let Some(t) = t { t.old(); } }",
    "async fn f(t: Arc<RwLock<T>>) { t.write().await.old(); }",
    "fn g() -> T {} fn f() { assert_eq!(vec![g().old()], 1); }",
    "fn f(t: Mutex<T>) { t.lock().unwrap().old(); }",
    "fn f(all: Vec<T>) { for t in all.iter().rev() { t.old(); } }",
    "fn f(all: Vec<T>) { all.iter().filter(g).map(|t| t.old()); }",
    "fn f(t: Option<T>) { t.as_ref().map(|t| t.old()); }",
    "fn f(all: Vec<T>) { all[0].old(); }",
    "fn f(all: HashMap<u8, T>) { if let Some(t) = all.get(&1) { t.old(); } }",
    "fn f(all: BTreeMap<u8, T>) { for t in &mut all.values_mut() { t.old(); } }",
    "fn f(all: HashMap<u8, T>) { all.values().map(|t| t.old()); }",
    "fn g() -> RunResult<'a, T> { Ok(T) } fn f() { g()?.old(); }",
    "fn f(all: Vec<T>) { for (_, t) in all.iter().enumerate() { t.old(); } }",
    "fn f(all: Vec<T>) { for (a, t) in lib().zip(&all) { t.old(); } }",
    "impl T { fn new() -> Self {} } fn f() { let t = if a { lib() } else { T::new() }; t.old(); }",
    "struct B; impl B { fn context(&self) -> T {} fn f(&self) { self.context().old(); } }",
  ],
  java: [
    "record T(int «old¦now») {}",
    "class B { void f(List<T> all) { for (var t : all) t.old(); } }",
    "class B { void f(T[] all) { all[0].old(); } }",
  ],
  cs: [
    "class T { public void «Old¦Now»() {} }",
    "class B { void F(List<T> all) { foreach (var t in all) t.Old(); } }",
    "class B { void F(object o) { (o as T)!.Old(); } }",
    "class B { Task<T> G() {} async void F() { (await G()).Old(); } }",
  ],
  cc: [
    "class T { public: void «Old¦Now»(); };",
    "void f(void* p) { auto* t = static_cast<T*>(p); t->Old(); }",
    "void f() { auto t = std::make_unique<T>(); t->Old(); }",
    "void f(const std::vector<std::unique_ptr<T>>& all) { for (auto& t : all) t->Old(); }",
  ],
  php: [
    "<?php class T { function «old¦now»() {} }",
    "class B { /** @return T|null */ function g() {} function f() { $this->g()->old(); } }",
    "class B { protected $t; function __construct(T $t) { $this->t = $t; } function f() { $this->t->old(); } }",
  ],
  rb: [
    "class T; def «old¦now»; end; end",
    "class B; attr_reader :t; def initialize; @t = T.new; end; def f; t.old; end; end",
    "class B; def g; @t ||= T.new; end; def f; @t.old; end; end",
    "class B; def t; @t ||= T.new; end; def f; t.old; end; end",
    "class T; def self.make; new 1; end; end; T.make.old",
    "class B; attr_reader :t; def initialize; @t = T.new; end; end; B.new.t.old",
    "describe T do let(:t) { described_class.new }; it { t.old } end",
    "describe T do subject { T.new }; context 'a' do it { subject.old } end end",
  ],
};

test.each(
  Object.entries(USES).flatMap(([ending, [type, ...uses]]) =>
    uses.map((use) => [use, type, ending]),
  ),
)("a renamed method is found in: %s", async (use, type, ending) => {
  const [line, useLine] = [type, `${type}\n${use}`].map((text) => text.split("\n").length);
  expect(await alarms(...marked({ [`a.${ending}`]: `${type}\n${use}\n` }))).toEqual([
    `a.${ending}:${line} <- a.${ending}:${useLine}`,
  ]);
});

test.each([
  ["ts", "function f(all: Map<string, T>) { for (const pair of all) pair.old(); }"],
  ["ts", "function f(all: Map<T, Lib>) { all.get(key).old(); }"],
  ["ts", "function f(all: T[]) { all.map((_, index) => index.old()); }"],
  ["ts", "function f(all: T[]) { all.find(isSpecial).old(); }"],
  ["ts", "type Run = (t: T, lib: Lib) => void; const run: Run = (a, b) => b.old();"],
  ["ts", "function f() { let t; if (a) t = new T(); else t = new Lib(); t.old(); }"],
  ["rs", "fn f(all: Vec<T>) { all[1..].old(); }"],
  ["rs", "fn g() -> PageResult<T> { PageResult::new() } fn f() { g().old(); }"],
  ["rs", "fn f(all: Vec<T>) { for (t, _) in all.iter().enumerate() { t.old(); } }"],
  ["rs", "fn f(t: T) { let u = match lib() { Some(t) => t.clone(), _ => lib() }; u.old(); }"],
  ["rb", "describe T do shared_examples 'a' do it { described_class.new.old } end end"],
  ["rb", "describe T do let(:t) { T.new }; context 'a' do let(:t) { lib }; it { t.old } end end"],
  ["rb", "class B; def g; return Lib.new if x; T.new; end; def f; g.old; end; end"],
])("in %s, another object is not taken for it: %s", async (ending, use) => {
  const files = { [`a.${ending}`]: `${USES[ending][0]}\n${use}\n` };
  expect(await alarms(...marked(files))).toEqual([]);
});

const CART =
  "class Cart {\n  addItem(a«¦, b») { «¦b.x; »}\n  add(a«¦, b») { «¦b.x; »}\n«  dropAll() {}\n¦»}\n";

test.each([
  ["a call that no longer fits", "x.addItem(1)", true],
  ["a method that is gone", "x.dropAll()", true],
  ["a common name, on an object that is named after the type", "oldCart.add(1)", true],
  ["a common name", "seen.add(1)", false],
  ["a call that still fits", "x.addItem(1, 2)", false],
  ["a call that another class takes", "class B { addItem(a) {} }\nx.addItem(1)", false],
])("on an object of unknown type, is it a doubt? %s", async (_, use, isDoubt) => {
  const files = { "a.js": `${CART}${use}\n` };
  expect(await brokenUses(...marked(files))).toEqual({
    certain: [],
    doubtful: isDoubt ? [lastLine(files)] : [],
  });
});
