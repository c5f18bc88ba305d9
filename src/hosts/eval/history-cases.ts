// The command `assay eval cases`, which makes cases from the small fixes in a git history.

import { readDiff } from "../../adapters/git/diff.ts";
import { Git } from "../../adapters/git/git.ts";
import { findRepository, notARepository } from "../../adapters/git/repository.ts";
import { openStore, temporaryFolder } from "../../app/wiring/scratch.ts";
import { toJson } from "../../core/text/escape.ts";
import { plural } from "../../core/text/text.ts";
import type { CommandSession } from "../shared/command.ts";
import { EXIT } from "../shared/host.ts";
import { labelOf, looksLikeFix } from "./scoring/reversed.ts";

export async function casesFromHistory(
  session: CommandSession,
  { last }: { last: number },
): Promise<number> {
  const { host, signal, progress, scanner } = session;
  const repo = await findRepository(new Git(host.cwd, host.env, signal));
  if (!repo) throw notARepository(host.cwd);
  const store = openStore(session, await temporaryFolder(session));
  await store.create(repo.objectFolders, repo.objectFormat);
  const log = await repo.git.text([
    "log",
    "-z",
    "--no-show-signature",
    "--no-merges",
    "--min-parents=1",
    "--max-count=5000",
    "--format=%H %P%n%B",
  ]);
  let count = 0;
  for (const entry of log.split("\0")) {
    const [, fix = "", parent = "", message = ""] = /^(\w+) (\w+)\n([\s\S]*)/.exec(entry) ?? [];
    if (count === last) break;
    if (!looksLikeFix(message.split("\n")[0] ?? "")) continue;
    const label = labelOf(
      await scanner.mask(message),
      // `store.diff` would keep the list of files of every commit.
      await readDiff(store.git, fix, parent, []).catch(() => []),
    );
    if (!label) continue;
    const made = {
      id: `fix-${fix.slice(0, 12)}`,
      repo: repo.root ?? repo.gitFolder,
      base_sha: fix,
      head_sha: parent,
      reversed: true,
      expected: [label],
    };
    host.stdout.write(`${toJson(made).replace(/\n\s*/g, "")}\n`);
    count++;
  }
  progress.notice(
    count === 0
      ? "Found no small fix among the last 5,000 commits."
      : `${plural(count, "case")}. Read their labels: not every fix mends a bug.`,
  );
  return EXIT.done;
}
