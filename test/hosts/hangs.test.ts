// One signal ends the real process whatever it is doing, and odd input does not hang it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { Git } from "../../src/adapters/git/git.ts";
import { useBuilt } from "../support/built.ts";
import { onCleanUp, temporaryFolder } from "../support/cleanup.ts";
import { assay, cartRepo } from "../support/cli.ts";
import { listen } from "../support/listen.ts";
import { EMPTY_ENV, gitBytes, writeFiles } from "../support/repo.ts";

const BUILT = useBuilt();
/** It never lets its thread hear anything, yet leaves the core to other tests. */
const ENDLESS_LOOP = "for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);";

function start(args, nodeArgs = []) {
  const TMPDIR = temporaryFolder();
  const child = spawn(process.execPath, [...nodeArgs, BUILT, ...args], {
    env: { ...EMPTY_ENV, TMPDIR },
  });
  onCleanUp(() => child.kill("SIGKILL"));
  const closed = once(child, "close");
  return { child, ended: closed.then(([code]) => ({ code, left: readdirSync(TMPDIR) })) };
}

const until = (condition) => expect.poll(condition, { timeout: 20_000 }).toBe(true);

function makePipe(path) {
  execFileSync("mkfifo", [path]);
  return path;
}

/** A repository whose filter, which git starts, ignores SIGTERM and holds a connection open for as long as it lives. */
async function withHangingFilter() {
  let hasEnded = false;
  const origin = await listen((_, response) => {
    writeFileSync(started, "");
    response.on("close", () => {
      hasEnded = true;
    });
  });
  const folder = writeFiles(temporaryFolder(), {
    "filter.cjs": `process.on("SIGTERM", () => {}); require("http").get("${origin}", { agent: false });`,
  });
  const started = join(folder, "started");
  const repo = cartRepo().write({ ".gitattributes": "*.js filter=hang\n" });
  repo.git("config", "filter.hang.clean", `"${process.execPath}" "${folder}/filter.cjs"`);
  return { repo, started, hasFilterEnded: () => hasEnded };
}

test.each(["SIGTERM", "SIGINT"] as const)("%s ends a run in which git hangs", async (signal) => {
  const { repo, started, hasFilterEnded } = await withHangingFilter();
  const { child, ended } = start(["-C", repo.path, "review"]);
  await until(() => existsSync(started));
  child.kill(signal);
  expect(await text(child.stderr)).not.toContain("by force");
  expect(await ended).toEqual({ code: 130, left: [] });
  await until(hasFilterEnded);
});

test("a signal ends a run that is too busy to hear it", async () => {
  const { repo, started, hasFilterEnded } = await withHangingFilter();
  // Whichever thread starts git goes into an endless loop once the filter runs.
  const folder = writeFiles(temporaryFolder(), {
    "spin.cjs": `const fs = require("fs");
      require("diagnostics_channel").subscribe("child_process", () => setInterval(() => {
        if (!fs.existsSync("${started}")) return;
        fs.writeFileSync(__dirname + "/spins", "");
        ${ENDLESS_LOOP}
      }, 20).unref());`,
  });
  const { child, ended } = start(["-C", repo.path, "review"], ["-r", join(folder, "spin.cjs")]);
  await until(() => existsSync(join(folder, "spins")));
  child.kill("SIGTERM");
  expect(await ended).toEqual({ code: 130, left: [] });
  await until(hasFilterEnded);
});

test.each([
  ["mcp", []],
  ["init", ["--yes"]],
  ["serve", ["--port", "0"]],
])("a signal ends %s when it is too busy to hear it", async (command, flags) => {
  // Whichever thread loads the command line goes into an endless loop when it first reads its folder.
  const folder = writeFiles(temporaryFolder(), {
    "spin.cjs": `const { cwd } = process;
      process.cwd = () => {
        if (!new Error().stack.includes("runInThread")) return cwd();
        require("fs").writeFileSync(__dirname + "/spins", "");
        ${ENDLESS_LOOP}
      };`,
  });
  const args = ["-C", temporaryFolder(), command, ...flags];
  const { child, ended } = start(args, ["-r", join(folder, "spin.cjs")]);
  await until(() => existsSync(join(folder, "spins")));
  child.kill("SIGTERM");
  expect(await ended).toEqual({ code: 130, left: [] });
});

test("a patch is read from standard input", async () => {
  const { child, ended } = start(["review", "--patch", "-", "--format", "json"]);
  child.stdin.end(gitBytes(cartRepo().path, "diff"));
  expect(JSON.parse(await text(child.stdout)).files).toMatchObject([{ path: "cart.js" }]);
  expect(await ended).toEqual({ code: 0, left: [] });
});

test("a pipe that is named as the patch is waited for, until the run is interrupted", async () => {
  const repo = cartRepo();
  const args = ["review", "--patch", makePipe(join(temporaryFolder(), "pipe"))];
  const reading = assay(repo, args);
  await writeFile(args[2], gitBytes(repo.path, "diff"));
  expect((await reading).stdout).toContain("1 of 1 file");
  expect((await assay(repo, args, { signal: AbortSignal.timeout(200) })).code).toBe(130);
});

test("a pipe in place of the policy is refused", async () => {
  const repo = cartRepo();
  makePipe(join(repo.path, ".review.yml"));
  expect(await assay(repo, ["review"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Cannot read .review.yml: it is a pipe"),
  });
});

test("a path filter on which git would spin is refused", async () => {
  const repo = cartRepo({}, { [`${"a".repeat(80)}.js`]: "f();\n" });
  expect(await assay(repo, ["review", "--", `${"*a".repeat(12)}*b`])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("so many wildcards"),
  });
  expect((await assay(repo, ["review", "--", "*a*.*"])).code).toBe(0);
});

test("git opens no window for a password", async () => {
  const origin = await listen((_, response) => response.writeHead(401).end());
  const folder = temporaryFolder();
  const SSH_ASKPASS = join(folder, "ask");
  writeFileSync(SSH_ASKPASS, `#!/bin/sh\ntouch ${folder}/asked\n`, { mode: 0o755 });
  const git = new Git(folder, { ...EMPTY_ENV, SSH_ASKPASS }, new AbortController().signal);
  await expect(git.text(["ls-remote", `${origin}/a.git`])).rejects.toThrow("prompts disabled");
  expect(readdirSync(folder)).toEqual(["ask"]);
});

test("the MCP server refuses a message that is too large, and goes on serving", async () => {
  const { child, ended } = start(["mcp"]);
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = async (message) => {
    child.stdin.write(`${JSON.stringify(message)}\n`);
    return JSON.parse((await answers.next()).value);
  };
  const large = { method: "ping", params: { id: 9, text: "x".repeat(11 * 2 ** 20) } };
  const error = { code: -32600, message: expect.stringContaining("over the limit of 10 MiB") };
  expect(await ask({ jsonrpc: "2.0", id: 1, ...large })).toMatchObject({ id: 1, error });
  expect(await ask({ ...large, jsonrpc: "2.0", id: "two" })).toMatchObject({ id: "two", error });
  expect(await ask({ jsonrpc: "2.0", id: 3, method: "ping" })).toMatchObject({ id: 3, result: {} });
  child.kill("SIGTERM");
  expect(await ended).toEqual({ code: 130, left: [] });
});

test("the MCP server answers a message that it cannot read, and goes on serving", async () => {
  const { child, ended } = start(["mcp"]);
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = async (line) => {
    child.stdin.write(`${line}\n`);
    const { id, error, result } = JSON.parse((await answers.next()).value);
    return [id, error?.code ?? result];
  };
  expect(await ask("hello")).toEqual([undefined, -32700]);
  expect(await ask('{"jsonrpc":"2.0","id":1,"method":"ping",')).toEqual([1, -32700]);
  expect(await ask('{"id":2,"method":"ping"}')).toEqual([2, -32600]);
  expect(await ask("[]")).toEqual([undefined, -32600]);
  expect(await ask('\r\n{"jsonrpc":"2.0","id":3,"method":"ping"}\r')).toEqual([3, {}]);
  child.stdin.end();
  expect(await ended).toEqual({ code: 0, left: [] });
});
