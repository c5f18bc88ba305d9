// Makes the odd changes: large files, thousands of findings, and thousands of files.

import { createHash } from "node:crypto";

type Files = Record<string, string | null>;

export interface OddChange {
  before: Files;
  after: Files;
  /** How many findings each check must raise. No other check may raise any. */
  expected: Record<string, number>;
  args?: string[];
}

const LARGE_BYTES = 10_000_000;
const EDITED = 20_000;

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");
const large = (make) => repeat(Math.ceil(LARGE_BYTES / make(EDITED).length), make);
const files = (count, make): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => make(index)));
const noise = (index) => createHash("sha512").update(`${index}`).digest("base64");
const secret = (index) => `ghp_${noise(index).replace(/\W/g, "").slice(0, 36)}`;
const conflict = (index) =>
  `${"<".repeat(7)} HEAD\nours ${index}\n=======\ntheirs ${index}\n${">".repeat(7)} topic\n`;

const json = (space) => {
  const item = (index) =>
    `{${space}"id": ${index},${space}"name": "item ${index}",${space}"tags": ["a", "b"]${space}},${space}`;
  return `[${large(item)}{}]\n`;
};

/** Texts of 10 MB, by their file's name. Each has one line with `item 20000`. */
const LARGE = {
  "a.yml": () =>
    large(
      (index) =>
        `- id: ${index}\n  name: "item ${index}"\n  tags: [a, b]\n  size:\n    width: ${index % 97}\n  note: |\n    Some words.\n`,
    ),
  "a.json": () => json("\n  "),
  "one-line.json": () => json(""),
  "a.toml": () =>
    large((index) => `[[item]]\nid = ${index}\nname = "item ${index}"\ntags = ["a", "b"]\n\n`),
  "a.ipynb": () => {
    const cell = (index) => ({
      cell_type: "code",
      outputs: [{ output_type: "stream", name: "stdout", text: [`result ${index}\n`] }],
      source: [`name = 'item ${index}'\n`, "print(name)"],
    });
    return `{"cells": [\n${large((index) => `${JSON.stringify(cell(index), null, 1)},\n`)}{}]}\n`;
  },
  "a.sql": () =>
    large((index) => `INSERT INTO items (id, name) VALUES (${index}, 'item ${index}');\n`),
};

export const trivial = (): OddChange => ({
  before: { "a.ts": "export const a = 1;\n" },
  after: { "a.ts": "export const a = 2;\n" },
  expected: {},
});

/** One line changes in a large file. If it `breaks`, the line gains a quote. */
export function oneLine(name: keyof typeof LARGE, breaks = false): OddChange {
  const text = LARGE[name]();
  return {
    before: { [name]: text },
    after: { [name]: text.replace(`item ${EDITED}`, breaks ? 'item" x' : "item x") },
    expected: breaks ? { "broken-syntax": 1 } : {},
  };
}

export const newFile = (name: keyof typeof LARGE): OddChange => ({
  before: {},
  after: { [name]: LARGE[name]() },
  expected: {},
});

/** Each secret is in a hunk of its own. */
export function secrets(count: number): OddChange {
  const kept = (index) => repeat(8, (line) => `line ${index} ${line}\n`);
  return {
    before: { "a.txt": repeat(count, kept) },
    after: { "a.txt": repeat(count, (index) => `${kept(index)}token = ${secret(index)}\n`) },
    expected: { secrets: count },
  };
}

export const secretsOnOneLine = (count: number): OddChange => ({
  before: {},
  after: { "a.txt": repeat(count, (index) => `${secret(index)} `) },
  expected: { secrets: 1 },
});

export const secretInEachFile = (count: number): OddChange => ({
  before: {},
  after: files(count, (index) => [`${index % 100}/${index}.txt`, `token = ${secret(index)}\n`]),
  expected: { secrets: count },
});

export const conflicts = (count: number): OddChange => ({
  before: {},
  after: { "a.txt": repeat(count, conflict) },
  expected: { "conflict-markers": count },
});

/** The results of one rule, which become one finding. */
export function importedResults(count: number): OddChange {
  const results = Array.from({ length: count }, (_, index) => ({
    ruleId: "rule",
    level: "error",
    message: { text: `Line ${index + 1} is wrong.` },
    locations: [
      {
        physicalLocation: { artifactLocation: { uri: "a.txt" }, region: { startLine: index + 1 } },
      },
    ],
  }));
  const sarif = { version: "2.1.0", runs: [{ tool: { driver: { name: "lint" } }, results }] };
  return {
    before: { ".gitignore": "*.sarif\n", "lint.sarif": JSON.stringify(sarif) },
    after: { "a.txt": repeat(count, (index) => `line ${index}\n`) },
    expected: { "lint/rule": 1 },
    args: ["--import", "lint.sarif"],
  };
}

/** One file calls a removed method in each of its functions, on a known object and on an unknown one. */
export function brokenCalls(count: number): OddChange {
  const cart = "class Cart:\n  def open(self): pass\n";
  const user = (index) => `def f${index}(x):\n  x.drop_old_coupon()\n  Cart().drop_old_coupon()\n`;
  return {
    before: {
      "cart.py": `${cart}  def drop_old_coupon(self): pass\n`,
      "use.py": `from cart import Cart\n${repeat(count / 2, user)}`,
    },
    after: { "cart.py": cart },
    expected: { "broken-uses": 1 },
  };
}

/** `git mv src lib` of files that import each other. One file outside still imports from `src`. */
export function movedFolder(count: number): OddChange {
  const code = (index) => {
    const next = (index + 1) % count;
    return `import { step${next} } from "./step${next}";\n\nexport function step${index}(left: number): number {\n  return left > 0 ? step${next}(left - 1) : ${index};\n}\n`;
  };
  const under = (folder, make) =>
    files(count, (index) => [`${folder}/step${index}.ts`, make(index)]);
  return {
    before: {
      ...under("src", code),
      "main.ts": 'import { step0 } from "./src/step0";\nstep0(1);\n',
    },
    after: { ...under("src", () => null), ...under("lib", code) },
    expected: { "broken-uses": 1 },
  };
}
