// Changes in the dynamic languages and TypeScript that seem to break a use, and leave it working.

import { expect, test } from "vitest";
import { brokenUses, marked } from "../../support/alarms.ts";

test.each([
  [
    "an object that a helper now fills",
    {
      "a.js":
        'import { addRefunds } from "./c";\nexport function open() {\n  const made = {\n«    refund() {},\n¦»    pay() {},\n  };\n«¦  addRefunds(made);\n»  return made;\n}\n',
      "c.js": "export function addRefunds(o) { o.refund = () => 1; }\n",
      "b.js": 'import { open } from "./a";\nopen().refund();\n',
    },
  ],
  [
    "an object that a loop now fills",
    {
      "a.js":
        'import { VERBS } from "./c";\nexport const api = {\n«    refund() {},\n¦»    pay() {},\n};\n«¦for (const v of VERBS) api[v] = () => 1;\n»\n',
      "c.js": 'export const VERBS = ["refund"];\n',
      "b.js": 'import { api } from "./a";\napi.refund();\n',
    },
  ],
  [
    "a long name that a new spread may bring",
    {
      "a.js":
        'import { base } from "lib";\nexport function open() {\n  return {\n«    applyBulkDiscount() {},¦    ...base(),»\n    pay() {} };\n}\n',
      "b.js": 'import { open } from "./a";\nopen().applyBulkDiscount();\n',
    },
  ],
  [
    "an unpacked function that is tested for",
    {
      "a.js": "export function open(a) {\n  return { «refund() {}, ¦»pay() {} };\n}\n",
      "b.js": 'import { open } from "./a";\nconst { refund } = open();\nif (refund) refund();\n',
    },
  ],
  [
    "a method that is tested for",
    {
      "a.js": "export function open(a) {\n  return { «refund() {}, ¦»pay() {} };\n}\n",
      "b.js":
        'import { open } from "./a";\nconst x = open();\nx.refund?.();\nif (x.refund) x.refund();\nx.refund && x.refund();\nif (typeof x.refund === "function") x.refund();\nexpect(x.refund).toBeUndefined();\n',
    },
  ],
  [
    "a test with `in`",
    {
      "a.js": "export function open(a) {\n  return { «refund() {}, ¦»pay() {} };\n}\n",
      "b.js": 'import { open } from "./a";\nconst x = open();\nif ("refund" in x) x.refund();\n',
    },
  ],
  [
    "a method that the caller sets",
    {
      "a.js": "export function open(a) {\n  return { «refund() {}, ¦»pay() {} };\n}\n",
      "b.js":
        'import { open } from "./a";\nconst x = open();\nx.refund = jest.fn();\nx.refund();\n',
    },
  ],
  [
    "a Vuex action that takes its context",
    {
      "store.js":
        'export default new Vuex.Store({ actions: {\n  loadUserProfile(«¦{ commit }») { «¦commit("a");» },\n} });\n',
      "b.vue":
        '<script>\nexport default { methods: { ...mapActions(["loadUserProfile"]), go() { this.loadUserProfile(); } } };\n</script>\n',
    },
  ],
  [
    "what a registry holds for a class",
    {
      "a.ts": "export class User { save(«¦a: number, b: number») {} }\n",
      "b.ts": 'import { User } from "./a";\nexport const f = (repos) => repos.get(User).save();\n',
    },
  ],
  [
    "a signature that another part of an intersection has",
    {
      "a.ts":
        "export interface A { run(a: number«¦, b: number»): void }\nexport interface B { run(a: number): void }\nexport type C = A & B;\n",
      "b.ts": 'import { C } from "./a";\nexport const f = (c: C) => c.run(1);\n',
    },
  ],
  [
    "a new call of an intersection's other signature",
    {
      "a.ts":
        "export interface A { run(a: number, b: number): void }\nexport type C = A & { run(a: number): void };\n",
      "b.ts": 'import { C } from "./a";\n«¦export const f = (c: C) => c.run(1, 2);»\n',
    },
  ],
  [
    "the children that React's type supplies",
    {
      "a.tsx":
        "interface Props { «children: ReactNode;¦» x: 1 }\nexport const F: React.FC<Props> = ({ children, x }) => <a>{children}</a>;\n",
    },
  ],
  [
    "a parameter that hides a local function",
    {
      "a.ts":
        "export function outer() {\n  const refund = (a: number«¦, b: number») => 1;\n  const open = (refund: (a: number) => void) => ({ refund });\n  open(f).refund(1);\n}\n",
    },
  ],
  [
    "an object with the name of the module that works on it",
    {
      "user.js": "export function update(user«¦, data») { «¦data.x;» }\n",
      "b.js": "export const f = (user) => user.update({});\n",
    },
  ],
  [
    "a function that its module does not export",
    {
      "editor.js": 'import x from "y";\nfunction «focusLine¦go»() {}\n',
      "b.js": "export const f = (editor) => editor.focusLine();\n",
    },
  ],
  [
    "a method whose name gains quotes",
    {
      "a.ts": 'export function open() { return { «refund¦"refund"»(a: number) {} }; }\n',
      "b.ts": 'import { open } from "./a";\nopen().refund(1);\n',
    },
  ],
  [
    "a literal that becomes a call",
    {
      "a.ts": 'export const api = { orders: «{ listOpenOrders() {} }¦crud("orders")», go() {} };\n',
      "b.ts": 'import { api } from "./a";\napi.orders.listOpenOrders();\n',
    },
  ],
  [
    "a constant with the name of an interface",
    {
      "a.ts":
        "export interface Editor { insert: (t: string«¦, u: 1») => void; x: 1 }\nexport const Editor = { ...all, y() {} };\n",
      "b.ts": 'import { Editor } from "./a";\nEditor.insert("a");\n',
    },
  ],
  [
    "an old parameter that now only goes into a key",
    {
      "a.js":
        'export function load(a, mode) {\n  «mode = mode || "plain";¦const key = "load-" + mode;»\n}\nload(1);\n',
    },
  ],
])("in a script, it is no finding for %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});

test.each([
  [
    "a decorator that reads the parameters",
    {
      "db.py":
        'def auto(f):\n    def inner(*a, **k):\n        if "conn" in signature(f).parameters: k["conn"] = 1\n        return f(*a, **k)\n    return inner\n',
      "a.py": "from db import auto\n@auto\ndef load(a«¦, conn»):\n    pass\n",
      "b.py": "from a import load\nload(1)\n",
    },
  ],
  [
    "a decorator's argument that gains a name",
    {
      "a.py":
        "import click\n@click.command()\n@click.pass_context\ndef main(«*args¦ctx»):\n    pass\nmain()\n",
    },
  ],
  [
    "a decorated function that loses a default",
    {
      "a.py": "from app import app\n@app.task(bind=True)\ndef job(self, a«=None¦»):\n    pass\n",
      "b.py": "from a import job\njob(1)\n",
    },
  ],
  [
    "a keyword that the decorator takes",
    {
      "d.py":
        "def retry(f):\n    def inner(*a, retries=3, **k):\n        return f(*a, **k)\n    return inner\n",
      "a.py": "from d import retry\n@retry\ndef load(a«, **kwargs¦»):\n    pass\n",
      "b.py": "from a import load\nload(1, retries=2)\n",
    },
  ],
  [
    "fields that are set through `vars`",
    {
      "a.py":
        'class C:\n    def __init__(self, **kw):\n«        self.size = kw["size"]¦        vars(self).update(kw)»\n',
      "b.py": "from a import C\nC().size\n",
    },
  ],
  [
    "fields that are set through a kept `__dict__`",
    {
      "a.py":
        "class C:\n    def __init__(self, **kw):\n«        self.size = 1¦        d = self.__dict__  # fast\n        d.update(kw)»\n",
      "b.py": "from a import C\nC().size\n",
    },
  ],
  [
    "fields that are set through `__setattr__`",
    {
      "a.py":
        "class C:\n    def __init__(self, **kw):\n«        self.size = 1¦        for k, v in kw.items(): object.__setattr__(self, k, v)»\n",
      "b.py": "from a import C\nC().size\n",
    },
  ],
  [
    "names that are set through kept globals",
    {
      "a.py": "«def refund(): pass¦g = globals()\nfor n in NAMES:\n    g[n] = make(n)»\n",
      "b.py": "from a import refund\n",
    },
  ],
  [
    "globals that are handed to a function",
    {
      "a.py": "from h import fill\n«def refund(): pass¦fill(globals())»\n",
      "b.py": "from a import refund\n",
    },
  ],
  [
    "methods that a class's body makes up",
    {
      "a.py":
        "class C:\n«    def refund(self): pass¦    for n in NAMES:\n        locals()[n] = make(n)»\n",
      "b.py": "from a import C\nC().refund()\n",
    },
  ],
  [
    "a test for one of several errors",
    {
      "a.py": "def f(a): pass\n",
      "test_b.py":
        "from a import f\ndef test():\n«¦    with pytest.raises((ValueError, TypeError)):\n        f()\n    with pytest.raises(ERRORS):\n        f()\n    with pytest.raises(ValueError, TypeError):\n        f()»\n    pass\n",
    },
  ],
  [
    "a test for the error, below one for another",
    {
      "a.py": "def f(a): pass\n",
      "test_b.py":
        "from a import f\ndef test():\n«¦    self.assertRaises(ValueError, f, 1)\n    self.assertRaises(TypeError, lambda: f())»\n    pass\n",
    },
  ],
  [
    "an error that is suppressed",
    {
      "a.py": "def «f¦g»(): pass\n",
      "b.py": "import a\nwith suppress(AttributeError):\n    a.f()\n",
    },
  ],
  [
    "a field in a nested pattern",
    {
      "a.py":
        "class C:\n    def __init__(self):\n        «self.a, self.b = 1, 2¦(self.a, (self.b, self.c)) = x»\n",
      "b.py": "from a import C\nC().b\n",
    },
  ],
  [
    "a field that `with` sets",
    {
      "a.py":
        "class C:\n    def __init__(self):\n        «self.a, self.b = 1, 2¦with x as (self.a, self.b): pass»\n",
      "b.py": "from a import C\nC().b\n",
    },
  ],
  [
    "a command, which reads its arguments itself",
    {
      "a.py":
        '@app.command()\ndef main(«¦name: str»): pass\nif __name__ == "__main__":\n    main()\n',
    },
  ],
])("in Python, it is no finding for %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});

test.each([
  [
    "a variable that a comment gives another type",
    {
      "a.php":
        "<?php\nclass Item { «function total() {}¦» }\nclass Line extends Item { «¦function total() {}» }\n",
      "b.php":
        "<?php\n/** @param Item[] $d */\nfunction f(array $d) {\n  /** @var Line $x */\n  foreach ($d as $x) { $x->total(); }\n}\n",
    },
  ],
  [
    "a method that moves down to a subclass",
    {
      "a.php":
        "<?php\nclass Item { «function total() {}¦» }\nclass Line extends Item { «¦function total() {}» }\n",
      "b.php":
        "<?php\n/** @param Item[] $d */\nfunction f(array $d) {\n  foreach ($d as $x) { $x->total(); }\n}\nf([new Line()]);\n",
    },
  ],
  [
    "the repository of a class",
    {
      "a.php": "<?php\nclass User { function save(«¦$a») {} function «count¦n»() {} }\n",
      "b.php":
        "<?php\nfunction f($em) {\n  $b = $this->getMockBuilder(User::class);\n  $b->count();\n  $r = $em->getRepository(User::class);\n  $r->save();\n}\n",
    },
  ],
])("in PHP, it is no finding for %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});

test.each([
  [
    "a library's class method with the name of an object's",
    {
      "a.rb":
        "class User < ApplicationRecord\n  def update(«*args¦attrs»); super; end\n  «def count; end¦»\nend\n",
      "b.rb": "User.update(1, a: 2)\nUser.count\n",
    },
  ],
  [
    "a prepended module that takes the call",
    {
      "a.rb":
        "module M\n  def go(a); super(a, 1); end\nend\nclass C\n  prepend M\n  def go(a«¦, b»); end\nend\n",
      "b.rb": "C.new.go(1)\n",
    },
  ],
  [
    "a prepended constructor",
    {
      "a.rb":
        "«¦module M\n  def initialize(a); super(a, 1); end\nend»\nclass C\n  «¦prepend M»\n  def initialize(a«¦, b»); end\nend\n",
      "b.rb": "C.new(1)\n",
    },
  ],
  [
    "a subject that shared examples give",
    {
      "a.rb": "class C\n  def «name¦title»; end\n  def call(«¦a»); end\nend\n",
      "spec/c_spec.rb":
        'describe C, type: :mailer do\n  it_behaves_like "a thing" do\n    it { subject.call }\n  end\nend\n',
      "spec/support.rb": 'shared_examples "a thing" do\n  subject { -> {} }\nend\n',
    },
  ],
  [
    "a `described_class` that the file sets",
    {
      "a.rb": "class A; def self.go(a«¦, b»); end; end\n",
      "spec/c_spec.rb":
        "describe A do\n  let(:described_class) { Class.new(A) { def self.go(a); end } }\n  it { described_class.go(1) }\nend\n",
    },
  ],
  [
    "`self.class` in a mixin",
    {
      "a.rb":
        "module M\n  def config(«¦a»); end\n  def go; self.class.config; end\nend\nclass C\n  include M\n  def self.config; end\nend\n",
    },
  ],
  [
    "the instance that `Singleton` gives",
    {
      "a.rb": "class A\n«  def self.instance; @i ||= new; end¦  include Singleton»\nend\n",
      "b.rb": "A.instance\n",
    },
  ],
  [
    "a module that is named in full inside its own namespace",
    {
      "a.rb": "class Shop\n«  module Busy; end\n¦»end\n",
      "n.rb": "class Shop\n«¦  module Shop::Busy; end\n»end\n",
      "b.rb": "class Shop\n  def f; Shop::Busy; end\nend\n",
    },
  ],
  [
    "a constant that only older platforms lacked",
    {
      "a.rb":
        "class Cart\n«  if !defined?(KINDS)\n    KINDS = 1\n  end\n¦»  def f; KINDS; end\nend\n",
    },
  ],
  [
    "a method that only older platforms lacked",
    {
      "a.rb":
        "class Cart\n«  unless method_defined?(:paid?)\n    def paid?; end\n  end\n¦»  def f; paid?; end\nend\n",
    },
  ],
])("in Ruby, it is no finding for %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});
