// What befalls a server that runs for long: quiet days, new settings, and a database that refuses.

import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { expect, test } from "vitest";
import { github } from "../support/forge/github.ts";
import { pullRequestOn } from "../support/forge/world.ts";
import { useDatabases } from "./support/databases.ts";
import { endings, holdModel, launch, startServer, until } from "./support/server.ts";

const places = useDatabases();

async function world() {
  const pr = await pullRequestOn(github);
  const { env, data, sql } = await places.postgres();
  const start = (options = {}) =>
    startServer({ env: { ...env, ...pr.env, ...pr.model.env }, data, ...options });
  return { pr, data, sql, start };
}

test("a worker still works after days with no job", async () => {
  const { pr, data, start } = await world();
  const server = await start({ workers: 1, attempts: 1 });
  await server.tell(pr, { type: "opened" });
  await server.idle();
  const tmp = join(data, "tmp");
  const [scratch] = readdirSync(tmp);
  const daysAgo = new Date(Date.now() - 3 * 86_400_000);
  utimesSync(join(tmp, scratch), daysAgo, daysAgo);
  // A start tidies at once, as the first server would within minutes.
  await start({ workers: 0 });
  await until(() => readdirSync(tmp).length === 0);
  await server.command(pr, "/assay review full");
  await server.idle();
  expect(endings(server)).toEqual(["complete done", "complete done"]);
});

test("a job that was queued under a shorter lease is not given to a second worker", async () => {
  const { pr, sql, start } = await world();
  holdModel(pr);
  const before = await start({ workers: 0, lease_seconds: 10 });
  await before.tell(pr, { type: "opened" });
  const after = await start({ workers: 2, lease_seconds: 600 });
  await after.waitFor(() => pr.model.requests.length > 0);
  await sleep(14_000);
  expect(await sql("SELECT status FROM assay.runs")).toEqual([{ status: "running" }]);
});

test("a write that the database will never take is given up, with its cause", async () => {
  const { pr, sql, start } = await world();
  const server = await start({ workers: 1, attempts: 1, lease_seconds: 10 });
  const soon = (look) => until(look, undefined, 60);
  await sql("ALTER TABLE assay.spending ADD CONSTRAINT no_booking CHECK (tokens = 0)");
  await server.tell(pr, { type: "opened" });
  expect((await soon(() => server.runs()[0])).reason).toContain("no_booking");

  await sql("ALTER TABLE assay.runs ADD CONSTRAINT no_ending CHECK (status <> 'skipped')");
  await server.command(pr, "/assay pause");
  const { error } = await soon(() => server.logged("the run was not recorded")[0]);
  expect([error, (await server.stop()).code]).toEqual([expect.stringContaining("no_ending"), 0]);
});

test("caches are cut back even if the database cannot be tidied, as on a full disk", async () => {
  const { data, sql, start } = await world();
  await (await start({ workers: 0 })).stop();
  await sql(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN RAISE 'No space left on device'; END $$;
    CREATE TRIGGER refuse BEFORE DELETE ON assay.runs EXECUTE FUNCTION refuse()`);
  const cache = join(data, "cache/github-acme/assay/graph");
  mkdirSync(cache, { recursive: true });
  writeFileSync(join(cache, "facts"), "x");
  const server = await start({ workers: 0, cache_megabytes: 0 });
  await server.stop();
  expect(server.logged("tidying failed")).toMatchObject([{ error: "No space left on device" }]);
  expect(readdirSync(cache)).toEqual([]);
});

test("a database user who may create nothing is told what to grant", async () => {
  const { env, sql } = await places.postgres();
  await sql("CREATE ROLE guest LOGIN");
  const url = env.ASSAY_DATABASE_URL.replace("assay@", "guest@");
  const { code, output } = await launch({ env: { ASSAY_DATABASE_URL: url }, workers: 0 }).ended;
  expect(`${code} ${output}`).toMatch(/^2 .*permission denied.*GRANT CREATE/s);
});

test("a database that cannot hold every character is refused at the start", async () => {
  const { env, sql } = await places.postgres();
  await sql("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
  const url = env.ASSAY_DATABASE_URL.replace(/\w+$/, "latin");
  const { code, output } = await launch({ env: { ASSAY_DATABASE_URL: url }, workers: 0 }).ended;
  expect(`${code} ${output}`).toMatch(/^2 .*LATIN1.*ENCODING 'UTF8'/s);
});

test("the metrics tell of a database that stalls, and do not wait for it", async () => {
  const { env } = await places.postgres();
  const server = await startServer({ env, workers: 0 });
  const holder = new pg.Client(env.ASSAY_DATABASE_URL);
  await holder.connect();
  await holder.query("BEGIN; LOCK assay.events");
  expect(await server.metric("assay_database_up")).toBe(0);
  await holder.end();
  expect(await server.metric("assay_database_up")).toBe(1);
});
