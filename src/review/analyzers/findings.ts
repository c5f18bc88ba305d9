// Makes findings of the results that a change brings in. A rule that floods gets one for all.

import type { Change } from "../../core/change/change.ts";
import { overlaps } from "../../core/change/diff.ts";
import type { MaskedFile } from "../../core/change/masked-file.ts";
import { isNotebook } from "../../core/change/notebook.ts";
import { groupBy, unique } from "../../core/collections.ts";
import { type Candidate, MAX_LENGTH } from "../../core/findings/finding.ts";
import { SEVERITIES } from "../../core/findings/severity.ts";
import { floodTitle, isFlood, isSameToolFinding } from "../../core/findings/tool-findings.ts";
import type { ToolResult } from "../../core/formats/tool-runs.ts";
import { oneLine } from "../../core/text/escape.ts";
import { clip, clipBetweenWords, compareText, plural } from "../../core/text/text.ts";
import { FOUND_BY_CHECK } from "../checks/check.ts";
import { ChangedLines } from "./changed-lines.ts";

/** More results of one rule than this are a flood. */
const MAX_PER_RULE = 5;
/** Past this many rules, all the others of a tool count as one flood. */
const MAX_RULES = 20;
/** How many of a flood's places are named, and how many of its messages. */
const MAX_PLACES = 30;
const MAX_EXAMPLES = 5;
const MAX_RULE_LENGTH = 80;
const WITHHELD = "A result on a line that holds a secret";

/** A result with the line on which it is reported. */
type Placed = ToolResult & { line: number | null };

export async function findingsOf(
  change: Change,
  tool: string,
  results: readonly ToolResult[],
): Promise<Candidate[]> {
  const byRule = [...groupBy(broughtIn(change, results), ({ rule }) => rule)];
  const rest = byRule.slice(MAX_RULES).flatMap(([, group]) => group);
  const findings: Candidate[] = [];
  for (const [rule, group] of [...byRule.slice(0, MAX_RULES), ["", rest] as const]) {
    const check = await checkOf(change, tool, rule);
    const first: Candidate[] = [];
    for (const result of group.slice(0, MAX_PLACES))
      first.push(await toFinding(change, check, result));
    findings.push(...grouped(change, check, first, group.length));
  }
  return findings;
}

/** The results on added lines, and those that are known to be new, each once and the most severe first. */
function broughtIn(change: Change, results: readonly ToolResult[]): Placed[] {
  const changed = new ChangedLines(change);
  const placed = results.flatMap((given): Placed[] => {
    const { path } = given;
    const setAside = change.file(path)?.setAside?.reason;
    if (change.isExcused(path) || /^(generated|minified|filtered out .*)$/.test(setAside ?? ""))
      return [];
    // In a notebook, tools count lines within a cell.
    const result = isNotebook(path) ? { ...given, lines: null } : given;
    const added = changed.firstAddedIn(result);
    if (added === undefined && !result.isNew && !changed.beginsInNewCode(result)) return [];
    return [{ ...result, line: added ?? result.lines?.start ?? null }];
  });
  const distinct = new Map(
    placed.map((item) => [JSON.stringify([item.path, item.line, item.rule, item.message]), item]),
  );
  return [...distinct.values()].sort(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      compareText(a.path, b.path) ||
      (a.line ?? 0) - (b.line ?? 0),
  );
}

async function checkOf(change: Change, tool: string, rule: string): Promise<string> {
  const own = rule.startsWith(`${tool}/`) ? rule.slice(tool.length + 1) : rule;
  const name = await safeText(change, own, MAX_RULE_LENGTH);
  return name ? `${tool}/${name.replace(/[\s`]/g, "-")}` : tool;
}

async function toFinding(change: Change, check: string, result: Placed): Promise<Candidate> {
  const { path, severity } = result;
  const source = result.line === null ? undefined : await sourceOf(change, path);
  const quote = source?.lines[(result.line ?? 0) - 1];
  const line = quote === undefined ? null : result.line;
  // A scanner repeats what it has found, and out of its line that may no longer look like a secret.
  const showsSecret = source?.secrets.some(
    (secret) => result.lines && overlaps(secret, result.lines),
  );
  const text = showsSecret
    ? WITHHELD
    : await safeText(change, result.message, MAX_LENGTH.message / 2);
  // With no line, a finding is known from round to round by its title alone.
  const title = clip(`${line === null ? `${path}: ` : ""}${text || check}`, MAX_LENGTH.title - 1);
  const isCut = title.endsWith("…");
  return {
    ...FOUND_BY_CHECK,
    path,
    line,
    side: line === null ? null : "RIGHT",
    quote: quote ?? "",
    severity,
    category: result.isSecurity
      ? "security"
      : severity === "major"
        ? "correctness"
        : "maintainability",
    title,
    message: `${isCut ? `${asSentence(text)} ` : ""}Reported by \`${check}\`.`,
    check,
  };
}

/** The text in which the gate will look for the quote. */
async function sourceOf(change: Change, path: string): Promise<MaskedFile | undefined> {
  const reading = await change.raw.read(path);
  return reading && "source" in reading ? reading.source : change.source(path);
}

/** A tool's text as one printable line, with no secret in it. */
async function safeText({ scanner }: Change, text: string, length: number): Promise<string> {
  return clip(oneLine(await scanner.mask(clipBetweenWords(text, 8 * length))), length);
}

/**
 * Makes one finding of a flood, given its `first` findings. What an earlier round has posted keeps its form,
 * or it would count as fixed and be said again.
 */
function grouped(change: Change, check: string, first: Candidate[], count: number): Candidate[] {
  const earlier = change.snapshot.priorReview.findings.filter(
    (entry) => entry.check === check && entry.state !== "fixed",
  );
  const posted = first.filter((finding) =>
    earlier.some(
      (entry) =>
        entry.path === finding.path &&
        entry.quote === clip(finding.quote, MAX_LENGTH.quotedLine) &&
        isSameToolFinding(entry, finding),
    ),
  );
  const [lead, ...others] = first.filter((finding) => !posted.includes(finding));
  const left = count - posted.length;
  if (!lead || (left <= MAX_PER_RULE && !earlier.some(isFlood))) return first;
  const examples = unique([lead, ...others].map(({ title }) => asSentence(title))).slice(
    0,
    MAX_EXAMPLES,
  );
  const flood: Candidate = {
    ...lead,
    title: floodTitle(check),
    message: `The change brings in ${plural(left, "result")} of \`${check}\`, such as: ${examples.join(" ")}`,
    also_at: others.map(({ path, line, quote }) => ({ path, line, quote })),
  };
  return [...posted, flood];
}

function asSentence(text: string): string {
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}
