// Assay beside its release, open-code-review and PR-Agent, against one scripted endpoint. docs/benchmarks.md states its policy.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { calls, reviewer, says, startEndpoint } from "../test/support/endpoint.ts";
import { Repo } from "../test/support/repo.ts";
import { BIN, measure, medians } from "./measure.ts";
import { changedLines, referenceChange, threeFindings } from "./reference-change.ts";
import { atLeast, atMost, show } from "./scoreboard.ts";

const REPLY_MS = 500;
const RELEASE = "Assay db4ea50";
/** Assay's time against open-code-review's, by the number of copies of the change. */
const TIME_TARGETS = { 1: 0.6, 10: 1 };
/** The most that open-code-review allows, which spares it requests. */
const FILES_A_GROUP = 10;

function openCodeReview(request, findings) {
  if (request.system.includes("grouping")) {
    const files = [...request.prompt.matchAll(/^\[(\d+)\]/gm)].map(([, index]) => Number(index));
    const starts = files.filter((index) => index % FILES_A_GROUP === 0);
    return says(
      starts.map((start) => ({
        label: `from ${start}`,
        files: files.slice(start, start + FILES_A_GROUP),
      })),
    );
  }
  if (request.tools.includes("approve_all_comments")) return calls(["approve_all_comments", {}]);
  if (!request.tools.includes("task_done")) return says("No plan is needed.");
  const isNew = ({ file, message }) =>
    request.prompt.includes(`+++ b/${file}\n`) && !request.raw.includes(message);
  const comments = findings.filter(isNew).map(({ file, message, code_quote }) => ({
    path: file,
    content: message,
    existing_code: code_quote,
    category: "bug",
    severity: "high",
  }));
  return calls(...(comments.length > 0 ? [["code_comment", { comments }]] : []), [
    "task_done",
    { state: "DONE" },
  ]);
}

function prAgent(_, findings) {
  const key_issues_to_review = findings.map(({ file, line, message }) => ({
    relevant_file: file,
    issue_header: "Possible Bug",
    issue_content: message,
    start_line: line,
    end_line: line,
  }));
  return says({
    review: {
      "estimated_effort_to_review_[1-5]": 3,
      relevant_tests: "No",
      key_issues_to_review,
      security_concerns: "No",
    },
  });
}

/** Each gives its command and variables, its script, and where it has left its findings. */
function toolsIn(peers) {
  const review = join(temporaryFolder(), "review.md");
  const assayAt = (bin) => ({
    command: [process.execPath, bin, "review", "--commit", "HEAD", "--format", "json"],
    env: (origin) => ({ ASSAY_BASE_URL: `${origin}/v1`, ASSAY_MODEL: "compatible/scripted" }),
    script: (request, findings) => reviewer(findings)(request),
  });
  return {
    Assay: assayAt(BIN),
    [RELEASE]: assayAt(join(peers, "assay/dist/assay.js")),
    "open-code-review": {
      command: [join(peers, "node_modules/.bin/ocr"), "review", "-c", "HEAD", "-f", "json"],
      env: (origin) => ({
        OCR_NO_UPDATE: "1",
        OCR_LLM_URL: `${origin}/v1/chat/completions`,
        OCR_LLM_TOKEN: "none",
        OCR_LLM_MODEL: "scripted",
        OCR_USE_ANTHROPIC: "false",
      }),
      script: openCodeReview,
    },
    "PR-Agent": {
      command: [join(peers, "py/bin/pr-agent"), "--pr_url", "before", "review"],
      env: (origin) => ({
        CONFIG__GIT_PROVIDER: "local",
        CONFIG__MODEL: "gpt-4o",
        LOCAL__REVIEW_PATH: review,
        OPENAI__KEY: "none",
        OPENAI__API_BASE: `${origin}/v1`,
        // Or it would download its prices and its tokenizer.
        LITELLM_LOCAL_MODEL_COST_MAP: "True",
        TIKTOKEN_CACHE_DIR: join(
          peers,
          "py/lib",
          readdirSync(join(peers, "py/lib"))[0],
          "site-packages/litellm/litellm_core_utils/tokenizers",
        ),
      }),
      script: prAgent,
      output: () => readFileSync(review, "utf8"),
    },
  };
}

async function run(repo, findings, { command, env, script, output = undefined }) {
  const reply = (request) => sleep(REPLY_MS).then(() => script(request, findings));
  const { origin, requests } = await startEndpoint(reply, {}, { takesAnySchema: true });
  const timed = ["env", "-C", repo.path, "time", "-f", "peak-kilobytes %M", ...command];
  const done = await measure(timed, { env: { HOME: temporaryFolder(), ...env(origin) } });
  const reported = (output?.() ?? done.stdout).split(findings[0].message).length - 1;
  if (done.code !== 0 || reported < findings.length)
    throw new Error(`${command[0]} reported ${reported} findings:\n${done.stderr.slice(-2000)}`);
  return {
    ...done,
    requests,
    bytes: requests.reduce((total, { raw }) => total + Buffer.byteLength(raw), 0),
  };
}

/** By text and by count, since each tool numbers its lines in its own way, and the copies repeat each line. */
function shareSent(lines, requests) {
  const text = requests.map(({ prompt }) => prompt).join("\n");
  const left = new Map();
  for (const [, mark, code] of text.matchAll(/^(?:\d+ )?([-+])(.*)/gm))
    left.set(mark + code.trim(), (left.get(mark + code.trim()) ?? 0) + 1);
  const sent = lines.filter(
    ({ mark, text: code }) =>
      left
        .set(mark + code.trim(), (left.get(mark + code.trim()) ?? 0) - 1)
        .get(mark + code.trim()) >= 0,
  );
  return (sent.length / lines.length) * 100;
}

/** One edited line shows what any review costs: starting, pinning, and two replies of the model. */
async function oneLine(folder, peerSeconds) {
  const code = "export function total(items) {\n  return items.length;\n}\n";
  const repo = new Repo({ "a.ts": code }).commit({ "a.ts": code.replace("length", "size") });
  const findings = threeFindings(changedLines(repo));
  const tools = toolsIn(folder);
  const checksOnly = ({ command }) => measure(["env", "-C", repo.path, ...command, "--no-model"]);
  const runs = await medians(11, {
    withModel: () => run(repo, findings, tools.Assay),
    checks: () => checksOnly(tools.Assay),
    releasesChecks: () => checksOnly(tools[RELEASE]),
  });
  if (runs.checks.code !== 0 || runs.releasesChecks.code !== 0)
    throw new Error(runs.checks.stderr + runs.releasesChecks.stderr);
  show("one line: time, against open-code-review's 1x", runs.withModel.seconds / peerSeconds, "x");
  const cpu = runs.checks.cpuSeconds / runs.releasesChecks.cpuSeconds;
  atMost(`one line, no model: CPU, against ${RELEASE}`, cpu, 1, "x");
}

export async function peers({ peers: folder }) {
  for (const copies of [1, 10]) {
    const repo = referenceChange({ copies });
    const lines = changedLines(repo);
    const findings = threeFindings(lines.filter(({ path }) => path.startsWith("src/")));
    repo.git("branch", "before", "HEAD~");
    const tools = Object.entries(toolsIn(folder));
    const runs = await medians(
      3,
      Object.fromEntries(tools.map(([name, tool]) => [name, () => run(repo, findings, tool)])),
    );
    for (const [name, { seconds, cpuSeconds, megabytes, requests, bytes }] of Object.entries(
      runs,
    )) {
      const figures = [
        `${seconds.toFixed(1)} s`,
        `${cpuSeconds.toFixed(1)} s of CPU`,
        `${Math.round(megabytes)} MB`,
        `${requests.length} requests`,
        `${Math.round(bytes / 1000)} KB`,
      ];
      console.log(
        `    ${copies}x, ${name}: ${figures.join(", ")}, ${shareSent(lines, requests).toFixed(0)}% of ${lines.length} lines`,
      );
    }
    const ratio = (key, other = "open-code-review") => runs.Assay[key] / runs[other][key];
    const score = copies === 1 ? atMost : (name, value) => show(name, value, "x");
    atMost(
      `${copies}x: time, against open-code-review`,
      ratio("seconds"),
      TIME_TARGETS[copies],
      "x",
    );
    score(`${copies}x: bytes, against open-code-review`, ratio("bytes"), 0.46, "x");
    score(`${copies}x: CPU, against ${RELEASE}`, ratio("cpuSeconds", RELEASE), 0.6, "x");
    // In ten copies, some edits repeat often enough to be shown only once.
    if (copies > 1) continue;
    atLeast("1x: changed lines that Assay sent", shareSent(lines, runs.Assay.requests), 100, "%");
    await oneLine(folder, runs["open-code-review"].seconds);
  }
}
