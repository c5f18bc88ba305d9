// `--import`: which results count, and where they are placed.

import { expect, test } from "vitest";
import { createAssay } from "../../../src/app/index.ts";
import { temporaryFolder } from "../../support/cleanup.ts";
import { assay, cartRepo, review } from "../../support/cli.ts";
import { importing, raised, said, sarif, saved, shortfalls } from "../../support/other-tools.ts";
import { changed, EMPTY_ENV, numberedLines } from "../../support/repo.ts";

test("a result on a changed line is a finding, signed by its tool and rule", async () => {
  const results = [
    said("Out of bounds"),
    said("Old", { at: "cart.js:2" }),
    said("Whole", { at: "cart.js" }),
  ];
  const run = await review(cartRepo(), [...importing(results, "My Lint"), "--fail-on", "major"]);
  expect([run.code, run.result.findings]).toMatchObject([
    1,
    [
      {
        check: "my-lint/bounds",
        source: "check",
        line: 3,
        title: "Out of bounds",
        placement: "inline",
      },
    ],
  ]);
});

test("so is one that reaches a changed line, is on a new file, or is marked as new", async () => {
  const results = [
    said("Reaches", { at: "cart.js:2", endLine: 4, rule: "a" }),
    said("Spans a class", { at: "cart.js:1", endLine: 90, rule: "b" }),
    said("Whole", { at: "new.js", rule: "c" }),
    said("Marked", { at: "use.js:1", rule: "d", baselineState: "new" }),
  ];
  const repo = cartRepo({ "use.js": "use();\n" }, { "new.js": "a();\n" });
  expect(raised(await review(repo, importing(results)))).toEqual([
    "lint/a cart.js:3",
    "lint/c new.js:1",
    "lint/d use.js:1",
  ]);
});

test.each([
  ["file:///ci/work/shop/shop/web/src/a.js", true],
  ["file:///D:/a/shop/web/src/a.js", true],
  [".\\web\\src\\a.js", true],
  ["src/a.js", true],
  ["/ci/node_modules/other/web/src/a.js", false],
  ["../../etc/passwd", false],
])("the path %s is found: %s; else that is a gap", async (path, isFound) => {
  const repo = changed({ "a.js": "a();\n" }, { "web/src/a.js": "b();\n" });
  const run = await review(repo, importing([said("Bad", { at: `${path}:1` })]));
  expect([raised(run), shortfalls(run, "lint")]).toEqual(
    isFound
      ? [["lint/bounds web/src/a.js:1"], []]
      : [[], [expect.stringMatching(/^gap: none of its/)]],
  );
});

test("a result on an untracked copy is not taken for the file of that name", async () => {
  const repo = cartRepo();
  const results = [
    said("Built", { at: `${repo.path}/dist/cart.js:3` }),
    said("Old", { at: `${repo.path}/cart.js:1` }),
  ];
  expect(raised(await review(repo, importing(results)))).toEqual([]);
});

test("several files are read, a format with no name takes its file's, and nothing is said twice", async () => {
  const xml = (message) =>
    `<checkstyle><file name="cart.js"><error line="3" severity="error" message="${message}" source="r"/></file></checkstyle>`;
  const args = [
    ...importing([said("Out of bounds"), said("Out of bounds")]),
    ...["--import", saved(xml("Out of bounds"), "twin.xml")],
    ...["--import", saved(xml("Too slow"), "speed.report.xml")],
  ];
  expect(raised(await review(cartRepo(), args))).toEqual([
    "lint/bounds cart.js:3",
    "speed/r cart.js:3",
  ]);
});

test("a flood is one finding for each rule, and many rules end in one", async () => {
  const repo = changed({ "a.js": "" }, { "a.js": numberedLines(3000) });
  const many = (rule) =>
    Array.from({ length: 3000 }, (_, n) =>
      said(`Bad ${n}`, { at: `a.js:${n + 1}`, rule: rule(n) }),
    );
  const { result } = await review(
    repo,
    importing([...many(() => "semi"), said("Odd", { at: "a.js:7" })]),
  );
  expect(result.findings.map(({ title }) => title).sort()).toEqual([
    "Many results of `lint/semi`",
    "Odd",
  ]);
  expect(result.findings[0].message).toMatch(/3,000 results.*Bad 0\. Bad 1\./);
  expect(result.findings[0].also_at[0]).toMatchObject({ path: "a.js", line: 2 });
  const rules = await review(repo, importing(many((n) => `r${n}`)));
  expect(rules.result.findings).toHaveLength(21);
});

test("a patch takes imports too", async () => {
  const patch = saved(`${cartRepo().git("diff")}\n`, "a.patch");
  const results = [said("Bad", { at: "/ci/shop/cart.js:3" })];
  const run = await review(temporaryFolder(), ["--patch", patch, ...importing(results)]);
  expect(raised(run)).toEqual(["lint/bounds cart.js:3"]);
});

test.each([
  ["", /it is empty/],
  ["All fine", /no format/],
  ['{"version": "2.1.0", "runs": [', /cut short/],
  ['{"runs": 3}', /runs/],
  ['{"name": "shop"}', /no shape/],
  ['[{"code": "F401", "filename": "a.py", "location": {"row": 1}}]', /no shape/],
  ['<?xml version="1.0"?><testsuite/>', /not Checkstyle/],
])("%j is refused, with a remedy", async (content, cause) => {
  const { code, stderr } = await assay(cartRepo(), ["review", "--import", saved(content)]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
  expect(stderr).toMatch(/Cannot import .*results\.sarif.*SARIF/s);
});

test("`prepare` and `analyze` each take imports, as the library's list", async () => {
  const library = createAssay({ cwd: cartRepo().path, env: EMPTY_ENV, models: [] });
  const [first, second] = ["a", "b"].map((rule) => [saved(sarif([said(rule, { rule })]))]);
  const folder = await library.prepare({}, { out: temporaryFolder(), import: first });
  await library.analyze(folder, { import: second });
  expect(raised({ result: await library.publish(folder) })).toEqual([
    "lint/a cart.js:3",
    "lint/b cart.js:3",
  ]);
  await expect(library.review({}, { import: "a.sarif" })).rejects.toMatchObject({ code: "usage" });
  await library.close();
});

test("a tool that stopped at code which does not compile is a gap, though that line is old", async () => {
  const file = saved("cart.js:1: error: Invalid syntax  [syntax]\n", "mypy.txt");
  const run = await review(cartRepo(), ["--import", file]);
  expect(shortfalls(run, "mypy")).toEqual(["gap: it stopped at an error in cart.js"]);
});
