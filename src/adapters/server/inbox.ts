// How work enters the queue. An event is the record, and the job of the same id is its place in line.

import { randomUUID } from "node:crypto";
import { isChange, keyOf, type Work } from "../../core/work.ts";
import { query, type Sql } from "./database.ts";
import { EVENTS, type Store } from "./store.ts";

/** Work with either of these in common is the same work. */
export interface Identity {
  delivery: string;
  digest?: string;
}

export interface Place {
  id: string;
  repository: string;
  lane: string;
  turn: number;
}

export function laneOf(work: Omit<Work, "errand">): string {
  const { subject } = work;
  return `${keyOf(work)}${subject ? ` ${subject.kind} ${subject.number}` : ""}`;
}

/** Stores work for good. False if it was stored before. */
export function enqueue(store: Store, work: Work, identity: Identity): Promise<boolean> {
  return store.database.transaction((sql) => enqueueIn(sql, store, work, identity));
}

export async function enqueueIn(
  sql: Sql,
  store: Store,
  work: Work,
  { delivery, digest }: Identity,
): Promise<boolean> {
  const [repository, lane] = [keyOf(work), laneOf(work)];
  const change = isChange(work.errand) ? work.errand : undefined;
  // One change stands in for another only if it is admitted on the same grounds.
  const grounds = change && `${change.kind} ${change.actor.login} ${change.trusted}`;
  const delay = change ? store.settings.settle_seconds : 0;
  // Each repository's work takes consecutive turns, from the one that is being served. So they alternate.
  const [added] = await query<Place & { merged: string[] }>(sql)`
    WITH added AS (
      INSERT INTO assay.events (id, delivery, digest, repository, lane, work, grounds, head, due_at, turn)
      VALUES (${randomUUID()}, ${delivery}, ${digest}, ${repository}, ${lane}, ${JSON.stringify(work)},
        ${grounds}, ${change?.head}, now() + make_interval(secs => ${delay}),
        greatest(0,
          (SELECT max(turn) FROM assay.events WHERE run_id IS NOT NULL),
          (SELECT max(turn) + 1 FROM assay.events
            WHERE repository = ${repository} AND state IN ('waiting', 'running'))))
      ON CONFLICT DO NOTHING
      RETURNING id, repository, lane, turn
    ), merged AS (
      UPDATE assay.events SET state = 'merged'
      WHERE lane = ${lane} AND state = 'waiting' AND grounds = ${grounds} AND EXISTS (TABLE added)
      RETURNING id
    )
    SELECT *, ARRAY(SELECT id::text FROM merged) AS merged FROM added`;
  if (!added) return false;
  if (added.merged.length > 0) await store.boss.deleteJob(EVENTS, added.merged, { db: sql });
  await putInLine(sql, store, added, delay);
  return true;
}

export async function putInLine(
  sql: Sql,
  { boss, settings }: Store,
  { id, repository, lane, turn }: Place,
  delaySeconds = 0,
): Promise<void> {
  await boss.send(EVENTS, null, {
    db: sql,
    id,
    singletonKey: lane,
    group: { id: repository },
    priority: -turn,
    startAfter: delaySeconds,
    heartbeatSeconds: settings.lease_seconds,
    // The worker keeps the time itself. This is the longest that pg-boss takes.
    expireInSeconds: 86_000,
  });
}

/** Gives a dead event all its tries again. False if there is no such event. */
export function revive(store: Store, id: string): Promise<boolean> {
  return store.database.transaction(async (sql) => {
    const [place] = await query<Place>(sql)`
      UPDATE assay.events SET state = 'waiting', attempts = 0, note = NULL, due_at = now()
      WHERE id = ${id} AND state = 'dead' RETURNING id, repository, lane, turn`;
    if (place) await putInLine(sql, store, place);
    return place !== undefined;
  });
}

export async function discard({ database }: Store, id: string): Promise<boolean> {
  const rows = await query(database)`
    UPDATE assay.events SET state = 'done', work = '' WHERE id = ${id} AND state = 'dead' RETURNING id`;
  return rows.length > 0;
}

/** What a pull request's past says about a head that no delivery may have told of. */
export async function pastOf(
  { database }: Store,
  lane: string,
  head: string,
): Promise<{ isKnown: boolean; isCovered: boolean }> {
  const [past] = await query<{ isKnown: boolean; isCovered: boolean }>(database)`
    SELECT EXISTS (SELECT FROM assay.events WHERE lane = ${lane} AND head IS NOT NULL) AS "isKnown",
      EXISTS (SELECT FROM assay.events
        WHERE lane = ${lane} AND head = ${head} AND state IN ('waiting', 'running', 'dead'))
      OR EXISTS (SELECT FROM assay.runs
        WHERE lane = ${lane} AND head = ${head} AND kind = 'review' AND status <> 'skipped') AS "isCovered"`;
  return past ?? { isKnown: false, isCovered: false };
}

/** The keys of the repositories that have sent anything. */
export async function knownRepositories({ database }: Store): Promise<string[]> {
  const rows = await query<{ repository: string }>(database)`
    SELECT DISTINCT repository FROM assay.events`;
  return rows.map(({ repository }) => repository);
}
