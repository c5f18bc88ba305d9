// Whether random passwords are masked however they are written, and whether real code stays readable.

import { execFileSync } from "node:child_process";
import { isLockFile } from "../src/core/change/file-kinds.ts";
import { SecretScanner } from "../src/core/text/secrets.ts";
import { fill, readSamples, showsPartOf, VALUES } from "../test/support/assignments.ts";
import { EMPTY_ENV, git } from "../test/support/repo.ts";
import { cloneOf } from "./data.ts";
import { HELD_OUT_HISTORIES } from "./histories.ts";
import { atLeast, atMost, show } from "./scoreboard.ts";

const VALUES_EACH = 10;
const MAX_FILE_BYTES = 1_000_000;
const TUNED_ON = [
  "alibaba/spring-ai-alibaba",
  "gofr-dev/gofr",
  "google-gemini/gemini-cli",
  "honojs/hono",
  "infiniflow/ragflow",
  "laravel/framework",
];

async function shareMasked(scanner, samples, kinds, seed) {
  let masked = 0;
  for (const sample of samples) {
    for (const kind of kinds) {
      for (let count = 0; count < VALUES_EACH; count++) {
        const { text, values } = fill(sample, kind, `${seed} ${count}`);
        if (!showsPartOf(values, await scanner.mask(text))) masked++;
      }
    }
  }
  return (100 * masked) / (samples.length * kinds.length * VALUES_EACH);
}

/** The text files at the clone's head, but for lock files, which no model is shown. */
function* filesOf(clone) {
  const entries = [...git(clone, "ls-tree", "-r", "HEAD").matchAll(/^100\d+ blob (\w+)\t(.*)/gm)];
  const blobs = execFileSync("git", ["cat-file", "--batch=%(objectsize)"], {
    cwd: clone,
    env: EMPTY_ENV,
    input: entries.map(([, id]) => `${id}\n`).join(""),
    maxBuffer: 2 ** 30,
  });
  let next = 0;
  for (const [, , path] of entries) {
    const start = blobs.indexOf("\n", next) + 1;
    // A partial clone may lack its largest files, and git then gives no size.
    const size = Number(blobs.toString("utf8", next, start));
    next = Number.isNaN(size) ? start : start + size + 1;
    const bytes = blobs.subarray(start, next);
    if (size <= MAX_FILE_BYTES && !bytes.includes(0) && !isLockFile(path))
      yield { path, text: String(bytes).slice(0, -1) };
  }
}

export async function masking({ repos, seed }) {
  const scanner = new SecretScanner([]);
  const kinds = Object.keys(VALUES);
  for (const batch of ["common", "further"]) {
    const samples = readSamples(batch);
    const share = await shareMasked(scanner, samples, kinds, seed);
    atLeast(`masked, in the ${samples.length} ${batch} samples`, share, 90, "%");
    for (const kind of kinds)
      show(`  ${kind}`, await shareMasked(scanner, samples, [kind], seed), "%");
  }

  let [lines, masked] = [0, 0];
  for (const slug of process.env.TUNING ? TUNED_ON : Object.keys(HELD_OUT_HISTORIES)) {
    for (const { path, text } of filesOf(cloneOf(repos, slug))) {
      lines += text.split("\n").length;
      const secrets = await scanner.find(text, path);
      for (const { start, end } of secrets.filter(({ kind }) => kind === "credential")) {
        const shown = JSON.stringify(
          text.slice(Math.max(0, start - 40), Math.min(end, start + 40)),
        );
        console.log(`    ${slug} ${path}: ${shown}`);
        masked++;
      }
    }
  }
  show("lines of real code", lines);
  show("values masked for their name", masked);
  atMost("the same, in 100,000 lines", (masked / lines) * 100_000, 10);
}
