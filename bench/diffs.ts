// Paths, kinds and line counts of awkward real commits, with git as the oracle.

import { isDeepStrictEqual } from "node:util";
import { gitBytes } from "../test/support/repo.ts";
import { cloneOf, readJsonLines } from "./data.ts";
import { assay } from "./measure.ts";
import { atLeast } from "./scoreboard.ts";

const KINDS = {
  A: "added",
  D: "deleted",
  M: "modified",
  R: "renamed",
  C: "copied",
  T: "type-changed",
};

export async function diffs({ data, repos }) {
  const commits = readJsonLines(data, "awkward-commits.jsonl");
  const equal = { "as a range": 0, "as a patch": 0, "as a patch in UTF-16 with CRLF": 0 };
  for (const { repo, base, head, git_args } of commits) {
    const clone = cloneOf(repos, repo);
    const patch = gitBytes(clone, ...git_args, base, head);
    const windows = Buffer.from(`\uFEFF${patch.toString().replaceAll("\n", "\r\n")}`, "utf16le");
    const expected = accordingToGit(clone, git_args, base, head);
    const ways = {
      // A range is always read with rename detection, and without copy detection.
      "as a range": [[`${base}..${head}`], "", accordingToGit(clone, ["diff", "-M"], base, head)],
      "as a patch": [["--patch", "-"], patch, expected],
      "as a patch in UTF-16 with CRLF": [["--patch", "-"], windows, expected],
    };
    for (const [way, [args, input, files]] of Object.entries(ways)) {
      const { result } = await assay(clone, ["review", ...args], { input });
      const read = result.files.map(({ reviewed, reason, gap, ...file }) => file);
      // A patch that changes only a file's mode or name does not tell whether the file is binary.
      const isTold = way === "as a range" || /^(Binary files|GIT binary patch)/m.test(patch);
      if (
        isDeepStrictEqual(
          read,
          files.map((file) => ({ ...file, binary: file.binary && isTold })),
        )
      )
        equal[way]++;
      else console.log(`  differs ${way}: ${repo} ${head} (${result.status}: ${result.reason})`);
    }
  }
  for (const [way, count] of Object.entries(equal))
    atLeast(`commits equal to git's, ${way}`, count, commits.length);
}

function accordingToGit(clone, gitArgs, base, head) {
  const fields = (format) =>
    gitBytes(clone, ...gitArgs.filter((arg) => arg !== "--binary"), format, "-z", base, head)
      .toString()
      .split("\0");
  const [names, counts] = [fields("--name-status"), fields("--numstat")];
  const files = [];
  while (names[0]) {
    const change = KINDS[names.shift()[0]];
    const old_path = change === "renamed" || change === "copied" ? names.shift() : null;
    const [additions, deletions] = counts.splice(0, old_path === null ? 1 : 3)[0].split("\t");
    files.push({
      path: names.shift(),
      old_path,
      change,
      binary: additions === "-",
      additions: Number(additions) || 0,
      deletions: Number(deletions) || 0,
    });
  }
  return files;
}
