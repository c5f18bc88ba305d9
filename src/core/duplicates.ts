import type { Anchored } from "./anchor.ts";
import { overlaps } from "./diff.ts";
import { byImportance, type Dropped, drop } from "./finding.ts";

const STOP_WORDS = new Set(
  `a an and any are as at be because but by can could do does for from has have if in instead into
  is it its may might no not of on or should so than that the then there this to use used was
  when which while will with without would`.split(/\s+/),
);

// Set high, since hiding a second defect is worse than repeating the first.
const SAME_WORDING = 0.6;
// A check's wording is fixed, so a model that reports the same thing shares few of its words.
const SAME_AS_CHECK = 0.2;

/** Keeps the most important of each set of candidates that report one defect in one place. */
export function mergeDuplicates(candidates: readonly Anchored[]): {
  kept: Anchored[];
  dropped: Dropped[];
} {
  const kept: Anchored[] = [];
  const dropped: Dropped[] = [];
  const ranked = candidates.toSorted((a, b) => byImportance(a.candidate, b.candidate));
  // A check goes first: it is proven, and a model's copy of it could still be refuted.
  const isCheck = ({ candidate }: Anchored): boolean => candidate.source === "check";
  for (const next of [...ranked.filter(isCheck), ...ranked.filter((claim) => !isCheck(claim))]) {
    const twin = kept.find((other) => isSameDefect(other, next));
    if (twin) dropped.push(drop(next.candidate, "deduped", `same as: ${twin.candidate.title}`));
    else kept.push(next);
  }
  return { kept: ranked.filter((claim) => kept.includes(claim)), dropped };
}

function isSameDefect(a: Anchored, b: Anchored): boolean {
  const [here, there] = [a.anchor, b.anchor];
  if (here.path !== there.path || here.side !== there.side || !overlaps(here, there)) return false;
  const [first, second] = [a.candidate, b.candidate];
  if (first.source === "check" && second.source === "check") return first.title === second.title;
  const withCheck = first.source !== second.source && first.category === second.category;
  const wording = similarity(
    `${first.title} ${first.message}`,
    `${second.title} ${second.message}`,
  );
  return wording >= (withCheck ? SAME_AS_CHECK : SAME_WORDING);
}

export function isAlike(a: string, b: string): boolean {
  return similarity(a, b) >= SAME_WORDING;
}

/** The cosine of the two texts' sets of word stems. */
function similarity(a: string, b: string): number {
  if (a === b) return 1;
  const [first, second] = [stems(a), stems(b)];
  const shared = [...first].filter((stem) => second.has(stem)).length;
  return shared / Math.max(1, Math.sqrt(first.size * second.size));
}

function stems(text: string): Set<string> {
  // Chinese and Japanese have no spaces, so each of their characters counts as a word.
  const words = text
    .toLowerCase()
    .match(/[\u3040-\u30ff\u4e00-\u9fff]|[^\P{L}\u3040-\u9fff]+|\d+/gu);
  const content = (words ?? []).filter((word) => !STOP_WORDS.has(word));
  return new Set(content.map((word) => word.replace(/(?<=.{3})(ing|ed|es|e|s)$/, "")));
}
