// Real linters and type checkers, by name alone, in the real sandbox.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, expect, inject, test } from "vitest";
import { review } from "../support/cli.ts";
import { gitlab } from "../support/forge/gitlab.ts";
import { tokenOf } from "../support/forge/stand-in.ts";
import { LINT, raised, saved } from "../support/other-tools.ts";
import { changed, EMPTY_ENV, Repo } from "../support/repo.ts";
import { checkGaps } from "../support/review.ts";
import { runPipeline } from "./support/gitlab-runner.ts";
import { TOOLCHAIN_ENV } from "./support/projects.ts";
import { installAnalyzers } from "./support/tools.ts";

let env: Record<string, string>;
beforeAll(() => {
  const PATH = [...installAnalyzers(), TOOLCHAIN_ENV.PATH, inject("programs")].join(":");
  env = { ...TOOLCHAIN_ENV, PATH, ASSAY_SETTINGS: "sandbox: {analyzers: true}" };
}, 600_000);

const WORKFLOW = ".github/workflows/a.yml";
const JOB = "on: push\npermissions: {}\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n";
/** For each tool: the files before, of which most have an old fault, the change, and what it brings in. */
const CASES = {
  eslint: [
    {
      "eslint.config.mjs": 'export default [{ rules: { "no-undef": "error" } }];\n',
      "a.js": "old();\n",
    },
    { "a.js": "fresh();\nold();\n" },
    ["eslint/no-undef a.js:1"],
  ],
  tsc: [
    {
      "tsconfig.json": '{ "compilerOptions": { "strict": true, "lib": ["es5"], "types": [] } }\n',
      "lib.ts": "export function price(cents: number) {}\n",
      "use.ts": 'import { price } from "./lib";\nprice(1);\nconst old: string = 1;\n',
    },
    { "lib.ts": "export function price(cents: string) {}\n" },
    ["tsc/TS2345 use.ts:2"],
  ],
  ruff: [
    { "a.py": "import os\n\nprint(os.sep)\nprint(old)\n" },
    { "a.py": "import os\n\nprint(old)\n" },
    ["ruff/F401 a.py:1"],
  ],
  mypy: [
    {
      "lib.py": "def price(cents: int) -> None: ...\n",
      "use.py": "from lib import price\nprice(1)\nold()\n",
    },
    { "lib.py": "def price(cents: str) -> None: ...\n" },
    ["mypy/arg-type use.py:2"],
  ],
  "go vet": [
    { "go.mod": "module shop\ngo 1.22\n", "a.go": "package shop\n" },
    { "a.go": "package shop\n\nfunc Same(a int) int { a = a; return a }\n" },
    ["go-vet/assign a.go:3"],
  ],
  clippy: [
    {
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": "",
    },
    { "src/lib.rs": "pub fn none(v: &[i32]) -> bool { v.len() == 0 }\n" },
    ["clippy/len_zero src/lib.rs:1"],
  ],
  zizmor: [
    { [WORKFLOW]: `${JOB}      - run: echo hi\n` },
    { [WORKFLOW]: `${JOB}      - run: echo \${{ github.event.head_commit.message }}\n` },
    [`zizmor/template-injection ${WORKFLOW}:7`],
  ],
};

test.each(Object.entries(CASES))("%s reports what is new", async (name, [before, after, found]) => {
  const repo = changed({ ...before, ".review.yml": `analyzers: [${name}]\n` }, after);
  const run = await review(repo, [], { env });
  expect([raised(run), checkGaps(run)]).toEqual([found, []]);
});

test("tsc checks the projects that its settings refer to, and leaves no code for ESLint", async () => {
  const [{ "tsconfig.json": settings, ...sources }, after, found] = CASES.tsc as [
    Record<string, string>,
    object,
    string[],
  ];
  const before = {
    ...sources,
    ".review.yml": "analyzers: [tsc, eslint]\n",
    "eslint.config.mjs": 'export default [{ rules: { "no-unused-vars": "error" } }];\n',
    "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }\n',
    "tsconfig.app.json": settings,
  };
  const run = await review(changed(before, after), [], { env });
  expect([raised(run), checkGaps(run)]).toEqual([found, []]);
});

test("a tool whose settings are broken is a gap", async () => {
  const before = { ".review.yml": "analyzers: [ruff]\n", "ruff.toml": "no such = [\n" };
  const run = await review(changed(before, { "a.py": "print(1)\n" }), [], { env });
  expect(checkGaps(run)).toEqual(["ruff: a.py"]);
});

test.each(["sarif", "rdjson", "gitlab"])("Ruff's %s can be imported", async (format) => {
  const repo = changed({ "a é.py": "print(old)\n" }, { "a é.py": "print(old)\nprint(new)\n" });
  const args = ["check", "--no-cache", "--output-format", format];
  const { stdout } = spawnSync("ruff", args, { cwd: repo.path, env });
  const run = await review(repo, ["--import", saved(stdout, "ruff.json")]);
  expect(raised(run)).toEqual(["ruff/F821 a é.py:2"]);
});

test("the pipeline that `assay init` writes for GitLab runs an analyzer, which sees no token", async () => {
  const forge = await gitlab();
  const policy = {
    preset: "gate",
    analyzers: [{ name: "lint", run: `test -z "$GITLAB_TOKEN"; ${LINT}` }],
  };
  const repo = new Repo({
    ".review.yml": JSON.stringify(policy),
    ".gitlab-ci.yml": "include: .gitlab/assay.yml\n",
  });
  const init = [resolve("dist/assay.js"), "init", "--forge", "gitlab", "--no-model", "-y"];
  execFileSync(process.execPath, init, { cwd: repo.path, env: EMPTY_ENV });
  // The jobs run on this machine, which has bubblewrap already.
  const jobs = readFileSync(join(repo.path, ".gitlab/assay.yml"), "utf8");
  await forge.push(repo.commit({ ".gitlab/assay.yml": jobs.replace(/.*apt-get.*\n/, "") }), "main");
  for (const environment of ["assay-review", "assay-publish"])
    forge.pipelines.addVariable("GITLAB_TOKEN", tokenOf("bot"), {
      environment,
      isProtected: false,
    });

  await forge.push(repo.branch("feature").commit({ "a.js": "BAD();\n" }), "feature");
  const number = await forge.openPull({
    title: "Add",
    branch: "feature",
    head: repo.git("rev-parse", "HEAD"),
  });
  const log = await runPipeline(forge, forge.pipelines.all.at(-1));
  expect(await forge.onCode(number), log).toMatchObject([
    { body: expect.stringContaining("lint/no-bad") },
  ]);
});
