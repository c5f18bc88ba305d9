// Similar tasks, with a real embedding model.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { tasksOf } from "../support/boards/contract.ts";
import { linear } from "../support/boards/trackers.ts";
import { onCleanUp } from "../support/cleanup.ts";

async function startEmbeddings() {
  const folder = join(inject("programs"), "../../embeddings");
  if (!existsSync(join(folder, "installed"))) {
    execFileSync("python3", ["-m", "venv", folder]);
    execFileSync(join(folder, "bin/pip"), [
      "install",
      "--quiet",
      "onnxruntime==1.32.0",
      "tokenizers==0.22.2",
      "huggingface_hub==1.33.0",
    ]);
    writeFileSync(join(folder, "installed"), "");
  }
  const env = { ...process.env, HF_HOME: join(folder, "models"), HF_HUB_DISABLE_TELEMETRY: "1" };
  const server = spawn(join(folder, "bin/python"), ["test/e2e/support/embedding-server.py"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  onCleanUp(() => server.kill());
  const [port] = await Promise.race([
    once(server.stdout, "data"),
    once(server, "exit").then(() => []),
  ]);
  if (!port) throw new Error("The embedding server did not start.");
  return `http://127.0.0.1:${Number(port)}`;
}

test("embeddings find a task that shares no word with the query, and words still find a name", async () => {
  const byQuery = {
    "customers are billed twice": "Duplicate charge on the credit card at checkout",
    "cannot sign into my account": "Login rejects a valid password",
    "pictures take ages to appear": "Slow loading of product images",
    ERR_QX7: "Import stops with ERR_QX7",
  };
  const board = await linear();
  for (const title of [
    "Translate the footer into German",
    "Upgrade the database driver",
    "Import stops with ERR_QX9",
    ...Object.values(byQuery),
  ])
    await board.add(title);
  const tasks = tasksOf("linear", board);
  const env = {
    ASSAY_EMBEDDING_MODEL: "compatible/minilm",
    ASSAY_EMBEDDING_BASE_URL: await startEmbeddings(),
    XDG_CACHE_HOME: tasks.home,
  };
  expect((await tasks.sync([], env)).warnings).toEqual([]);
  for (const [query, title] of Object.entries(byQuery)) {
    expect((await tasks.run(["search", query], env)).results[0].title).toBe(title);
    expect((await tasks.run(["search", query])).results[0]?.title).toBe(
      query === "ERR_QX7" ? title : undefined,
    );
  }
});
