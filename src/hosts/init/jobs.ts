// The jobs of a workflow, on GitHub or on Gitea.

import { wantsTask } from "../../tasks/requirements.ts";
import type { Needs } from "./plan.ts";
import { COPY_AT, indent, lines, type SetUp } from "./plan.ts";

const CHECKOUT = "actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2";
const ARTIFACT_ACTIONS = {
  github: [
    "actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0",
    "actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1",
  ],
  // Later versions refuse any server but GitHub's own.
  gitea: [
    "actions/upload-artifact@c24449f33cd45d4826c6702db7e49f7cdb9b551d # v3.2.1-node20",
    "actions/download-artifact@ad191675b41f6a5b46da9a048cb6893812da158b # v3.1.0-node20",
  ],
};

const expression = (text: string): string => `\${{ ${text} }}`;

/** An environment would put a deployment on every pull request, and Gitea has none. */
const secret = (name: string, value = `secrets.${name}`): string =>
  `${name}: ${expression(value)} # zizmor: ignore[secrets-outside-env]`;

export interface Flow {
  /** When the workflow's jobs run at all. */
  condition: string;
  /** Runs in one group cancel each other's review. */
  group: string;
  extraReads: string[];
}

export function jobsOf(setUp: SetUp, { condition, group, extraReads }: Flow): string {
  const { policy, forge } = setUp;
  const { status, labels, check } = policy.publish;
  const announces = status || labels || check !== null;
  const [upload, download] = ARTIFACT_ACTIONS[forge === "gitea" ? "gitea" : "github"];
  const usesIssues = !policy.triggers.exact_command || policy.triage.enabled;
  const reads = [
    "contents: read",
    (usesIssues || wantsTask(policy)) && "issues: read",
    "pull-requests: read",
    ...extraReads,
  ];
  const writes = (mayDispatch: boolean): (string | false)[] => [
    "contents: read",
    // A label, a status comment or a refusal may go on an issue.
    usesIssues ? "issues: write" : wantsTask(policy) && "issues: read",
    "pull-requests: write",
    check !== null && "statuses: write",
    ...(mayDispatch ? ["actions: write"] : extraReads),
  ];
  const head = (minutes: number, permissions: (string | false)[]): string =>
    lines(
      "runs-on: ubuntu-latest",
      `timeout-minutes: ${minutes}`,
      "permissions:",
      indent(lines(...permissions), 2),
    );
  const folder = expression("runner.temp");

  const announce = lines(
    `if: >-\n${indent(condition, 2)}`,
    head(5, writes(false)),
    "steps:",
    checkout(setUp),
    step(setUp, "announce", forgeToken(setUp, true)),
  );
  const review = lines(
    announces && "needs: announce",
    announces
      ? `if: ${expression("!cancelled() && needs.announce.result != 'skipped'")}`
      : `if: >-\n${indent(condition, 2)}`,
    head(15, reads),
    `concurrency:\n  group: assay-review-${expression(group)}\n  cancel-in-progress: true`,
    "outputs:",
    ...["publish", "number"].map(
      (name) => `  ${name}: ${expression(`steps.prepare.outputs.${name}`)}`,
    ),
    "steps:",
    checkout(setUp),
    step(setUp, "prepare", forgeToken(setUp, false), ["id: prepare"]),
    step(
      setUp,
      "analyze",
      keysOf(setUp),
      ["if: steps.prepare.outputs.analyze == 'true'"],
      [`model: ${JSON.stringify(setUp.model)}`],
    ),
    `  - if: ${expression("!cancelled() && steps.prepare.outputs.analyze == 'true'")}`,
    `    uses: ${upload}`,
    indent(
      lines(
        "with:",
        "  name: assay-report",
        `  path: ${folder}/assay/report.json`,
        "  retention-days: 1",
        forge === "github" && "  overwrite: true",
      ),
      4,
    ),
  );
  const publish = lines(
    "needs: review",
    "# It runs after a failure too, to say so on the pull request.",
    `if: ${expression("always() && needs.review.result != 'skipped' && needs.review.outputs.publish != 'false'")}`,
    head(10, writes(Object.keys(policy.triggers.chain).length > 0)),
    `concurrency:\n  group: assay-publish-${expression("needs.review.outputs.number || github.run_id")}`,
    "steps:",
    checkout(setUp),
    `  - uses: ${download}`,
    indent(
      lines("continue-on-error: true", "with:", "  name: assay-report", `  path: ${folder}/assay`),
      4,
    ),
    step(setUp, "publish", forgeToken(setUp, true)),
  );
  const job = (name: string, body: string): string => indent(`${name}:\n${indent(body, 2)}\n`, 2);
  return lines(
    "permissions: {}",
    "",
    "jobs:",
    announces && job("announce", announce),
    job("review", review),
    job("publish", publish),
  );
}

/** In a `pull_request` run, the workflow's own commit holds the pull request's code. The target branch's is used there. */
function checkout({ action, forge }: SetUp): string | false {
  const own = forge === "gitea" ? "github.sha" : "github.workflow_sha";
  const options = lines(
    `ref: ${expression(`github.event.pull_request.base.sha || github.event.merge_group.base_sha || ${own}`)}`,
    `sparse-checkout: ${COPY_AT[forge]}`,
    "persist-credentials: false",
  );
  return action === undefined && indent(`- uses: ${CHECKOUT}\n  with:\n${indent(options, 4)}`, 2);
}

function step(
  { action, forge }: SetUp,
  name: string,
  env: string[],
  keys: string[] = [],
  inputs: string[] = [],
): string {
  const body = lines(
    ...keys,
    `uses: ${action ?? `./${COPY_AT[forge]}`}`,
    "with:",
    indent(lines(`step: ${name}`, ...inputs), 2),
    env.length > 0 && `env:\n${indent(lines(...env), 2)}`,
  );
  return indent(
    `- name: ${name.replace(/^./, (letter) => letter.toUpperCase())}\n${indent(body, 2)}`,
    2,
  );
}

/** Gitea's own job token cannot look up permissions, and cannot be made read-only. */
function forgeToken({ forge, board }: SetUp, writes: boolean): string[] {
  if (forge === "github") return [`GITHUB_TOKEN: ${expression("github.token")}`, ...keysOf(board)];
  return [
    ...keysOf(board),
    secret(
      "GITEA_TOKEN",
      writes ? "secrets.ASSAY_TOKEN" : "secrets.ASSAY_READ_TOKEN || secrets.ASSAY_TOKEN",
    ),
  ];
}

function keysOf({ secrets, variables }: Needs): string[] {
  return [
    ...secrets.map((name) => secret(name)),
    ...variables.map((name) => `${name}: ${expression(`vars.${name}`)}`),
  ];
}
