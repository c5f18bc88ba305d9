// The steps that a workflow's jobs are made of, on GitHub or on Gitea.

import type { Needs, SetUp } from "./plan.ts";
import { COPY_AT, indent, lines } from "./plan.ts";

const CHECKOUT = "actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2";
const ARTIFACT_ACTIONS = {
  github: {
    upload: "actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0",
    download: "actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1",
  },
  // Later versions refuse any server but GitHub's own.
  gitea: {
    upload: "actions/upload-artifact@c24449f33cd45d4826c6702db7e49f7cdb9b551d # v3.2.1-node20",
    download: "actions/download-artifact@ad191675b41f6a5b46da9a048cb6893812da158b # v3.1.0-node20",
  },
};
/** Within the folder in which the steps hand over. */
const ARTIFACTS = {
  report: "/report.json",
  work: "",
  check: "/check/result.json",
  repair: "/repair.json",
  recheck: "/recheck/result.json",
};
type Artifact = keyof typeof ARTIFACTS;

export const expression = (text: string): string => `\${{ ${text} }}`;
const FOLDER = `${expression("runner.temp")}/assay`;

/** An environment would put a deployment on every pull request, and Gitea has none. */
const secret = (name: string, value = `secrets.${name}`): string =>
  `${name}: ${expression(value)} # zizmor: ignore[secrets-outside-env]`;

const item = (...keys: (string | false)[]): string =>
  indent(`- ${indent(lines(...keys), 2).trimStart()}`, 2);
const block = (key: string, ...values: (string | false)[]): string =>
  `${key}:\n${indent(lines(...values), 2)}`;

export function job(name: string, ...body: (string | false)[]): string {
  return indent(`${block(name, ...body)}\n`, 2);
}

export function runner(minutes: number, permissions: (string | false)[]): string {
  return lines(
    "runs-on: ubuntu-latest",
    `timeout-minutes: ${minutes}`,
    permissions.some(Boolean) ? block("permissions", ...permissions) : "permissions: {}",
  );
}

export function upload({ forge }: SetUp, name: Artifact, condition?: string): string {
  return item(
    condition !== undefined && `if: ${expression(condition)}`,
    `uses: ${ARTIFACT_ACTIONS[forge === "gitea" ? forge : "github"].upload}`,
    block(
      "with",
      `name: assay-${name}`,
      `path: ${FOLDER}${ARTIFACTS[name]}`,
      "retention-days: 1",
      forge === "github" && "overwrite: true",
    ),
  );
}

/** With `condition`, a missing one fails nothing. */
export function download({ forge }: SetUp, name: Artifact, condition?: string): string {
  return item(
    Boolean(condition) && `if: ${condition}`,
    `uses: ${ARTIFACT_ACTIONS[forge === "gitea" ? forge : "github"].download}`,
    condition !== undefined && "continue-on-error: true",
    block(
      "with",
      `name: assay-${name}`,
      `path: ${FOLDER}${ARTIFACTS[name].replace(/\/[^/]*$/, "")}`,
    ),
  );
}

/** In a `pull_request` run, the workflow's own commit holds the pull request's code. The target branch's is used there. */
export function checkout({ action, forge }: SetUp): string | false {
  const own = forge === "gitea" ? "github.sha" : "github.workflow_sha";
  const ref = expression(
    `github.event.pull_request.base.sha || github.event.merge_group.base_sha || ${own}`,
  );
  return (
    action === undefined &&
    item(
      `uses: ${CHECKOUT}`,
      block(
        "with",
        `ref: ${ref}`,
        `sparse-checkout: ${COPY_AT[forge]}`,
        "persist-credentials: false",
      ),
    )
  );
}

/** The job has no secrets, so downloading dependencies gives nothing away. */
export const SANDBOX_SETTINGS = `ASSAY_SETTINGS: ${JSON.stringify("{sandbox: {setup_network: true}}")}`;

export function script(name: string, commands: string[]): string {
  return item(`name: ${name}`, `run: |\n${indent(lines(...commands), 2)}`);
}

export function step(
  { action, forge }: SetUp,
  name: string,
  env: string[],
  keys: string[] = [],
  inputs: string[] = [],
): string {
  return item(
    `name: ${name.replace(/^./, (letter) => letter.toUpperCase())}`,
    ...keys,
    `uses: ${action ?? `./${COPY_AT[forge]}`}`,
    block("with", `step: ${name}`, ...inputs),
    env.length > 0 && block("env", ...env),
  );
}

/** Gitea's own job token cannot look up permissions, and cannot be made read-only. */
export function forgeToken({ forge, board }: SetUp, writes: boolean): string[] {
  if (forge === "github") return [`GITHUB_TOKEN: ${expression("github.token")}`, ...keysOf(board)];
  return [
    secret(
      "GITEA_TOKEN",
      writes ? "secrets.ASSAY_TOKEN" : "secrets.ASSAY_READ_TOKEN || secrets.ASSAY_TOKEN",
    ),
    ...keysOf(board),
  ];
}

export function keysOf({ secrets, variables }: Needs): string[] {
  return [
    ...secrets.map((name) => secret(name)),
    ...variables.map((name) => `${name}: ${expression(`vars.${name}`)}`),
  ];
}
