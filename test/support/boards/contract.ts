// What holds on every board.

import { expect, test } from "vitest";
import { temporaryFolder } from "../cleanup.ts";
import { assay, cartRepo, reviewWith } from "../cli.ts";
import { calls, reviewer } from "../endpoint.ts";

/** A forge's issues, as the trackers' stand-ins show their tasks. */
export const issuesOn = (start) => async () => {
  const forge = await start();
  return {
    project: forge.slug,
    env: forge.envFor(forge.origin),
    add: async (title, body) => `#${await forge.openIssue(title, body)}`,
    edit: (key, fields) => forge.editIssue(Number(key.slice(1)), fields),
    comment: (key, body) => forge.say(Number(key.slice(1)), "writer", body),
  };
};

/** Runs `assay tasks` on one store. */
export function tasksOf(type, board) {
  const [cwd, home, waits] = [temporaryFolder(), temporaryFolder(), []];
  const run = async (args, env = {}) => {
    const wait = async (milliseconds) => void waits.push(milliseconds);
    const done = await assay(cwd, ["tasks", ...args, "--format", "json"], {
      env: { ...board.env, XDG_DATA_HOME: home, ...env },
      wait,
    });
    return { code: done.code, ...JSON.parse(done.stdout) };
  };
  return {
    run,
    home,
    waits,
    sync: (flags = [], env = {}) =>
      run(["sync", "--board", type, "--project", board.project, ...flags], env),
  };
}

/** Rules on each item with `rule(item, request)`, and leaves the rest to a reviewer that finds nothing. */
export function judge(rule, out_of_scope = []) {
  return (request) => {
    if (request.job !== "requirements") return reviewer()(request);
    const items = request.prompt
      .split("\n")
      .filter((line) => line.startsWith('{"id":"r'))
      .map((line) => JSON.parse(line));
    return calls([
      "submit_checklist",
      { checklist: items.map((item) => ({ id: item.id, ...rule(item, request) })), out_of_scope },
    ]);
  };
}

export const MET = {
  status: "met",
  evidence: [{ path: "cart.js", line: 4, quote: "sum += items[i].price;" }],
};

export function boardContract(type, start) {
  test(`${type}: a sync reads all pages, and then only what has changed`, async () => {
    const board = await start();
    const first = await board.add(
      "Totals are wrong",
      "## Acceptance criteria\n\n- Prices are summed\n- An empty cart is 0",
    );
    const second = await board.add("Round the totals", `This follows ${first}.`);
    for (let count = 2; count < (type === "gitea" ? 52 : 105); count++)
      await board.add(`Chore ${count}`);
    const tasks = tasksOf(type, board);
    expect(await tasks.sync()).toMatchObject({
      code: 0,
      changed: type === "gitea" ? 52 : 105,
      complete: true,
    });
    expect(await tasks.run(["show", first])).toMatchObject({
      task: {
        key: first,
        title: "Totals are wrong",
        criteria: ["Prices are summed", "An empty cart is 0"],
      },
      linked: [{ key: second, title: "Round the totals" }],
    });
    await board.edit(second, { title: "Truncate the totals" });
    expect((await tasks.sync()).changed).toBe(1);
    expect((await tasks.run(["search", "truncating"])).results.map(({ key }) => key)).toEqual([
      second,
    ]);
  });

  test(`${type}: a review reads the task and its comments, and survives a refusal`, async () => {
    const board = await start();
    const key = await board.add(
      "Totals are wrong",
      "## Acceptance criteria\n\n- Prices are summed",
    );
    for (const words of ["First remark", "Second remark"]) await board.comment(key, words);
    const policy = {
      task_board: { type, project: board.project },
      context: { reviewer: { parts: ["issue_comments", "task_criteria"] } },
    };
    const repo = cartRepo({ ".review.yml": JSON.stringify(policy) });
    const run = (task, env) =>
      reviewWith(
        judge(() => MET),
        repo,
        ["--task", task],
        env,
      );
    const { result, sent } = await run(key, board.env);
    expect(result.requirements).toMatchObject({
      task: { key },
      items: [{ text: "Prices are summed", status: "met" }],
    });
    expect(sent).toMatch(/First remark.{1,40}Second remark/);
    expect((await run(key.replace(/\d+/, "99"), board.env)).result.requirements.reason).toMatch(
      /has no task/,
    );
    const wrong = Object.fromEntries(
      Object.entries(board.env).map(([name, value]) => [
        name,
        /TOKEN|KEY/.test(name) ? "a-wrong-token-5f3a" : value,
      ]),
    );
    const refused = await run(key, wrong);
    expect([refused.code, refused.result.status, refused.result.requirements.reason]).toEqual([
      0,
      "complete",
      expect.stringMatching(/answered 401.*Check/),
    ]);
  });
}
