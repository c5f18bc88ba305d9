// What a review with no model costs on odd changes, against a trivial review in the same run.

import { isDeepStrictEqual } from "node:util";
import { FORMATS } from "../src/core/config/choices.ts";
import { cleanUp, temporaryFolder } from "../test/support/cleanup.ts";
import { Repo } from "../test/support/repo.ts";
import { assay, assayAs, medians } from "./measure.ts";
import * as cases from "./odd-change-cases.ts";
import { atMost, show } from "./scoreboard.ts";

const MANY = 10_000;
const REVIEW = ["review", "--commit", "HEAD", "--no-model"];

export async function oddChanges() {
  const small = commit(cases.trivial());
  const { trivial } = await medians(5, { trivial: () => review(small) });
  show("a trivial review: CPU", trivial.cpuSeconds, " s");
  await largeFiles(trivial.cpuSeconds);
  await manyFindings(trivial.cpuSeconds);
  await growth("broken calls in one file", cases.brokenCalls, MANY, trivial.cpuSeconds);
  await growth("a moved folder", cases.movedFolder, 3000, trivial.cpuSeconds);
}

async function largeFiles(trivialSeconds: number) {
  const changes: Record<string, () => cases.OddChange> = {
    "one line in 10 MB of YAML": () => cases.oneLine("a.yml"),
    "one line breaks 10 MB of YAML": () => cases.oneLine("a.yml", true),
    "10 MB of new YAML": () => cases.newFile("a.yml"),
    "one line breaks 10 MB of JSON": () => cases.oneLine("a.json", true),
    "an edit breaks 10 MB of JSON on one line": () => cases.oneLine("one-line.json", true),
    "one line breaks 10 MB of TOML": () => cases.oneLine("a.toml", true),
    "one line in a notebook of 10 MB": () => cases.oneLine("a.ipynb"),
    "10 MB of new SQL": () => cases.newFile("a.sql"),
  };
  for (const [name, make] of Object.entries(changes)) {
    const { cpuSeconds, megabytes } = await review(commit(make()));
    atMost(`${name}: CPU`, cpuSeconds / trivialSeconds, 10, "×");
    atMost(`${name}: peak memory`, megabytes, 400, " MB");
    await cleanUp();
  }
}

async function manyFindings(trivialSeconds: number) {
  const changes = {
    "secrets in one file": cases.secrets,
    "secrets on one line": cases.secretsOnOneLine,
    "conflicts in one file": cases.conflicts,
    "imported results": cases.importedResults,
    "files with a secret each": cases.secretInEachFile,
  };
  for (const [name, make] of Object.entries(changes)) {
    const { megabytes } = await growth(name, make, MANY, trivialSeconds);
    atMost(`${name}, ${MANY}: peak memory`, megabytes, 300, " MB");
  }

  const { repo } = commit(cases.secrets(MANY));
  for (const format of FORMATS.filter((name) => name !== "json")) {
    const { stdout, cpuSeconds, megabytes } = await assayAs(
      format,
      repo.path,
      REVIEW,
      emptyCache(),
    );
    if (stdout.split("Secret in the code").length <= MANY)
      throw new Error(`The format ${format} does not have all ${MANY} findings.`);
    show(`secrets in one file, as ${format}: CPU`, cpuSeconds / trivialSeconds, "×");
    atMost(`secrets in one file, as ${format}: peak memory`, megabytes, 300, " MB");
  }
}

/** Reviews a change at its full size and at a tenth of that. Returns the run of the full size. */
async function growth(
  name: string,
  make: (size: number) => cases.OddChange,
  size: number,
  trivialSeconds: number,
) {
  const tenth = await review(commit(make(size / 10)));
  const full = await review(commit(make(size)));
  show(`${name}, ${size}: CPU`, full.cpuSeconds / trivialSeconds, "×");
  atMost(
    `${name}, ${size}: CPU, against ${size / 10}`,
    full.cpuSeconds / tenth.cpuSeconds,
    10,
    "×",
  );
  await cleanUp();
  return full;
}

function commit({ before, after, expected, args = [] }: cases.OddChange) {
  return { repo: new Repo(before).commit(after), expected, args };
}

/** Throws unless the review has the expected findings, and has left no gap in a check. */
async function review({ repo, expected, args }: ReturnType<typeof commit>) {
  const run = await assay(repo.path, [...REVIEW, ...args], emptyCache());
  const found = {};
  for (const { check } of run.result.findings) found[check] = (found[check] ?? 0) + 1;
  if (!isDeepStrictEqual(found, expected))
    throw new Error(`Expected ${JSON.stringify(expected)}, and found ${JSON.stringify(found)}.`);
  const gap = run.result.checks.flatMap(({ missed }) => missed).find(({ gap }) => gap);
  if (gap) throw new Error(`A check left a gap: ${gap.reason}`);
  return run;
}

const emptyCache = () => ({ env: { XDG_CACHE_HOME: temporaryFolder() } });
