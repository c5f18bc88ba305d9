// The table of dependencies: what it holds, and where it is shown.

import { expect, test } from "vitest";
import { assay, review, reviewWith } from "../../support/cli.ts";
import { reviewer } from "../../support/endpoint.ts";
import { alarms, packageJson, pkg, project, reviewOf, rows } from "../../support/lock-files.ts";
import { changed } from "../../support/repo.ts";
import { checkGaps } from "../../support/review.ts";

const [OLD, NEW] = [pkg("alpha", "1.2.0"), pkg("alpha", "1.3.0")];
const upgraded = (files = {}) =>
  changed({ ...project("npm", [OLD]), ...files }, project("npm", [NEW]));

test("it is in the text, the Markdown and the model's prompt", async () => {
  const repo = upgraded();
  const line = "alpha 1.2.0 → 1.3.0 (npm)";
  expect((await assay(repo, ["review"])).stdout).toContain(`Dependencies\n  ${line}\n`);
  expect((await assay(repo, ["review", "--format", "markdown"])).stdout).toContain(
    "| `alpha` | `1.2.0` | `1.3.0` | npm |",
  );
  expect((await reviewWith(reviewer([]), repo)).sent).toContain(line);
});

test("`strict` shows the model the lock file, and no table", async () => {
  const { sent } = await reviewWith(reviewer([]), upgraded({ ".review.yml": "preset: strict" }));
  expect([sent.includes("alpha-1.3.0.tgz"), sent.includes("→ 1.3.0")]).toEqual([true, false]);
});

test("a long one is cut short, with the direct packages first, and JSON has it whole", async () => {
  const indirect = Array.from({ length: 30 }, (_, n) =>
    pkg(`a${n}`, "1.0.0", { isIndirect: true }),
  );
  const repo = changed(project("npm", [OLD]), project("npm", [...indirect, NEW]));
  expect((await assay(repo, ["review"])).stdout).toMatch(/Dependencies\n {2}alpha .*and 16 more/s);
  expect((await review(repo)).result.dependencies).toHaveLength(31);
});

test("a name stays text", async () => {
  const repo = changed(
    { "package.json": "{}" },
    { "package.json": packageJson([pkg("a\\|<b>\n\u001b[2J", "1.0.0")]) },
  );
  const { stdout } = await assay(repo, ["review", "--format", "markdown"]);
  expect(stdout).toMatch(/^\| `a\/\\\|<b> [^|\n]*` \| added \| `\^1.0.0` \| npm \|$/m);
  expect((await assay(repo, ["review"])).stdout).not.toContain("\u001b");
});

test("an ignored lock file is not read", async () => {
  const hidden = pkg("hidden", "1.0.0", { host: "other.example", isIndirect: true });
  const repo = changed(
    { ...project("npm", [OLD]), ".review.yml": "ignore: [package-lock.json]" },
    project("npm", [NEW, hidden]),
  );
  const run = await reviewWith(reviewer([]), repo);
  expect([rows(run), alarms(run)]).toEqual([["alpha ^1.2.0 ^1.3.0"], []]);
  expect(run.sent).not.toContain("hidden");
});

test("a change to a lock file alone is checked, even if that finds nothing", async () => {
  const repo = changed(project("npm", [OLD]), project("npm", [OLD], [NEW]));
  const { stdout } = await assay(repo, ["review"]);
  expect(stdout).toMatch(/Only the checks ran.*1 of 1 file checked/s);
});

test("a patch of a lock file says that it was not checked", async () => {
  const repo = changed(project("npm", [OLD]), project("npm", [OLD], [NEW]));
  const { stdout } = await assay(repo, ["review", "--patch", "-"], {
    stdin: `${repo.git("diff")}\n`,
  });
  expect(stdout).toMatch(/Not checked .*lock-mismatch.*0 of 1 file checked/s);
});

test("a kind of lock file that Assay cannot read is named, and is no gap", async () => {
  const run = await reviewOf({ "mix.lock": "a\n" }, { "mix.lock": "b\n" });
  expect([run.result.status, checkGaps(run)]).toEqual(["checks-only", []]);
  expect(run.stdout).toContain("Assay does not read this lock file");
});

test("a move from one package manager to another shows only what differs", async () => {
  const same = pkg("beta", "1.0.0");
  const after = { ...project("pnpm", [NEW, same]), "package-lock.json": null };
  const run = await reviewOf(project("npm", [OLD, same]), after);
  expect([rows(run), alarms(run)]).toEqual([["alpha 1.2.0 1.3.0"], []]);
});

test("a first lock file for an old manifest adds nothing", async () => {
  const files = project("npm", [OLD]);
  expect(rows(await reviewOf({ "package.json": files["package.json"] }, files))).toEqual([]);
});

test("a property of Maven's parent moves the dependency of its module", async () => {
  const named = "<groupId>g</groupId><artifactId>parent</artifactId><version>1</version>";
  const parent = (version) => ({
    "pom.xml": `<project>${named}<properties>\n<v>${version}</v>\n</properties></project>`,
  });
  const uses = "<groupId>org.x</groupId><artifactId>lib</artifactId><version>$".concat(
    "{v}</version>",
  );
  const module = `<project><parent>${named}</parent><artifactId>m</artifactId><dependencies><dependency>${uses}</dependency></dependencies></project>`;
  const run = await reviewOf({ ...parent("2.10"), "m/pom.xml": module }, parent("2.9"));
  expect([rows(run), alarms(run)]).toEqual([
    ["org.x:lib 2.10 2.9"],
    ["dependency-downgrade minor pom.xml"],
  ]);
});

test("a POM's plugins, and a parent from a registry, are in the table", async () => {
  const pom = (version) => ({
    "pom.xml": `<project><parent><groupId>org.x</groupId><artifactId>boot</artifactId><version>${version}</version></parent><artifactId>m</artifactId><build><plugins><plugin><artifactId>jar</artifactId><version>${version}</version></plugin></plugins></build></project>`,
  });
  expect(rows(await reviewOf(pom("3.1"), pom("3.2")))).toEqual([
    "org.apache.maven.plugins:jar 3.1 3.2",
    "org.x:boot 3.1 3.2",
  ]);
});

test("Gradle's catalogue gives its libraries and its plugins", async () => {
  const catalogue = (v) => ({
    "gradle/libs.versions.toml": `[versions]\nx = "${v}"\n[libraries]\na = "g:a:${v}"\nb = { module = "g:b", version.ref = "x" }\nc = { group = "g", name = "c", version = { strictly = "${v}" } }\n[plugins]\np = { id = "p.q", version.ref = "x" }\n`,
  });
  expect(rows(await reviewOf(catalogue("1.0"), catalogue("1.1")))).toEqual(
    ["g:a", "g:b", "g:c", "p.q:p.q.gradle.plugin"].map((name) => `${name} 1.0 1.1`),
  );
});

test("Maven's own modules are no dependencies, whatever a release does to their version", async () => {
  const module = (name, version, more = "") =>
    `<project><groupId>g</groupId><artifactId>${name}</artifactId><version>${version}</version>${more}</project>`;
  const release = (version) => ({
    "a/pom.xml": module("a", version),
    "b/pom.xml": module(
      "b",
      version,
      `<dependencies>${module("a", version).replaceAll("project", "dependency")}</dependencies>`,
    ),
  });
  const run = await reviewOf(release("2.1-SNAPSHOT"), release("2.0"));
  expect([rows(run), alarms(run)]).toEqual([[], []]);
});
