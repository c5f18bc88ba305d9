import { createHash } from "node:crypto";
import type { Anchor, Anchored } from "../core/anchor.ts";
import type { Change } from "../core/change.ts";
import { contains, hunkRanges } from "../core/diff.ts";
import { type Finding, LONGEST } from "../core/finding.ts";
import type { GraphResources } from "../core/graph-resources.ts";
import type { Excerpt } from "../core/plan.ts";
import { squash } from "../core/quote-search.ts";
import { textAt } from "../core/source.ts";
import { clip } from "../core/text.ts";
import { applicableFix } from "./fix.ts";

export interface Placed {
  findings: Finding[];
  excerpts: Map<string, Excerpt>;
  movedToSummary: number;
  capped: number;
}

const EXCERPT_MARGIN = 2;
const MOST_QUOTED_LINES = 20;

/** Gives ranked claims their ids and their places: inline while the diff and the cap allow. */
export async function placeFindings(
  change: Change,
  ranked: readonly Anchored[],
  resources: GraphResources,
): Promise<Placed> {
  const placed: Placed = { findings: [], excerpts: new Map(), movedToSummary: 0, capped: 0 };
  const ids = idsOf(ranked);
  let inlineLeft = change.snapshot.policy.max_comments;
  for (const claim of ranked) {
    const { candidate, anchor } = claim;
    const id = ids.get(claim) ?? "";
    const inDiff = isInDiff(change, anchor);
    const inline = inDiff && inlineLeft-- > 0;
    if (!inDiff) placed.movedToSummary++;
    else if (!inline) placed.capped++;

    const finding: Finding = {
      id,
      state: "new",
      path: anchor.path,
      line: anchor.start,
      end_line: anchor.end,
      side: anchor.side,
      quote: shortQuote(textAt(anchor.source, anchor)),
      severity: candidate.severity,
      category: candidate.category,
      title: candidate.title,
      message: candidate.message,
      suggestion: candidate.suggestion,
      confidence: candidate.confidence,
      source: candidate.source,
      proof: candidate.proof,
      evidence: claim.evidence.map((item) => ({ ...item, quote: shortQuote(item.quote) })),
      fix: await applicableFix(claim, resources),
      placement: inline ? "inline" : "summary",
    };
    placed.findings.push(finding);
    placed.excerpts.set(id, excerptOf(anchor, finding));
  }
  return placed;
}

/** Forges refuse a comment unless one hunk holds all of its lines. */
function isInDiff(change: Change, anchor: Anchor): boolean {
  const file = change.file(anchor.path);
  return (
    !!file && !file.binary && hunkRanges(file, anchor.side).some((hunk) => contains(hunk, anchor))
  );
}

/** From the code, not its line or the wording. Findings on equal code are numbered down the file. */
function idsOf(claims: readonly Anchored[]): Map<Anchored, string> {
  const seen = new Map<string, number>();
  const inFileOrder = claims.toSorted((a, b) => a.anchor.start - b.anchor.start);
  return new Map(
    inFileOrder.map((claim) => {
      const { anchor, candidate } = claim;
      const key = [
        anchor.path,
        anchor.side,
        candidate.category,
        squash(textAt(anchor.source, anchor)),
      ].join("\0");
      const ordinal = seen.get(key) ?? 0;
      seen.set(key, ordinal + 1);
      return [claim, createHash("sha256").update(`${key}\0${ordinal}`).digest("hex").slice(0, 8)];
    }),
  );
}

function shortQuote(code: string): string {
  const lines = code.split("\n").slice(0, MOST_QUOTED_LINES);
  return lines.map((line) => clip(line, LONGEST.quotedLine)).join("\n");
}

function excerptOf({ source }: Anchor, { line, end_line, fix }: Finding): Excerpt {
  let start = Math.min(line, fix?.start_line ?? line);
  let end = Math.max(end_line, fix?.end_line ?? end_line);
  for (let step = 0; step < EXCERPT_MARGIN; step++) {
    if (source.lines[start - 2] !== undefined) start--;
    if (source.lines[end] !== undefined) end++;
  }
  const lines = Array.from(source.lines.slice(start - 1, end), (text) =>
    clip(text ?? "", LONGEST.quotedLine),
  );
  return { start, lines };
}
