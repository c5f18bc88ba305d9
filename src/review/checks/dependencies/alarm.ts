// Turns what a check of dependencies has noticed into findings and doubts, each on a line.

import type { Change } from "../../../core/change/change.ts";
import { changedLines, type DiffLine } from "../../../core/change/diff.ts";
import { groupBy, unique } from "../../../core/collections.ts";
import type { Candidate } from "../../../core/findings/finding.ts";
import { SEVERITIES } from "../../../core/findings/severity.ts";
import { oneLine } from "../../../core/text/escape.ts";
import { MASK } from "../../../core/text/secrets.ts";
import { clip } from "../../../core/text/text.ts";
import { type CheckResult, FOUND_BY_CHECK } from "../check.ts";

/** Something that a check has noticed about one package. */
export interface Alarm extends Pick<Candidate, "severity" | "category" | "title" | "message"> {
  suggestion: string;
  name: string;
  /** The files that may show it, the likeliest first. */
  files: string[];
  /** Texts that its line may hold, the most telling first. Failing those, the name is looked for. */
  clues: string[];
  /** What would make it right. With this it is a doubt for the model, and no finding. */
  unless?: string;
}

/** Of one check's findings in one file, so many are shown. The last then stands for the rest too. */
const MAX_PER_FILE = 5;
const MAX_IN_ALL = 50;
const MAX_NAMED = 20;
/** How many lines below a package's name its entry may reach. */
const ENTRY_LINES = 12;
/** How many lines are shown on each side of a finding's. */
const MARGIN = 2;
const CREDENTIAL = /:\/\/(?!git@)[^\s/"@]{1,500}@|[?&][\w-]{0,20}(token|key|sig|auth|secret|pass)/i;

/** Shows a name, a version or a host from a file as code in a sentence. */
export function code(text: string | undefined): string {
  return `\`${clip(oneLine(text ?? "").replaceAll("`", "'"), 120)}\``;
}

export async function reportAlarms(
  change: Change,
  alarms: Alarm[],
): Promise<Omit<CheckResult, "missed">> {
  const result: Omit<CheckResult, "missed"> = { findings: [], doubts: [] };
  // A lock file may list one package in several places.
  const same = groupBy(alarms, ({ title, files }) => `${title} ${files[0]}`);
  const ranked = [...same.values()]
    .flatMap(([first]) => first ?? [])
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  for (const ofKind of groupBy(ranked, ({ unless }) => unless === undefined).values()) {
    const byFile = [...groupBy(ofKind, ({ files }) => files[0]).values()];
    const shown = byFile.flatMap((inFile) => atMost(MAX_PER_FILE, inFile));
    for (const alarm of atMost(MAX_IN_ALL, shown)) {
      const { path, line, quote } = await locate(change, alarm);
      const { severity, category, title, message, suggestion, unless } = alarm;
      if (unless) {
        const text = await change.scanner.mask(`${title}, which is a defect unless ${unless}.`);
        result.doubts.push({ path, line: line ?? 1, text });
        continue;
      }
      const side = line === null ? null : "RIGHT";
      const words = { severity, category, title, message, suggestion };
      result.findings.push({ ...FOUND_BY_CHECK, path, line, side, quote, ...words });
    }
  }
  return result;
}

function atMost(count: number, alarms: Alarm[]): Alarm[] {
  const [last, ...rest] = alarms.slice(count - 1);
  if (!last || rest.length === 0) return alarms;
  const names = unique(rest.map(({ name }) => code(name)));
  const listed =
    names.slice(0, MAX_NAMED).join(", ") + (names.length > MAX_NAMED ? " and more" : "");
  const title = `${last.title} (and ${rest.length} more like it)`;
  const message = `${last.message} This check also reports ${listed}.`;
  return [...alarms.slice(0, count - 1), { ...last, title, message }];
}

/** Finds the added line that shows it best. With none, the finding is about the whole file. */
async function locate(
  change: Change,
  { files, name, clues }: Alarm,
): Promise<Pick<Candidate, "path" | "line" | "quote">> {
  const changed = files.filter((path) => change.file(path));
  for (const path of changed) {
    const reading = await change.raw.read(path);
    if (!reading || "unreadable" in reading) continue;
    const { lines } = reading.source;
    const line = bestLine(changedLines(reading.file, "RIGHT"), lines, name, clues);
    if (line === undefined) continue;
    // The scanner knows credentials by their shape, and one in an address may have none.
    const around = lines.slice(Math.max(0, line - 1 - MARGIN), line + MARGIN).join("\n");
    if (CREDENTIAL.test(around.replaceAll(`${MASK}@`, "/"))) return { path, line: null, quote: "" };
    return { path, line, quote: lines[line - 1] ?? "" };
  }
  return { path: changed[0] ?? files[0] ?? "", line: null, quote: "" };
}

function bestLine(
  added: DiffLine[],
  lines: readonly (string | undefined)[],
  name: string,
  clues: string[],
): number | undefined {
  // Maven writes the two halves of a name apart.
  const word = (name.split(":").at(-1) ?? name).toLowerCase();
  const names = (text = ""): boolean =>
    text
      .toLowerCase()
      .split(word)
      .some(
        (after, index, parts) =>
          index > 0 && !/^[\w-]/.test(after) && !/[\w-]/.test(parts[index - 1]?.at(-1) ?? ""),
      );
  const distanceToName = (line: number): number => {
    const above = lines.slice(Math.max(0, line - 1 - ENTRY_LINES), line).reverse();
    const distance = above.findIndex(names);
    return distance < 0 ? ENTRY_LINES + 1 : distance;
  };
  for (const clue of clues.filter(Boolean)) {
    const [nearest] = added
      .filter(({ text }) => text.includes(clue))
      .map(({ newLine }) => ({ line: newLine, distance: distanceToName(newLine) }))
      .sort((a, b) => a.distance - b.distance);
    if (nearest) return nearest.line;
  }
  return added.find(({ text }) => names(text))?.newLine;
}
