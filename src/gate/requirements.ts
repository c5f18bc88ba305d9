// The checklist, and the findings that stand for its unmet items.

import type { Change } from "../core/change.ts";
import {
  digestOfTask,
  isChecklistCurrent,
  proofIn,
  stillMet,
  UNPROVEN,
} from "../core/checklist.ts";
import type { Finding } from "../core/finding.ts";
import { isBlocking, LONGEST } from "../core/finding.ts";
import type { Report } from "../core/report.ts";
import type { Assignment, CheckedItem, Checklist, ItemRuling } from "../core/requirements.ts";
import type { Severity } from "../core/severity.ts";
import { isAtLeast } from "../core/severity.ts";
import { clip } from "../core/text.ts";

const SEVERITY_OF: Partial<Record<CheckedItem["status"], Severity>> = {
  missing: "major",
  partly_met: "minor",
};
const MOST_NOTES = 10;

export async function gateRequirements(
  change: Change,
  report: Report,
): Promise<{ checklist: Checklist | null; findings: Finding[] }> {
  const { requirements, history } = change.snapshot;
  if (!requirements || change.snapshot.files.length === 0) return { checklist: null, findings: [] };
  const earlier = history.findings
    .filter(({ task }) => task !== undefined)
    .map(({ diff: _, ...finding }): Finding => finding);
  const { assignment } = requirements;
  // What an earlier round found missing stays so: an outage must not turn the check green.
  const unchecked = (reason: string): { checklist: Checklist; findings: Finding[] } => ({
    checklist: {
      status: "not_checked",
      reason,
      task: assignment?.task ?? null,
      items: [],
      out_of_scope: [],
    },
    findings: earlier,
  });
  if (!assignment) return unchecked(requirements.problem ?? "");
  if (history.requirements && isChecklistCurrent(change))
    return { checklist: history.requirements.checklist, findings: earlier };
  const judgement = report.requirements;
  if (assignment.items.length > 0 && judgement?.failure !== null) {
    const silence = report.with_model ? "no model judged them" : "no model was named";
    return unchecked(judgement?.failure ?? report.failure ?? silence);
  }
  if (assignment.items.length > 0 && judgement?.task !== digestOfTask(change.snapshot))
    return unchecked("the task was edited during the review");
  const items = await checkItems(change, assignment, judgement?.rulings ?? [], earlier);
  const notes: Checklist["out_of_scope"] = [];
  const carried =
    change.coverage.carriesOver && !judgement?.rulings.length
      ? history.requirements?.checklist
      : judgement;
  for (const { path: claimed, note } of carried?.out_of_scope.slice(0, MOST_NOTES) ?? []) {
    const path = change.file((await change.resolve(claimed)) ?? "")?.path;
    if (path && !notes.some((other) => other.path === path)) notes.push({ path, note });
  }
  const findings = items.flatMap((item) => {
    const known = earlier.find(({ id }) => id === item.id);
    const isUpheld = judgement?.rulings.some(({ id, upheld }) => id === item.id && upheld) === true;
    const fresh = findingFor(change, assignment.task.key, item, isUpheld);
    if (!known) return fresh ?? [];
    if (known.state === "dismissed") return known;
    return { ...(fresh ?? known), state: fresh ? ("open" as const) : ("fixed" as const) };
  });
  return {
    checklist: {
      status: "checked",
      reason: null,
      task: assignment.task,
      items,
      out_of_scope: notes,
    },
    findings,
  };
}

async function checkItems(
  change: Change,
  { items }: Assignment,
  rulings: readonly ItemRuling[],
  earlier: readonly Finding[],
): Promise<CheckedItem[]> {
  const settled = await stillMet(change);
  const checked: CheckedItem[] = [];
  for (const { id, kind, text } of items) {
    const ruling = rulings.find((other) => other.id === id);
    const evidence = await proofIn(change, ruling?.evidence ?? []);
    const isUnproven = ruling?.status === "met" && evidence.length === 0;
    const status = !ruling || isUnproven ? "not_judgeable" : ruling.status;
    const note = isUnproven ? UNPROVEN : (ruling?.note ?? "The model did not rule on it.");
    const open =
      status === "not_judgeable" &&
      earlier.find((finding) => finding.id === id && finding.state === "open");
    const item: CheckedItem = { id, kind, text: clip(text, LONGEST.note), status, note, evidence };
    checked.push(
      settled.find((other) => other.id === id) ??
        (open
          ? {
              ...item,
              status: isBlocking(open) ? "missing" : "partly_met",
              note: "Nothing shows that this has changed.",
            }
          : item),
    );
  }
  return checked;
}

/** What is missing has no line, so it stands at the top of the first file, and is shown in the checklist. */
function findingFor(
  change: Change,
  task: string,
  item: CheckedItem,
  isUpheld: boolean,
): Finding | undefined {
  const severity = SEVERITY_OF[item.status];
  if (!severity || !isAtLeast(severity, change.snapshot.policy.severity_threshold))
    return undefined;
  const [place] = item.evidence;
  const lack =
    item.status === "partly_met"
      ? "Partly met"
      : item.kind === "constraint"
        ? "Not kept"
        : "Missing";
  return {
    id: item.id,
    state: "new",
    path: place?.path ?? (change.reviewable[0] ?? change.snapshot.files[0])?.path ?? "",
    line: place?.line ?? 1,
    end_line: place?.line ?? 1,
    side: place?.side ?? "RIGHT",
    quote: place?.quote ?? "",
    severity,
    category: "requirements",
    title: clip(`${lack}: ${item.text}`, LONGEST.title),
    message: item.note,
    suggestion: null,
    confidence: isUpheld ? 0.9 : 0.6,
    source: "model",
    proof: isUpheld ? "verified" : "unverified",
    evidence: [],
    fix: null,
    placement: "summary",
    dismissal: null,
    task,
  };
}
