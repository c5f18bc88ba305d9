// Runs the generated workflow under act, and prints what it did to a pull request.
// act calls out at every start, so this is run only in a network namespace that has just loopback.

import { execFile } from "node:child_process";
import { networkInterfaces } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { cleanUp, temporaryFolder } from "../../support/cleanup.ts";
import { hubEvent } from "../../support/forge/events.ts";
import { github } from "../../support/forge/github.ts";
import { pullRequestOn } from "../../support/forge/world.ts";
import { EMPTY_ENV, writeFiles } from "../../support/repo.ts";

if (Object.keys(networkInterfaces()).join() !== "lo")
  throw new Error("This must run in a namespace with only loopback.");
const run = promisify(execFile);
const [act] = process.argv.slice(2);

/** GitHub's own actions cannot be fetched here. These do the same with folders. */
function standInActions(pr, artifacts) {
  const action = (inputs, script) => ({
    name: "stand-in",
    description: "stand-in",
    inputs: Object.fromEntries(inputs.map((name) => [name, { description: name }])),
    runs: { using: "node20", main: "main.cjs" },
    script,
  });
  const actions = {
    checkout: action(
      ["ref", "sparse-checkout", "persist-credentials"],
      `fs.cpSync(${JSON.stringify(join(pr.repo.path, ".github"))}, ".github", { recursive: true });`,
    ),
    "upload-artifact": action(
      ["name", "path", "retention-days", "overwrite"],
      `fs.cpSync(process.env.INPUT_PATH, ${JSON.stringify(join(artifacts, "report.json"))}); fs.rmSync(process.env.INPUT_PATH + "/..", { recursive: true, force: true });`,
    ),
    "download-artifact": action(
      ["name", "path"],
      `fs.cpSync(${JSON.stringify(artifacts)}, process.env.INPUT_PATH, { recursive: true });`,
    ),
  };
  return Object.fromEntries(
    Object.entries(actions).map(([name, { script, ...manifest }]) => [
      name,
      writeFiles(temporaryFolder(), {
        "action.yml": JSON.stringify(manifest),
        "main.cjs": `const fs = require("node:fs");\n${script}`,
      }),
    ]),
  );
}

try {
  const pr = await pullRequestOn(github, { policy: { preset: "gate" } });
  await run(
    process.execPath,
    [resolve("dist/assay.js"), "init", "--model", "compatible/scripted"],
    { cwd: pr.repo.path, env: EMPTY_ENV },
  );
  const [name, payload] = hubEvent(pr.forge, {
    type: "opened",
    actor: "writer",
    number: pr.number,
    head: pr.head(),
  });
  const home = writeFiles(temporaryFolder(), { "event.json": JSON.stringify(payload) });
  const workflow = pr.repo.git(
    "grep",
    "--untracked",
    "-ho",
    "actions/[a-z-]*@[0-9a-f]*",
    "--",
    ".github/workflows",
  );
  const standIns = standInActions(pr, temporaryFolder());
  const { stdout, stderr } = await run(
    act,
    [
      ...[
        name,
        "--eventpath",
        join(home, "event.json"),
        "--platform",
        "ubuntu-latest=-self-hosted",
        "--no-skip-checkout",
        "--no-cache-server",
      ],
      ...[...new Set(workflow.split("\n"))].flatMap((uses) => [
        "--local-repository",
        `${uses}=${standIns[/\/(.*)@/.exec(uses)[1]]}`,
      ]),
      ...[
        "--secret",
        `GITHUB_TOKEN=${pr.forge.workflowToken}`,
        "--secret",
        "ASSAY_API_KEY=key-of-the-model-5f3a",
        "--var",
        `ASSAY_BASE_URL=${pr.model.env.ASSAY_BASE_URL}`,
      ],
      ...[
        "--env",
        `GITHUB_REPOSITORY=${pr.forge.slug}`,
        "--env",
        `GITHUB_SERVER_URL=${pr.front.origin}`,
        "--env",
        `GITHUB_API_URL=${pr.front.origin}/api/v3`,
      ],
    ],
    { cwd: pr.repo.path, env: { ...EMPTY_ENV, HOME: home, ACT_DISABLE_VERSION_CHECK: "1" } },
  ).catch((error) => error);
  const keys = pr.model.requests.map(({ headers }) => headers.authorization);
  console.log(
    JSON.stringify({
      log: stdout + stderr,
      keys,
      gate: await pr.gate(),
      threads: (await pr.threads()).map(({ author }) => author),
    }),
  );
} finally {
  await cleanUp();
}
