// What was done stays done, and what was missed is found: with the default settings, on both
// databases. GitHub and GitLab are stand-ins, and the model is scripted.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { onCleanUp } from "../support/cleanup.ts";
import { fails, reviewer, says, startEndpoint } from "../support/endpoint.ts";
import { github } from "../support/forge/github.ts";
import { gitlab } from "../support/forge/gitlab.ts";
import { signed, webhookOf } from "../support/forge/webhooks.ts";
import { BUGGY_CART, pullRequestOn } from "../support/forge/world.ts";
import { TASK } from "../support/requirements.ts";
import { crowd, findsEveryBug } from "./support/crowd.ts";
import { useDatabases } from "./support/databases.ts";
import { startPostgres } from "./support/postgres.ts";
import { DEFAULTS, endings, holdModel, startServer } from "./support/server.ts";

const places = useDatabases();
const priced = (name) => ({ [name]: { price: { input: 1, output: 1 } } });
const PRICED = { model_settings: priced("compatible/scripted") };

/** Waits for the catch-up that follows a start, and for its jobs. It gives their number. */
async function caughtUp(server) {
  const { queued } = await server.waitFor(() => server.logged("chore done")[0]);
  await server.idle();
  expect(server.logged("passed over")).toEqual([]);
  return queued;
}

describe.each(["embedded", "postgres"])("%s", (database) => {
  /** Each call of what it returns starts a server for this world, on the same data. */
  async function serverFor(world) {
    const place = await places[database]();
    const { slug, state } = world.forge;
    // The embedded database is a copy of one that was made a while ago, and the world must be older.
    const yesterday = Date.now() - 86_400_000;
    for (const item of [...state.subjects, ...state.comments])
      Object.assign(item, { created: yesterday, updated: yesterday });
    let isFirst = true;
    async function start(options = {}) {
      const env = { ...place.env, ...world.env, ...world.model.env, ASSAY_REPOS: slug };
      const server = await startServer({ data: place.data, env, ...DEFAULTS, ...options });
      if (isFirst && database === "embedded") expect(await caughtUp(server)).toBe(0);
      isFirst = false;
      return server;
    }
    return Object.assign(start, place);
  }

  test("discarded jobs stay gone after a restart, and a review of its head settles a dead one", async () => {
    const pr = await pullRequestOn(github, { policy: { max_comments: "many" } });
    const start = await serverFor(pr);
    const first = await start();
    await first.tell(pr, { type: "opened" });
    await first.command(pr, "/assay review full");
    await first.idle();
    expect(endings(first)).toEqual(["failed dead", "failed dead"]);
    for (const path of new Set((await first.page("/queue")).match(/\/queue\/[\w-]+\/discard/g)))
      expect((await first.admin(path, "POST")).status).toBe(303);
    await first.stop();

    const second = await start();
    expect([await caughtUp(second), await second.jobs("dead")]).toEqual([0, 0]);
    await pr.push({ "cart.js": `${BUGGY_CART}// more\n` });
    await second.tell(pr, { type: "push" });
    for (const command of ["/review", "/assay ask Why?"]) await second.command(pr, command);
    await second.idle();
    expect(await second.jobs("dead")).toBe(3);
    await pr.commitToMain({ ".review.yml": "{}" });
    await second.command(pr, "/review");
    await second.idle();
    // The question is still not answered.
    expect([endings(second).at(-1), await second.jobs("dead")]).toEqual(["complete done", 1]);
    expect(await second.page("/queue")).not.toContain("pushed");
  });

  test.each([
    ["/assay ask Why?", "fails", 1],
    ["/assay ask Why?", "fails and is retried", 1],
    ["/assay review", "fails", 0],
  ])("after %s %s, the catch-up finds %i missed pushes", async (command, fate, missed) => {
    const pr = await pullRequestOn(github);
    const start = await serverFor(pr);
    const first = await start();
    await first.tell(pr, { type: "opened" });
    await first.idle();
    await pr.push({ "cart.js": `${BUGGY_CART}// more\n` });
    pr.script = () => fails(401, "no");
    await first.command(pr, command);
    await first.idle();
    expect(endings(first)).toEqual(["complete done", "failed dead"]);
    if (fate.includes("retried")) {
      pr.script = () => says("Because.");
      await first.admin((await first.page("/queue")).match(/\/queue\/[\w-]+\/retry/)[0], "POST");
      await first.waitFor(() => endings(first).at(-1) === "skipped done");
    }
    await first.stop();

    expect(await caughtUp(await start())).toBe(missed);
  });

  test("a command that is carried out settles the same dead command, and no dead review", async () => {
    const pr = await pullRequestOn(github, { policy: { max_comments: "many" } });
    const server = await (await serverFor(pr))();
    await server.tell(pr, { type: "opened" });
    for (const command of ["/review", "/assay pause"]) await server.command(pr, command);
    await server.idle();
    expect(await server.jobs("dead")).toBe(3);
    await pr.commitToMain({ ".review.yml": "{}" });
    await server.command(pr, "/assay pause");
    await server.idle();
    expect(await server.jobs("dead")).toBe(2);
    expect(await server.page("/?view=done")).toContain("were paused");

    // The head is reviewed elsewhere, as it is by a job that dies after it has posted.
    await pr.review();
    await server.command(pr, "/review");
    await server.idle();
    expect([endings(server).at(-1), await server.jobs("dead")]).toEqual(["skipped done", 0]);
  });

  test.each([
    ["GitHub", github],
    ["GitLab", gitlab],
  ])(
    "commands, replies and issues from a time of downtime are found once, on %s",
    async (_, forge) => {
      const pr = await pullRequestOn(forge);
      const say = (body, author = "writer") => pr.forge.say(pr.number, author, body);
      await say("/assay remember From before the server.");
      await pr.forge.openIssue("From before the server");
      const start = await serverFor(pr);
      const first = await start();
      await first.tell(pr, { type: "opened" });
      await say("/assay pause");
      await first.command(pr, "/assay resume");
      await first.command(pr, "/assay remember Rule 1.");
      await first.idle();
      await first.stop();

      const id = await say("/assay remember Rule 2.");
      await say("/assay remember A stranger's rule.", "outsider");
      await say("Thanks.");
      pr.forge.state.comment(await say("/assay remember Edited in.")).edited = Date.now() + 5000;
      await pr.forge.reply(pr.number, (await pr.threads())[0], "writer", "/assay remember Rule 3.");
      const issue = await pr.forge.openIssue("The cart adds up wrongly");
      const second = await start();
      expect(await caughtUp(second)).toBe(4);
      expect((await pr.replies()).map((reply) => /Rule \d/.exec(reply)?.[0])).toEqual(
        [1, 2, 3].map((n) => `Rule ${n}`),
      );
      expect(second.runs().filter(({ kind }) => kind === "triage")).toMatchObject([
        { number: issue },
      ]);
      const late = await second.tell(pr, { type: "comment", id, body: "/assay remember Rule 2." });
      expect(late.outcome).toBe("duplicate");
      await second.stop();
      expect(await caughtUp(await start())).toBe(0);
    },
  );

  test("six workers wait for each other's bookings, and use a cap nearly up without passing it", async () => {
    const pulls = await crowd(8);
    const model = await startEndpoint(async (request) => {
      const reply = await sleep(200, reviewer()(request));
      reply.body.usage = { prompt_tokens: 2500, completion_tokens: 100 };
      return reply;
    });
    const start = await serverFor({ ...pulls, model });
    const server = await start({ workers: 6, daily_tokens: 26_000 });
    for (const number of pulls.numbers) await server.send(pulls.webhook("opened", number));
    for (const count of pulls.numbers) await server.waitFor(() => server.runs().length >= count);
    expect(endings(server)).toEqual(Array(8).fill("complete done"));
    // The last could be sent only with a lower limit on its reply.
    const limits = model.requests.map(({ body }) => body.max_tokens);
    expect(limits.at(-1)).toBeLessThan(limits[0]);
    for (const number of [1, 2, 3]) await server.send(pulls.push(number));
    await server.waitFor(() => server.runs().length === 11);
    // The three end in any order: one that got the last room still posts when the others give up.
    const answered = model.requests.length - pulls.numbers.length;
    const refused = server.runs().filter(({ job }) => job === "dead");
    expect(answered).toBeLessThan(3);
    expect(refused.map(({ reason }) => reason)).toEqual(
      Array(3 - answered).fill(expect.stringContaining("daily spending cap")),
    );
    await server.stop();
    const [{ tokens }] = await start.sql("TABLE assay.spending");
    expect([tokens, tokens <= 26_000]).toEqual([model.requests.length * 2600, true]);
  });

  test("a killed run keeps what it paid for, and with `publish.retry: false` is not tried again", async () => {
    const pr = await pullRequestOn(github, { policy: { publish: { retry: false } } });
    const answer = pr.script;
    pr.script = (request) => (request.job === "find" ? answer(request) : new Promise(() => {}));
    const start = await serverFor(pr);
    const options = { lease_seconds: 10, settings: PRICED };
    const killed = await start(options);
    await killed.tell(pr, { type: "opened" });
    await killed.waitFor(() => pr.model.requests.length === 2);
    await killed.stop("SIGKILL");

    const server = await start(options);
    await caughtUp(server);
    expect([await server.jobs("dead"), server.runs(), pr.model.requests.length]).toEqual([
      1,
      [],
      2,
    ]);
    const [{ run_id: id }] = killed.logged("run started");
    expect(await server.page(`/runs/${id}`)).toContain("2 requests");
    await server.stop();
    // The request that was never answered counts with its input.
    const [run] = await start.sql("SELECT status, tokens, dollars FROM assay.runs");
    expect(run).toEqual({
      status: "lost",
      tokens: run.tokens,
      dollars: expect.closeTo(run.tokens / 1e6, 9),
    });
    expect(run.tokens).toBeGreaterThan(500);
  });
});

test("with `publish.retry: false`, neither a time limit nor a shutdown has a request sent twice", async () => {
  const pr = await pullRequestOn(github, { policy: { publish: { retry: false } } });
  holdModel(pr);
  const { env, data } = await places.postgres();
  const start = (options) =>
    startServer({ data, env: { ...env, ...pr.env, ...pr.model.env }, ...DEFAULTS, ...options });
  const stopped = await start({ drain_seconds: 0 });
  await stopped.tell(pr, { type: "opened" });
  await stopped.waitFor(() => pr.model.requests.length === 1);
  await stopped.stop();
  const slow = await start({ job_seconds: 12 });
  // This starts the worker's process, so that the review's time goes to waiting for the model.
  await slow.command(pr, "/assay resume");
  await slow.idle();
  const before = slow.runs().length;
  await slow.command(pr, "/review");
  await slow.waitFor(() => slow.runs()[before]);
  expect([...endings(stopped), endings(slow)[before]]).toEqual(["cancelled dead", "failed dead"]);
  expect([slow.runs()[before].reason, pr.model.requests.length]).toEqual([
    expect.stringContaining("job_seconds"),
    2,
  ]);
});

test("embeddings count in a run's usage and against the daily caps", async () => {
  const pr = await pullRequestOn(github, {
    body: "Closes #2",
    found: [],
  });
  await pr.forge.openIssue("Add up the cart", TASK);
  await pr.forge.openIssue("Coupons", "Take them off the sum.");
  const embedder = await startEndpoint(({ body }) => ({
    body: {
      data: body.input.map((_, index) => ({ index, embedding: [1, index] })),
      usage: { prompt_tokens: 1_000_000 },
    },
  }));
  const { env, data, sql } = await places.postgres();
  const store = { XDG_DATA_HOME: join(data, "tasks/github-acme") };
  const repo = `${pr.front.origin}/${pr.forge.slug}`;
  expect((await pr.run(["tasks", "sync", repo], { ...pr.env, ...store })).code).toBe(0);
  const server = await startServer({
    data,
    env: {
      ...{ ...env, ...pr.env, ...pr.model.env },
      ASSAY_EMBEDDING_MODEL: "compatible/vectors",
      ASSAY_EMBEDDING_BASE_URL: embedder.env.ASSAY_BASE_URL,
    },
    settings: { model_settings: { ...PRICED.model_settings, ...priced("compatible/vectors") } },
    ...DEFAULTS,
    daily_cost: 1,
  });
  await server.tell(pr, { type: "opened" });
  await server.idle();
  expect(server.runs()).toMatchObject([{ job: "dead", usage: { calls: 1, cost_usd: 1 } }]);
  expect(await sql("SELECT tokens FROM assay.spending")).toEqual([{ tokens: 1_000_000 }]);

  await pr.forge.editIssue(2, { title: "Add up the whole cart" });
  await server.command(pr, "/review");
  await server.idle();
  expect([embedder.requests.length, pr.model.requests.length]).toEqual([1, 0]);
});

test("what Assay writes with an ordinary account's token queues no job, but its owner's words do", async () => {
  const [hub, lab] = [await pullRequestOn(github), await pullRequestOn(gitlab)];
  const { env } = await places.postgres();
  const server = await startServer({ env: { ...env, ...hub.env, ...lab.env }, workers: 0 });
  await hub.review();
  const [{ body: own }] = await hub.threads();
  const outcomes = async (id, body) => {
    const reply = webhookOf(hub.forge, { type: "reply", actor: "bot", number: 1, head: "a", id });
    const note = {
      object_kind: "note",
      user: { username: "bot" },
      project: { path_with_namespace: lab.forge.slug },
      merge_request: { iid: 1 },
      object_attributes: { id, note: body, position: { new_line: 3 } },
    };
    const comment = { ...JSON.parse(reply.body), comment: { id, body } };
    const hooks = [
      signed("github", "pull_request_review_comment", comment),
      signed("gitlab", "Note Hook", note),
    ];
    return (await Promise.all(hooks.map(server.send))).map(({ outcome }) => outcome);
  };
  expect(await outcomes(1, own)).toEqual(["ignored", "ignored"]);
  expect(await outcomes(2, "Why is that?")).toEqual(["queued", "queued"]);
});

test("what a server that only receives missed is caught up when it starts again", async () => {
  const pr = await pullRequestOn(github, { found: [] });
  const { env } = await places.postgres();
  const options = { ...DEFAULTS, env: { ...env, ASSAY_REPOS: pr.forge.slug } };
  const worker = await startServer({
    ...options,
    env: { ...options.env, ...pr.env, ...pr.model.env },
  });
  await pr.push({ "cart.js": `${BUGGY_CART}// more\n` });
  await startServer({ ...options, workers: 0 });
  expect([await caughtUp(worker), ...endings(worker)]).toEqual([1, "complete done"]);
});

test("what arrives while PostgreSQL is down is caught up as soon as it is back", async () => {
  const postgres = await startPostgres();
  onCleanUp(postgres.stop);
  const pulls = await crowd(6);
  const model = await startEndpoint(findsEveryBug);
  const database = { ASSAY_DATABASE_URL: await postgres.database(), ASSAY_REPOS: "acme/shop" };
  // Only the receiver is sent anything, and it has no token.
  const receiver = await startServer({ env: database, ...DEFAULTS, workers: 0 });
  for (const number of [1, 2]) await receiver.send(pulls.webhook("opened", number));
  const late = pulls.forge.state.subjects.splice(2);
  const server = await startServer({
    env: { ...database, ...pulls.env, ...model.env },
    ...DEFAULTS,
  });
  await caughtUp(server);

  await postgres.halt();
  pulls.forge.state.subjects.push(...late);
  for (const { number } of late)
    expect((await receiver.send(pulls.webhook("opened", number))).status).toBe(503);
  expect(await receiver.metric("assay_catch_up_pending")).toBe(1);
  await postgres.start();
  await server.waitFor(() => server.runs().length === 6);
  expect(pulls.numbers.map((number) => pulls.reviewsOf(number).length)).toEqual(Array(6).fill(1));
  await server.waitFor(async () => (await receiver.metric("assay_catch_up_pending")) === 0);
});
