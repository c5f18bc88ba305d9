// What the server refuses, whom it admits, and how its data moves.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PgBoss } from "pg-boss";
import { expect, test } from "vitest";
import { onCleanUp, temporaryFolder } from "../support/cleanup.ts";
import { fails } from "../support/endpoint.ts";
import { fixable } from "../support/fix.ts";
import { github } from "../support/forge/github.ts";
import { signed, webhookOf } from "../support/forge/webhooks.ts";
import { BUGGY_CART, pullRequestOn } from "../support/forge/world.ts";
import { useDatabases } from "./support/databases.ts";
import { endings, holdModel, launch, startServer } from "./support/server.ts";

const places = useDatabases();

async function serverFor(pr, options = {}) {
  const { env } = await places.postgres();
  return startServer({ env: { ...env, ...pr.env, ...pr.model.env }, ...options });
}

test("it refuses to start with what could not work", async () => {
  const { env, sql } = await places.postgres();
  const model = { ASSAY_MODEL: "compatible/x", ASSAY_BASE_URL: "http://127.0.0.1/v1" };
  const refusal = async (more, options = {}) => {
    const { code, output } = await launch({ env: { ...env, ...model, ...more }, ...options }).ended;
    return `${code} ${output}`;
  };
  expect(await refusal({ ASSAY_WEBHOOK_SECRET: " " })).toMatch(
    /^2 .*ASSAY_WEBHOOK_SECRET is not set/,
  );
  expect(await refusal({ ASSAY_REPOS: "" })).toMatch(/^2 .*ASSAY_REPOS names nothing/);
  expect(await refusal({ ASSAY_MODEL: "" })).toMatch(/^2 .*No model is named/);
  expect(await refusal({}, { daily_cost: 5 })).toMatch(/^2 .*price of compatible\/x is unknown/);
  expect(await refusal({}, { sweep: "nightly" })).toMatch(/^2 .*server.sweep` is not a schedule/s);
  const missing = env.ASSAY_DATABASE_URL.replace("assay@", "assay:hunter2@").concat("_none");
  expect(await refusal({ ASSAY_DATABASE_URL: missing })).toMatch(
    /^2 (?!.*hunter2).*PostgreSQL cannot be used/s,
  );
  await sql("UPDATE assay.format SET version = 99");
  expect(await refusal({})).toMatch(/^2 .*has format 99/s);
});

test("a bad delivery gets a 4xx, and nothing is stored", async () => {
  const { env, sql } = await places.postgres();
  const server = await startServer({ env: { ...env, ASSAY_ADMIN_TOKEN: "" }, workers: 0 });
  const event = { type: "opened", actor: "writer", number: 1, head: "a" };
  const forge = { kind: "github", slug: "acme/shop" };
  const good = webhookOf(forge, event);
  const huge = signed("github", "pull_request", " ".repeat(6_000_000));
  const hooks = [
    [401, { ...good, body: `${good.body} ` }],
    [401, { ...good, kind: "gitea" }],
    [400, signed("github", "pull_request", "{")],
    [403, webhookOf({ ...forge, slug: "acme-evil/shop" }, event)],
    [413, huge],
    [200, signed("github", "ping", { zen: "Hello." })],
    [200, webhookOf(forge, { ...event, type: "comment", id: 1, body: "Thanks." })],
  ];
  for (const [status, hook] of hooks) expect(await server.send(hook)).toMatchObject({ status });
  const unannounced = await fetch(`${server.url}/webhooks/github`, {
    method: "POST",
    headers: huge.headers,
    body: new Blob([huge.body]).stream(),
    duplex: "half",
  });
  expect(unannounced.status).toBe(413);
  expect(await sql("TABLE assay.events")).toEqual([]);
  expect((await server.send(good)).status).toBe(202);
  expect([(await server.admin("/")).status, (await server.admin("/queue")).status]).toEqual([
    403, 404,
  ]);
});

test("embedded data is locked, and moves to PostgreSQL with its history and its queue", async () => {
  const pr = await pullRequestOn(github);
  const env = { ...pr.env, ...pr.model.env };
  // Too long for the path of a socket.
  const data = join(temporaryFolder(), "d".repeat(110));
  const first = await startServer({ env, data });
  await first.tell(pr, { type: "opened" });
  await first.idle();
  const second = await launch({ env, data }).ended;
  expect([second.code, second.output]).toEqual([
    2,
    expect.stringContaining("Another server is using"),
  ]);
  await first.stop("SIGKILL");
  const receiver = await startServer({ data, workers: 0 });
  for (const rule of [1, 2, 3]) await receiver.command(pr, `/assay remember Rule ${rule}.`);
  await receiver.stop();

  const target = await places.postgres();
  const copy = () => launch({ env: target.env, data, args: ["--copy-to-postgres"] }).ended;
  expect(await copy()).toMatchObject({
    code: 0,
    output: expect.stringContaining("1 runs and 4 events"),
  });
  expect((await copy()).output).toContain("0 runs and 0 events");
  const server = await startServer({ env: { ...env, ...target.env } });
  await server.idle();
  expect(await server.page(`/runs/${first.runs()[0].run_id}`)).toContain("Loop reads past the end");
  expect((await pr.replies()).map((reply) => /Rule (\d)/.exec(reply)[1])).toEqual(["1", "2", "3"]);
});

test("a fork is reviewed as `forks` says, or when a maintainer pushes", async () => {
  const pr = await pullRequestOn(github, { isFork: true });
  const server = await serverFor(pr);
  let pushes = 0;
  const push = async (actor = "outsider") => {
    await pr.push({ "cart.js": `${BUGGY_CART}// ${++pushes}\n` });
    await server.tell(pr, { type: "push", actor, isFork: true });
    await server.idle();
    return server.runs().at(-1).reason ?? "reviewed";
  };
  const allow = (forks) => pr.commitToMain({ ".review.yml": JSON.stringify({ forks }) });
  expect(await push()).toContain("`forks.authors` does not list outsider");
  await allow({ daily_cap: 1 });
  expect([await push(), await push()]).toEqual(["reviewed", "`forks.daily_cap` is reached"]);
  expect(await push("writer")).toBe("reviewed");
  await allow({ authors: ["outsider"] });
  expect(await push()).toBe("reviewed");
});

test("a command on an issue waits on its pull request, and is done again if a push outdates it", async () => {
  const pr = await pullRequestOn(github, {
    body: "Closes #2",
    policy: { triggers: { events: ["command"] } },
  });
  const issue = await pr.forge.openIssue("Add up the cart");
  const release = holdModel(pr);
  const server = await serverFor(pr);
  const id = await pr.forge.say(issue, "writer", "/review");
  await server.tell(pr, { type: "comment", number: issue, isIssue: true, id, body: "/review" });
  await server.waitFor(() => pr.model.requests.length > 0);
  await pr.push({ "cart.js": `${BUGGY_CART}// more\n` });
  await server.tell(pr, { type: "push" });
  release();
  await server.idle();
  expect(server.runs().map(({ kind, number, job }) => `${kind} ${number} ${job}`)).toEqual([
    "forward 2 done",
    "review 1 waiting",
    "review 1 done",
    "review 1 done",
  ]);
  expect(await pr.forge.reviews(pr.number)).toMatchObject([{ commit: pr.head() }]);
});

test("a policy that forbids second tries gets none, and a bad policy none either", async () => {
  const pr = await pullRequestOn(github, { policy: { preset: "strict" } });
  pr.script = () => fails(503, "down");
  const server = await serverFor(pr, { retry_seconds: 0.1 });
  await server.command(pr, "/review");
  await server.idle();
  await pr.commitToMain({ ".review.yml": "max_comments: many" });
  await server.command(pr, "/review");
  await server.idle();
  expect([endings(server), pr.model.requests.length]).toEqual([["failed dead", "failed dead"], 1]);
  expect(await server.page("/queue")).toContain("max_comments");
});

test("a job that crashes or takes too long costs one try", async () => {
  const pr = await pullRequestOn(github);
  const release = holdModel(pr);
  const server = await serverFor(pr, { retry_seconds: 0.1, job_seconds: 8, attempts: 9 });
  await server.tell(pr, { type: "opened" });
  await server.waitFor(() => pr.model.requests.length > 0);
  // Linux lists a child under the thread that started it.
  const threads = `/proc/${server.child.pid}/task`;
  const children = readdirSync(threads).map((id) => readFileSync(`${threads}/${id}/children`));
  process.kill(Number.parseInt(children.join(""), 10), "SIGKILL");
  await server.waitFor(() => server.runs().length === 2);
  release();
  await server.idle();
  expect(
    server
      .runs()
      .slice(-3)
      .map(({ reason }) => reason),
  ).toEqual(["its process ended (SIGKILL)", "it took longer than `server.job_seconds`", null]);
});

test("a sweep is scheduled only on request, and fixes the pull requests that have its label", async () => {
  const pr = await fixable(github, { env: {} });
  await pr.forge.label(pr.number, "ai-task");
  await pr.ask("This reads past the end.");
  const { env, sql } = await places.postgres();
  const options = { env: { ...env, ...pr.env, ...pr.model.env, ASSAY_REPOS: "acme/shop" } };
  const server = await startServer({ ...options, sweep: "0 0 1 1 *" });
  const boss = await new PgBoss({
    connectionString: env.ASSAY_DATABASE_URL,
    schema: "assay_queue",
  }).start();
  // What the clock does on the first of January.
  const [{ name, data, cron }] = await boss.getSchedules();
  await boss.send(name, data).finally(() => boss.stop());
  expect([cron, await server.waitFor(() => server.logged("run started")[0])]).toMatchObject([
    "0 0 1 1 *",
    { repo: "acme/shop", event: "sweep-repository" },
  ]);
  await server.waitFor(() => server.runs().length === 2);
  expect(server.runs()[1]).toMatchObject({ kind: "fix", status: "complete", job: "done" });
  expect(await pr.said()).toContainEqual(expect.stringContaining("Addressed in"));
  expect(await server.page(`/runs/${server.runs()[1].run_id}`)).toContain("pushed");
  await startServer(options);
  expect(await sql("TABLE assay_queue.schedule")).toEqual([]);
});

test("a sweep that finds nothing due still settles a dead one", async () => {
  const pr = await pullRequestOn(github, { policy: { max_comments: "many" } });
  const { env } = await places.postgres();
  const server = await startServer({
    env: { ...env, ...pr.env, ...pr.model.env, ASSAY_REPOS: "acme/shop" },
    sweep: "0 0 1 1 *",
  });
  const boss = await new PgBoss({
    connectionString: env.ASSAY_DATABASE_URL,
    schema: "assay_queue",
  }).start();
  onCleanUp(() => boss.stop());
  const [{ name, data }] = await boss.getSchedules();
  async function sweep() {
    const before = server.runs().length;
    await boss.send(name, data);
    await server.waitFor(() => server.runs().length > before);
    return [endings(server).at(-1), await server.jobs("dead")];
  }
  expect(await sweep()).toEqual(["failed dead", 1]);
  await pr.commitToMain({ ".review.yml": "{}" });
  expect(await sweep()).toEqual(["skipped done", 0]);
});

test("a repository gets only its share of the workers, a check links to its run, and the clock starts chores", async () => {
  const pr = await pullRequestOn(github, { policy: { publish: { check: "assay" } } });
  const release = holdModel(pr);
  const server = await serverFor(pr, {
    workers: 3,
    workers_per_repository: 1,
    public_url: "https://assay.example.com/",
    catch_up: "* * * * *",
  });
  await server.tell(pr, { type: "opened" });
  await server.waitFor(() => pr.model.requests.length > 0);
  for (const slug of [pr.forge.slug, "acme/other"])
    await server.send(
      webhookOf(
        { kind: "github", slug },
        { type: "opened", actor: "writer", number: 99, head: "a" },
      ),
    );
  await server.waitFor(() => server.runs().length > 0);
  await server.waitFor(() => server.logged("chore done")[0]);
  const own = () => server.logged("run started").filter(({ repo }) => repo === pr.forge.slug);
  expect(own()).toHaveLength(1);
  release();
  await server.waitFor(() => own().length > 1);
  expect(JSON.stringify(pr.front.writes())).toContain(
    `https://assay.example.com/runs/${own()[0].run_id}`,
  );
});

test("the flags of the policy, such as --prove, reach each job", async () => {
  const pr = await pullRequestOn(github);
  const server = await serverFor(pr, { args: ["--prove", "--no-model"] });
  await server.tell(pr, { type: "opened" });
  await server.waitFor(() => server.runs()[0]);
  expect(server.lines.join("\n")).toContain("Nothing is proven, since no model is named");
});
