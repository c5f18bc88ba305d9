// Finds each `#if` of C, C++ or C# that cuts through a statement, which the grammars cannot read.

/** The offsets at which a piece of text starts and ends. */
export type Span = [number, number];

/** The directives of one conditional, from its `#if` to its `#endif`. */
type Conditional = [Span, Span, ...Span[]];

const NOT_CODE = /\/\*[\s\S]*?\*\/|\/\/.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const DIRECTIVE = /^[ \t]*#[ \t]*(\w+)(?:.*\\\r?\n)*.*/gm;

const blank = (text: string): string => text.replace(/[^\n]+/g, ({ length }) => " ".repeat(length));

/** Blanks comments and strings. Like all blanking here, it leaves every offset and line as it is. */
export function withoutProse(text: string): string {
  return text.replace(NOT_CODE, blank);
}

export function withoutDirectives(code: string): string {
  return code.replace(DIRECTIVE, blank);
}

/** `code` is without prose, and `bare` without directives too. */
export function cuttingConditionals(code: string, bare: string): Conditional[] {
  const found: Conditional[] = [];
  const open: Span[][] = [];
  for (const { 0: line, 1: word = "", index } of code.matchAll(DIRECTIVE)) {
    if (word.startsWith("if")) open.push([]);
    if (/^(if|el|endif)/.test(word)) open.at(-1)?.push([index, index + line.length]);
    const [first, second, ...rest] = (word === "endif" && open.pop()) || [];
    if (first && second && cutsThrough(bare, [first, second, ...rest]))
      found.push([first, second, ...rest]);
  }
  return found;
}

export function allButFirstBranch([first, second, ...rest]: Conditional): Span[] {
  return [first, [second[0], (rest.at(-1) ?? second)[1]]];
}

export function blankSpans(text: string, spans: readonly Span[]): string {
  let [tidied, next] = ["", 0];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (end <= next) continue;
    const from = Math.max(next, start);
    tidied += text.slice(next, from) + blank(text.slice(from, end));
    next = end;
  }
  return tidied + text.slice(next);
}

function cutsThrough(bare: string, directives: Conditional): boolean {
  const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return directives.some(([start], index) => {
    const from = directives[index - 1]?.[1] ?? Math.max(0, start - 400);
    const before = bare.slice(from, start).trim();
    const isUnbalanced = index > 0 && count(before, /[{(]/g) !== count(before, /[})]/g);
    return (
      isUnbalanced ||
      (index > 0 && /^else\b/.test(before)) ||
      !/^$|[;{}]$|\b(public|private|protected):$/.test(before)
    );
  });
}
