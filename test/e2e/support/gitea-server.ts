// A real Gitea on loopback, with SQLite.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** `owner` administers repositories, `writer` and `bot` may push, and `outsider` may only read. */
const ACCOUNTS = ["owner", "writer", "bot", "outsider"];

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function startGitea(binary) {
  const folder = mkdtempSync(join(tmpdir(), "assay-gitea-"));
  // Gitea refuses to run as root.
  const isRoot = process.getuid() === 0;
  const account = isRoot ? { uid: 65534, gid: 65534 } : {};
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const settings = join(folder, "app.ini");
  writeFileSync(
    settings,
    `RUN_USER=${isRoot ? "nobody" : userInfo().username}
WORK_PATH=${folder}
[server]
HTTP_ADDR=127.0.0.1
HTTP_PORT=${port}
ROOT_URL=${origin}/
DISABLE_SSH=true
OFFLINE_MODE=true
[database]
DB_TYPE=sqlite3
SQLITE_JOURNAL_MODE=WAL
SQLITE_TIMEOUT=20000
[security]
INSTALL_LOCK=true
[cron.update_checker]
ENABLED=false
[webhook]
ALLOWED_HOST_LIST=loopback
[actions]
ENABLED=false
[log]
LEVEL=Error
`,
  );
  chmodSync(folder, 0o777);
  chmodSync(settings, 0o666);
  const env = {
    PATH: "/usr/local/bin:/usr/bin:/bin",
    HOME: folder,
    USER: isRoot ? "nobody" : userInfo().username,
  };
  const options = { ...account, env, cwd: folder };
  const run = (...args) => String(execFileSync(binary, [...args, "-c", settings], options));
  run("migrate");
  const tokens = {};
  for (const name of ACCOUNTS) {
    const created = run(
      ...["admin", "user", "create", "--username", name, "--email", `${name}@example.com`],
      ...["--random-password", "--must-change-password=false", "--access-token"],
    );
    tokens[name] = /\b[0-9a-f]{40}\b/.exec(created)[0];
  }

  const server = spawn(binary, ["web", "-c", settings], { ...options, stdio: "ignore" });
  const exited = once(server, "exit");
  const stop = async () => {
    server.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  for (let tries = 0; tries < 600 && server.exitCode === null; tries++) {
    const health = await fetch(`${origin}/api/healthz`).catch(() => undefined);
    if (health?.ok) return { origin, tokens, stop };
    await sleep(100);
  }
  await stop();
  throw new Error("Gitea did not start.");
}
