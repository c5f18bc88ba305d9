// The check `lock-mismatch`: workspaces, and what only looks out of step.

import { expect, test } from "vitest";
import { reviewWith } from "../../../support/cli.ts";
import { reviewer } from "../../../support/endpoint.ts";
import { alarms, packageJson, pkg, project, reviewOf, rows } from "../../../support/lock-files.ts";
import { changed } from "../../../support/repo.ts";

const [A, B] = [pkg("alpha", "1.2.0"), pkg("beta", "2.0.0")];
const crate = (dependencies) => `[package]\nname = "one"\n[dependencies]\n${dependencies}\n`;

test.each([
  [
    "npm",
    { "package.json": packageJson([A], { workspaces: ["libs/*"] }) },
    "package.json",
    packageJson([B]),
  ],
  [
    "Yarn 1",
    { "package.json": packageJson([A], { workspaces: { packages: ["./libs/*/"] } }) },
    "package.json",
    packageJson([B]),
  ],
  [
    "pnpm",
    { "pnpm-workspace.yaml": "packages:\n  - libs/**\n  - '!libs/one/demo'\n" },
    "package.json",
    packageJson([B]),
  ],
  [
    "Cargo",
    { "Cargo.toml": '[workspace]\nmembers = ["libs/*"]\n' },
    "Cargo.toml",
    crate('beta = "2"'),
  ],
  [
    "uv",
    { "pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]\n' },
    "pyproject.toml",
    '[project]\ndependencies = ["beta"]\n',
  ],
])(
  "a member of a workspace of %s is held to its lock file, and no other folder is",
  async (tool, root, name, text) => {
    const added = Object.fromEntries(
      ["libs/one", "libs/one/demo", "site"].map((at) => [`${at}/${name}`, text]),
    );
    const run = await reviewOf({ ...project(tool, [A]), ...root }, added);
    expect(alarms(run)).toEqual([`lock-mismatch major libs/one/${name}`]);
  },
);

test("what a crate inherits from its workspace must be locked too", async () => {
  const root =
    '[workspace]\nmembers = ["one"]\n[workspace.dependencies]\nalpha = "1"\nunused = "1"\n';
  const before = {
    "Cargo.toml": root,
    "one/Cargo.toml": crate(""),
    "Cargo.lock": '[[package]]\nname = "one"\n',
  };
  const run = await reviewOf(before, { "one/Cargo.toml": crate("alpha.workspace = true") });
  expect(alarms(run)).toEqual(["lock-mismatch minor one/Cargo.toml"]);
});

test("an entry of pnpm's catalogue must fit what is locked", async () => {
  const catalogue = (range) => ({
    "pnpm-workspace.yaml": `catalog:\n  alpha: ${range}\n  unused: ${range}\n`,
  });
  const run = await reviewOf({ ...project("pnpm", [A]), ...catalogue("^1") }, catalogue("^2"));
  expect(alarms(run)).toEqual(["lock-mismatch major pnpm-workspace.yaml"]);
});

test.each([
  ["npm", []],
  ["pnpm", ["lock-mismatch minor package.json"]],
  ["Yarn 1", ["lock-mismatch minor package.json"]],
  ["Yarn 4", ["lock-mismatch minor package.json"]],
])("a wider range that the locked version fits gives %s %j", async (tool, expected) => {
  const after = { "package.json": packageJson([{ ...A, range: "^1" }]) };
  expect(alarms(await reviewOf(project(tool, [A]), after))).toEqual(expected);
});

test.each([
  ["a peer", "npm", () => packageJson([A], { peerDependencies: { beta: "^2" } })],
  ["an optional package", "npm", () => packageJson([A], { optionalDependencies: { beta: "^2" } })],
  ["a tag", "npm", () => packageJson([{ ...A, range: "next" }])],
  [
    "an override",
    "Yarn 1",
    () => packageJson([pkg("alpha", "5.0.0")], { resolutions: { "**/alpha": "1.2.0" } }),
  ],
  ["what a build needs", "uv", (text) => `${text}[build-system]\nrequires = ["beta"]\n`],
  [
    "a package for another Python",
    "Poetry",
    (text) => `${text}beta = { version = "2", python = "<3" }\n`,
  ],
  [
    "a gem on a condition",
    "Bundler",
    (text) => `${text}if ENV["X"]\n  group :a do\n  end\n  gem "beta"\nend\ngem "c" if x\n`,
  ],
  ["a package from JSR", "npm", () => packageJson([A, { name: "@std/x", range: "jsr:@std/x@1" }])],
  ["an extension of PHP", "Composer", (text) => text.replace('"php"', '"ext-json"')],
  ["a module in a folder", "Go", (text) => `${text}require beta v1.0.0\nreplace beta => ./beta\n`],
])("%s is no finding", async (_, tool, edit) => {
  const before = project(tool, [A]);
  const [[manifest, text]] = Object.entries(before);
  expect(alarms(await reviewOf(before, { [manifest]: edit(text) }))).toEqual([]);
});

test("a lock file that was out of step before gives the model a doubt, and only on what is new", async () => {
  const repo = changed(
    project("npm", [A, B], [A]),
    project("npm", [A, B, pkg("gamma", "1.0.0")], [A]),
  );
  const run = await reviewWith(reviewer([]), repo);
  expect(alarms(run)).toEqual([]);
  expect(run.sent).toMatch(/`gamma` is in `package.json`.*out of step before/);
  expect(run.sent).not.toContain("`beta` is in");
});

test("a test's input is not judged", async () => {
  const inFixture = (files) =>
    Object.fromEntries(
      Object.entries(files).map(([name, text]) => [`test/fixtures/${name}`, text]),
    );
  const run = await reviewOf(
    inFixture(project("npm", [A])),
    inFixture(project("npm", [A, B], [A])),
  );
  expect([alarms(run), run.result.dependencies]).toEqual([[], []]);
});

test("a gem for another platform, and Bundler itself, have no entry of their own", async () => {
  const before = project("Bundler", [A]);
  const run = await reviewOf(before, {
    Gemfile: `${before.Gemfile}gem "b", platforms: %i[jruby]\nplatforms :jruby do\n  gem "c"\nend\ngem "bundler"\n`,
    "Gemfile.lock": before["Gemfile.lock"].replace("DEPENDENCIES", "$&\n  b\n  c\n  bundler"),
  });
  expect(alarms(run)).toEqual([]);
});

test("uv must have a record even of a package with a marker", async () => {
  const before = project("uv", [A]);
  const edited = `${before["pyproject.toml"]}[dependency-groups]\ndev = ["beta; os_name == 'nt'"]\n`;
  const run = await reviewOf(before, { "pyproject.toml": edited });
  expect(alarms(run)).toEqual(["lock-mismatch minor pyproject.toml"]);
});

const COMPILED = "alpha==1.2.0\n    # via -r requirements.in\n";

test.each([
  ["a new package", COMPILED, "alpha\nBeta_x\n", true],
  ["a version that is refused", COMPILED, "alpha>=2\n", true],
  ["a header alone", "#    pip-compile requirements.in\nalpha==1.2.0\n", "alpha\nbeta\n", true],
  ["a range that still fits", COMPILED, "Alpha>=1.1\n", false],
  ["a marker", COMPILED, 'alpha\nbeta; os_name == "nt"\n', false],
  ["what the tool leaves out", `${COMPILED}\n# beta\n`, "alpha\nbeta\nsetuptools\n", false],
  ["a file that includes another", `-r base.txt\n${COMPILED}`, "alpha\nbeta\n", false],
  ["a file that is written by hand", "alpha==1.2.0\n", "alpha\nbeta\n", false],
])("requirements.in is held to its compiled file: %s", async (_, compiled, wanted, isReported) => {
  const run = await reviewOf(
    { "requirements.in": "alpha\n", "requirements.txt": compiled },
    { "requirements.in": wanted },
  );
  expect(alarms(run)).toEqual(isReported ? ["lock-mismatch major requirements.in"] : []);
});

test("a compiled file that moves past what requirements.in allows is out of step", async () => {
  const run = await reviewOf(
    { "requirements.in": "alpha<2\n", "requirements.txt": COMPILED },
    { "requirements.txt": COMPILED.replace("1.2.0", "2.0.0") },
  );
  expect(alarms(run)).toEqual(["lock-mismatch major requirements.txt"]);
});

test("a package that is added to requirements.in and compiled is one row", async () => {
  const run = await reviewOf(
    { "requirements.in": "alpha\n", "requirements.txt": COMPILED },
    { "requirements.in": "alpha\nbeta\n", "requirements.txt": `${COMPILED}beta==2.0.0\n` },
  );
  expect([alarms(run), rows(run)]).toEqual([[], ["beta null 2.0.0"]]);
});
