// Requirements and triage on every forge. Gitea is real; GitHub and GitLab are stand-ins.

import { describe, expect, test } from "vitest";
import { boardContract, issuesOn, judge, MET } from "../support/boards/contract.ts";
import { temporaryFolder } from "../support/cleanup.ts";
import { pullRequestOn } from "../support/forge/world.ts";
import { assessor, issueOn } from "../support/triage.ts";
import { FORGES } from "./support/forges.ts";
import { gitea } from "./support/gitea.ts";

boardContract("gitea", issuesOn(gitea));

describe.each(FORGES)("%s", (_, start) => {
  test("a change is judged against its issue in three steps, and the link is recorded", async () => {
    const pr = await pullRequestOn(start, { policy: { preset: "gate" }, body: "Closes #2" });
    await pr.forge.openIssue(
      "Totals",
      "## Acceptance criteria\n- Prices are summed\n- Coupons apply",
    );
    pr.env.XDG_DATA_HOME = temporaryFolder();
    pr.script = judge(({ text }) =>
      text === "Coupons apply" ? { status: "missing", note: "No coupon is read." } : MET,
    );
    const step = pr.inSteps({ type: "opened" });
    for (const name of ["announce", "prepare", "analyze", "publish"])
      expect((await step(name)).code).toBe(0);
    expect((await pr.gate()).slice(0, 2)).toEqual(["Review:changes", "failure"]);
    expect(await pr.summary()).toMatch(
      /1 of 2 met[\s\S]*✅ \*\*met.*cart.js#L4[\s\S]*❌ \*\*missing:\*\* Coupons apply · `\w{8}`/,
    );
    expect((await pr.run(["tasks", "show", "#2"], pr.env)).stdout).toContain(
      `pull request: ${pr.url} (cart.js)`,
    );
  });

  test("a new issue gets two comments in three steps, once, and nothing else", async () => {
    const world = await issueOn(start);
    const step = world.inSteps({ type: "issue", number: world.issue, actor: "outsider" });
    for (const name of ["announce", "prepare", "analyze", "publish", "publish"])
      expect((await step(name)).code).toBe(0);
    const [product, code] = await world.advice();
    const main = world.repo.git("rev-parse", "main");
    expect(product).toMatch(
      new RegExp(`\`address\`[\\s\\S]*Next step[\\s\\S]*Advisory · compatible/scripted · ${main}`),
    );
    expect(code).toMatch(
      new RegExp(`\`confirmed\`[\\s\\S]*${main}/cart.js#L3[\\s\\S]*No tests or reproduction ran`),
    );
    expect([(await world.opened()).requests, world.front.writes().length]).toEqual([[], 2]);
  });

  test.each(["edit", "close", "lock", "push"])("a %s during triage discards it", async (what) => {
    const world = await issueOn(start);
    const fields = { edit: { title: "Other" }, close: { isOpen: false }, lock: { isLocked: true } }[
      what
    ];
    world.script = assessor(async ({ job }) => {
      if (job === "code")
        await (fields
          ? world.forge.editIssue(world.issue, fields)
          : world.commitToMain({ "later.txt": "" }));
    });
    const { code, result } = await world.opened();
    expect([code, result.status, world.model.requests.length, world.front.writes()]).toEqual([
      0,
      "skipped",
      2,
      [],
    ]);
  });
});
