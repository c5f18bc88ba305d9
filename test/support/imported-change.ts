// Makes a change straight from the files at its two ends. Git still compares, reads and searches
// them, but there is no repository of a user to pin, which takes most of a small review's processes.

import { changeOf } from "../../src/app/review/local-change.ts";
import { takeSnapshot } from "../../src/app/review/steps.ts";
import { readPolicy } from "../../src/app/wiring/policy.ts";
import { openStore, temporaryFolder } from "../../src/app/wiring/scratch.ts";
import { runSession } from "../../src/app/wiring/session.ts";
import { EMPTY_ENV } from "./repo.ts";

const SILENT = { notice() {}, status() {}, activity() {}, record() {} };

/** Calls `use(session, change, store)`. `after` holds only the files that change; `null` deletes one. */
export function withChange(before, after, use) {
  const host = { cwd: process.cwd(), env: EMPTY_ENV, signal: new AbortController().signal };
  return runSession(host, SILENT, async (session) => {
    const store = openStore(session, await temporaryFolder(session));
    await store.create([], "sha1");
    const [baseId, headId] = await importCommits(store.git, [before, after]);
    const [base, head] = [store.tree(baseId), store.tree(headId)];
    const pinned = {
      description: "the change",
      base: baseId,
      head: headId,
      files: await store.diff(baseId, headId),
      untracked: [],
      trees: { base, head, target: base },
      warnings: [],
    };
    const { policy } = await readPolicy(session, {}, head);
    const snapshot = await takeSnapshot(pinned, policy, session);
    return use(session, changeOf(session, snapshot, store), store);
  });
}

/** Commits each set of files on top of the last, and returns the ids of the commits. */
async function importCommits(git, commits) {
  const commands = commits.flatMap((files) => [
    "commit refs/heads/main\nmark :1\ncommitter Test <test@example.com> 0 +0000\ndata 0\n",
    ...Object.entries(files).flatMap(([path, content]) =>
      content === null
        ? [`D ${path}\n`]
        : [`M 100644 inline ${path}\ndata ${Buffer.byteLength(content)}\n`, content, "\n"],
    ),
    "\nget-mark :1\n",
  ]);
  const input = Buffer.concat(commands.map((part) => Buffer.from(part)));
  // Git would start one more process to unpack so few objects.
  const importer = git.with({ settings: ["fastimport.unpackLimit=0"] });
  return String(await importer.bytes(["fast-import", "--quiet"], { input })).split("\n");
}
