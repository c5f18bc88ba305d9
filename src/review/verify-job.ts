import * as z from "zod";
import verifyPrompt from "../../prompts/verify.md?raw";
import taskPrompt from "../../prompts/verify-task.md?raw";
import type { Answer, Job } from "../agent/job.ts";
import type { Anchor, Anchored } from "../core/anchor.ts";
import type { Change } from "../core/change.ts";
import { groupBy, isRecord, unique } from "../core/collections.ts";
import { changedLines, type DiffLine, existsOn, numberOn } from "../core/diff.ts";
import { blocksOf, renderBlocks, renderRow, unchangedRows } from "../core/diff-view.ts";
import { LONGEST } from "../core/finding.ts";
import { textAt } from "../core/source.ts";
import { clip } from "../core/text.ts";
import { toParameters } from "../core/tool.ts";
import { type Brief, joinSections } from "./brief.ts";

export interface Ruling {
  isReal: boolean;
  reason: string;
  /** The index of another claim of the same job. */
  sameAs?: number;
}

// The reason comes first, so that the ruling follows from it.
const replySchema = z.object({
  verdicts: z.array(
    z.object({
      id: z.string(),
      reason: z.string().optional(),
      is_real: z.boolean(),
      same_as: z.string().optional(),
    }),
  ),
});

const SUBMIT_VERDICTS: Job<unknown>["submit"] = {
  name: "submit_verdicts",
  description: "Give your rulings, and end the job.",
  parameters: toParameters(replySchema),
  listField: "verdicts",
  template:
    '{"verdicts": [{"id": "f1", "reason": string, "is_real": boolean, "same_as"?: string}]}',
};

/** The verifier gets the code and the claims, but not the finder's reasoning or confidence. */
export async function verifyJob(
  brief: Brief,
  claims: readonly Anchored[],
  rowsAround: number,
  splittable: boolean,
): Promise<Job<Map<number, Ruling>>> {
  const byFile = groupBy(
    claims.map((claim) => claim.anchor),
    (anchor) => anchor.path,
  );
  const code: string[] = [];
  for (const [path, anchors] of byFile)
    code.push(await codeAround(brief.change, path, anchors, rowsAround));
  return {
    system: joinSections(verifyPrompt, brief.guidance.textFor([...byFile.keys()])),
    prompt: joinSections(
      ...code,
      claims.map((claim, index) => renderClaim(brief.change, claim, index)).join("\n"),
      taskPrompt,
    ),
    tools: brief.tools,
    submit: SUBMIT_VERDICTS,
    budgetShare: 1,
    splittable,
    async read(answer): Promise<Answer<Map<number, Ruling>>> {
      const entries =
        isRecord(answer) && Array.isArray(answer.verdicts) ? answer.verdicts : undefined;
      const rulings = readRulings(entries ?? [], claims.length);
      const isUnreadable = !entries || (entries.length > 0 && rulings.size === 0);
      return isUnreadable
        ? { problem: "no verdict has a claim's id and is_real" }
        : { value: rulings };
    },
  };
}

function renderClaim(
  change: Change,
  { candidate, anchor, evidence }: Anchored,
  index: number,
): string {
  const file = change.file(anchor.path);
  const changed = file
    ? changedLines(file, anchor.side).map((row) => numberOn(anchor.side, row))
    : [];
  const isTouched = changed.some((line) => line >= anchor.start && line <= anchor.end);
  return JSON.stringify({
    id: `f${index + 1}`,
    file: anchor.path,
    line: anchor.start,
    side: anchor.side === "LEFT" ? "LEFT" : undefined,
    code: clip(textAt(anchor.source, anchor).trim(), LONGEST.quotedLine),
    note: isTouched ? undefined : "Unchanged code: real only if the change makes it fail.",
    title: candidate.message.startsWith(candidate.title) ? undefined : candidate.title,
    claim: candidate.message,
    evidence:
      evidence.length > 0
        ? evidence.map((e) => ({ ...e, quote: clip(e.quote, LONGEST.quotedLine) }))
        : undefined,
  });
}

/** The diff near the anchors, and plain lines for an anchor that is far from any change. */
async function codeAround(
  change: Change,
  path: string,
  anchors: Anchor[],
  reach: number,
): Promise<string> {
  const file = change.file(path);
  const blocks = file && !file.setAside ? await blocksOf(change, file, reach) : [];
  const isOn = (anchor: Anchor, row: DiffLine): boolean =>
    existsOn(anchor.side, row) && numberOn(anchor.side, row) === anchor.start;
  const isNear = (row: DiffLine): boolean =>
    anchors.some((anchor) => Math.abs(numberOn(anchor.side, row) - anchor.start) <= reach);

  const near = blocks.flatMap((block) => {
    const start = block.rows.findIndex(isNear);
    if (start < 0) return [];
    const rows = block.rows.filter(isNear).map((row) => ({ ...row, text: clip(row.text, 1000) }));
    return { ...block, heading: start === 0 ? block.heading : "", rows };
  });
  const far = anchors.filter(
    (anchor) => !near.some(({ rows }) => rows.some((row) => isOn(anchor, row))),
  );
  const plain = far.map(({ source, start }) => {
    const rows = unchangedRows(source, start - reach, start + reach).map(renderRow);
    return [`<file path=${JSON.stringify(path)}>`, ...rows, "</file>"].join("\n");
  });
  return joinSections(renderBlocks(change, near), ...unique(plain));
}

function readRulings(entries: readonly unknown[], count: number): Map<number, Ruling> {
  const indexOf = (id: unknown): number | undefined => {
    const number = Number(/^f?(\d+)$/i.exec(String(id).trim())?.[1]);
    return number >= 1 && number <= count ? number - 1 : undefined;
  };
  const rulings = new Map<number, Ruling>();
  for (const entry of entries.filter(isRecord)) {
    const index = indexOf(entry.id);
    const word = String(entry.is_real).toLowerCase();
    if (index === undefined || rulings.has(index) || !["true", "false"].includes(word)) continue;
    const reason = typeof entry.reason === "string" ? entry.reason : "";
    rulings.set(index, { isReal: word === "true", reason, sameAs: indexOf(entry.same_as) });
  }
  return rulings;
}
