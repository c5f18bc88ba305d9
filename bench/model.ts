// One real model in four ways: Assay, Assay without its verifier or its graph context, and a plain prompt.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jsonrepair } from "jsonrepair";
import { Agent, fetch } from "undici";
import { git } from "../test/support/repo.ts";
import { cloneOf, readJsonLines } from "./data.ts";
import { BIN, measure } from "./measure.ts";

const POLICIES = {
  assay: {},
  "no-verifier": { verify: false },
  "no-graph": { context: { graph: false } },
};
const PLAIN_PROMPT = `Review this diff. Answer with only a JSON list of the problems that you find, each as
{"path": "the file", "line": its line in the new file, "text": "what is wrong"}. An empty list is fine.`;
/** A model on a CPU can take many minutes to begin. */
const patient = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

async function plainReview({ id, title = "" }, diff, endpoint, model) {
  const started = performance.now();
  const response = await fetch(`${endpoint}/chat/completions`, {
    method: "POST",
    dispatcher: patient,
    headers: { "content-type": "application/json" },
    body: JSON.stringify({
      model,
      max_tokens: 2000,
      messages: [{ role: "user", content: `${PLAIN_PROMPT}\n\n${title}\n\n${diff}` }],
    }),
  });
  const body = await response.text();
  const run = { id, seconds: (performance.now() - started) / 1000 };
  try {
    const { choices, usage } = JSON.parse(body);
    const findings = JSON.parse(jsonrepair(/\[[\s\S]*\]/.exec(choices[0].message.content)[0]))
      .filter((item) => item?.path && item.text)
      .map(({ path, line, text }) => ({
        path: `${path}`,
        line: Number.parseInt(line, 10) || null,
        text: `${text}`,
      }));
    const tokens = {
      input_tokens: usage?.prompt_tokens ?? null,
      output_tokens: usage?.completion_tokens ?? null,
    };
    return {
      ...run,
      findings,
      usage: { calls: 1, ...tokens, cached_tokens: null, cost_usd: null },
    };
  } catch {
    return {
      ...run,
      status: "failed",
      reason: `unreadable (HTTP ${response.status})`,
      findings: [],
    };
  }
}

/** It takes the cases with the smallest diffs, and goes on where it stopped. */
export async function model({ data, repos, out, endpoint, model: id, first }) {
  const chosen = readJsonLines(data, "pull-requests/cases.jsonl")
    .map((labelled) => ({
      labelled,
      diff: git(cloneOf(repos, labelled.repo), "diff", labelled.base_sha, labelled.head_sha),
    }))
    .sort((a, b) => a.diff.length - b.diff.length)
    .slice(0, first);
  mkdirSync(out, { recursive: true });
  const write = (name, text) => {
    writeFileSync(join(out, name), text);
    return name;
  };
  const env = { ASSAY_BASE_URL: endpoint, ASSAY_SETTINGS: "concurrency: 1" };
  const evaluate = async (...args) => {
    const done = await measure([process.execPath, BIN, "-C", out, "eval", ...args], { env });
    // 3 is a case that the model failed, which the scores count.
    if (done.code !== 0 && done.code !== 3) throw new Error(done.stderr);
    console.log(done.stdout);
  };
  const cases = write("cases.jsonl", jsonLines(chosen.map(({ labelled }) => labelled)));
  for (const [name, policy] of Object.entries(POLICIES)) {
    const config = write(`${name}.yml`, JSON.stringify(policy));
    const options = ["--repos", repos, "--config", config, "--model", `compatible/${id}`];
    await evaluate(cases, ...options, "--name", name, "--out", name);
  }
  const plain = [];
  for (const { labelled, diff } of chosen) {
    const name = `plain-${encodeURIComponent(labelled.id)}.json`;
    if (!existsSync(join(out, name)))
      write(name, JSON.stringify(await plainReview(labelled, diff, endpoint, id)));
    plain.push(JSON.parse(readFileSync(join(out, name), "utf8")));
  }
  const findings = write("plain.jsonl", jsonLines(plain));
  await evaluate(cases, "--findings", findings, "--name", "plain", "--out", "plain");
  for (const other of ["no-verifier", "no-graph", "plain"])
    await evaluate("compare", other, "assay");
}
