// Finds a syntax error that a change brings into a source file, and says how sure that is.
// A grammar also fails on valid code that is rare or newer than itself. So an error is certain only
// with a second sign, which no new syntax gives: a bracket or a block with no partner, or a line
// that lacks only its last mark.

import type { Node } from "web-tree-sitter";
import type { GraphResources } from "../core/ports/graph-resources.ts";
import type { Chunk, Language } from "./language.ts";
import { hasGivenUp, readTree } from "./parser.ts";
import type { SourceFile } from "./source-file.ts";

export interface SyntaxFault {
  line: number;
  problem: string;
  /** What would make the file right as it is. It completes "unless …". */
  doubt?: string;
}

const BRACKETS = ["()", "[]", "{}"];
/** For each grammar, the mark that ends a line's statement, and the lines that need it. */
const LAST_MARKS: Record<string, { mark: string; line: RegExp }> = {
  python: {
    mark: ":",
    line: /^\s*(async|def|class|if|elif|else|for|while|with|try|except|finally)\b/,
  },
  java: { mark: ";", line: /\S/ },
  php: { mark: ";", line: /\S/ },
  rust: { mark: ";", line: /^\s*(let|use)\b/ },
};
/** The grammars that fail on valid code so often that their word alone is not worth a model's time. */
const OFTEN_FAILING = ["cpp", "c-sharp", "kotlin"];
/** Matches a conditional of C#, whose branches may each open the same bracket. */
const CONDITIONAL = /^[ \t]*#[ \t]*if\b/m;

/** Returns the fault of a file whose changed parts parsed before the change, or that is new. */
export async function findSyntaxFault(
  before: SourceFile | undefined,
  after: SourceFile,
  resources: GraphResources,
): Promise<SyntaxFault | undefined> {
  const { language } = after;
  const chunks = after.chunksNotIn(before);
  const parsed = await Promise.all(chunks.map((chunk) => after.factsOf(chunk)));
  const chunk = chunks[parsed.findIndex(({ errors }) => errors.length > 0)];
  if (!chunk || parsed.some(hasGivenUp)) return undefined;
  const oldChunks = before?.chunksNotIn(after) ?? [];
  const old = await Promise.all(oldChunks.map((part) => before?.factsOf(part)));
  if (old.some((facts) => facts?.errors.length)) return undefined;

  const { errors } = await after.factsOf(chunk);
  const line = errors.reduce((first, { start }) => Math.min(first, start), Infinity);
  const unpaired = await findUnpairedBracket(language, oldChunks, chunks, resources);
  const mayBeHidden =
    language.grammar === "cpp" || (language.grammar === "c-sharp" && CONDITIONAL.test(after.text));
  if (unpaired)
    return {
      line,
      problem: unpaired,
      doubt: mayBeHidden ? "a macro or `#if` pairs it" : undefined,
    };
  if (OFTEN_FAILING.includes(language.grammar)) return undefined;
  if (await lacksEnd(language, chunk, resources)) return { line, problem: "an `end` is missing" };
  return (
    (await findUnendedLine(language, chunk, line, resources)) ?? {
      line,
      problem: "Assay's parser cannot read the code there",
      doubt: "the syntax is only rare or new",
    }
  );
}

/**
 * Describes a bracket that has no partner. Two counts must agree on it: that of the tokens, which
 * an error can mislead, and that of the characters, which a string can.
 */
async function findUnpairedBracket(
  language: Language,
  before: Chunk[],
  after: Chunk[],
  resources: GraphResources,
): Promise<string | undefined> {
  const [old = "", now = ""] = [before, after].map((side) => side.map(({ code }) => code).join(""));
  const gained = (pair: string): number => surplusOf(pair, now) - surplusOf(pair, old);
  const suspects = BRACKETS.filter((pair) => gained(pair) !== 0);
  if (suspects.length === 0) return undefined;
  let tokens = "";
  for (const { code } of after)
    tokens += (await readTree(language, code, resources, punctuationOf)) ?? "";
  const pair = suspects.find((suspect) => surplusOf(suspect, tokens) === gained(suspect));
  if (!pair) return undefined;
  return gained(pair) > 0 ? `a \`${pair[0]}\` is never closed` : `a \`${pair[1]}\` closes nothing`;
}

/** How many more opening than closing brackets of a pair the text holds. */
function surplusOf([open = "", close = ""]: string, text: string): number {
  return text.split(open).length - text.split(close).length;
}

/** Joins the tokens that are no name, literal or comment. One that the parser made up has no text. */
function punctuationOf(root: Node): string {
  const cursor = root.walk();
  let text = "";
  for (let isDone = false; !isDone; ) {
    if (cursor.gotoFirstChild()) continue;
    if (!cursor.nodeIsNamed) text += cursor.nodeText;
    while (!isDone && !cursor.gotoNextSibling()) isDone = !cursor.gotoParent();
  }
  cursor.delete();
  return text;
}

/** Whether Ruby code would parse with one more `end`. */
async function lacksEnd(
  language: Language,
  { code }: Chunk,
  resources: GraphResources,
): Promise<boolean> {
  if (language.grammar !== "ruby") return false;
  return (
    (await readTree(language, `${code}\nend\n`, resources, ({ hasError }) => !hasError)) === true
  );
}

/** Finds a line, at the error or just before it, with whose last mark the whole chunk would parse. */
async function findUnendedLine(
  language: Language,
  { code, firstLine }: Chunk,
  errorLine: number,
  resources: GraphResources,
): Promise<SyntaxFault | undefined> {
  const rule = LAST_MARKS[language.grammar];
  if (!rule) return undefined;
  const lines = code.split("\n");
  for (const line of [errorLine, errorLine - 1]) {
    const text = lines[line - firstLine]?.trimEnd() ?? "";
    if (!rule.line.test(text)) continue;
    const mended = lines.with(line - firstLine, text + rule.mark).join("\n");
    if (await readTree(language, mended, resources, ({ hasError }) => !hasError))
      return { line, problem: `the line lacks a \`${rule.mark}\` at its end` };
  }
  return undefined;
}
