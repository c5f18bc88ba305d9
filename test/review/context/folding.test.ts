// Repeated edits and moved code are shown once.

import { describe, expect, test } from "vitest";
import { finding, reviewWith } from "../../support/cli.ts";
import { calls, fails, filesIn, reviewer } from "../../support/endpoint.ts";
import { changed, numberedLines } from "../../support/repo.ts";

const user = (call) => `function run(id) {\n  return ${call};\n}\n`;
const users = (call, count = 6) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`u${i}.js`, user(call)]));
const rename = (before = {}, after = {}) =>
  changed({ ...users("getUser(id)"), ...before }, { ...users("loadUser(id)"), ...after });

describe("a repeated edit", () => {
  test("is shown once with its other places, where a finding can still stand", async () => {
    const findings = [finding({ file: "u4.js", line: 2, code_quote: "return loadUser(id);" })];
    const script = () => calls(["submit_findings", { findings }]);
    const { requests, result } = await reviewWith(script, rename(), ["--effort", "low"]);
    expect(requests.map(filesIn)).toEqual([["u0.js"]]);
    expect(requests[0].prompt).toMatch(/"getUser" by "loadUser".*"u1.js":2 .*"u5.js":2\./);
    expect(result.files.map((file) => file.reviewed)).toEqual(Array(6).fill("model"));
    expect(result.findings).toMatchObject([{ path: "u4.js", line: 2 }]);
  });

  test.each([
    ["changes more", user("getUser(id)"), user("loadUser(id + 1)")],
    ["uses another name", user("getUser(id)"), user("loadUsers(id)")],
    ["misses a place", user("getUser(getUser(id))"), user("loadUser(getUser(id))")],
    ["is in a string", user('emit("getUser")'), user('emit("loadUser")')],
    [
      "meets the new name",
      `let loadUser;\n${numberedLines(20)}${user("getUser(id)")}`,
      `let loadUser;\n${numberedLines(20)}${user("loadUser(id)")}`,
    ],
  ])("is shown whole where it %s", async (_, before, after) => {
    const repo = rename({ "z.js": before }, { "z.js": after });
    expect((await reviewWith(reviewer(), repo)).requests.map(filesIn)).toEqual([["u0.js", "z.js"]]);
  });

  test.each([
    ["id < 1", "id <= 1"],
    ["check(true)", "check(false)"],
    ["wait(10)", "wait(1000)"],
  ])("of %s to %s is no rename", async (before, after) => {
    const { requests } = await reviewWith(reviewer(), changed(users(before), users(after)));
    expect(filesIn(requests[0])).toHaveLength(6);
  });

  test("takes one request however many files it is in", async () => {
    const repo = changed(users("getUser(id)", 300), users("loadUser(id)", 300));
    const { requests, result } = await reviewWith(reviewer(), repo, ["--context-window", "8192"]);
    expect([requests.length, result.status]).toEqual([1, "complete"]);
    expect(requests[0].prompt).toMatch(/and in \d+ more files/);
  });

  test("leaves all its files as gaps if its unit fails", async () => {
    const script = (request) =>
      filesIn(request).includes("u0.js") ? fails(400, "no") : reviewer()(request);
    const repo = rename({}, { "big.js": numberedLines(2000) });
    const { requests, result } = await reviewWith(script, repo);
    expect(requests.some((request) => !filesIn(request).includes("u0.js"))).toBe(true);
    const renamed = result.files.filter(({ path }) => path !== "big.js");
    expect(renamed.map((file) => file.gap)).toEqual(Array(6).fill(true));
  });
});

const move = () =>
  changed(
    { "a.js": `keep();\n${numberedLines(40)}` },
    {
      "a.js": "keep();\n",
      "b.js": `${"other();\n".repeat(150)}${numberedLines(40).replace("= 20;", "= 0;")}`,
    },
  );

test("moved code is shown where it arrives, and on both sides where it differs", async () => {
  const [{ prompt }] = (await reviewWith(reviewer(), move())).requests;
  expect(prompt).toContain('Removed lines 2-20 moved unchanged to "b.js" 151-169.');
  expect(prompt.match(/value10 /g)).toHaveLength(1);
  expect(prompt).toContain("21 - const value20 = 20;");
  expect(prompt).toContain("170 + const value20 = 0;");
});

test("nothing is folded under strict", async () => {
  const promptOf = async (repo) =>
    (await reviewWith(reviewer(), repo.write({ ".review.yml": "preset: strict\n" }))).requests[0]
      .prompt;
  expect((await promptOf(rename())).match(/loadUser/g)).toHaveLength(6);
  expect((await promptOf(move())).match(/value10 /g)).toHaveLength(2);
});
