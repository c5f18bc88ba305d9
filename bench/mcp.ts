// How soon the MCP server answers: at its start, and about symbols that it has not been asked about.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { startMcp } from "../test/support/mcp.ts";
import { EMPTY_ENV } from "../test/support/repo.ts";
import { randomFrom } from "./data.ts";
import { BIN, measure, medians } from "./measure.ts";
import { packageSource, referenceChange } from "./reference-change.ts";
import { atMost, show } from "./scoreboard.ts";

const QUESTIONS = ["get_definition", "find_callers", "get_related_symbols"];
const INITIALIZE = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  },
};

async function timed(task) {
  const started = performance.now();
  await task();
  return (performance.now() - started) / 1000;
}

async function untilItSpeaks(args) {
  const started = performance.now();
  const child = spawn(process.execPath, args, { env: EMPTY_ENV });
  child.stdin.on("error", () => {}).write(`${JSON.stringify(INITIALIZE)}\n`);
  const closed = once(child, "close");
  await Promise.race([once(child.stdout, "data"), closed]);
  const seconds = (performance.now() - started) / 1000;
  child.stdin.end();
  await closed;
  return { seconds };
}

export async function mcp({ seed }) {
  const repo = referenceChange();
  const runs = await medians(9, {
    node: () => untilItSpeaks(["-e", "0"]),
    server: () => untilItSpeaks([BIN, "mcp"]),
    ctags: () =>
      measure(["ctags", "-R", "--exclude=.git", "-f", join(temporaryFolder(), "tags"), repo.path]),
  });
  atMost("initialize, against node -e 0", runs.server.seconds / runs.node.seconds, 10, "x");

  const random = randomFrom(seed);
  const symbols = Object.entries(packageSource("effect@3.22.6")).flatMap(([path, text]) =>
    [...text.matchAll(/^export (?:const|function) (\w+)/gm)].map(([, name]) => `${path}#${name}`),
  );
  for (const range of ["HEAD^..HEAD", undefined]) {
    const call = (await startMcp(BIN)).about(repo.path, range);
    if (range) await call("prepare_review");
    const ask = async (index) => {
      const answer = await call(QUESTIONS[index % QUESTIONS.length], {
        symbol: symbols[Math.floor(random() * symbols.length)],
      });
      if (answer.error) throw new Error(answer.error);
    };
    const times = [];
    for (let index = 0; index < 120; index++) times.push(await timed(() => ask(index)));
    const warm = times.slice(30).sort((a, b) => a - b);
    const name = range ? "a prepared review" : "nothing prepared";
    atMost(
      `${name}: median of 90 calls after 30 others, against ctags -R`,
      warm[45] / runs.ctags.seconds,
      0.1,
      "x",
    );
    show(`${name}: the slowest tenth begins at`, warm[81] / runs.ctags.seconds, "x");
  }
}
