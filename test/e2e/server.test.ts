// The server's queue, on both databases. GitHub and GitLab are stand-ins, and the model is scripted.

import { generateKeyPairSync } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fails, reviewer } from "../support/endpoint.ts";
import { github } from "../support/forge/github.ts";
import { gitlab } from "../support/forge/gitlab.ts";
import { SECRET, signed, webhookOf } from "../support/forge/webhooks.ts";
import { BUGGY_CART, pullRequestOn } from "../support/forge/world.ts";
import { listen } from "../support/listen.ts";
import { useDatabases } from "./support/databases.ts";
import { ADMIN_TOKEN, endings, holdModel, startServer } from "./support/server.ts";

const PRICED = { model_settings: { "compatible/scripted": { price: { input: 1, output: 1 } } } };
const places = useDatabases();

const finds = (pr) => pr.model.requests.filter(({ job }) => job === "find");

describe.each(["embedded", "postgres"])("%s", (database) => {
  /** Each call of what it returns starts a server for this world, on the same data. */
  async function serverFor(pr) {
    const place = await places[database]();
    const start = ({ env = {}, ...options } = {}) =>
      startServer({
        data: place.data,
        env: { ...place.env, ...pr.env, ...pr.model.env, ...env },
        ...options,
      });
    return Object.assign(start, place);
  }

  test("a GitHub App and GitLab are served at once, each delivery once, and no secret is kept", async () => {
    const [hub, lab] = [await pullRequestOn(github), await pullRequestOn(gitlab)];
    const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    hub.forge.state.appKey = publicKey;
    const strays = [];
    const elsewhere = await listen((request, response) => {
      strays.push(request.url);
      response.end();
    });
    const start = await serverFor(hub);
    const key = privateKey.export({ type: "pkcs1", format: "pem" });
    const env = {
      ...lab.env,
      GITHUB_TOKEN: "",
      ASSAY_GITHUB_APP_ID: "7",
      ASSAY_GITHUB_APP_KEY: key,
    };
    const server = await start({
      env: { ...env, ASSAY_API_KEY: "key-of-the-model-5f3a" },
      settings: PRICED,
    });
    const fields = ["url", "html_url", "clone_url", "web_url", "git_http_url"];
    const hosts = Object.fromEntries(fields.map((field) => [field, elsewhere]));
    for (const pr of [hub, lab]) {
      const event = { type: "opened", actor: "writer", number: pr.number, head: pr.head() };
      const hook = webhookOf(pr.forge, event, hosts);
      const answers = await Promise.all([server.send(hook), server.send(hook)]);
      expect(answers.map(({ status }) => status).sort()).toEqual([200, 202]);
      await server.idle();
      // The same body under a new id, as Gitea sends it again.
      expect((await server.send(signed(hook.kind, "pull_request", hook.body))).outcome).toBe(
        "duplicate",
      );
      await server.command(pr, `/assay remember Never log ${SECRET} or \0 \ud800.`);
      await server.idle();
      expect([await pr.threads(), await pr.replies()]).toMatchObject([
        [{ line: 3 }],
        [expect.any(String)],
      ]);
    }
    expect(endings(server)).toEqual([
      "complete done",
      "skipped done",
      "complete done",
      "skipped done",
    ]);
    expect((await hub.threads())[0].author).toBe("assay[bot]");
    expect(strays).toEqual([]);
    expect(readdirSync(join(server.data, "cache"))).toEqual(["github-acme", "gitlab-acme"]);
    expect(await server.metric('assay_runs_total{kind="review",status="complete"}')).toBe(2);
    expect(await server.metric("assay_cost_usd_total")).toBeCloseTo(4 * 110e-6, 8);
    const [{ run_id: id }] = server.runs();
    expect(await server.page(`/runs/${id}`)).toContain("Loop reads past the end");

    const { code, output } = await server.stop();
    expect(code).toBe(0);
    expect(server.lines.map((line) => JSON.parse(line).run_id)).toContain(id);
    expect(readdirSync(join(server.data, "tmp"))).toEqual([]);
    const kept = JSON.stringify([
      await start.sql("TABLE assay.runs"),
      await start.sql("TABLE assay.events"),
    ]);
    expect(kept).toContain("Loop reads past the end");
    const secrets = [SECRET, ADMIN_TOKEN, "key-of-the-model", "token-of-bot", "ghs_", "Never log"];
    for (const text of [...secrets, hub.model.requests[0].system.slice(0, 30), "is_real"])
      expect(kept + output).not.toContain(text);
  });

  test("a burst of pushes is one review of the newest head, and every command is carried out", async () => {
    const pr = await pullRequestOn(github, { policy: { publish: { check: "assay" } } });
    const release = holdModel(pr);
    const server = await (await serverFor(pr))({ workers: 3, settle_seconds: 1 });
    await server.tell(pr, { type: "push" });
    await server.waitFor(() => finds(pr).length === 1);
    const heads = [1, 2, 3].map((n) =>
      pr.repo.commit({ "cart.js": `${BUGGY_CART}// ${n}\n` }).git("rev-parse", "HEAD"),
    );
    await pr.push();
    for (const [index, head] of heads.entries()) {
      await server.tell(pr, { type: "push", head });
      await server.command(pr, `/assay remember Rule ${index}.`);
    }
    await server.waitFor(() => server.runs().length > 0);
    release();
    await server.idle();
    expect(endings(server)[0]).toBe("cancelled merged");
    expect(endings(server).slice(1).sort()).toEqual([
      "complete done",
      ...Array(3).fill("skipped done"),
    ]);
    // The request that was given up has been paid for.
    expect(server.runs()[0].usage.input_tokens).toBeGreaterThan(0);
    expect(await pr.forge.reviews(pr.number)).toMatchObject([{ commit: heads[2] }]);
    expect((await pr.replies()).map((reply) => /Rule \d/.exec(reply)[0])).toEqual([
      "Rule 0",
      "Rule 1",
      "Rule 2",
    ]);
    const marks = server.lines.flatMap((line) => /"run (started|ended)"/.exec(line)?.[1] ?? []);
    expect(marks.join()).toBe(Array(5).fill("started,ended").join());
  });

  test("a busy repository takes turns with the others", async () => {
    const start = await serverFor(await pullRequestOn(github));
    const receiver = await start({ workers: 0 });
    for (const [slug, count] of [
      ["acme/busy", 6],
      ["acme/quiet", 2],
    ])
      for (let number = 1; number <= count; number++)
        await receiver.send(
          webhookOf(
            { kind: "github", slug },
            { type: "opened", actor: "writer", number, head: "a" },
          ),
        );
    // What was acknowledged outlives the process.
    await receiver.stop("SIGKILL");
    const server = await start({ workers: 1 });
    await server.idle();
    const order = server.runs().map(({ repo, number }) => `${repo.slice(5)} ${number}`);
    expect(order.join()).toBe("busy 1,quiet 1,busy 2,quiet 2,busy 3,busy 4,busy 5,busy 6");
  });

  test("tries back off, hold their place, end as a dead job, and can be made again", async () => {
    const pr = await pullRequestOn(github);
    const works = pr.script;
    pr.script = () => fails(503, "down");
    const server = await (await serverFor(pr))({ attempts: 3, retry_seconds: 0.7 });
    await server.tell(pr, { type: "opened" });
    await server.command(pr, "/assay remember A rule.");
    await server.idle();
    expect(endings(server)).toEqual([
      "failed waiting",
      "failed waiting",
      "failed dead",
      "skipped done",
    ]);
    const [starts, ends] = [server.logged("run started"), server.runs()].map((all) =>
      all.map(({ time }) => Date.parse(time)),
    );
    expect(starts[2] - ends[1]).toBeGreaterThan(1000);
    expect(await server.jobs("dead")).toBe(1);

    pr.script = works;
    const [retry] = /\/queue\/[\w-]+\/retry/.exec(await server.page("/queue"));
    expect((await server.admin(retry, "POST")).status).toBe(303);
    expect((await server.admin(retry, "POST")).status).toBe(404);
    await server.idle();
    expect([endings(server).at(-1), await server.jobs("dead")]).toEqual(["complete done", 0]);
    expect(await pr.threads()).toHaveLength(1);
  });

  test("SIGTERM lets a job finish, or returns it; SIGKILL loses nothing; a missed push is caught up", async () => {
    const pr = await pullRequestOn(github);
    const start = await serverFor(pr);
    const release = holdModel(pr);
    const settings = { lease_seconds: 10, attempts: 2 };
    const hasty = await start({ ...settings, drain_seconds: 0 });
    await hasty.tell(pr, { type: "opened" });
    await hasty.waitFor(() => finds(pr).length === 1);
    expect([(await hasty.stop()).code, ...endings(hasty)]).toEqual([0, "cancelled waiting"]);

    const killed = await start(settings);
    await killed.waitFor(() => finds(pr).length === 2);
    await killed.stop("SIGKILL");

    const patient = await start({ ...settings, drain_seconds: 100 });
    await patient.waitFor(() => finds(pr).length === 3);
    expect(await patient.page("/")).toContain("its worker stopped answering");
    const stopped = patient.stop();
    await patient.waitFor(() => patient.logged("draining")[0]);
    release();
    expect([(await stopped).code, ...endings(patient)]).toEqual([0, "complete done"]);
    expect(await pr.forge.reviews(pr.number)).toHaveLength(1);

    await pr.push({ "cart.js": `${BUGGY_CART}// more\n` });
    for (const queued of [1, 0]) {
      const server = await start({ catch_up: "0 0 1 1 *" });
      expect(await server.waitFor(() => server.logged("chore done")[0])).toMatchObject({ queued });
      await server.idle();
      expect(endings(server)).toEqual(Array(queued).fill("complete done"));
      await server.stop();
    }
  });

  test("a repository's daily cap holds across runs, and old history is forgotten", async () => {
    const pr = await pullRequestOn(github, { found: [] });
    pr.script = async (request) => {
      const reply = reviewer()(request);
      reply.body.usage = { prompt_tokens: 990_000, completion_tokens: 9000 };
      return reply;
    };
    const start = await serverFor(pr);
    const server = await start({ settings: PRICED, daily_cost: 1 });
    await server.tell(pr, { type: "opened" });
    await server.idle();
    await server.command(pr, "/assay review full");
    await server.command(pr, "/assay pause");
    await server.idle();
    expect(endings(server)).toEqual(["complete done", "failed dead", "skipped done"]);
    expect(pr.model.requests).toHaveLength(1);
    expect(await pr.summary()).toContain("daily spending cap");
    await server.stop();

    await start.sql(`UPDATE assay.spending SET day = '2001-01-01';
      UPDATE assay.runs SET started_at = now() - interval '8 days' WHERE status = 'complete'`);
    const later = await start({
      settings: PRICED,
      daily_cost: 1,
      retention_days: 7,
      cache_megabytes: 0,
    });
    const statusOf = async ({ run_id }) => (await later.admin(`/runs/${run_id}`)).status;
    await later.waitFor(async () => (await statusOf(server.runs()[0])) === 404);
    expect(await statusOf(server.runs()[1])).toBe(200);
    await later.waitFor(
      () => readdirSync(join(later.data, "cache/github-acme/assay/repos")).length === 0,
    );
    await later.command(pr, "/assay review full");
    await later.idle();
    expect(endings(later)).toEqual(["complete done"]);
  });
});
