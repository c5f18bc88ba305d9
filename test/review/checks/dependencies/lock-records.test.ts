// The check `lock-mismatch`: a lock file's record of its projects, and of the ranges that they ask for.

import { expect, test } from "vitest";
import {
  alarms,
  packageJson,
  packageLock,
  pkg,
  project,
  reviewOf,
} from "../../../support/lock-files.ts";

const A = pkg("alpha", "1.2.0");
const titles = ({ result }) => result.findings.map(({ severity, title }) => `${severity} ${title}`);
const WORKSPACES = { "package.json": packageJson([A], { workspaces: ["libs/*"] }) };
const PNPM_WORKSPACE = { "pnpm-workspace.yaml": "packages:\n  - libs/*\n" };

test.each([
  ["npm", WORKSPACES, "package.json", "{}", true],
  ["Yarn 4", WORKSPACES, "package.json", packageJson([A]), true],
  ["Yarn 1", WORKSPACES, "package.json", packageJson([A]), false],
  ["pnpm", PNPM_WORKSPACE, "package.json", packageJson([A]), true],
  ["pnpm", PNPM_WORKSPACE, "package.json", "{}", false],
  [
    "Cargo",
    { "Cargo.toml": '[workspace]\nmembers = ["libs/*"]\n' },
    "Cargo.toml",
    '[package]\nname = "one"\n',
    true,
  ],
  [
    "uv",
    { "pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]\n' },
    "pyproject.toml",
    '[project]\nname = "one"\n',
    true,
  ],
])(
  "a new member that the lock file of %s lacks (%#)",
  async (tool, root, name, text, isReported) => {
    const run = await reviewOf({ ...project(tool, [A]), ...root }, { [`libs/one/${name}`]: text });
    expect(alarms(run)).toEqual(isReported ? [`lock-mismatch major libs/one/${name}`] : []);
  },
);

test.each([
  ["1.1.0", []],
  [
    "2.0.0",
    ["major `libs/two/package.json` asks for `one` `^1.0.0`, and the workspace has `2.0.0`"],
  ],
])(
  "a member of npm's that goes to %s must fit what the others ask for",
  async (version, expected) => {
    const [one, two] = [{ name: "one", version: "1.0.0" }, { dependencies: { one: "^1.0.0" } }];
    const link = { resolved: "libs/one", link: true };
    const before = {
      ...WORKSPACES,
      "libs/one/package.json": JSON.stringify(one),
      "libs/two/package.json": JSON.stringify(two),
      "package-lock.json": packageLock([A], {
        "libs/one": one,
        "libs/two": two,
        "node_modules/one": link,
      }),
    };
    const run = await reviewOf(before, {
      "libs/one/package.json": JSON.stringify({ ...one, version }),
    });
    expect(titles(run)).toEqual(expected);
  },
);

test("a release of a Cargo workspace that leaves its lock file behind is one finding", async () => {
  const root = (version) => ({
    "Cargo.toml": `[workspace]\nmembers = ["a", "b"]\npackage.version = "${version}"\n`,
  });
  const crate = (name) => `[package]\nname = "${name}"\nversion.workspace = true\n`;
  const locked = (name) => `[[package]]\nname = "${name}"\nversion = "1.0.0"\n`;
  const members = { "a/Cargo.toml": crate("a"), "b/Cargo.toml": crate("b") };
  const before = { ...root("1.0.0"), ...members, "Cargo.lock": locked("a") + locked("b") };
  expect(titles(await reviewOf(before, root("1.1.0")))).toEqual([
    "minor `Cargo.toml` gives `a` the version `1.1.0`, and `Cargo.lock` has `1.0.0`",
  ]);
});

const UV = {
  "pyproject.toml":
    '[project]\nname = "app"\nversion = "1.0.0"\nrequires-python = ">=3.11"\ndependencies = ["alpha>=1.1,<2"]\n',
  "uv.lock": project("uv", [A])
    ["uv.lock"].replace("version = 1\n", '$&requires-python = ">=3.11"\n')
    .replace('name = "app"\n', '$&version = "1.0.0"\n')
    .replace(">=1.2.0", ">=1.1,<2"),
};

test.each([
  [
    '"1.0.0"',
    '"1.1.0"',
    "minor `pyproject.toml` gives `app` the version `1.1.0`, and `uv.lock` has `1.0.0`",
  ],
  [">=1.1", ">=1.2", "minor `uv.lock` is not updated for `alpha` in `pyproject.toml`"],
  [">=3.11", ">=3.12", "minor `uv.lock` is not updated for `python` in `pyproject.toml`"],
  [">=1.1,<2", " <2.0, >= 1.1.0", undefined],
  [">=1.1", ">=1.1.0-beta.1", undefined],
  [">=3.11", ">= 3.11.0", undefined],
])("uv's record, when %s becomes %s", async (from, to, title) => {
  const run = await reviewOf(UV, { "pyproject.toml": UV["pyproject.toml"].replace(from, to) });
  expect(titles(run)).toEqual(title ? [title] : []);
});

test("a version that lags behind in uv.lock does not hide a missing package", async () => {
  const released = UV["pyproject.toml"].replace("1.0.0", "1.1.0");
  const after = { "pyproject.toml": released.replace('"alpha', '"beta", $&') };
  const run = await reviewOf({ ...UV, "pyproject.toml": released }, after);
  expect(alarms(run)).toEqual(["lock-mismatch major pyproject.toml"]);
});

test("Poetry's lock file must be for the project's Python", async () => {
  const { "pyproject.toml": manifest, "poetry.lock": lock } = project("Poetry", [A]);
  const asking = (range) => ({ "pyproject.toml": `${manifest}python = "${range}"\n` });
  const before = { ...asking("^3.9"), "poetry.lock": `${lock}python-versions = "^3.9"\n` };
  expect(titles(await reviewOf(before, asking("^3.10")))).toEqual([
    "minor `poetry.lock` is not updated for `python` in `pyproject.toml`",
  ]);
});

test.each([
  ['">= 1"', true],
  ["require: false", true],
  ['"~>1.2.0", ">= 0", require: "a/b"', false],
  ["VERSION", false],
  ['">= 1"\ngemspec', false],
])("Bundler's record of `~> 1.2.0`, when the gem has %j", async (rest, isReported) => {
  const before = project("Bundler", [A]);
  const run = await reviewOf(before, { Gemfile: before.Gemfile.replace('"~> 1.2.0"', rest) });
  expect(alarms(run)).toEqual(isReported ? ["lock-mismatch minor Gemfile"] : []);
});

test("pnpm's copy of a catalogue must match it, in the entries that are used", async () => {
  const catalogues = (range) => ({
    "pnpm-workspace.yaml": `catalog:\n  alpha: ${range}\ncatalogs:\n  old:\n    alpha: ^1.0.0\n`,
  });
  const files = project("pnpm", [A]);
  const copy = "catalogs:\n  default:\n    alpha:\n      specifier: ^1.1.0\n      version: 1.2.0\n";
  const before = {
    ...files,
    ...catalogues("^1.1.0"),
    "pnpm-lock.yaml": files["pnpm-lock.yaml"] + copy,
  };
  expect(titles(await reviewOf(before, catalogues("^1.2.0")))).toEqual([
    "minor `pnpm-lock.yaml` is not updated for `alpha` in `pnpm-workspace.yaml`",
  ]);
});

test("a name that pnpm's catalogue gives to another package is locked as that one", async () => {
  const before = project("pnpm", [A]);
  const entry = "      beta:\n        specifier: 'catalog:'\n        version: other@1.0.0\n";
  const run = await reviewOf(before, {
    "package.json": packageJson([A, { name: "beta", range: "catalog:" }]),
    "pnpm-workspace.yaml": "catalog:\n  beta: npm:other@1.0.0\n",
    "pnpm-lock.yaml": before["pnpm-lock.yaml"].replace(
      "packages:\n",
      `${entry}$&  other@1.0.0: {}\n`,
    ),
  });
  expect(titles(run)).toEqual([]);
});

test.each([
  ["", ["lock-mismatch major go.sum"]],
  [" // indirect", []],
])("go.sum needs the archive of a module that is imported (%j)", async (comment, expected) => {
  const before = {
    ...project("Go", [A]),
    "go.mod": `module app\nrequire alpha v1.2.0${comment}\n`,
  };
  const run = await reviewOf(before, { "go.sum": "alpha v1.2.0/go.mod h1:cc\n" });
  expect(alarms(run)).toEqual(expected);
});

test("of two versions that fit a range, only that which Yarn gives is direct", async () => {
  const files = project("Yarn 1", [A]);
  const other = '\nalpha@1.5.0:\n  version "1.5.0"\n';
  const { result } = await reviewOf(files, { "yarn.lock": files["yarn.lock"] + other });
  expect(result.dependencies).toMatchObject([{ from: null, to: "1.5.0", direct: false }]);
});
