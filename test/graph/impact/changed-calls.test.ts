// Calls that a change of parameters breaks, where the declaration or the way to it is unusual.

import { expect, test } from "vitest";
import { brokenUses, lastLine, marked } from "../../support/alarms.ts";

const HELPER = "namespace Shop.Tools;\nclass Helper { public static void Run(«¦int a») {} }\n";
const USER = "namespace Shop;\nclass A { void F() { Helper.Run(); } }\n";
const script = (head, body, call) => ({ "a.js": `function f(${head}) { ${body} }\n${call};\n` });

test.each([
  [
    "C#: a record's constructor",
    "certain",
    { "A.cs": "record P(int X«¦, int Y»);\nclass A { object F() => new P(1); }\n" },
  ],
  [
    "C#: a record's property",
    "certain",
    { "A.cs": "record P(int «Rate¦Vat»);\nclass A { int F(P p) => p.Rate; }\n" },
  ],
  [
    "C#: a struct's constructor that takes nothing",
    "neither",
    { "A.cs": "record struct P(int X« = 0¦»);\nclass A { object F() => new P(); }\n" },
  ],
  [
    "C#: a constructor that becomes the primary one",
    "neither",
    {
      "A.cs": "class P«¦(int x)» { «public P(int x) {}¦» }\nclass A { object F() => new P(1); }\n",
    },
  ],
  [
    "C#: a global using",
    "certain",
    {
      "a.csproj": "<Project/>",
      "U.cs": "global using Shop.Tools;\n",
      "H.cs": HELPER,
      "A.cs": USER,
    },
  ],
  [
    "C#: a project's using",
    "certain",
    { "a.csproj": '<Using Include="Shop.Tools" />', "H.cs": HELPER, "src/A.cs": USER },
  ],
  [
    "C#: another project's global using",
    "neither",
    {
      "a/a.csproj": "<Project/>",
      "a/U.cs": "global using Shop.Tools;\n",
      "a/H.cs": HELPER,
      "b/b.csproj": "<Project/>",
      "b/A.cs": USER,
    },
  ],
  [
    "C#: a parameter named async",
    "certain",
    {
      "A.cs":
        "class A {\n  void Open(bool async«¦, int wait») { if (async) Go(async, 1); }\n  void F() { Open(async: true); } }\n",
    },
  ],
  [
    "Rust: a function whose attribute stays",
    "certain",
    { "lib.rs": "#[timed]\nfn draw(a: u8«¦, b: u8») {}\nfn f() { draw(1); }\n" },
  ],
  [
    "Python: a module's function, beside a test of another object's type",
    "certain",
    {
      "tools.py": "def is_new(a«¦, b»): pass\n",
      "b.py": "import tools\ndef f(x): return tools.is_new(x) or isinstance(x, int)\n",
    },
  ],
  [
    "Ruby: a method that a test mocks",
    "certain",
    {
      "a.rb": "class Sandbox\n  def clean_pod(a«¦, b»); end\nend\n",
      "a_spec.rb": "box.expects(:clean_pod)\n",
      "b.rb": "f { |sandbox| sandbox.clean_pod(1) }\n",
    },
  ],
  [
    "Ruby: a module that a test reopens, in a much used namespace",
    "certain",
    {
      ...Object.fromEntries([..."abcdefghi"].map((name) => [`z/${name}.rb`, "module Pod\nend\n"])),
      "lib/helper.rb": "module Pod\n  module Helper\n    def self.make(a«¦, b»); end\n  end\nend\n",
      "a_spec.rb": "module Pod\n  module Helper\n    it { Helper.make(1) }; end; end\n",
    },
  ],
  [
    "TypeScript: a method named default",
    "certain",
    {
      "a.ts": "export class A { default(«¦a: number») {} }\n",
      "b.ts": 'import { A } from "./a.ts";\nnew A().default();\n',
    },
  ],
  [
    "Rust: a function that the 2015 edition imports from the crate's root",
    "certain",
    {
      "Cargo.toml": '[package]\nname = "shop"\n',
      "src/main.rs": "mod run;\nfn compile(«¦a: u8») {}\n",
      "src/run.rs": "use compile;\nfn f() { compile(); }\n",
    },
  ],
  [
    "JavaScript: a parameter that is put in front",
    "certain",
    script("«¦scope, »name, «node, ¦»run«¦, late»", "g(name, run);", "f(1, 2, 3)"),
  ],
  [
    "JavaScript: parameters that only change places",
    "neither",
    script("«a, b¦b, a»", "g(a, b);", "f(1, 2)"),
  ],
  [
    "JavaScript: a function that sorts its arguments",
    "doubtful",
    script("url, «¦options, »done", "«¦if (!done) done = options; »done();", "f(1, g)"),
  ],
  [
    "JavaScript: a new parameter that a string also names",
    "certain",
    script("«¦item»", `log(\`The item is «¦\${item}»\`);`, "f()"),
  ],
  [
    "JavaScript: a new parameter that is only passed on",
    "doubtful",
    script("a«¦, b»", "g(a«¦, b»);", "f(1)"),
  ],
  [
    "JavaScript: a new parameter that is tested for",
    "neither",
    script("a«¦, b»", "«¦if (b) g(b);»", "f(1)"),
  ],
  [
    "Rust: a module with a function's name",
    "certain",
    {
      "src/cart.rs": "pub fn total(«¦vat: u8») {}\n",
      "src/lib.rs": "mod cart;\nfn cart() {}\nfn f() { cart(); cart::total(); }\n",
    },
  ],
  [
    "Ruby: a module around a class with its own `new`",
    "certain",
    {
      "a.rb":
        "module Util\n  def self.«old¦now»; end\n  class H\n    def self.new; end\n  end\nend\nUtil.old\n",
    },
  ],
])("%s is %s", async (_, outcome, files) => {
  const placesIf = (wanted) => (outcome === wanted ? [lastLine(files)] : []);
  expect(await brokenUses(...marked(files))).toEqual({
    certain: placesIf("certain"),
    doubtful: placesIf("doubtful"),
  });
});
