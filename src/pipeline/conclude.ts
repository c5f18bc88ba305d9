// The step that writes to a forge: whatever was admitted is carried out here.

import type { Admission, Case } from "../admit/admission.ts";
import { admit } from "../admit/admit.ts";
import { issuesOf } from "../admit/linked-issue.ts";
import { readMemory } from "../collect/memory.ts";
import type { Change } from "../core/change.ts";
import { AssayError, messageOf } from "../core/errors.ts";
import type { ForgeWriter } from "../core/forge.ts";
import type { Plan, Printout } from "../core/plan.ts";
import type { Policy } from "../core/policy.ts";
import type { Report } from "../core/report.ts";
import { emptyResult, type Result, verdictOf } from "../core/result.ts";
import type { Trigger } from "../core/trigger.ts";
import type { Wait } from "../core/wait.ts";
import { checkAnswer } from "../gate/answer.ts";
import { gate } from "../gate/gate.ts";
import { reply } from "../publish/forge/comments.ts";
import type { Desk, Post } from "../publish/forge/desk.ts";
import { dismissFinding, postAnswer, proposeRule, setPaused } from "../publish/forge/replies.ts";
import { publishRound } from "../publish/forge/round.ts";
import { setCheck } from "../publish/forge/signals.ts";
import {
  announce,
  showFailure,
  showState,
  standDown,
  withHandled,
} from "../publish/forge/state.ts";
import { markdownProse } from "../render/escape.ts";
import { gather, needsAnalysis, type Opened, type Workplace } from "./pull-request.ts";

export interface Outlet extends Workplace {
  writer: ForgeWriter;
  wait: Wait;
  runUrl?: string;
}

/** What analyze left: a report, or why there is none. `head` is the one that the run was for, if that is known. */
export type Analysis = Report | { lost: string; head?: string };

const ALREADY_REVIEWED = "this head is already reviewed";
const STALE = "the pull request changed during the review, so the stale result is discarded";

function postOf({ reader, writer, wait, run, runUrl }: Outlet, policy: Policy): Post {
  return {
    reader,
    writer,
    wait,
    policy,
    notice: (text) => run.progress.notice(text),
    run: { id: run.id, url: runUrl },
  };
}

function deskOf(outlet: Outlet, { pull, policy, memory, origin }: Case): Desk {
  const issue =
    origin?.subject.kind === "issue"
      ? origin.subject.number
      : issuesOf(pull, outlet.reader.address.repo)[0];
  return { ...postOf(outlet, policy), pull, memory, issue };
}

export async function announceReview(opened: Opened, outlet: Outlet): Promise<void> {
  const { admission } = opened;
  if (admission.verb !== "review" || !needsAnalysis(opened)) return;
  const { origin } = admission.case;
  await announce(
    deskOf(outlet, admission.case),
    origin && !origin.thread ? [origin.subject, origin.id] : undefined,
  );
}

/** What a run comes to when it writes nothing. */
export async function concludeDryRun(
  { admission, change }: Opened,
  report: Report | undefined,
  place: Workplace,
): Promise<Printout> {
  if (!change || !report) {
    const isEnded = admission.verb === "skip" || admission.verb === "refuse";
    return ended(
      place,
      admission,
      "skipped",
      isEnded
        ? admission.reason
        : change
          ? ALREADY_REVIEWED
          : `\`${admission.verb}\` needs no model`,
    );
  }
  return (
    staleness(report, change, place, admission) ??
    located(await gate(report, change, place.run.resources), place, admission)
  );
}

/** False if `conclude` would write nothing, so that a job which can write need not start. */
export function hasAnythingToPost(admission: Admission, { run }: Workplace): boolean {
  if (admission.verb !== "skip") return true;
  const { policy, memory } = admission.case ?? {};
  return (
    (admission.passes === true && policy?.publish.check !== null) ||
    memory?.ledger.running?.run === run.id
  );
}

/** For a step that has nothing of the earlier ones but the report. */
export async function concludeAfresh(
  trigger: Trigger,
  analysis: Analysis,
  outlet: Outlet,
): Promise<Printout> {
  const admission = await admit(trigger, { ...outlet, mayHaveAnnounced: true });
  const opened = await gather(admission, outlet).catch(async (error: unknown) => {
    await abandon(admission, "the change could not be read", outlet);
    throw error;
  });
  return conclude(opened, analysis, outlet);
}

/** Says on the pull request that its review has failed, as far as that is still possible. */
export async function abandon(admission: Admission, reason: string, outlet: Outlet): Promise<void> {
  if (admission.verb !== "review") return;
  const { pull, policy, memory } = admission.case;
  try {
    const now = {
      pull: (await outlet.reader.pullRequest(pull.number)) ?? pull,
      memory: await readMemory(outlet.reader, memory.self, pull.number, policy.publish.style),
    };
    await showFailure(deskOf(outlet, { ...admission.case, ...now }), pull.head, reason);
  } catch (error) {
    outlet.run.progress.notice(
      `The pull request could not be told of the failure: ${messageOf(error)}`,
    );
  }
}

export async function conclude(
  opened: Opened,
  analysis: Analysis,
  outlet: Outlet,
): Promise<Printout> {
  const { admission, change } = opened;
  const done = (reason: string): Printout => ended(outlet, admission, "skipped", reason);
  if (admission.verb === "merge-queue") {
    await setCheck(
      postOf(outlet, admission.policy),
      admission.head,
      admission.branch,
      "success",
      "Each pull request was checked before it joined the queue.",
    );
    return done("a merge queue needs no review of its own");
  }
  if (admission.verb === "skip" || admission.verb === "refuse") {
    const desk = admission.case && deskOf(outlet, admission.case);
    if (desk) await standDown(desk, admission.reason);
    if (desk && admission.verb === "skip" && admission.passes)
      await setCheck(
        desk,
        desk.pull.head,
        desk.pull.branch,
        "success",
        `Skipped: ${admission.reason}.`,
      );
    if (admission.verb === "refuse" && admission.policy.publish.style === "threads") {
      await reply(
        postOf(outlet, admission.policy),
        admission.origin,
        markdownProse(admission.reason),
      );
    }
    return done(admission.reason);
  }
  const desk = deskOf(outlet, admission.case);
  if (admission.verb === "review" && change)
    return concludeReview(admission, { ...opened, change }, analysis, outlet, desk);

  const { origin } = admission.case;
  if (!origin) throw new Error(`${admission.verb} needs a comment`);
  if (admission.verb === "ask" && change) {
    const answer =
      "lost" in analysis || analysis.run_id !== outlet.run.id
        ? undefined
        : await checkAnswer(analysis, change);
    await postAnswer(desk, origin, answer, change.snapshot.base ?? "");
    return answer
      ? done("the question is answered")
      : ended(
          outlet,
          admission,
          "failed",
          "lost" in analysis
            ? analysis.lost
            : (analysis.failure ?? "the answer cited code that is not there"),
        );
  }
  if (admission.verb === "dismiss")
    await dismissFinding(desk, origin, {
      id: admission.id,
      by: origin.author,
      reason: await outlet.scanner.mask(admission.reason),
    });
  else if (admission.verb === "remember")
    await proposeRule(desk, origin, await outlet.scanner.mask(admission.text));
  else if (admission.verb === "refresh") await showState(desk, desk.memory.ledger);
  else await setPaused(desk, origin, admission.verb === "pause");
  return withStanding(done(`\`${admission.verb}\` is carried out, with no review`), desk);
}

async function concludeReview(
  admission: Admission & { verb: "review" },
  opened: Opened & { change: Change },
  analysis: Analysis,
  outlet: Outlet,
  desk: Desk,
): Promise<Printout> {
  const { change } = opened;
  const { pull, memory, policy } = desk;
  const commandId = admission.case.origin?.id;
  if (opened.isReviewed) {
    // The run that made the review may have failed before it set the check.
    const running = memory.ledger.running?.run === outlet.run.id ? null : memory.ledger.running;
    if (policy.publish.style === "threads")
      await showState(desk, {
        ...withHandled(memory.ledger, admission.chain.length > 0 ? commandId : undefined),
        running,
      });
    await handOn(desk, admission.chain);
    return withStanding(ended(outlet, admission, "skipped", ALREADY_REVIEWED), desk);
  }
  if ("lost" in analysis) {
    const { running } = memory.ledger;
    const head = analysis.head ?? (running?.run === outlet.run.id ? running.head : pull.head);
    await showFailure(desk, head, analysis.lost);
    return head === pull.head
      ? ended(outlet, admission, "failed", analysis.lost)
      : ended(outlet, admission, "skipped", STALE);
  }
  let plan: Plan;
  try {
    const stale = staleness(analysis, change, outlet, admission);
    if (stale) return await standDown(desk, "a newer commit came").then(() => stale);
    plan = await gate(analysis, change, outlet.run.resources);
  } catch (error) {
    await showFailure(desk, pull.head, "its report was not accepted").catch(() => {});
    throw error;
  }
  // The fetch took time, and there is no way to post only if the head is still the same.
  const now = await outlet.reader.pullRequest(pull.number);
  if (now?.head !== pull.head || !now.isOpen || (now.isDraft && policy.skip_drafts)) {
    await standDown({ ...desk, pull: now ?? pull }, "the pull request changed");
    return ended(outlet, admission, "skipped", STALE);
  }
  const result = await publishRound(desk, plan, change, commandId);
  if (result.status === "complete") await handOn(desk, admission.chain);
  return located({ ...plan, result }, outlet, admission);
}

function staleness(
  { target }: Report,
  { snapshot }: Change,
  place: Workplace,
  admission: Admission,
): Printout | undefined {
  if (!target || target.url !== snapshot.pull?.url) {
    throw new AssayError(
      "input",
      "The report is not about this pull request.",
      "Make it with `assay analyze`, from a change that was prepared for it.",
    );
  }
  return target.head === snapshot.head && target.base === snapshot.base
    ? undefined
    : ended(place, admission, "skipped", STALE);
}

/** A dispatch cannot be read back, so it is never sent twice. */
async function handOn(
  { reader, writer, policy, pull }: Desk,
  [verb, ...rest]: string[],
): Promise<void> {
  const workflow = verb && policy.triggers.chain[verb];
  if (workflow)
    await writer.dispatch(workflow, await reader.defaultBranch(), {
      pr_number: String(pull.number),
      ...(rest.length > 0 && { chain: rest.join("+") }),
    });
}

function ended(
  place: Workplace,
  admission: Admission,
  status: "skipped" | "failed",
  reason: string,
): Printout {
  const head = "case" in admission ? (admission.case?.pull.head ?? null) : null;
  return located(
    {
      result: { ...emptyResult(place.run.id, status, reason), head },
      excerpts: new Map(),
      offerEdits: false,
    },
    place,
    admission,
  );
}

/** A run with no review still reports what is open, so that `--fail-on` cannot be passed by running again. */
function withStanding(printout: Printout, { memory }: Desk): Printout {
  const findings = memory.ledger.findings.map(({ diff: _, ...finding }) => finding);
  return {
    ...printout,
    result: { ...printout.result, findings, verdict: verdictOf(findings, "skipped") },
  };
}

function located(printout: Printout, { reader }: Workplace, admission: Admission): Printout {
  const pull = "case" in admission ? admission.case?.pull : undefined;
  const { forge, repo } = reader.address;
  const target: Result["target"] = pull
    ? { forge, repo, number: pull.number, url: pull.url }
    : null;
  return { ...printout, result: { ...printout.result, target } };
}
