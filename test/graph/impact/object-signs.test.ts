// What does, and what does not, show that an object of unknown type is of a changed method's type.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

/** A class that loses a method, in each language. */
const js = (type: string, name: string) => ({
  "m.js": `class ${type} {\n  a() {}\n«  ${name}() {}\n¦»}\n`,
});
const py = (type: string, name: string) => ({
  "m.py": `class ${type}:\n  def a(self): return q()\n«  def ${name}(self): pass\n¦»`,
});
const rb = (type: string, name: string) => ({
  "m.rb": `class ${type}\n  def a; end\n«  def ${name}; end\n¦»end\n`,
});
const php = (type: string, name: string) => ({
  "m.php": `<?php\nclass ${type} {\n  function a() {}\n«  function ${name}() {}\n¦»}\n`,
});

const STORE = py("Store", "close");
const IMPORTS = "from m import Store\n";

test.each([
  [
    "a test in whose branch it stands",
    { ...STORE, "b.py": `${IMPORTS}def f(x):\n  if isinstance(x, Store):\n    x.close()\n` },
  ],
  [
    "a guard that leaves otherwise",
    {
      ...STORE,
      "b.py": `${IMPORTS}def f(x):\n  if not isinstance(x, Store):\n    return\n  x.close()\n`,
    },
  ],
  ["Sphinx", { ...STORE, "b.py": 'def f(x):\n  """\n  :type x: m.Store\n  """\n  x.close()\n' }],
  [
    "YARD",
    {
      ...rb("Store", "close"),
      "b.rb": "# @param x [Store, nil] where\ndef f(x)\n  x.close; end\n",
    },
  ],
  [
    "JSDoc's import",
    {
      ...js("Store", "commit"),
      "b.js": "/** @param {import('./m').Store|null} [x] */\nfunction f(x) { x.commit(); }\n",
    },
  ],
  [
    "a common name, in a file that names the type",
    {
      ...py("Session", "commit"),
      "b.py": "from m import Session\ndef f(session): session.commit()\n",
    },
  ],
])("a call is a finding by %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([lastLine(files)]);
});

test.each([
  [
    "another kind of client",
    { ...py("ApiClient", "get_object"), "b.py": "def f(s3_client): s3_client.get_object()\n" },
  ],
  [
    "a library's request",
    { ...js("Request", "abort"), "b.js": "page.on('a', (request) => request.abort());\n" },
  ],
  [
    "an imported type of the same name",
    {
      ...py("Session", "commit"),
      "b.py": "from orm import Session\ndef f(session): session.commit()\n",
    },
  ],
  [
    "a module's type of the same name",
    {
      ...js("Pool", "connect"),
      "b.js": "const pg = require('pg');\nsetUp(pg.Pool, (pool) => pool.connect());\n",
    },
  ],
  [
    "a library's type in JSDoc",
    {
      ...js("Socket", "destroy"),
      "b.js": "/** @param {import('net').Socket} s */\nfunction f(s) { s.destroy(); }\n",
    },
  ],
  [
    "a list in JSDoc",
    {
      ...js("Task", "reverse"),
      "b.js": "/** @param {Task[]} all */\nfunction f(all) { all.reverse(); }\n",
    },
  ],
  [
    "a description that names the type",
    {
      ...js("Task", "abort"),
      "b.js": "/** @param {AbortController} c Stops the Task */\nfunction f(c) { c.abort(); }\n",
    },
  ],
  [
    "what a new object's method gives",
    { ...STORE, "b.py": `${IMPORTS}def f():\n  x = Store().a()\n  x.close()\n` },
  ],
  [
    "the same in Ruby",
    { ...rb("Report", "strip"), "b.rb": "def f\n  x = Report.new.a\n  x.strip\nend\n" },
  ],
  [
    "another function's variable",
    { ...STORE, "b.py": `${IMPORTS}def g():\n  x = Store()\ndef f(x):\n  x.close()\n` },
  ],
  [
    "an object that failed the test",
    {
      ...STORE,
      "b.py": `${IMPORTS}def f(x):\n  if isinstance(x, Store):\n    return\n  x.close()\n`,
    },
  ],
  [
    "a collection",
    {
      ...php("Order", "paginate"),
      "b.php": "<?php\nfunction f($u) { new Order(); $u->orders()->paginate(); }\n",
    },
  ],
  [
    "a method of the DOM",
    {
      "m.js": "class View {\n  appendChild(a«¦, b») { a.x«¦ + b.x»; }\n}\n",
      "b.js": "(el) => el.appendChild(1);\n",
    },
  ],
])("a call is no finding on %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});

test.each([
  ["two methods that nothing here has", "", "$item->isFinal(); $item->hasHooks();", []],
  ["one such method", "", "$item->isFinal();", ["b.php:2"]],
  [
    "two that a base may bring",
    "extends Base",
    "$item->isFinal(); $item->hasHooks();",
    ["b.php:2"],
  ],
])("an object with %s", async (_, base, calls, expected) => {
  const files = {
    "a.php": `<?php\nclass LineItem ${base} {\n  function dropCoupon(«¦$code») {}\n}\n`,
    "b.php": `<?php\nfunction f($item) { ${calls} $item->dropCoupon(); }\n`,
  };
  expect((await brokenUses(...marked(files))).certain).toEqual(expected);
});
