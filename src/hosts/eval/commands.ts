// `assay eval`

import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type * as z from "zod";
import { readRequired } from "../../adapters/files.ts";
import { readDiff } from "../../adapters/git/diff.ts";
import { Git } from "../../adapters/git/git.ts";
import { findRepository, notARepository } from "../../adapters/git/repository.ts";
import type { OperatorSettings } from "../../config/operator.ts";
import { Change } from "../../core/change.ts";
import { AssayError } from "../../core/errors.ts";
import type { CaseRun, CaseScore, EvalCase, Scores } from "../../core/eval.ts";
import { caseRunSchema, caseSchema } from "../../core/eval.ts";
import type { Finding } from "../../core/finding.ts";
import type { PullRequest } from "../../core/forge.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Model } from "../../core/model.ts";
import type { Policy } from "../../core/policy.ts";
import { NO_USAGE } from "../../core/result.ts";
import { NO_SETTING } from "../../core/snapshot.ts";
import { plural } from "../../core/text.ts";
import { VERSION } from "../../core/version.ts";
import { readRecords } from "../../eval/json-lines.ts";
import type { Matcher } from "../../eval/match.ts";
import { byPlaceAlone, byWords, scoreCase } from "../../eval/match.ts";
import { compareScores, scoresOf } from "../../eval/metrics.ts";
import { labelOf, looksLikeFix } from "../../eval/reversed.ts";
import { judgeWith } from "../../pipeline/judge.ts";
import { decide, lessSpent, prepare } from "../../pipeline/steps.ts";
import { toJson } from "../../render/escape.ts";
import { renderComparison, renderScores } from "../../render/eval.ts";
import { comparisonPage, scoresPage } from "../../render/eval-page.ts";
import { analyzer, connectModels, requireModels } from "../cli/analyzer.ts";
import { EXIT } from "../cli/host.ts";
import type { ModelOptions, PolicyOptions } from "../cli/options.ts";
import { openStore, temporaryFolder } from "../cli/scratch.ts";
import type { Session } from "../cli/session.ts";
import { inScope } from "../cli/session.ts";
import { operatorSettings, readPolicy } from "../cli/settings.ts";
import { pinCase } from "./pin-case.ts";
import { RunFolder } from "./run-folder.ts";

export interface EvalOptions extends PolicyOptions, ModelOptions {
  format: string;
  out: string;
  repos?: string;
  findings?: string;
  judge?: string;
  first?: number;
  name?: string;
}

export async function evaluate(
  session: Session,
  file: string,
  options: EvalOptions,
): Promise<number> {
  const { host, progress } = session;
  const read = async <T extends { id: string }>(name: string, schema: z.ZodType<T>): Promise<T[]> =>
    readRecords(
      name,
      await readRequired(resolve(host.cwd, name), name, LIMITS.changeBytes),
      schema,
    );
  const all = await read(file, caseSchema);
  const cases = all.slice(0, options.first);
  const settings = await operatorSettings(session, options);
  const folder = new RunFolder(resolve(host.cwd, options.out));
  const judge =
    options.judge === undefined
      ? undefined
      : await judgeOf(session, { ...settings, models: [options.judge] }, folder);
  const runs =
    options.findings === undefined
      ? await reviewAll(session, settings, cases, folder, options)
      : await read(options.findings, caseRunSchema);
  const stray = runs.find(({ id }) => !all.some((labelled) => labelled.id === id));
  if (stray)
    throw new AssayError(
      "input",
      `${options.findings} has findings for ${stray.id}, which is not in ${file}.`,
      "Give each line the id of its case.",
    );
  const scored: CaseScore[] = [];
  for (const labelled of cases) {
    const run =
      runs.find(({ id }) => id === labelled.id) ??
      failedRun(labelled, "the file has no line for it");
    scored.push(
      await scoreCase(labelled, run, judge ?? (labelled.reversed ? byPlaceAlone : byWords)),
    );
  }
  const scores = scoresOf(
    options.name ?? options.findings ?? (settings.models.join(", ") || "checks"),
    options.judge ?? "words",
    scored,
  );
  await folder.writeScores(scores, scoresPage(scores));
  progress.endStatus();
  host.stdout.write(options.format === "json" ? toJson(scores) : renderScores(scores));
  progress.notice(`The charts are in ${join(folder.path, "index.html")}.`);
  return scored.some(({ status }) => status === "failed" || status === "partial")
    ? EXIT.incomplete
    : EXIT.done;
}

function failedRun({ id }: EvalCase, reason: string): CaseRun {
  return { id, status: "failed", reason, findings: [], usage: NO_USAGE, seconds: 0 };
}

async function reviewAll(
  session: Session,
  settings: OperatorSettings,
  cases: readonly EvalCase[],
  folder: RunFolder,
  options: EvalOptions,
): Promise<CaseRun[]> {
  if (options.model !== false) await requireModels(session, settings, "Nothing can be measured");
  // One policy for all cases, and not each repository's own.
  const { policy, warnings } = await readPolicy(
    session.host,
    options,
    (await temporaryFolder(session)).path,
  );
  for (const warning of warnings) session.progress.notice(warning);
  const { models, context_window, max_turns, token_budget, model_settings } = settings;
  await folder.claim([
    VERSION,
    policy,
    models,
    context_window,
    max_turns,
    token_budget,
    model_settings,
  ]);
  const runs: CaseRun[] = [];
  let left = settings;
  for (const [index, labelled] of cases.entries()) {
    const { expected: _, rejected: __, ...change } = labelled;
    const review = async (): Promise<CaseRun> => {
      session.progress.notice(`Case ${index + 1} of ${cases.length}: ${labelled.id}`);
      const run = await inScope(session, (scope) =>
        reviewCase(scope, left, policy, labelled, options.repos),
      );
      // An interrupted review must not be stored as a poor one.
      session.signal.throwIfAborted();
      left = { ...left, max_cost: lessSpent(left, run.usage ?? NO_USAGE).max_cost };
      return run;
    };
    runs.push(
      await folder.once(
        change,
        review,
        ({ status }) => status !== "failed" && status !== "partial",
      ),
    );
  }
  return runs;
}

async function reviewCase(
  session: Session,
  settings: OperatorSettings,
  policy: Policy,
  labelled: EvalCase,
  clones: string | undefined,
): Promise<CaseRun> {
  try {
    const { pinned, store } = await pinCase(session, settings, labelled, clones);
    const started = performance.now();

    const snapshot = await prepare(pinned, policy, session, {
      ...NO_SETTING,
      pull: pullOf(labelled),
    });
    const change = new Change(snapshot, pinned.trees, session.scanner);
    const { result } = await decide(
      await (await analyzer(session, settings))(change, store),
      change,
      session,
    );
    const findings = result.findings.map((finding) => onHead(finding, change));
    return caseRunSchema.parse({
      ...result,
      id: labelled.id,
      findings,
      seconds: (performance.now() - started) / 1000,
    });
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    return failedRun(labelled, await session.scanner.mask(`${error.message} ${error.remedy}`));
  }
}

/** So that a model is shown the title, as on a forge. */
function pullOf({ title, head_sha: head }: EvalCase): PullRequest | null {
  const subject = {
    kind: "pull",
    number: 0,
    id: "",
    url: "",
    title,
    body: "",
    author: { login: "", isBot: false },
    milestone: null,
  } as const;
  const state = {
    isOpen: true,
    isLocked: false,
    isDraft: false,
    isFork: false,
    createdAt: "",
    updatedAt: "",
  };
  return title === ""
    ? null
    : {
        ...subject,
        ...state,
        labels: [],
        assignees: [],
        head,
        branch: "",
        targetBranch: "",
        sourceRepo: null,
      };
}

/** Labels count lines as the head does. */
function onHead(finding: Finding, change: Change): Finding {
  const row =
    finding.side === "LEFT" &&
    change
      .file(finding.path)
      ?.hunks.flat()
      .find(({ oldLine }) => oldLine === finding.line);
  return row ? { ...finding, line: row.newLine, end_line: row.newLine } : finding;
}

async function judgeOf(
  session: Session,
  settings: OperatorSettings,
  folder: RunFolder,
): Promise<Matcher> {
  const models = (await connectModels(session, settings, session.id, true)) as [Model, ...Model[]];
  const judge = judgeWith(models, settings, session, session.scanner);
  return (pairs) => folder.once([settings.models, pairs], () => judge(pairs));
}

export async function compareRuns(
  { host }: Session,
  paths: [string, string],
  options: { format: string; page?: string },
): Promise<number> {
  const [first, second] = (await Promise.all(
    paths.map((path) => new RunFolder(resolve(host.cwd, path)).readScores()),
  )) as [Scores, Scores];
  const comparison = compareScores(first, second);
  if (options.page) await writeFile(resolve(host.cwd, options.page), comparisonPage(comparison));
  host.stdout.write(options.format === "json" ? toJson(comparison) : renderComparison(comparison));
  return EXIT.done;
}

export async function casesFromHistory(
  session: Session,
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
