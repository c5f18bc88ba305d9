// What the server has heard of already, which the catch-up must not queue again.

import { likelyVerb } from "../../../pull-request/commands/parse.ts";
import { decodeJob, type ServerJob } from "../server-job.ts";
import { query } from "./database.ts";
import type { ServerStore } from "./store.ts";

/**
 * Names what a job answers on the forge, whether a webhook or the catch-up brought it. A lane takes
 * one job for each comment and issue. Gitea does not say which reply in a thread was written, so
 * such a job stands for all that its actor has replied so far. These names are stored.
 */
export function sourceOf({ payload }: Pick<ServerJob, "payload">): string | undefined {
  if (payload.kind === "issue") return "issue";
  if (payload.kind !== "comment" && payload.kind !== "thread") return undefined;
  return payload.id === undefined ? `replies ${payload.actor.login}` : `comment ${payload.id}`;
}

/** Gives the sources of a lane's jobs, each with the time at which it last came in. */
export async function sourcesIn(
  { database }: ServerStore,
  lane: string,
): Promise<Map<string, Date>> {
  const rows = await query<{ source: string; at: Date }>(database)`
    SELECT source, max(received_at) AS at FROM assay.events
    WHERE lane = ${lane} AND source IS NOT NULL GROUP BY source`;
  return new Map(rows.map(({ source, at }) => [source, at]));
}

interface HeadHistory {
  /** The server has seen some head of the pull request. */
  isKnown: boolean;
  /** This head is queued, reviewed or given up. */
  isCovered: boolean;
  /** When a job of the pull request was last given up. */
  givenUpAt: Date | null;
}

export async function lookUpHead(
  { database }: ServerStore,
  lane: string,
  head: string,
): Promise<HeadHistory> {
  // A push that was merged into another job shares the fate of that one.
  const [past] = await query<HeadHistory>(database)`
    WITH given_up AS (
      SELECT max(due_at) AS at FROM assay.events
      WHERE lane = ${lane} AND state IN ('dead', 'discarded'))
    SELECT at AS "givenUpAt",
      EXISTS (SELECT FROM assay.events WHERE lane = ${lane} AND head IS NOT NULL) AS "isKnown",
      EXISTS (SELECT FROM assay.events WHERE lane = ${lane} AND head = ${head}
        AND (state IN ('waiting', 'running', 'dead', 'discarded')
          OR state = 'merged' AND received_at < given_up.at)) AS "isCovered"
    FROM given_up`;
  const runs = await query<{ status: string; work: string | null }>(database)`
    SELECT status, work FROM assay.runs LEFT JOIN assay.events ON events.id = event_id
    WHERE runs.lane = ${lane} AND runs.head = ${head} AND kind = 'review' AND status <> 'skipped'`;
  // A job that is done keeps no `work`, and then its last run tells what came of it.
  const isReviewed = runs.some(
    ({ status, work }) => status !== "failed" || (work && asksForReview(decodeJob(work))),
  );
  const history = past as HeadHistory;
  return { ...history, isCovered: history.isCovered || isReviewed };
}

/** A question or another command that fails is stored as a failed review too, though it tried none. */
function asksForReview({ payload }: ServerJob): boolean {
  if (payload.kind === "comment") return likelyVerb(payload.body) === "review";
  return payload.kind !== "thread";
}

/** Gives the keys of the repositories that have sent anything. */
export async function knownRepositories({ database }: ServerStore): Promise<string[]> {
  const rows = await query<{ repository: string }>(database)`
    SELECT DISTINCT repository FROM assay.events`;
  return rows.map(({ repository }) => repository);
}

/** Tells when the repository's last whole catch-up began. */
export async function caughtUpAt(
  { database }: ServerStore,
  repository: string,
): Promise<Date | undefined> {
  const [mark] = await query<{ reached_at: Date }>(database)`
    SELECT reached_at FROM assay.catch_ups WHERE repository = ${repository}`;
  return mark?.reached_at;
}

export async function markCaughtUp(
  { database }: ServerStore,
  repository: string,
  reachedAt: Date,
): Promise<void> {
  await query(database)`
    INSERT INTO assay.catch_ups VALUES (${repository}, ${reachedAt.toISOString()})
    ON CONFLICT (repository) DO UPDATE SET reached_at = excluded.reached_at`;
}
