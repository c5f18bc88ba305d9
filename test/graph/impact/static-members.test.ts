// A class and its objects have different methods: the calls that break when one changes sides, and those that do not.

import { expect, test } from "vitest";
import { alarms, brokenUses, lastLine, marked } from "../../support/alarms.ts";

const ts = (members: string, use: string, ending = "ts") => ({
  [`m.${ending}`]: `export class Cart {\n${members}\n}\n`,
  [`a.${ending}`]: `import { Cart } from "./m";\n${use}\n`,
});
const js = (members: string, use: string) => ts(members, use, "js");
const rb = (members: string, use: string, head = "class Cart") => ({
  "cart.rb": `${head}\n${members}\nend\n`,
  "a.rb": `${use}\n`,
});
const php = (members: string, use: string) => ({
  "m.php": `<?php\nclass Cart {\n${members}\n}\n`,
  "a.php": `<?php\n${use}\n`,
});
const FLAGS = "module Flags\n  def flag(a«¦, b»); end\nend\n";
const PHP_LOSES = "«static ¦»function read() { «¦return $this->a; »}";

const BROKEN = {
  "Ruby's class, once the method is its objects'": rb("  def «self.¦»read; end", "Cart.read"),
  "Ruby's object, once the method is its class's": rb("  def «¦self.»read; end", "Cart.new.read"),
  "Ruby's `self`, once the method is its class's": rb(
    "  def «¦self.»read; end",
    "class Big < Cart; def f; read; end; end",
  ),
  "a class that a mixin extends": rb(
    "  extend Flags",
    "Cart.flag(1)",
    `${FLAGS}class Base\n  def flag(a); end\nend\nclass Cart < Base`,
  ),
  "a class that a mixin's mixin extends": rb(
    "  extend All",
    "Cart.flag(1)",
    `${FLAGS}module All\n  include Flags\nend\nclass Cart`,
  ),
  "a class whose singleton includes a mixin": rb(
    "  class << self\n    include Flags\n  end",
    "Cart.flag(1)",
    `${FLAGS}class Cart`,
  ),
  "a module that extends itself": rb(
    "  include Flags\n  extend self",
    "Cart.flag(1)",
    `${FLAGS}module Cart`,
  ),
  "a concern's class": rb(
    "  include Flags",
    "Cart.flag(1)",
    "module Flags\n  class_methods do\n    def flag(a«¦, b»); end\n  end\nend\nclass Cart",
  ),
  "TypeScript's class": ts("  «static ¦»read() {}", "Cart.read();"),
  "TypeScript's object": ts("  «¦static »read() {}", "new Cart().read();"),
  "JavaScript's class": js("  «static ¦»read() {}", "Cart.read();"),
  "JavaScript's `this`": js(
    "  «¦static »read() {}",
    "class Big extends Cart { f() { this.read(); } }",
  ),
  "`this` in a static method": js(
    "  «static ¦»read() {}",
    "class Big extends Cart { static f() { this.read(); } }",
  ),
  "a class whose objects have a method of the same name": ts(
    "  static read(a: number«¦, b: number») {}\n  read(a: number) {}",
    "Cart.read(1);",
  ),
  "a field whose decorator has an option `static`": ts(
    "  @Child({ static: true }) next: Cart;\n  read(«¦a: number») {}",
    "new Cart().next.read();",
  ),
  "PHP's class": php(PHP_LOSES, "class Shop { function f() { Cart::read(); } }"),
  "PHP's `self` in a static method": php(
    PHP_LOSES,
    "class Big extends Cart { static function f() { self::read(); } }",
  ),
  "PHP's `self` in an object's method": php(
    "function read(«¦$a») { return $this->a; }",
    "class Big extends Cart { function f() { self::read(); } }",
  ),
};

test.each(Object.entries(BROKEN))("a call is broken on %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([lastLine(files)]);
});

test("the finding stands on the method that changes sides", async () => {
  expect(await alarms(...marked(BROKEN["TypeScript's class"]))).toEqual(["m.ts:2 <- a.ts:2"]);
});

const SOUND = {
  "the module that is a spec's subject": rb(
    "«  extend self\n¦»  def «¦self.»read; end",
    "describe Cart do\n  it { subject.read }\nend",
    "module Cart",
  ),
  "an object's method beside one that `extend` brings": {
    "m.rb":
      "module Flags\n  def flag(a«¦, b»); end\nend\nclass Base\n  def flag(a); end\nend\nclass Cart < Base\n  extend Flags\nend\n",
    "a.rb": "Cart.new.flag(1)\n",
  },
  "a class's method beside one that `include` brings": {
    "m.rb":
      "module Flags\n  def flag(a«¦, b»); end\nend\nclass Base\n  def self.flag(a); end\nend\nclass Cart < Base\n  include Flags\nend\n",
    "a.rb": "Cart.flag(1)\n",
  },
  "a module that is included and one that extends": {
    "m.rb": "module One\n  def flag(a); end\nend\nmodule Two\n  def flag(a«¦, b»); end\nend\n",
    "a.rb": "class Cart\n  include One\n  extend Two\n  def f; flag(1); end\nend\n",
  },
  "a module's own method beside a base's": {
    "m.rb":
      "module Flags\n  def self.flag(a«¦, b»); end\nend\nclass Base\n  def self.flag(a); end\nend\nclass Cart < Base\n  extend Flags\nend\n",
    "a.rb": "Cart.flag(1)\n",
  },
  "an object's method beside a class's": {
    "m.rb":
      "class Base\n  def flag(a); end\nend\nclass Cart < Base\n  def self.flag(a«¦, b»); end\nend\n",
    "a.rb": "Cart.new.flag(1)\n",
  },
  "a module that now extends itself": rb(
    "«¦  extend self\n»  def «self.¦»read; end",
    "Cart.read",
    "module Cart",
  ),
  "a method that moves under `class << self`": rb(
    "«  def self.read; end¦  class << self\n    def read; end\n  end»",
    "Cart.read",
  ),
  "a class that delegates to its one object": rb(
    "«¦  class << self\n    delegate :read, to: :instance\n  end\n»  def «self.¦»read; end",
    "Cart.read",
  ),
  "a class that forwards all methods": rb(
    "  def «self.¦»read; end\n  instance_methods(false).each { |m| define_singleton_method(m) { new.send(m) } }",
    "Cart.read",
  ),
  "a class with a catch-all": rb(
    "  def «self.¦»read_line_items; end\n  def self.method_missing(m); new.send(m); end",
    "Cart.read_line_items",
  ),
  "a mailer": rb("  def «self.¦»read; end", "Cart.read", "class Cart < Lib::Mailer"),
  "a method that moves to a mixin with an unseen hook": rb(
    "«  def self.read; end¦  include Reads»",
    "Cart.read",
    "module Reads\n  include Lib::Both\n«¦  def read; end\n»end\nclass Cart",
  ),
  "a method that moves to a concern's class methods": rb(
    "«  def self.read; end¦  include Reads»",
    "Cart.read",
    "module Reads\n«¦  class_methods do\n    def read; end\n  end\n»end\nclass Cart",
  ),
  "a base that has the static method": {
    "a.ts":
      "class Base { static read() {} }\nclass Cart extends Base {\n  «static ¦»read() {}\n}\nCart.read();\n",
  },
  "a namespace that takes over the static method": {
    "a.ts":
      "export class Cart {\n  «static ¦»read() {}\n}\n«¦export namespace Cart { export function read() {} }\n»Cart.read();\n",
  },
  "a static method that is now assigned": {
    "a.js":
      "class Cart {\n  «static ¦»read() {}\n}\n«¦Cart.read = () => new Cart().read();\n»Cart.read();\n",
  },
  "a class that is now exported as an object": {
    "m.js": "class Cart {\n  «static ¦»read() {}\n}\nmodule.exports = «Cart¦new Cart()»;\n",
    "a.js": 'const cart = require("./m");\ncart.read();\n',
  },
  "a class that becomes an object": {
    "m.ts": "«export class Cart {\n  static read() {}\n}¦export const Cart = {\n  read() {}\n};»\n",
    "a.ts": 'import { Cart } from "./m";\nCart.read();\n',
  },
  "PHP's object, which reaches a static method": php(
    "«¦static »function read() { «return $this->a; ¦»}",
    "$cart = new Cart();\n$cart->read();",
  ),
  "PHP's base, in an object's method": php(
    PHP_LOSES,
    "class Big extends Cart { function f() { Cart::read(); } }",
  ),
  "a PHP method that needs no object": php("«static ¦»function read() {}", "Cart::read();"),
};

test.each(Object.entries(SOUND))("nothing is certain of %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});
