// Finds the dead jobs whose work a later job has done, so that they need no retry.

import { CARRIED_OUT_PATTERN } from "../../../app/pull-request/carried-out.ts";
import { ALREADY_REVIEWED } from "../../../app/pull-request/views.ts";
import type { RunRecord } from "../records.ts";
import { decodeJob, type ServerJob } from "../server-job.ts";
import { query, type Sql } from "./database.ts";
import { laneOf } from "./queue.ts";

const PLAIN_REVIEW = /^\/([\w-]+\s+)?review$/;

/** A job that is done, with the record of its run. */
interface DoneJob {
  job: ServerJob;
  runId: string;
  record: RunRecord;
}

/** Marks them as merged into the job that is done. Its run must be stored by now. */
export async function replaceDeadJobs(sql: Sql, done: DoneJob): Promise<void> {
  if (!hasDoneWork(done.record) && !isCarriedOut(done.record)) return;
  const dead = await query<{ id: string; work: string; isSameHead: boolean | null }>(sql)`
    SELECT events.id, work,
      runs.head = (SELECT head FROM assay.runs WHERE id = ${done.runId}) AS "isSameHead"
    FROM assay.events LEFT JOIN assay.runs ON runs.id = run_id
    WHERE events.lane = ${laneOf(done.job)} AND state = 'dead'`;
  const ids = dead
    .filter(({ work, isSameHead }) => isReplaced(decodeJob(work), done, isSameHead === true))
    .map(({ id }) => id);
  if (ids.length > 0)
    await query(sql)`UPDATE assay.events SET state = 'merged'
      WHERE id = ANY(${ids}::text[]::uuid[]) AND state = 'dead'`;
}

/** A review that finds its head reviewed has done its work too: a job can die after it has posted. */
function hasDoneWork({ kind, status, reason }: RunRecord): boolean {
  // A sweep that finds nothing due is `skipped`.
  if (kind === "sweep") return true;
  return ["complete", "checks-only", "partial"].includes(status) || reason === ALREADY_REVIEWED;
}

function isCarriedOut({ reason }: RunRecord): boolean {
  return CARRIED_OUT_PATTERN.test(reason ?? "");
}

function isReplaced(
  { payload }: ServerJob,
  { job, record }: DoneJob,
  isSameHead: boolean,
): boolean {
  // A command that makes no review has a result of that kind too.
  const isReviewed = record.kind === "review" && hasDoneWork(record);
  switch (payload.kind) {
    // Each of these would review the newest head, whichever head it came for.
    case "opened":
    case "ready":
    case "push":
    case "call":
      return isReviewed;
    case "dispatch":
      return payload.isRework ? record.kind === "fix" : isReviewed;
    case "fix":
      return record.kind === "fix";
    case "sweep-repository":
      return record.kind === "sweep";
    case "comment": {
      const command = payload.body.trim();
      const isRepeated = job.payload.kind === "comment" && job.payload.body.trim() === command;
      return isRepeated || (isReviewed && isSameHead && PLAIN_REVIEW.test(command));
    }
    default:
      return false;
  }
}
