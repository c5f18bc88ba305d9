import type { Change } from "../core/change.ts";
import { hunkRanges, overlaps } from "../core/diff.ts";
import type { Finding } from "../core/finding.ts";
import type { Entry } from "../core/ledger.ts";
import type { Plan } from "../core/plan.ts";
import type { Report } from "../core/report.ts";
import type { Result } from "../core/result.ts";
import { digestOfFile } from "../core/reviewed.ts";

/** What the next round is to know of this one. */
export function memoryOf(change: Change, result: Result, report: Report): Plan["memory"] {
  const { history } = change.snapshot;
  const seen = new Set(
    result.files.filter(({ reviewed }) => reviewed === "model").map(({ path }) => path),
  );
  const entryOf = (finding: Finding): Entry => {
    const before = history.findings.find(({ id }) => id === finding.id);
    const file = change.file(finding.path);
    const isOnDiff =
      file &&
      hunkRanges(file, finding.side).some((hunk) =>
        overlaps(hunk, { start: finding.line, end: finding.end_line }),
      );
    const wasJudged = finding.state === "open" && result.status === "complete";
    const diff = before && !wasJudged ? before.diff : isOnDiff ? digestOfFile(file) : null;
    return { ...finding, state: finding.state === "new" ? "open" : finding.state, diff };
  };
  const sawAll = change.pending.length === change.reviewable.length;
  return {
    // A run that saw nothing has nothing to add, and must not take away what is known.
    reviewed: seen.size > 0 ? change.coverage.after(seen, report.policy) : history.reviewed,
    findings: result.findings.map(entryOf),
    // A later round describes only its own part.
    summary: sawAll ? result.summary : history.summary || result.summary,
  };
}
