// Code in which a name's first type or definition is not the one that counts where it is used.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

/** Two classes with a method `send`. The change makes that of `Mail` need a second argument. */
const TS =
  "export class Mail { send(a: string«¦, b: string») {} }\nexport class Chat { send(a: string) {} }\n";
const JS = "export class Mail { send(a«¦, b») { «¦b.c; »} }\nexport class Chat { send(a) {} }\n";
const PY =
  "class Mail:\n    def send(self, a«¦, b»): ...\nclass Chat:\n    def send(self, a): ...\n";
const RB = "class Mail\n  def post(a«¦, b»); end\nend\nclass Chat\n  def post(a); end\nend\n";
const PHP =
  "<?php\nclass Mail { function send($a«¦, $b») {} }\nclass Chat { function send($a) {} }\n";

const IMPORT = 'import { Mail, Chat } from "./m";\n';
const ts = (code: string) => ({ "m.ts": TS, "a.ts": `${IMPORT}${code}\n` });
const js = (code: string) => ({ "m.js": JS, "a.js": `${IMPORT}${code}\n` });
const py = (code: string) => ({ "m.py": PY, "a.py": `from m import Mail, Chat\n${code}\n` });
const rb = (code: string) => ({ "m.rb": RB, "a.rb": `${code}\n` });
const php = (code: string) => ({ "m.php": PHP, "a.php": `<?php\n${code}\n` });

const SOUND = {
  "a local that is assigned again": js(
    "function f() { let x = new Mail(); x = new Chat(); x.send(1); }",
  ),
  "a `var` that is assigned again": js("function f() { var x = new Mail(); x = g(); x.send(1); }"),
  "a file's variable that a function assigns": js(
    "let x = new Mail();\nexport function g() { x = new Chat(); }\nexport function f() { g(); x.send(1); }",
  ),
  "a variable that a pattern assigns": js(
    "function f() { let x = new Mail(); ({ x } = g()); x.send(1); }",
  ),
  "a variable that a list assigns": js(
    "function f() { let x; x = new Mail(); [x] = g(); x.send(1); }",
  ),
  "a callback's parameter that is assigned": js(
    "const m = new Mail();\nfunction f() { let x = m; x &&= x.next; x.send(1); }",
  ),
  "a function in a variable that is replaced": js(
    "let f = (a«¦, b») => { «¦b.c; »};\nf = wrap(f);\nf(1);",
  ),
  "a declared function that is replaced": js(
    "function f(a«¦, b») { «¦b.c; »}\nf = wrap(f);\nf(1);",
  ),
  "a required module that is replaced": {
    "m.js": "exports.send = function (a«¦, b») { «¦b.c; »};\n",
    "a.js": 'let x = require("./m");\nx = wrap(x);\nx.send(1);\n',
  },
  "a field that a method assigns again": js(
    "class A { x = new Mail(); g() { this.x = new Chat(); this.x.send(1); } }",
  ),
  "a field that the constructor and a method assign": js(
    "class A { constructor() { this.x = new Mail(); } g() { this.x = new Chat(); this.x.send(1); } }",
  ),
  "an object's entry that is assigned again": js(
    "const o = { x: new Mail(), f() {} };\no.x = new Chat();\no.x.send(1);",
  ),
  "a Python local that is assigned again": py(
    "def f():\n    x = Mail()\n    x = Chat()\n    x.send(1)",
  ),
  "a Python parameter that is assigned again": py("def f(x: Mail):\n    x = Chat()\n    x.send(1)"),
  "a Python global that a function assigns": py(
    "x = Mail()\ndef g():\n    global x\n    x = Chat()\ndef f():\n    g()\n    x.send(1)",
  ),
  "a Python local that an inner function assigns": py(
    "def f():\n    x = Mail()\n    def g():\n        nonlocal x\n        x = Chat()\n    g()\n    x.send(1)",
  ),
  "a Python local that an operator assigns": py(
    "def f():\n    x = Mail()\n    x |= g()\n    x.send(1)",
  ),
  "a Python class's field that a method assigns": py(
    "class A:\n    x = Mail()\n    def f(self):\n        self.x = Chat()\n        self.x.send(1)",
  ),
  "a Python function that is wrapped": py("def f(a«¦, b»): ...\nf = wrap(f)\nf(1)"),
  "a Python class that is replaced": py(
    "class A:\n    def f(self, a«¦, b»): ...\nA = wrap(A)\nA().f(1)",
  ),
  "a Ruby local that is assigned again": rb(
    "def f\n  x = Mail.new\n  x = Chat.new\n  x.post(1)\nend",
  ),
  "a Ruby local that a block assigns": rb(
    "def f\n  x = Mail.new\n  g { x = Chat.new }\n  x.post(1)\nend",
  ),
  "a Ruby field that is assigned with another": rb(
    "class A\n  def g; @x = Mail.new; end\n  def f; @x, @y = h; @x.post(1); end\nend",
  ),
  "a Ruby field with a writer": rb(
    "class A\n  attr_accessor :x\n  def initialize; @x = Mail.new; end\n  def f; self.x = Chat.new; x.post(1); end\nend",
  ),
  "a PHP local that is assigned again": php(
    "function f() { $x = new Mail(); $x = new Chat(); $x->send(1); }",
  ),
  "a PHP local that a closure assigns": php(
    "function f() { $x = new Mail(); g(function () use (&$x) { $x = new Chat(); }); $x->send(1); }",
  ),
  "a PHP local that becomes a reference": php(
    "function f($y) { $x = new Mail(); $x = &$y; $x->send(1); }",
  ),

  "a method that a spread overrides": js(
    "const o = { send(a«¦, b») { «¦b.c; »}, ...other };\no.send(1);",
  ),
  "a function that a spread overrides": ts(
    "const o = { send: (a: string«¦, b: string») => {}, ...other };\no.send('');",
  ),
  "a returned method that a spread overrides": js(
    "function make(other) { return { send(a«¦, b») { «¦b.c; »}, ...other }; }\nmake(g()).send(1);",
  ),
  "an export that a spread overrides": {
    "m.js": "function send(a«¦, b») { «¦b.c; »}\nmodule.exports = { send, ...other };\n",
    "a.js": 'const m = require("./m");\nm.send(1);\n',
  },
  "an exported method that a spread overrides": {
    "m.js": "module.exports = { send(a«¦, b») { «¦b.c; »}, ...other };\n",
    "a.js": 'const m = require("./m");\nm.send(1);\n',
  },

  "a stale `@param` beside a declared type": php(
    "/** @param Mail $x */\nfunction f(Chat $x) { $x->send(1); }",
  ),
  "a stale `@var` of a property": php(
    "class A {\n/** @var Mail */\nprivate $x;\nfunction __construct(Chat $x) { $this->x = $x; }\nfunction f() { $this->x->send(1); } }",
  ),
  "a stale `@var` of a property that is made": php(
    "class A {\n/** @var Mail */\nprivate $x;\nfunction __construct() { $this->x = new Chat(); }\nfunction f() { $this->x->send(1); } }",
  ),
  "a stale `@var` of a local": php(
    "function f() {\n/** @var Mail $x */\n$x = new Chat(); $x->send(1); }",
  ),
  "a stale `@return`": php(
    "/** @return Mail */\nfunction g() { return new Chat(); }\ng()->send(1);",
  ),
  "a stale `@return` of a typed property": php(
    "class A {\nprivate Chat $x;\n/** @return Mail */\nfunction g() { return $this->x; }\nfunction f() { $this->g()->send(1); } }",
  ),
  "a PHPDoc template named like a class": php(
    "/**\n * @template Mail\n * @param Mail $x\n */\nfunction f($x) { $x->send(1); }",
  ),
  "a class's PHPDoc template named like a class": php(
    "/** @template Mail of Chat */\nclass A {\n/** @return Mail */\nfunction g() {}\nfunction f() { $this->g()->send(1); } }",
  ),

  "a fallback for a library's function": {
    "a.py": "try:\n    from lib import f\nexcept ImportError:\n    def f(a«¦, b»): ...\nf(1)\n",
  },
  "a fallback for an own function": {
    "m.py": "def f(a): ...\n",
    "a.py": "try:\n    from m import f\nexcept ImportError:\n    def f(a«¦, b»): ...\nf(1)\n",
  },
  "a fallback for a wildcard's function": {
    "a.py": "try:\n    from lib import *\nexcept ImportError:\n    def f(a): ...\n«¦f(1, 2)\n»",
  },
  "a fallback for a built-in function": {
    "a.py": "try:\n    anext\nexcept NameError:\n    def anext(a): ...\n«¦anext(1, 2)\n»",
  },
  "a fallback class for an assigned one": {
    "a.py":
      "import lib\ntry:\n    A = lib.A\nexcept AttributeError:\n    class A:\n        def f(self): ...\n«¦A().f(1)\n»",
  },
  "a fallback class for an own one": {
    "m.py": "class A:\n«  def f(self): ...\n¦»  pass\n",
    "a.py":
      "try:\n    from m import A\nexcept ImportError:\n    class A:\n        def f(self): ...\n",
  },
  "a fallback for an own module": {
    "m.py": "def f(a): ...\n",
    "a.py":
      "try:\n    import m\nexcept ImportError:\n    class m:\n        def f(): ...\n«¦m.f(1)\n»",
  },
  "a fallback module for a library": {
    "m.py": "def f(a): ...\n",
    "a.py": "try:\n    import lib as m\nexcept ImportError:\n    import m\n«¦m.f(1, 2)\n»",
  },
  "a fallback module for another": {
    "m.py": "def f(a«¦, b»): ...\n",
    "n.py": "def f(a): ...\n",
    "a.py": "try:\n    import m\nexcept ImportError:\n    import n as m\nm.f(1)\n",
  },
  "a function that a later wildcard replaces": {
    "a.py":
      "def f(a): ...\ntry:\n    from lib import *\nexcept ImportError:\n    pass\n«¦f(1, 2)\n»",
  },

  "a function's type parameter": ts("function f<Mail extends Chat>(x: Mail) { x.send(''); }"),
  "a class's type parameter": ts(
    "class A<Mail extends Chat> { x!: Mail; f() { this.x.send(''); } }",
  ),
  "a class's type parameter, on a method's parameter": ts(
    "class A<Mail extends Chat> { f(x: Mail) { x.send(''); } }",
  ),
  "a list of a type parameter": ts(
    "function f<Mail extends Chat>(all: Mail[]) { for (const x of all) x.send(''); }",
  ),
  "a result of a type parameter": ts(
    "function g<Mail>(x: Mail): Mail { return x; }\ng(new Chat()).send('');",
  ),
  "a cast to a type parameter": ts(
    "function f<Mail extends Chat>(x: unknown) { (x as Mail).send(''); }",
  ),
  "a Python type parameter": py("def f[Mail: Chat](x: Mail):\n    x.send(1)"),
  "a Python result of a type parameter": py("def g[Mail](x: Mail) -> Mail: ...\ng(Chat()).send(1)"),
};

test.each(Object.entries(SOUND))("nothing is certain of %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});

const BROKEN = {
  "a variable that is never assigned again": js(
    "let x = new Mail();\nfunction g() { let x = 1; x = 2; }\nfunction f() { x.send(1); }",
  ),
  "a variable that gets the same type, or none": js(
    "function f() { let x = new Mail(); x = null; x = new Mail(); x.send(1); }",
  ),
  "a variable whose type the compiler keeps": ts(
    "function f() { let x = new Mail(); x = g(); x.send(''); }",
  ),
  "a method after a spread": js("const o = { ...other, send(a«¦, b») { «¦b.c; »} };\no.send(1);"),
  "a `@var` of a property that gets an unknown object": php(
    "class A {\n/** @var Mail */\nprivate $x;\nfunction __construct($x) { $this->x = $x; }\nfunction f() { $this->x->send(1); } }",
  ),
};

test.each(Object.entries(BROKEN))("a call is broken on %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([lastLine(files)]);
});
