// Finds a case's code, in a clone or on its forge, and pins it as a change.

import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { siteOf, sitesIn } from "../../adapters/forges/access.ts";
import { isWebAddress, parseRepoUrl } from "../../adapters/forges/address.ts";
import { findClone } from "../../adapters/git/clones.ts";
import { editTree } from "../../adapters/git/edit-tree.ts";
import { Git } from "../../adapters/git/git.ts";
import { historyFrom, readMessages } from "../../adapters/git/history.ts";
import type { ObjectStore } from "../../adapters/git/object-store.ts";
import { findRepository, notARepository } from "../../adapters/git/repository.ts";
import { openForgeContext } from "../../app/wiring/forge.ts";
import { openStore, temporaryFolder } from "../../app/wiring/scratch.ts";
import type { Session } from "../../app/wiring/session.ts";
import type { PinnedChange } from "../../core/change/snapshot.ts";
import type { OperatorSettings } from "../../core/config/operator.ts";
import { AssayError } from "../../core/errors.ts";
import type { FileEdit } from "../../core/ports/sandbox.ts";
import type { EvalCase } from "./formats.ts";
import { sourcesOf, withoutAddedComments } from "./scoring/reversed.ts";

async function openCaseStore(
  session: Session,
  settings: OperatorSettings,
  { repo, base_sha, head_sha }: EvalCase,
  clones: string | undefined,
): Promise<ObjectStore> {
  const { cwd, env } = session.host;
  const folder = await temporaryFolder(session);
  const path =
    isAbsolute(repo) || repo.startsWith(".")
      ? resolve(cwd, repo)
      : clones && findClone(resolve(cwd, clones), repo);
  if (path) {
    const clone = existsSync(path) && (await findRepository(new Git(path, env, session.signal)));
    if (!clone) throw notARepository(path);
    const store = openStore(session, folder);
    await store.borrow(clone);
    return store;
  }
  if (clones)
    throw new AssayError(
      "input",
      `${clones} holds no clone of ${repo}.`,
      "Clone it there, or leave --repos out to fetch it.",
    );
  const address = parseRepoUrl(
    isWebAddress(repo) ? repo : `${siteOf("github", env)?.site}/${repo}`,
    sitesIn(env),
  );
  const { code, store } = await openForgeContext(session, {
    address,
    settings,
    options: {},
    folder,
    writes: false,
  });
  await code.fetchCommits(base_sha, head_sha);
  return store;
}

export async function pinCase(
  session: Session,
  settings: OperatorSettings,
  labelled: EvalCase,
  clones: string | undefined,
): Promise<{ pinned: PinnedChange; store: ObjectStore }> {
  const store = await openCaseStore(session, settings, labelled, clones);
  const { head_sha: head, reversed } = labelled;
  let base = labelled.base_sha;
  if (reversed) {
    const fixed: FileEdit[] = [];
    for (const file of sourcesOf(await store.diff(base, head)))
      fixed.push({
        path: file.path,
        content: withoutAddedComments(String(await store.tree(base).read(file.path)), file),
      });
    base = await editTree(store, head, fixed);
  }
  const trees = { base: store.tree(base), head: store.tree(head), target: store.tree(base) };
  return {
    store,
    pinned: {
      description: labelled.id,
      base,
      head,
      files: await store.diff(base, head),
      untracked: [],
      // A reversed case has no commits of its own, and the fix's message would give its bug away.
      messages: reversed ? [] : await readMessages(store.git, base, head),
      trees: { ...trees, history: reversed ? undefined : historyFrom(store, head) },
      warnings: [],
    },
  };
}
