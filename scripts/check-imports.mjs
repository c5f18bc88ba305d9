// Fails if an import in src/ runs against the direction in docs/architecture.md.

import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const BELOW_STEPS = ["core", "graph", "agent", "tools"];
const STEPS = [
  "admit",
  "collect",
  "review",
  "gate",
  "publish",
  "tasks",
  "triage",
  "fix",
  "build",
  "prove",
  "eval",
];
const MAY_IMPORT = {
  core: [],
  config: ["core"],
  render: ["core"],
  graph: ["core"],
  tools: ["core", "graph"],
  agent: ["core"],
  collect: ["core"],
  admit: ["core", "collect"],
  survey: ["core", "collect"],
  review: BELOW_STEPS,
  tasks: ["core"],
  triage: BELOW_STEPS,
  build: ["core"],
  eval: ["core", "agent"],
  fix: [...BELOW_STEPS, "review"],
  prove: [...BELOW_STEPS, "build", "review"],
  gate: ["core", "graph"],
  publish: ["core", "render"],
  adapters: ["core", "config"],
  pipeline: [...BELOW_STEPS, ...STEPS, "config", "render"],
  hosts: [
    "core",
    "graph",
    "config",
    "render",
    "publish",
    "adapters",
    "pipeline",
    "survey",
    "tasks",
    "admit",
    "fix",
    "eval",
    "review",
    "tools",
  ],
};
const DOES_IO = /^(node:(fs|child_process|https?|net|os|process)\b|undici$)/;

function faultsIn(path) {
  const [layer] = path.split("/");
  if (!MAY_IMPORT[layer]) return [`${layer}/ has no place in the layers`];
  const source = readFileSync(`src/${path}`, "utf8");
  const faults = [];
  for (const [, specifier] of source.matchAll(/(?:\bfrom|\bimport)\s*\(?"([^"]+)"/g)) {
    const [target] = specifier.startsWith(".")
      ? posix.join(posix.dirname(path), specifier).split("/")
      : [layer];
    if (![layer, "..", ...MAY_IMPORT[layer]].includes(target))
      faults.push(`${layer} may not import ${target}`);
    if (DOES_IO.test(specifier) && !["adapters", "hosts"].includes(layer))
      faults.push(`${layer} may not import ${specifier}`);
  }
  if (layer !== "hosts" && /(?<![.\w])process\.(env|exit|argv|cwd|std)/.test(source)) {
    faults.push("only a host may use the process");
  }
  return faults;
}

const paths = readdirSync("src", { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts") && !path.endsWith(".d.ts"));
const faults = paths.flatMap((path) => faultsIn(path).map((fault) => `src/${path}: ${fault}`));
console.log(
  faults.join("\n") || `The imports of ${paths.length} files run in the right direction.`,
);
process.exitCode = faults.length > 0 ? 1 : 0;
