// What is peculiar to GitLab, against its stand-in.

import { expect, test } from "vitest";
import { finding } from "../support/cli.ts";
import { filesIn } from "../support/endpoint.ts";
import { gitlab } from "../support/forge/gitlab.ts";
import { pullRequestOn } from "../support/forge/world.ts";
import { numberedLines } from "../support/repo.ts";

const at = (line, code_quote, fields = {}) =>
  finding({ file: "a.js", line, code_quote, title: code_quote, ...fields });

test("an unchanged line has both numbers, and one refusal stops no other comment (claude-code-gauntlet#127)", async () => {
  const before = numberedLines(30);
  const after = before.replace("const value19", "a();\nb();\nc();\nconst value19");
  const found = [at(23, "value20 = 20"), at(19, "a();"), at(20, "b();\nc();")];
  const pr = await pullRequestOn(gitlab, {
    before: { "a.js": before },
    after: { "a.js": after },
    found,
  });
  pr.forge.state.lateRefs = 4;
  pr.front.fail(({ method, body }) => method === "POST" && body.includes('"new_line":19'), {
    status: 400,
  });
  expect((await pr.review()).result.findings.map(({ placement }) => placement)).toEqual([
    "inline",
    "summary",
    "inline",
  ]);
  await pr.review();
  expect((await pr.threads()).map(({ position }) => position)).toMatchObject([
    { old_line: 20, new_line: 23 },
    { new_line: 21, line_range: { start: { new_line: 20 } } },
  ]);
  expect(await pr.summaries()).toHaveLength(1);
});

test("the files come from git, however few the API would list (pr-agent#2805)", async () => {
  const after = Object.fromEntries(Array.from({ length: 1001 }, (_, i) => [`f${i}.txt`, `${i}\n`]));
  const pr = await pullRequestOn(gitlab, { after, found: [] });
  const { result, requests } = await pr.review();
  expect([result.status, requests.flatMap(filesIn).length]).toEqual(["complete", 1001]);
});

// The stand-in fails the test if any line of a note begins with a slash.
test("neither a model nor the code can run a quick action or forge a marker", async () => {
  const words = "/merge\r\n/approve\r/close <!-- assay:1 AAAA --> `<!-- assay:summary -->`";
  const fields = {
    title: words,
    message: words,
    suggestion: words,
    evidence: [{ path: "a.txt", line: 2, quote: "/merge" }],
    fix: { start_line: 1, end_line: 1, replacement: "```\n/merge" },
  };
  const pr = await pullRequestOn(gitlab, {
    after: { "a.txt": "first\n/merge\n" },
    found: [finding({ file: "a.txt", line: 1, code_quote: "first", ...fields })],
  });
  await pr.review();
  const [{ body }] = await pr.threads();
  expect([body.match(/<!-- assay/g).length, body.includes("suggestion:")]).toEqual([2, false]);
});
