// What the checklist of an earlier round is still good for, and what counts as proof in one.

import { locate } from "./anchor.ts";
import type { Change } from "./change.ts";
import { isSource } from "./file-kinds.ts";
import type { CheckedItem, ItemRuling } from "./requirements.ts";
import { digest, digestOfChange } from "./reviewed.ts";
import type { Snapshot } from "./snapshot.ts";

const COMMENT_LINE = /^\s*(\/\/|\/\*|\*(\s|\/|$)|#(\s|#|$)|--\s|<!--|"""|''')/;
const LONGEST_QUOTE = 160;

export function digestOfTask({ requirements }: Snapshot): string {
  const { task, parts, items } = requirements?.assignment ?? {};
  return digest(9, task, parts, items);
}

/** Whether the last checklist was made from this very task and change, or none is called for. */
export function isChecklistCurrent({ snapshot }: Change): boolean {
  const { history, requirements, wishes } = snapshot;
  const last = history.requirements;
  if (!requirements || !last) return !requirements && !last;
  if (!requirements.assignment) return last.checklist.reason === requirements.problem;
  return (
    !wishes.full &&
    last.checklist.status === "checked" &&
    last.task === digestOfTask(snapshot) &&
    last.change === digestOfChange(snapshot)
  );
}

/** Criteria whose proof stands in files that no push has touched, so that a model's whim cannot undo them. */
export async function stillMet(change: Change): Promise<CheckedItem[]> {
  const { history } = change.snapshot;
  const last = history.requirements;
  if (!change.coverage.carriesOver || last?.task !== digestOfTask(change.snapshot)) return [];
  if (change.coverage.hasLostHunks()) return [];
  const kept: CheckedItem[] = [];
  for (const item of last.checklist.items) {
    const isTouched = item.evidence.some(({ path }) => change.pending.some((f) => f.path === path));
    // New code anywhere can break a constraint.
    if (item.status !== "met" || item.kind === "constraint" || isTouched) continue;
    const evidence = await proofIn(change, item.evidence);
    if (evidence.length > 0) kept.push({ ...item, evidence });
  }
  return kept;
}

/** The quotes that are really there, and are code: a comment only claims that something is done. */
export async function proofIn(
  change: Change,
  claims: ItemRuling["evidence"],
): Promise<CheckedItem["evidence"]> {
  const proof: CheckedItem["evidence"] = [];
  for (const claim of claims.slice(0, 3)) {
    const anchor = claim.quote.trim() ? await locate(change, claim) : undefined;
    if (!anchor) continue;
    const { path, side, start, end, source } = anchor;
    const lines = source.lines.slice(start - 1, end);
    const at = lines.findIndex(
      (text = "") => /\p{L}/u.test(text) && !(isSource(path) && COMMENT_LINE.test(text)),
    );
    const quote = lines[at]?.trim().slice(0, LONGEST_QUOTE);
    if (quote) proof.push({ path, line: start + at, side, quote });
  }
  return proof;
}

export const UNPROVEN = "It was said to be met, but with no quote of code that is there.";
