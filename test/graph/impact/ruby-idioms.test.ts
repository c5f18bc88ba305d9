// Ruby's ways to give a class a method: the calls that break, and the refactorings that keep them working.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

const LOSES = "class Cart\n«  def total; end\n¦»end\n";
const GAINS = "module Sums\n«¦  def total; end\n»end\n";
const TOTALS = "Cart.new.total\n";
const cart = (body: string): string => `class Cart\n${body}\nend\n`;

test.each([
  [
    "a class's method that a hook mixes in",
    {
      "m.rb":
        "module Flags\n  module ClassMethods\n    def flag(a«¦, b»); end\n  end\n  def self.included(base); base.extend(ClassMethods); end\nend\n",
      "b.rb": "class Cart; include Flags; flag(1); end\n",
    },
  ],
  [
    "a concern's class method",
    {
      "m.rb": `module Flags\n  extend ActiveSupport::Concern\n  module ClassMethods\n    def flag(a«¦, b»); end\n  end\nend\n${cart("  include Flags")}`,
      "b.rb": "kind = Cart\nkind.flag(1)\n",
    },
  ],
  [
    "a call on `self.class`",
    {
      "m.rb": cart("  def self.open(a«¦, b»); end"),
      "b.rb": "class Big < Cart; def f; self.class.open(1); end; end\n",
    },
  ],
  [
    "`super` in a constructor",
    {
      "m.rb": cart("  def initialize(a«¦, b»); end"),
      "b.rb": "class Big < Cart; def initialize; super(1); end; end\n",
    },
  ],
  [
    "a mailer's method, called on its class",
    {
      "m.rb": "module Shop\n  class Mail < Lib::Mailer\n    def notify(a«¦, b»); end\n  end\nend\n",
      "b.rb": "Shop::Mail.notify(1)\n",
    },
  ],
  [
    "a helper with a long name, in a class with a library's base",
    {
      "m.rb": "module Helpers\n  def greet_new_visitor(a«, b¦»); end\nend\n",
      "b.rb": "class Home < Lib::Base; def f; greet_new_visitor(1, 2); end; end\n",
    },
  ],
  [
    "a class that is extended only with signatures",
    { "m.rb": cart("  extend T::Sig\n«  def total; end¦»"), "b.rb": TOTALS },
  ],
  [
    "a file that now requires one of the repository's",
    { "lib/tax.rb": "TAX = 1\n", "m.rb": `«¦require "tax"\n»${LOSES}`, "b.rb": TOTALS },
  ],
  [
    "a class with a catch-all that gains only a keyword",
    {
      "m.rb": cart("  def method_missing(*); end\n«  def drop_coupon; end¦  private»"),
      "b.rb": "Cart.new.drop_coupon\n",
    },
  ],
  ["a method that moves to an unrelated module", { "n.rb": GAINS, "m.rb": LOSES, "b.rb": TOTALS }],
  [
    "a class that gains an unrelated macro",
    { "m.rb": cart("«  def total; end¦  flag :quiet»"), "b.rb": TOTALS },
  ],
  [
    "a class in the gem's own namespace",
    {
      "shop.gemspec": "",
      "m.rb": "module Shop\n«  class Cart; end\n¦»end\n",
      "b.rb": "Shop::Cart.new\n",
    },
  ],
  [
    "a wrapper, on an object that is plainly of its type",
    {
      "m.rb": cart("  def total(a«, b¦»); @sums.total(a); end"),
      "b.rb": "cart = nil || x\ncart = Cart.new\ncart.total(1, 2)\n",
    },
  ],
  [
    "a call below a test for something else",
    {
      "m.rb": cart("  def add(a«¦, b»); end"),
      "b.rb": "class Big < Cart; def f\n  return if defined?(Tax)\n  add(1); end; end\n",
    },
  ],
  ["a name in a comment after code", { "m.rb": `A = 1 # see total\n${LOSES}`, "b.rb": TOTALS }],
  [
    "a singleton's instance",
    { "a.rb": "class C\n  include Singleton\n  def go(a«¦, b»); end\nend\nC.instance.go(1)\n" },
  ],
  [
    "a rescued error",
    {
      "a.rb":
        "class C < StandardError\n  def go(a«¦, b»); end\nend\ndef f\n  g\nrescue C => x\n  x.go(1); end\n",
    },
  ],
])("it is a finding for %s", async (_, files) => {
  expect(await brokenUses(...marked(files))).toEqual({ certain: [lastLine(files)], doubtful: [] });
});

test.each([
  [
    "a mixin of the class itself",
    {
      "n.rb": GAINS,
      "m.rb": cart("  class << self\n«    def total; end¦    include Sums»\n  end"),
      "b.rb": "Cart.total\n",
    },
  ],
  [
    "a mixin under a condition",
    { "n.rb": GAINS, "m.rb": cart("  include Sums if SUMS\n«  def total; end¦»"), "b.rb": TOTALS },
  ],
  [
    "a library's module that a hook mixes in",
    {
      "n.rb":
        "module Sums\n«  def total; end\n¦»  def self.included(base); base.send(:include, Lib); end\nend\n",
      "m.rb": cart("  include Sums"),
      "b.rb": TOTALS,
    },
  ],
  [
    "a mixin from outside the class",
    { "n.rb": `${GAINS}Cart.include(Sums)\n`, "m.rb": LOSES, "b.rb": TOTALS },
  ],
  [
    "`class_eval`",
    { "n.rb": "Cart.class_eval do\n«¦  def total; end\n»end\n", "m.rb": LOSES, "b.rb": TOTALS },
  ],
  [
    "a method that is written on the class's name",
    {
      "n.rb": "A = 1\n«¦def Cart.total; end\n»",
      "m.rb": cart("«  def self.total; end¦»"),
      "b.rb": "Cart.total\n",
    },
  ],
  [
    "a module that is reopened under its alias",
    {
      "n.rb": "module Cart; end\nBasket = Cart\n",
      "m.rb": "module «Cart¦Basket»\n  def self.total; end\nend\n",
      "b.rb": "Cart.total\n",
    },
  ],
  [
    "a macro that makes a predicate",
    { "m.rb": cart("«  def quiet?; end¦  flag :quiet»"), "b.rb": "Cart.new.quiet?\n" },
  ],
  [
    "a list from which methods are made",
    {
      "m.rb": cart(
        '  KINDS = %w[net«¦ gross»]\n  KINDS.each do |kind|\n    define_method("sum_#{kind}") { 1 }\n  end\n«  def sum_gross; end¦»',
      ),
      "b.rb": "Cart.new.sum_gross\n",
    },
  ],
  [
    "`delegate_missing_to`",
    { "m.rb": cart("«  def total; end¦  delegate_missing_to :order»"), "b.rb": TOTALS },
  ],
  [
    "a class that becomes a qualified constant",
    {
      "m.rb": "module Shop\n«  class Old < Base; end\n¦»end\n«¦Shop::Old = Cart\n»",
      "b.rb": "Shop::Old.new\n",
    },
  ],
  [
    "`const_missing`",
    {
      "m.rb": "module Shop\n«  class Old < Base; end¦  def self.const_missing(name); end»\nend\n",
      "b.rb": "Shop::Old.new\n",
    },
  ],
  [
    "a later mixin that hides the method",
    {
      "n.rb":
        "module A\n  def add(a«¦, b»); end\nend\nmodule B\n  def add(a); super(a, 1); end\nend\n",
      "m.rb": cart("  include A\n  include B"),
      "b.rb": "Cart.new.add(1)\n",
    },
  ],
  [
    "a class's method with the name of its objects'",
    {
      "m.rb":
        "class Job\n  def self.call(a); new.call(a«¦, 1»); end\nend\nclass Pay < Job\n  def call(a«¦, b»); end\nend\n",
      "b.rb": "Pay.call(1)\n",
    },
  ],
  [
    "a new call that a library passes on to an object",
    { "m.rb": cart("  include Lib::Service\n  def call; end"), "b.rb": "«¦Cart.call(1)»\n" },
  ],
  [
    "an object's call of a name that its class has too",
    {
      "m.rb": "class Page < Lib::Base\n  def self.show(a«¦, b»); end\n  def f; show(1); end\nend\n",
    },
  ],
  [
    "a class's call of a name that its objects have too",
    { "m.rb": "class Page < Lib::Base\n  def find; end\n  def self.f; «¦find(1)»; end\nend\n" },
  ],
  [
    "a name that a pattern binds",
    {
      "m.rb": cart(
        "  def total(a); end\n  def f(x)\n«¦    case x\n    in {total:} then total\n    end\n»  end",
      ),
    },
  ],
  [
    "a mixin from outside that had the method already",
    {
      "n.rb": "module Sums\n  def total; end\nend\nCart.send :include, Sums\n",
      "m.rb": LOSES,
      "b.rb": TOTALS,
    },
  ],
  [
    "a method that moves down to a singleton's subclass",
    {
      "a.rb":
        "class B\n  include Singleton\n«  def go; end¦»\nend\nclass C < B\n«¦  def go; end»\nend\nC.instance.go\n",
    },
  ],
])("it is no finding for %s", async (_, files) => {
  expect((await brokenUses(...marked(files))).certain).toEqual([]);
});
