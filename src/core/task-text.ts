// Finds the acceptance criteria and the sections of a design in a task's Markdown.

import { fromMarkdown } from "mdast-util-from-markdown";
import { unique } from "./collections.ts";
import type { DesignSection } from "./requirements.ts";
import { normalizeLineEnds } from "./text.ts";

const DESIGN_HEADINGS: Record<DesignSection, RegExp> = {
  problem_statement: /^(the )?problem( statement)?$/,
  proposed_solution: /^(proposed solution|solution|proposal)$/,
  technical_design: /^technical (design|approach)$/,
  dependencies: /^dependencies$/,
  constraints: /^constraints$/,
  out_of_scope: /^(out of scope|non goals)$/,
};
const CRITERIA_HEADING =
  /^((acceptance|success) criteria( ac)?|criteria|acceptance|ac|definition of done|done when|requirements)$/;
/** The boxes of an issue form are about the reporter, not the work. */
const ABOUT_THE_REPORTER = /^(I|I'm|I've|I’m|I’ve|My|This (issue|bug|is))\b/;
const CHECKBOX = /^\[[ xX]\]\s+/;
/** A line in bold, or one that ends in a colon, serves many writers as a heading. */
const LEAD_IN = /^(?:(\*\*|__)(.{1,40}?)\1:?|([^\n:.]{1,40}):(?=[ \t]*(?:\n|$)))/;
const BELOW_ALL_HEADINGS = 7;

type Node = ReturnType<typeof fromMarkdown>["children"][number];

const startOf = (node: Node): number => node.position?.start.offset ?? 0;
const sourceOf = (text: string, node: Node): string =>
  text.slice(startOf(node), node.position?.end.offset);

function cleaned(markdown: string): string {
  return normalizeLineEnds(markdown)
    .replaceAll("\u00a0", " ")
    .replace(/[\u200b\ufeff]/g, "");
}

export function withoutHiddenText(markdown: string): string {
  return markdown.replace(/<!--[\s\S]*?-->/g, "").trim();
}

/** The text below each heading that has one of these names. */
function sectionsNamed(text: string, name: RegExp): string[] {
  const headings = fromMarkdown(text).children.flatMap((node) => {
    const source = sourceOf(text, node);
    const lead = node.type === "paragraph" ? LEAD_IN.exec(source) : null;
    if (node.type !== "heading" && !lead) return [];
    const words = (lead ? (lead[2] ?? lead[3] ?? "") : source).toLowerCase().match(/\p{L}+/gu);
    const isWanted = name.test(words?.join(" ") ?? "");
    // Other bold words only begin a sentence.
    if (lead && !isWanted && lead[0] !== source.split("\n")[0]?.trim()) return [];
    return {
      isWanted,
      depth: node.type === "heading" ? node.depth : BELOW_ALL_HEADINGS,
      start: startOf(node),
      end: startOf(node) + (lead?.[0] ?? source).length,
    };
  });
  return headings.flatMap(({ isWanted, depth, end }, index) => {
    const next = headings.slice(index + 1).find((other) => other.depth <= depth);
    return (isWanted && withoutHiddenText(text.slice(end, next?.start))) || [];
  });
}

export function designSection(description: string, id: DesignSection): string | undefined {
  const text = cleaned(description);
  const marker = (edge: string): string => `<!--\\s*autoducks:design:${id}:${edge}\\s*-->`;
  const marked = new RegExp(
    `${marker("begin")}([\\s\\S]*?)(?:${marker("end")}|(?=<!--\\s*autoducks:)|$)`,
  ).exec(text)?.[1];
  if (marked === undefined)
    return sectionsNamed(text, DESIGN_HEADINGS[id]).join("\n\n") || undefined;
  return withoutHiddenText(marked).replace(/^#{1,6} .*\n*/, "") || undefined;
}

/** The items of a section's lists or, where it has none, its paragraphs. */
export function statementsIn(section: string): string[] {
  const { children } = fromMarkdown(section);
  const items = children.flatMap((node) => (node.type === "list" ? node.children : []));
  const nodes =
    items.length > 0 ? items : children.filter(({ type }) => /paragraph|code/.test(type));
  return nodes
    .map((node) => oneStatement(sourceOf(section, node)))
    .filter(
      (text) => /\p{L}/u.test(text) && !/^\W*_?(none|n\/a|tbd|no response)_?\W*$/i.test(text),
    );
}

function oneStatement(source: string): string {
  const bare = source.replace(/^([-*+]|\d+[.)])\s+/, "").replace(CHECKBOX, "");
  return bare.replace(/\s+/g, " ").trim();
}

/** Those under a heading that announces them; failing that, the task's checkboxes. */
export function criteriaIn(description: string): string[] {
  // Most tasks have none, and a sync reads thousands.
  if (!/criteria|accept|\bAC\b|done|requirements|\[[ x]\]/i.test(description)) return [];
  const text = cleaned(description).replace(/^([ \t]*)[•◦▪]\s/gm, "$1- ");
  const announced = sectionsNamed(text, CRITERIA_HEADING).flatMap(statementsIn);
  if (announced.length > 0) return unique(announced);
  const excluded = designSection(text, "out_of_scope") ?? "";
  const boxes = fromMarkdown(text)
    .children.flatMap((node) => (node.type === "list" ? node.children : []))
    .map((item) => sourceOf(text, item))
    .filter((source) => /^\S+\s+\[[ xX]\]\s/.test(source) && !excluded.includes(source))
    .map(oneStatement);
  // A box that holds only a reference tracks another task.
  return unique(boxes.filter((box) => /\s/.test(box) && !ABOUT_THE_REPORTER.test(box)));
}
