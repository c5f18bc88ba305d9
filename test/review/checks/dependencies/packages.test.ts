// The checks on single packages: their source, digest, version and install script.

import { expect, test } from "vitest";
import { assay, reviewWith } from "../../../support/cli.ts";
import { pom } from "../../../support/dependencies.ts";
import { reviewer } from "../../../support/endpoint.ts";
import {
  alarms,
  packageJson,
  packageLock,
  pkg,
  project,
  reviewOf,
  rows,
} from "../../../support/lock-files.ts";
import { changed } from "../../../support/repo.ts";

const [A, B] = [pkg("alpha", "1.2.0"), pkg("beta", "2.0.0", { isIndirect: true })];
const npm = (before, after) => reviewOf(project("npm", before), project("npm", after));
const pip = (before, after) =>
  reviewOf({ "requirements.txt": before }, { "requirements.txt": after });
const GIT = "git+ssh://git@github.com/someone/alpha.git";

test.each([
  ["git", { resolved: `${GIT}#1` }],
  ["a URL", { resolved: "https://files.example/alpha.tgz" }],
  [
    "the archive of another package",
    { resolved: "https://registry.npmjs.org/other/-/other-1.0.0.tgz" },
  ],
  ["a host behind a known one's name", { host: "registry.npmjs.org@other.example" }],
])("a lock file that alone points at %s is a major finding", async (_, more) => {
  expect(alarms(await npm([A], [{ ...A, ...more }]))).toEqual([
    "dependency-source major package-lock.json",
  ]);
});

test("a repository that the manifest names is one minor finding, and its next commit is none", async () => {
  const at = (commit) => ({
    ...A,
    range: `someone/alpha#${commit}`,
    resolved: `${GIT}#${commit}`,
    sum: commit,
  });
  expect(alarms(await npm([A], [at("11")]))).toEqual(["dependency-source minor package.json"]);
  expect(alarms(await npm([at("11")], [at("22")]))).toEqual([]);
});

test("a host that the repository uses already is not new", async () => {
  const inside = { ...A, host: "npm.example" };
  expect(
    alarms(
      await reviewOf(project("npm", [inside]), { "site/package-lock.json": packageLock([inside]) }),
    ),
  ).toEqual([]);
  expect(alarms(await npm([A], [{ ...A, host: "registry.yarnpkg.com" }]))).toEqual([]);
});

test.each([
  ["--extra-index-url https://other.example/simple", "major"],
  ["-e git+https://git.example/a/b.git@main#egg=b", "minor"],
  ["b @ https://files.example/b.zip", "minor"],
])("in a requirements file, %s is a new source", async (line, severity) => {
  expect(alarms(await pip("a==1\n", `a==1\n${line}\n`))).toEqual([
    `dependency-source ${severity} requirements.txt`,
  ]);
});

test.each([
  "https://deploy:hunter2hunter2@other.example/alpha/-/alpha-1.2.0.tgz",
  "git+https://hunter2hunter2@other.example/a/alpha.git",
  "https://other.example/alpha.tgz?token=hunter2hunter2",
])("the credential in %s is shown nowhere", async (resolved) => {
  const repo = changed(project("npm", [A]), {
    ...project("npm", [{ ...A, resolved }]),
    "a.js": "a();\n",
  });
  const run = await reviewWith(reviewer([]), repo);
  expect(alarms(run)).toContain("dependency-source major package-lock.json");
  expect(run.stdout + run.sent + (await assay(repo, ["review"])).stdout).not.toContain("hunter2");
});

test("a release on PyPI may gain an archive, but not swap all", async () => {
  const hashed = (...sums) => `a==1 ${sums.map((sum) => `--hash=sha256:${sum}`).join(" ")}\n`;
  expect(alarms(await pip(hashed("aa"), hashed("aa", "bb")))).toEqual([]);
  expect(alarms(await pip(hashed("aa"), hashed("bb")))).toEqual([
    "dependency-digest major requirements.txt",
  ]);
});

test("Yarn's checksums may all change with the key of its cache", async () => {
  const after = project("Yarn 4", [{ ...A, sum: "bb22" }])["yarn.lock"].replace("10c0", "11");
  expect(alarms(await reviewOf(project("Yarn 4", [A]), { "yarn.lock": after }))).toEqual([]);
});

test("an indirect downgrade is a finding by itself, and a doubt beside a direct change", async () => {
  const older = { ...B, version: "1.0.0" };
  expect(alarms(await npm([A, B], [A, older]))).toEqual([
    "dependency-downgrade minor package-lock.json",
  ]);
  const repo = changed(project("npm", [A, B]), project("npm", [pkg("alpha", "1.3.0"), older]));
  const run = await reviewWith(reviewer([]), repo);
  expect([alarms(run), run.sent]).toEqual([
    [],
    expect.stringMatching(/`beta` is downgraded.*unless/),
  ]);
});

test("losing the newer of two versions is no downgrade", async () => {
  const nested = { "node_modules/alpha/node_modules/beta": { version: "3.0.0" } };
  const run = await reviewOf(
    { "package-lock.json": packageLock([A, B], nested) },
    { "package-lock.json": packageLock([A, B]) },
  );
  expect([alarms(run), rows(run)]).toEqual([[], ["beta 3.0.0 null"]]);
});

test.each([
  ["a new package", [A], "minor"],
  ["a new version", [A, { ...B, version: "1.0.0" }], "major"],
  ["a package that had one", [A, { ...B, version: "1.0.0", script: true }], undefined],
])("an install script in %s is %s", async (_, before, severity) => {
  for (const [tool, lock] of [
    ["npm", "package-lock.json"],
    ["Composer", "composer.lock"],
  ]) {
    const run = await reviewOf(project(tool, before), project(tool, [A, { ...B, script: true }]));
    expect(alarms(run)).toEqual(severity ? [`install-script ${severity} ${lock}`] : []);
  }
});

test("no script is new just because the old lock file marked none", async () => {
  const old = JSON.stringify({ lockfileVersion: 1, dependencies: { alpha: { version: "1.2.0" } } });
  const after = { "package-lock.json": packageLock([{ ...A, script: true }]) };
  expect(alarms(await reviewOf({ "package-lock.json": old }, after))).toEqual([]);
});

test("nor is one if the old lock file left out the mark of a version that stays", async () => {
  const marked = [A, B].map((each) => ({ ...each, script: true }));
  expect(alarms(await npm([A, { ...B, version: "1.0.0" }], marked))).toEqual([]);
});

test("the project's own new install script is a doubt", async () => {
  const scripts = { postinstall: "node setup.js" };
  const repo = changed(
    { "package.json": packageJson([A]) },
    { "package.json": packageJson([A], { scripts }) },
  );
  const run = await reviewWith(reviewer([]), repo);
  expect([alarms(run), run.sent]).toEqual([[], expect.stringContaining("now runs `postinstall`")]);
});

test("a flood is five findings, and the last names the rest", async () => {
  const many = (sum) => Array.from({ length: 12 }, (_, n) => pkg(`p${n}`, "1.0.0", { sum }));
  const { findings } = (await npm(many("aa11"), many("bb22"))).result;
  expect(new Set(findings.map(({ line }) => line)).size).toBe(5);
  expect(findings.map(({ message }) => message).join()).toContain("`p11`");
});

test("the public registry is a new host to a project that used only its own", async () => {
  const run = await npm([{ ...A, host: "npm.example" }], [A]);
  expect(alarms(run)).toEqual(["dependency-source major package-lock.json"]);
});

test("a Gemfile.lock that names no remote has no new host", async () => {
  const files = project("Bundler", [A]);
  const lock = files["Gemfile.lock"].replace(/ {2}remote: .*\n/, "");
  const run = await reviewOf(files, { "Gemfile.lock": lock });
  expect(alarms(run)).toEqual([]);
});

test("a repository that a manifest names in an override is minor too", async () => {
  const run = await reviewOf(project("npm", [A, B]), {
    "package.json": packageJson([A], { overrides: { beta: GIT } }),
    "package-lock.json": packageLock([A, { ...B, resolved: GIT }]),
  });
  expect(alarms(run)).toEqual(["dependency-source minor package-lock.json"]);
});

test("a downgrade that the manifest pins is said once", async () => {
  const pinned = (version) => [pkg("alpha", version, { range: version })];
  const run = await npm(pinned("2.0.0"), pinned("1.0.0"));
  expect(alarms(run)).toEqual(["dependency-downgrade minor package.json"]);
});

test.each([
  ["repositories", "repository", "https://maven.example/releases", true],
  ["pluginRepositories", "pluginRepository", `https://\${host}/releases`, true],
  ["repositories", "repository", "https://repo1.maven.org/maven2", false],
  ["repositories", "repository", `file://\${project.basedir}/libs`, false],
  ["repositories", "repository", `https://\${env.MIRROR}/maven2`, false],
  ["distributionManagement", "repository", "https://maven.example/releases", false],
])("a POM's new %s: %s at %s", async (list, item, url, isReported) => {
  const withParts = (...parts) => ({
    "pom.xml": pom(
      "shop:cart",
      "1",
      "<properties><host>maven.example</host></properties>",
      ...parts,
    ),
  });
  const added = `<${list}><${item}><url>${url}</url></${item}></${list}>`;
  const run = await reviewOf(withParts(), withParts(added));
  expect(alarms(run)).toEqual(isReported ? ["dependency-source major pom.xml"] : []);
});

test("a doubt about a change to a lock file alone is a warning, since no model is asked", async () => {
  const lock = (integrity) => ({
    "package-lock.json": packageLock([], { "node_modules/beta": { version: "3.0.0", integrity } }),
  });
  const run = await reviewWith(reviewer([]), changed(lock("sha512-qhE="), lock(undefined)));
  expect([alarms(run), run.requests, run.result.warnings]).toEqual([
    [],
    [],
    [expect.stringMatching(/^package-lock.json:\d+: `beta` `3.0.0` no longer has the digest/)],
  ]);
});

test("a version that the manifest pins has lost no digest", async () => {
  const pinned = { ...A, range: A.version };
  const repo = changed(project("npm", [pinned]), project("npm", [pinned, pkg("gamma", "1.0.0")]));
  const run = await reviewWith(reviewer([]), repo);
  expect(alarms(run)).toEqual([]);
  expect(run.sent).toContain("gamma");
  expect(run.sent).not.toContain("no longer has the digest");
});
