// The first step of a local review: pins the target, and reads its policy, its task and its last review.

import { FORGE_TOKENS } from "../../adapters/forges/table.ts";
import { historyFrom } from "../../adapters/git/history.ts";
import type { ObjectStore } from "../../adapters/git/object-store.ts";
import type { WorkFolder } from "../../adapters/storage/work-folder.ts";
import { Change } from "../../core/change/change.ts";
import { NO_REVIEW_INPUTS, type Snapshot } from "../../core/change/snapshot.ts";
import type { OpenRepository } from "../../core/config/policy-source.ts";
import { reviewSettingsOf } from "../../core/config/review-settings.ts";
import { plural } from "../../core/text/text.ts";
import { readPolicy, repositoriesBesideClone } from "../wiring/policy.ts";
import { openStore } from "../wiring/scratch.ts";
import type { Session } from "../wiring/session.ts";
import { ignoringImports, withTargetsAnalyzers } from "./local-analyzers.ts";
import type { LocalHistory } from "./local-history.ts";
import { type LocalRequest, pinTarget, spellOut } from "./pin-target.ts";
import * as steps from "./steps.ts";

export interface PrepareOptions {
  /** Looks for the task even if none is given. */
  seeksTask?: boolean;
  /** Opens the repositories that the policy extends, where several changes share them. */
  others?: OpenRepository;
}

/** With `earlier`, the last review is reused. */
export async function prepareChange(
  session: Session,
  folder: WorkFolder,
  request: LocalRequest & PrepareOptions,
  earlier?: LocalHistory,
): Promise<Change> {
  const options = await spellOut(session, request);
  const store = openStore(session, folder);
  const { pinned, policyHome, repo } = await pinTarget(session, store, options);
  const { host } = session;
  const others = request.others ?? repositoriesBesideClone(session);
  const loaded = await readPolicy(session, options, policyHome, others);
  const { policy, warnings } =
    options.config === undefined
      ? await withTargetsAnalyzers(session, pinned, loaded, others)
      : loaded;
  session.progress.status(`Read ${pinned.description}: ${plural(pinned.files.length, "file")}`);
  const history =
    earlier &&
    repo &&
    (await earlier.recall([
      repo.gitFolder,
      repo.prefix,
      await repo.git.tryText(["symbolic-ref", "--quiet", "HEAD"]),
      pinned.description,
      // Once that work is committed or pushed, the next change is other work.
      options.pushed || (options.staged && options.base === undefined) ? pinned.base : null,
      options.paths ?? [],
      reviewSettingsOf(policy),
      policy.effort,
      // A remembered finding keeps its place, inline or not, so another cap needs a record of its own.
      policy.max_comments,
    ]));
  const hasToken = FORGE_TOKENS.some((name) => session.host.env[name]);
  // The boards are loaded only where there may be a task to read.
  const requirements =
    options.task !== undefined || (options.seeksTask && (policy.task_board || hasToken))
      ? await (await import("./local-task.ts")).localRequirements(
          session,
          policy,
          pinned,
          repo,
          options,
        )
      : null;
  const snapshot = await steps.takeSnapshot(
    { ...pinned, warnings: [...warnings, ...pinned.warnings] },
    ignoringImports(policy, pinned, {
      cwd: host.cwd,
      root: repo?.root ?? host.cwd,
      imports: options.import ?? [],
    }),
    session,
    { ...NO_REVIEW_INPUTS, ...(history && { priorReview: history }), requirements },
  );
  return changeOf(session, snapshot, store);
}

/** Opens the change that an earlier step prepared in the folder. */
export async function reopenChange(session: Session, folder: WorkFolder): Promise<Change> {
  return changeOf(session, (await folder.readPrepared()).snapshot, openStore(session, folder));
}

export function changeOf(session: Session, snapshot: Snapshot, store: ObjectStore): Change {
  const ids = snapshot.trees;
  const history = snapshot.historyFrom ? historyFrom(store, snapshot.historyFrom) : undefined;
  return new Change(
    snapshot,
    ids && { base: store.tree(ids.base), head: store.tree(ids.head), history },
    session.scanner,
  );
}
