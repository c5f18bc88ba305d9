// Whether two comments report one defect, told with no model. It was tuned on the even pull requests.

import { isAlike, isRepeat } from "../src/core/duplicates.ts";
import { readJsonLines } from "./data.ts";
import { atLeast, atMost, show } from "./scoreboard.ts";

const HALVES = { "tuned on": 0, "held out": 1 };
const half = (items, parity) => items.filter((_, index) => index % 2 === parity);

export async function duplicates({ data }) {
  const pairs = readJsonLines(data, "duplicates/pairs.jsonl");
  for (const [name, parity] of Object.entries(HALVES)) {
    const judged = half(readJsonLines(data, "duplicates/reviews.jsonl"), parity).flatMap(
      ({ id, comments }) => {
        const textOf = (key) => comments.find((comment) => comment.id === key).text;
        return pairs
          .filter(({ pr }) => pr === id)
          .map(({ a, b, duplicate }) => ({ duplicate, isMerged: isRepeat(textOf(a), textOf(b)) }));
      },
    );
    const count = (test) => judged.filter(test).length;
    const [right, merged, real] = [
      count((p) => p.duplicate && p.isMerged),
      count((p) => p.isMerged),
      count((p) => p.duplicate),
    ];
    const score = parity === 1 ? atLeast : (label, value) => show(label, value);
    score(`${name}, ${judged.length} pairs: F1`, (2 * right) / (merged + real), 0.93);
    score(`${name}: precision`, right / merged, 0.97);
  }
  mergedDefects(half(readJsonLines(data, "pull-requests/cases.jsonl"), 1));
}

/** Each accepted comment is taken for a defect of its own, though the labels hold some repeats. */
function mergedDefects(cases) {
  const pairs = cases.flatMap(({ expected }) =>
    expected.flatMap((a, index) => expected.slice(0, index).map((b) => [a, b])),
  );
  const together = pairs.filter(
    ([a, b]) => a.path === b.path && a.line_start <= b.line_end && b.line_start <= a.line_end,
  );
  const merged = together.filter(([a, b]) =>
    (a.category === b.category ? isRepeat : isAlike)(a.text, b.text),
  );
  for (const pair of merged)
    console.log(
      pair.map(({ text }) => `    merged: ${text.replace(/\s+/g, " ").slice(0, 200)}\n`).join(""),
    );
  atMost(
    `held out: merged, of ${pairs.length} pairs of comments`,
    (merged.length / pairs.length) * 100,
    2,
    "%",
  );
  show(`held out: merged, of the ${together.length} pairs that share a line`, merged.length);
  show(
    `held out: hidden, of ${cases.flatMap(({ expected }) => expected).length} comments`,
    new Set(merged.map(([a]) => a)).size,
  );
}
