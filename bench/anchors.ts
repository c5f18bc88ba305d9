// Real pull requests through the whole pipeline. A scripted model quotes their labelled lines
// untidily, with wrong line numbers. This measures placing, not the quality of a review.

import { calls, filesIn, reviewer, startEndpoint } from "../test/support/endpoint.ts";
import { gitBytes } from "../test/support/repo.ts";
import { cloneOf, randomFrom, readJsonLines } from "./data.ts";
import { assay } from "./measure.ts";
import { atLeast, show } from "./scoreboard.ts";

const DRAWS = 5;
const DRIFT = 10;

const DRESSES = [
  (lines) => lines.join("\n"),
  (lines) => lines.map((text) => text.trim()).join("\n"),
  (lines) => lines.map((text) => text.trim()).join(" "),
  (lines) => lines.map((text) => text.replaceAll("\t", "    ")).join("\r\n"),
  (lines, { marks }) => lines.map((text, i) => `${marks[i]}${text}`).join("\n"),
  (lines, { marks }) => lines.map((text, i) => `${marks[i]} ${text.trim()}`).join("\n"),
  (lines, { marks, line }) => lines.map((text, i) => `${line + i} ${marks[i]} ${text}`).join("\n"),
  (lines) => `\`\`\`\n${lines.join("\n")}\n\`\`\``,
  (lines) =>
    (lines.length > 6 ? [...lines.slice(0, 3), "...", ...lines.slice(-2)] : lines).join("\n"),
];

export async function anchors({ data, repos }) {
  const cases = readJsonLines(data, "pull-requests/cases.jsonl");
  const quotes = [];
  let [complete, labelCount] = [0, 0];
  for (const pull of cases) {
    const clone = cloneOf(repos, pull.repo);
    const labels = [...pull.expected, ...pull.rejected];
    labelCount += labels.length;
    const own = labels.flatMap((label, index) =>
      quotesOf(clone, pull, label, `${pull.id} ${index}`),
    );
    const { env } = await startEndpoint(scriptFor(own));
    const { result } = await assay(
      clone,
      ["review", `${pull.base_sha}..${pull.head_sha}`, "--token-budget", "100000000"],
      { env },
    );
    if (
      result.status === "complete" &&
      result.findings.length + result.dropped.length >= own.length
    )
      complete++;
    const placed = new Map(result.findings.map((finding) => [finding.title, finding]));
    quotes.push(
      ...own.map((quote) => ({ ...quote, landed: lands(quote, placed.get(quote.finding.title)) })),
    );
  }

  const share = (list) => (list.filter(({ landed }) => landed).length / list.length) * 100;
  const whole = quotes.filter(({ extent }) => extent === "whole");
  const twins = whole.filter(({ occurrences }) => occurrences > 1);
  atLeast("pull requests reviewed to the end", complete, cases.length);
  show(`labels that point at code, of ${labelCount}`, whole.length / DRAWS);
  atLeast(`quotes on the labelled line, of ${whole.length}`, share(whole), 98, "%");
  show(`of those that occur more than once in their file (${twins.length})`, share(twins), "%");
  show(
    "when only a label's first line is quoted",
    share(quotes.filter(({ extent }) => extent === "first")),
    "%",
  );
}

function lands({ start, side }, finding) {
  return finding?.line === start && finding.side === side;
}

/** Each finding goes to the first unit that shows its file, or to any unit if none will. */
function scriptFor(quotes) {
  let waiting = quotes.map(({ finding }) => finding);
  return (request) => {
    if (request.job === "verify") return reviewer()(request);
    const shown = filesIn(request);
    const isDue = ({ file }) =>
      shown.includes(file) || !request.prompt.includes(`${JSON.stringify(file)} (modified)`);
    const findings = waiting.filter(isDue);
    waiting = waiting.filter((finding) => !isDue(finding));
    return calls(["submit_findings", { findings }]);
  };
}

function quotesOf(clone, pull, { path, side, line_start, line_end }, seed) {
  const commit = side === "LEFT" ? pull.base_sha : pull.head_sha;
  const file = gitBytes(clone, "show", `${commit}:${path}`).toString().split(/\r?\n/);
  const labelled = file.slice(line_start - 1, line_end);
  const blankLead = labelled.findIndex((text) => text.trim());
  if (blankLead < 0) return [];
  const start = line_start + blankLead;
  const isChanged = changedLineTest(clone, pull, path, side);
  const random = randomFrom(seed);

  return ["whole", "first"].flatMap((extent) => {
    const lines = labelled.slice(blankLead, extent === "first" ? blankLead + 1 : undefined);
    const marks = lines.map((_, i) =>
      isChanged(start + i) ? { LEFT: "-", RIGHT: "+" }[side] : " ",
    );
    const occurrences = file.filter((_, at) =>
      lines.every((text, i) => file[at + i]?.trim() === text.trim()),
    ).length;
    return Array.from({ length: DRAWS }, () => {
      const line = Math.max(1, start + Math.floor(random() * (2 * DRIFT + 1)) - DRIFT);
      const code_quote = DRESSES[Math.floor(random() * DRESSES.length)](lines, { marks, line });
      // Words of its own, so that no two are merged as duplicates.
      const title = Array.from({ length: 20 }, () => "bcdfghjklm"[Math.floor(random() * 10)]).join(
        "",
      );
      const finding = {
        file: path,
        line,
        side,
        code_quote,
        title,
        message: title,
        severity: "major",
        category: "correctness",
        confidence: 0.9,
      };
      return { finding, extent, start, side, occurrences };
    });
  });
}

function changedLineTest(clone, pull, path, side) {
  const diff = gitBytes(clone, "diff", "-U0", pull.base_sha, pull.head_sha, "--", path).toString();
  const ranges = [
    ...diff.matchAll(side === "LEFT" ? /^@@ -(\d+)(?:,(\d+))?/gm : /^@@ \S+ \+(\d+)(?:,(\d+))?/gm),
  ];
  return (line) =>
    ranges.some(
      ([, from, count = 1]) => line >= Number(from) && line < Number(from) + Number(count),
    );
}
