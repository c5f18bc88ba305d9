// A change that edits a tool's own settings.

import { expect, test } from "vitest";
import { assay, review } from "../../support/cli.ts";
import { allowing, importing } from "../../support/other-tools.ts";
import { changed } from "../../support/repo.ts";
import { checkGaps } from "../../support/review.ts";

const PYPROJECT = '[project]\nversion = "1"\n[tool.ruff]\nline-length = 80\n';
const BEFORE = {
  "pyproject.toml": PYPROJECT,
  "setup.cfg": "[metadata]\nname = a\n[mypy]\nstrict = True\n",
  "package.json": '{"version": "1", "scripts": {"lint": "x"}}',
  "eslint.config.js": "export default [];\n",
  "lint.sh": "exit 0\n",
  "rules.yml": "a: 1\n",
  "a.js": "a();\n",
};

test.each([
  ["ESLint", { "web/.eslintrc.json": "{}\n" }, true],
  ["ESLint", { "eslint.config.js": null }, true],
  ["ESLint", { "package.json": '{"version": "2"}' }, false],
  ["ruff", { "pyproject.toml": PYPROJECT.replace("80", "999") }, true],
  ["ruff", { "pyproject.toml": PYPROJECT.replace('"1"', '"2"') }, false],
  ["mypy", { "setup.cfg": `${BEFORE["setup.cfg"]}[mypy-a]\nignore_errors = True\n` }, true],
  ["mypy", { "setup.cfg": BEFORE["setup.cfg"].replace("= a", "= b") }, false],
  ["ruff", { "web/.ignore": "[\nlib/\n", "web/lib/a.py": "a()\n" }, true],
  ["ruff", { ".ignore": "# a.py\nbuild/\n*.txt\n", "a.py": "a()\n", "a.txt": "a\n" }, false],
  ["zizmor", { ".gitignore": "rules.yml\n", "rules.yml": "a: 2\n" }, true],
  ["zizmor", { ".gitignore": "rules.yml\n", "rules.yml": null }, false],
  ["Semgrep OSS", { ".semgrepignore": "*\n" }, true],
])("imported from %s, %j is a gap: %s", async (tool, after, isGap) => {
  const run = await review(changed(BEFORE, after), importing([], tool));
  const id = tool.toLowerCase().split(" ")[0];
  expect(checkGaps(run)).toEqual(isGap ? [`${id}: ${Object.keys(after)[0]}`] : []);
});

test.each([
  [{ run: "sh lint.sh a.js" }, "lint.sh", true],
  [{ run: "sh lint.sh a.js" }, "a.js", false],
  [{ run: "true --rules=./rules.yml" }, "rules.yml", true],
  [{ run: "true", settings: "*.yml" }, "rules.yml", true],
  [{ run: "npm run lint" }, "package.json", true],
])("for the analyzer %j, an edit to %s is a gap: %s", async (entry, path, isGap) => {
  const policy = JSON.stringify({ analyzers: [{ name: "own", ...entry }] });
  const repo = changed(
    { ...BEFORE, ".review.yml": policy },
    { [path]: path === "lint.sh" ? ":\n" : "{}\n" },
  );
  const run = await review(repo, [], { env: allowing({ npm: "" }) });
  expect(checkGaps(run)).toEqual(isGap ? [`own: ${path}`] : []);
});

test("the summary names the edit", async () => {
  const repo = changed(BEFORE, { "eslint.config.js": "export default [{}];\n" });
  const { stdout } = await assay(repo, [
    "review",
    "--format",
    "markdown",
    ...importing([], "ESLint"),
  ]);
  expect(stdout).toMatch(
    /Not checked.*eslint: the change edits the tool's own settings.*eslint\.config\.js/s,
  );
});
