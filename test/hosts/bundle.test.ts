// The bundle, as a real process. Other tests run the source, and cannot see a fault in bundling.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { useBuilt } from "../support/built.ts";
import { temporaryFolder } from "../support/cleanup.ts";
import { cartRepo, finding } from "../support/cli.ts";
import { fails, reviewer, startEndpoint } from "../support/endpoint.ts";
import { startProxy } from "../support/proxy.ts";
import { EMPTY_ENV } from "../support/repo.ts";

const BUILT = useBuilt();

function start(args, env = {}) {
  const child = spawn(process.execPath, [BUILT, ...args], {
    env: { ...EMPTY_ENV, ...env },
    detached: true,
  });
  const done = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  return { child, done: done.then(([[code], stdout, stderr]) => ({ code, stdout, stderr })) };
}

test("--version", async () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(await start(["--version"]).done).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
});

/** Runs a command, and names the bundle's files that it loads, without their digests. */
async function loadedBy(args) {
  const folder = temporaryFolder();
  const { child, done } = start(args, { NODE_V8_COVERAGE: folder });
  child.stdin.end();
  await done;
  const urls = readdirSync(folder)
    .flatMap((name) => JSON.parse(readFileSync(join(folder, name), "utf8")).result)
    .map(({ url }) => url);
  const files = [...new Set(urls)].filter((url) => url.startsWith("file:"));
  return files.map((url) => basename(url, ".js").replace(/-[\w-]{8}$/, ""));
}

test("--version and the MCP server load only their stages, and a review a few files", async () => {
  const [version, mcp, review] = await Promise.all(
    [["--version"], ["mcp"], ["-C", cartRepo().path, "review", "--no-model"]].map(loadedBy),
  );
  expect(version.sort()).toEqual(["assay", "version"]);
  expect([mcp.includes("tools"), mcp.includes("review")]).toEqual([true, false]);
  expect([review.includes("review"), review.includes("http")]).toEqual([true, false]);
  expect(review.length).toBeLessThan(20);
});

test("a review loads every provider's library", async () => {
  const { origin, requests } = await startEndpoint((request) =>
    request.body.model === "last" ? reviewer([finding()])(request) : fails(401, "no"),
  );
  const env = {
    ASSAY_MODEL: "anthropic/a,openai/b,google/c,compatible/last",
    ...{
      ANTHROPIC_BASE_URL: origin,
      OPENAI_BASE_URL: origin,
      GOOGLE_GEMINI_BASE_URL: origin,
      ASSAY_BASE_URL: origin,
    },
    ...{ ANTHROPIC_API_KEY: "k", OPENAI_API_KEY: "k", GEMINI_API_KEY: "k" },
  };
  const { code, stdout } = await start(
    ["-C", cartRepo().path, "review", "--format=json", "--fail-on=major"],
    env,
  ).done;
  expect([code, requests.length]).toEqual([1, 5]);
  expect(JSON.parse(stdout)).toMatchObject({
    models: ["compatible/last"],
    findings: [{ proof: "verified" }],
  });
});

test("a proxy's agent is loaded when one is set", async () => {
  const { tunnels, env } = await startProxy();
  const repo = cartRepo({ ".review.yml": "requests: {retries: 0}\n" });
  await start(["-C", repo.path, "review"], env).done;
  expect(tunnels).toHaveLength(1);
});

test("the graph finds its grammars", async () => {
  const { stdout } = await start(["-C", cartRepo().path, "graph", "definition", "total"]).done;
  expect(stdout).toBe("cart.js:1  definition  export function total(items) {\n");
});

test("Ctrl-C ends it, says that the review failed, and leaves no temporary files", async () => {
  const TMPDIR = temporaryFolder();
  const { env } = await startEndpoint(() => {
    // A terminal signals the whole process group.
    process.kill(-run.child.pid, "SIGINT");
    return new Promise(() => {});
  });
  const run = start(["-C", cartRepo().path, "review"], { ...env, TMPDIR });
  expect(await run.done).toMatchObject({
    code: 130,
    stdout: expect.stringContaining("failed: the run was interrupted"),
  });
  expect(readdirSync(TMPDIR)).toEqual([]);
});
