// The questions that `assay graph` answers.

import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../support/cleanup.ts";
import { assay } from "../support/cli.ts";
import { changed, git, Repo, writeFiles } from "../support/repo.ts";
import { GITHUB_TOKEN } from "../support/secrets.ts";
import { LIB, SHOP } from "../support/shop.ts";

async function ask(where, args, options) {
  const { stdout, code } = await assay(where, ["graph", ...args, "--format", "json"], options);
  expect(code).toBe(0);
  const { results, truncated } = JSON.parse(stdout);
  const lines = results.map(
    ({ path, line, kind, resolved }) =>
      `${path.replace(/.*\//, "")}:${line} ${kind}${resolved ? "" : "?"}`,
  );
  return { results, truncated, lines };
}

describe("assay graph", () => {
  test("definition, by bare name, by class, and by path", async () => {
    const repo = new Repo(SHOP);
    expect((await ask(repo, ["definition", "round"])).results).toEqual([
      {
        path: "packages/lib/src/round.ts",
        line: 1,
        end_line: 3,
        kind: "definition",
        symbol: "packages/lib/src/round.ts#round",
        resolved: true,
        text: "export function round(cents: number) {",
      },
    ]);
    expect((await ask(repo, ["definition", "save"])).lines).toEqual([
      "main.ts:3 definition",
      "lib.ts:3 definition",
    ]);
    expect((await ask(repo, ["definition", "Disk.save"])).lines).toEqual(["main.ts:3 definition"]);
    expect((await ask(repo, ["definition", "packages/lib/src/lib.ts#Store.save"])).lines).toEqual([
      "lib.ts:3 definition",
    ]);
    expect((await ask(repo, ["definition", "report"])).lines).toEqual(["Report.scala:1 match?"]);
  });

  test.each(["openCart.add", "openCart().add", "cart.ts#openCart.(result).add"])(
    "a method of what a function returns is found as %s",
    async (symbol) => {
      const repo = new Repo({
        "cart.ts": "export function openCart() {\n  return { add() {} };\n}\n",
        "main.ts": 'import { openCart } from "./cart";\nopenCart().add();\n',
      });
      expect((await ask(repo, ["callers", symbol])).lines).toEqual(["main.ts:2 call"]);
    },
  );

  test("callers, through aliases, namespaces, defaults and a workspace, but not a namesake", async () => {
    const { lines } = await ask(new Repo(SHOP), ["callers", "computeTotalPrice"]);
    expect(lines.sort()).toEqual([
      "Report.scala:1 match?",
      "index.ts:1 import",
      "lib.test.ts:1 import",
      "lib.test.ts:2 call",
      "lib.ts:8 reference",
      "main.ts:1 import",
      "main.ts:6 call",
      "main.ts:7 call",
    ]);
  });

  test("a method's callers say whether the receiver is known", async () => {
    expect((await ask(new Repo(SHOP), ["callers", "Disk.save"])).lines).toEqual([
      "main.ts:6 call",
      "main.ts:7 call?",
    ]);
  });

  test("related: callees, tests and implementations", async () => {
    const repo = new Repo(SHOP);
    expect((await ask(repo, ["related", "computeTotalPrice"])).lines).toEqual([
      "round.ts:1 callee",
      "lib.test.ts:2 test",
    ]);
    expect((await ask(repo, ["related", "Store.save"])).lines).toEqual([
      "main.ts:3 implementation",
    ]);
  });

  test("impact: changed and removed signatures, not comments", async () => {
    const repo = changed(SHOP, {
      "packages/lib/src/lib.ts": LIB.replace(
        "(total: number)",
        "(total: number /* cents */)",
      ).replace("(cents: number)", "(cents: bigint)"),
      "packages/lib/src/round.ts": "export {};\n",
    });
    const { lines } = await ask(repo, ["impact"]);
    expect(lines).toEqual(
      expect.arrayContaining([
        "lib.ts:6 broken",
        "round.ts:1 removed",
        "lib.ts:5 changed",
        "main.ts:6 call",
      ]),
    );
    expect(lines).not.toContain("lib.ts:3 changed");
  });

  test.each([["computing total prices"], ["compute_total_price"]])(
    "search for %j finds the declaration first",
    async (query) => {
      expect((await ask(new Repo(SHOP), ["search", query])).lines.slice(0, 3)).toContain(
        "lib.ts:5 match?",
      );
    },
  );

  test("a common name says that its answer was cut", async () => {
    const files = Object.fromEntries(
      Array.from({ length: 12 }, (_, i) => [`m${i}.py`, "def get(): ...\nget()\n"]),
    );
    const repo = new Repo(files);
    expect((await ask(repo, ["callers", "get"])).truncated).toBe(true);
    expect(await ask(repo, ["callers", "m3.py#get"])).toMatchObject({
      truncated: false,
      lines: ["m3.py:2 call"],
    });
  });

  test("shows no ignored file and no secret, and works in a bare repository", async () => {
    const repo = new Repo({
      ".review.yml": "ignore: [hidden.py]\n",
      "a.py": `def f(): ...\nf("${GITHUB_TOKEN}")\n`,
      "hidden.py": "from a import f\nf()\n",
    });
    const bare = temporaryFolder();
    git(bare, "clone", "--quiet", "--bare", repo.path, ".");
    expect((await assay(bare, ["graph", "callers", "f"])).stdout).toBe(
      'a.py:2  call  f("[secret masked]")\n',
    );
  });

  test("works with a git that lacks PCRE", async () => {
    const real = execFileSync("sh", ["-c", "command -v git"]).toString().trim();
    const bin = writeFiles(temporaryFolder(), {
      git: `#!/bin/sh\ncase " $* " in *" -P "*) exit 128;; esac\nexec ${real} "$@"\n`,
    });
    chmodSync(join(bin, "git"), 0o755);
    const repo = new Repo(SHOP);
    const without = await ask(repo, ["callers", "round"], {
      env: { PATH: `${bin}:${process.env.PATH}` },
    });
    expect(without.lines).toEqual(["lib.ts:6 call", "lib.ts:1 import"]);
  });
});
