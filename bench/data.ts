// What the benchmarks read: data files, clones and the results of reviews.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findClone } from "../src/adapters/git/clones.ts";

export function readJsonLines(folder, name) {
  return readFileSync(join(folder, name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** The clone of `owner/name` below the folder that `--repos` names. */
export function cloneOf(repos, slug) {
  const found = findClone(repos, slug);
  if (!found) throw new Error(`There is no clone of ${slug} in ${repos}.`);
  return found;
}

/** Numbers in [0, 1) that are the same for the same seed. */
export function randomFrom(seed) {
  let counter = 0;
  return () =>
    createHash("sha256").update(`${seed} ${counter++}`).digest().readUInt32BE() / 2 ** 32;
}

/** A partial clone may lack a commit's largest files. Such a commit says nothing about the graph. */
export function isUnreadable({ status, reason }) {
  return status === "failed" && /unable to read [0-9a-f]{40}/.test(reason);
}

/** The findings that come from the code graph. */
export function graphFindings({ findings }) {
  return findings.filter(({ source, title }) => source === "check" && title.includes("`"));
}
