// Broken calls in the idioms of Python and PHP, and their look-alikes.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

const LOSES = "«def parse(a): pass\n¦»";
const IMPORTS = "from m import parse\n";
const GROWS = "def parse(a«¦, b»): pass\n";
const PARSES = `${IMPORTS}parse(1)\n`;
const JOB = "class Job:\n  def run(self, a«¦, b»): pass\n";
const python = (code: string) => ({ "m.py": JOB, "b.py": `from m import Job\n${code}\n` });
const php = (code: string, method = "run") => ({
  "Job.php": `<?php\nclass Job {\n  function ${method}($a«¦, $b») {}\n}\n`,
  "b.php": `<?php\n${code}\n`,
});

test.each([
  [
    "a module whose function runs text",
    { "m.py": `def f():\n  exec(a, b)\n${LOSES}`, "b.py": IMPORTS },
  ],
  [
    "a module that reads itself",
    { "m.py": `a = sys.modules[__name__].b\n${LOSES}`, "b.py": IMPORTS },
  ],
  [
    "a class that reads its `__dict__`",
    {
      "m.py": "class A:\n  def f(self): return len(self.__dict__)\n«  def run(self): pass\n¦»",
      "b.py": "from m import A\nA().run()\n",
    },
  ],
  [
    "one of several bases, beside a metaclass",
    python("class Log(metaclass=M): pass\nclass Big(Job, Log): pass\nBig().run(1)"),
  ],
  [
    "`super` in a generic class",
    python("class Big(Job, Generic[T]):\n  def run(self): super().run(1)"),
  ],
  ["an optional type in quotes", python("def f(x: 'Optional[Job]'): x.run(1)")],
  ["a qualified `Optional`", python("def f(x: t.Optional[Job]): x.run(1)")],
  ["a decorator that stays as it was", { "m.py": `@logged\n${GROWS}`, "b.py": PARSES }],
  [
    "a decorated method of an unknown object",
    {
      "m.py": "class A:\n  @logged\n  def drop_coupon(self, a«¦, b»): pass\n",
      "b.py": "def f(x): x.drop_coupon(1)\n",
    },
  ],
  [
    "a keyword beside a spread",
    { "m.py": "def parse(a«, b=1¦»): pass\n", "b.py": `${IMPORTS}parse(b=1, **rest)\n` },
  ],
  ["a test for another error", python("with raises(jobs.BusyError):\n  Job().run(1)")],
  ["a line below one that the type checker skips", python("a = b  # type: ignore\nJob().run(1)")],
  ["a type or null", php("function f(Job|null $x) { $x->run(1); }")],
  ["a static property", php("class B { static Job $x; function f() { self::$x->run(1); } }")],
  ["a caught exception", php("try {} catch (Job $x) { $x->run(1); }")],
  [
    "a documented list",
    php(
      "/** @param Job[] $all */\nfunction f(array $all) { foreach ($all as $k => $x) $x->run(1); }",
    ),
  ],
  [
    "a guard that compares with false",
    php(
      "function f($x) {\n  if ($x instanceof Job === false) {\n    return;\n  }\n  $x->run(1); }",
    ),
  ],
  ["an assertion of the type", php("$this->assertInstanceOf(Job::class, $x);\n$x->run(1);")],
  ["an object from a container", php("$x = $box->get(Job::class);\n$x->run(1);")],
  ...["NamedTuple", "Enum"].map((base): [string, Record<string, string>] => [
    `a method of a ${base}`,
    {
      "m.py": `class A(${base}):\n  a = 1\n«  def make_copy(self): pass\n¦»`,
      "b.py": "from m import A\nA().make_copy()\n",
    },
  ]),
  [
    "a library's name that a module passed on",
    { "m.py": "a = 1\n«from lib import parse\n¦»", "b.py": IMPORTS },
  ],
  [
    "a module's function with a built-in's name",
    { "m.py": "a = 1\n«def filter(a): pass\n¦»", "b.py": "from m import filter\n" },
  ],
  [
    "a call below a `try`",
    python("try:\n  import a\nexcept ImportError:\n  a = None\nJob().run(1)"),
  ],
  ["a call below prose about errors", python("# It raises nothing.\nJob().run(1)")],
  [
    "a name in a docstring and a message",
    { "m.py": `"""Tools.\n\nUse parse.\n"""\na = 'cannot parse it'\n${LOSES}`, "b.py": IMPORTS },
  ],
  [
    "a name that a test mocks",
    {
      "Job.php": "<?php\nclass Job {\n«  function dropAllCoupons() {}\n¦»}\n",
      "b.php": "<?php\n$m->method('dropAllCoupons');\n$x->dropAllCoupons();\n",
    },
  ],
  [
    "a call below a test for a file",
    php("$x = new Job;\nif (file_exists($x->path))\n  $x->run(1);"),
  ],
  [
    "the values of a dictionary",
    {
      "a.py":
        "class C:\n    def go(self, a«¦, b»): pass\ndef f(d: dict[str, C]):\n    for c in d.values(): c.go(1)\n",
    },
  ],
  [
    "a union with `None`",
    { "a.py": "class C:\n    def go(self, a«¦, b»): pass\ndef f(d: Union[C, None]): d.go(1)\n" },
  ],
  [
    "an annotated type",
    {
      "a.py":
        "class C:\n    def go(self, a«¦, b»): pass\ndef f(d: Annotated[C, Depends(x)]): d.go(1)\n",
    },
  ],
  [
    "a fallback in Python",
    {
      "a.py":
        "class C:\n    def go(self, a«¦, b»): pass\ndef f(d=None):\n    x = d or C()\n    x.go(1)\n",
    },
  ],
  ["a cast", { "a.py": "class C:\n    def go(self, a«¦, b»): pass\ndef f(d): cast(C, d).go(1)\n" }],
  [
    "a name that an expression binds",
    {
      "a.py": "class C:\n    def go(self, a«¦, b»): pass\ndef f(d):\n    if (x := C()): x.go(1)\n",
    },
  ],
  [
    "an error that Python catches",
    {
      "a.py":
        "class C(Exception):\n    def go(self, a«¦, b»): pass\ndef f(d):\n    try: g()\n    except C as x: x.go(1)\n",
    },
  ],
  [
    "a variable that a comment types",
    {
      "a.php":
        "<?php\nclass C { function go($a«¦, $b») {} }\nfunction f($d) {\n  /** @var C $x */\n  $x = $d->get('a');\n  $x->go(1); }\n",
    },
  ],
  [
    "a clone",
    {
      "a.php":
        "<?php\nclass C { function go($a«¦, $b») {} function f() { $x = clone $this; $x->go(1); } }\n",
    },
  ],
  [
    "a fallback in PHP",
    {
      "a.php":
        "<?php\nclass C { function go($a«¦, $b») {} }\nfunction f($d) { $x = $d ?? new C(); $x->go(1); }\n",
    },
  ],
  [
    "an item of a documented list",
    {
      "a.php":
        "<?php\nclass C { function go($a«¦, $b») {} }\n/** @param C[] $d */\nfunction f($d) { $d[0]->go(1); }\n",
    },
  ],
  [
    "a property of what may be null",
    {
      "a.php":
        "<?php\nclass C { function go($a«¦, $b») {} }\nclass D { public ?C $c; }\nfunction f(?D $d) { $d?->c?->go(1); }\n",
    },
  ],
])("it is a finding for %s", async (_, files) => {
  expect(await brokenUses(...marked(files))).toEqual({ certain: [lastLine(files)], doubtful: [] });
});

test.each([
  ["a loop that runs text", { "m.py": `for a in b:\n  exec(a)\n${LOSES}`, "b.py": IMPORTS }],
  [
    "a module that sets its own names",
    { "m.py": `def f(a): setattr(sys.modules[__name__], a, 1)\n${LOSES}`, "b.py": IMPORTS },
  ],
  [
    "a class that fills its `__dict__`",
    {
      "m.py": "class A:\n  def f(self, a): self.__dict__.update(a)\n«  def run(self): pass\n¦»",
      "b.py": "from m import A\nA().run()\n",
    },
  ],
  [
    "a method that becomes one of several fields",
    {
      "m.py": "class A:\n«  def run(self): pass¦  def __init__(self): self.run, self.b = make()»\n",
      "b.py": "from m import A\nA().run()\n",
    },
  ],
  ["a decorator that injects", { "m.py": `@inject\n${GROWS}`, "b.py": PARSES }],
  ["a new decorator", { "m.py": `«¦@logged\n»${GROWS}`, "b.py": PARSES }],
  [
    "a decorator that now passes more",
    { "m.py": `def logged(f):\n  return lambda a: f(a«¦, 1»)\n@logged\n${GROWS}`, "b.py": PARSES },
  ],
  ["a spread that may fill the gap", python("Job().run(1, **rest)")],
  ["a test for the error that the call gives", python("with raises(TypeError):\n  Job().run(1)")],
  ["a line that the type checker skips", python("Job().run(1)  # type: ignore")],
  ["one of two types", php("function f(Job|Task $x) { $x->run(1); }")],
  [
    "a list's key",
    php("/** @param Job[] $all */\nfunction f($all) { foreach ($all as $x => $v) $x->run(1); }"),
  ],
  [
    "the branch for other types",
    php("function f($x) {\n  if ($x instanceof Job === false) {\n    $x->run(1);\n  }\n}"),
  ],
  [
    "`super`, where the base is now a library's",
    {
      "m.py": "a = 1\n«class Job:\n  def run(self): pass\n¦»",
      "b.py": "from «m¦lib» import Job\nclass Big(Job):\n  def f(self): super().run()\n",
    },
  ],
  ["`assertRaises`", python("with self.assertRaises(TypeError):\n  Job().run(1)")],
  ["a call in a `try`", python("try:\n  if a:\n    Job().run(1)\nexcept TypeError:\n  pass")],
  [
    "a long string of names",
    { "m.py": `NAMES = (\n  """\n  parse\n  """.split()\n)\n${LOSES}`, "b.py": IMPORTS },
  ],
  [
    "a dictionary's keys",
    {
      "a.py":
        "class C:\n    def upper(self«¦, a»): pass\ndef f(d: dict[str, C]):\n    for k in d: k.upper()\n",
    },
  ],
  [
    "the cast of ctypes",
    {
      "a.py":
        "from ctypes import cast\nclass C:\n    def label(self«¦, a»): pass\ndef f(x: C): cast(x, P).label()\n",
    },
  ],
  [
    "one of several errors",
    {
      "a.py":
        "class C(Exception):\n    def go(self«¦, a»): pass\nclass D(Exception):\n    def go(self): pass\ndef f():\n    try: g()\n    except C as e: pass\n    except (D, E) as e: e.go()\n",
    },
  ],
  [
    "an object that is read as an array",
    {
      "a.php":
        "<?php\nclass Bag { function get($a«¦, $b») {} }\nfunction f(Bag $b) { $b['x']->get(1); }\n",
    },
  ],
])("it is no finding for %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});

test.each([
  ["an interface that extends a library's", "implements Bag", ["b.php:2"]],
  ["a library's base", "extends \\Lib\\Base", []],
])("a method that a PHP class with %s loses", async (_, head, expected) => {
  const files = {
    "bag.php": "<?php\ninterface Bag extends \\Lib\\Sized {}\n",
    "a.php": `<?php\nabstract class Cart ${head} {\n«  function refund() {}\n¦»}\n`,
    "b.php": "<?php\nclass Gift extends Cart { function f() { $this->refund(); } }\n",
  };
  expect((await brokenUses(...marked(files))).certain).toEqual(expected);
});
