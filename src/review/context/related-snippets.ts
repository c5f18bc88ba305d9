// Finds each kind of code that is related to a change, one snippet at a time and only on demand.

import type { DiffLine, LineRange } from "../../core/change/diff.ts";
import { isTest } from "../../core/change/file-kinds.ts";
import type { ChangeGraph } from "../../graph/change-graph.ts";
import { referencedName } from "../../graph/facts.ts";
import type { Breakage } from "../../graph/impact/breakage.ts";
import { lineBefore } from "../../graph/impact/changed-symbols.ts";
import { FEW_FILES } from "../../graph/impact/likely-files.ts";
import type { CodeSymbol, Use } from "../../graph/source-file.ts";
import { eachUse, searchTermsOf } from "../../graph/uses.ts";
import { displayName, symbolKey } from "../../graph/value.ts";
import { codeRunBy } from "./called-code.ts";

/** Some lines of related code, with the reason for showing them. */
export interface Snippet {
  path: string;
  lines: LineRange;
  why: string;
  /**
   * Whether `why` is news in itself, so that the snippet is shown even if its lines already are.
   */
  isNote?: boolean;
  /** Whether it is a definition, which is shown without its comments and cut if it is long. */
  isDefinition?: boolean;
}

type Mentions = Promise<ReadonlyMap<string, string[]>>;

const MAX_CALLS_PER_FILE = 100;
/**
 * Bounds on the search for callers. A prompt needs a few good ones and not all, and the bounds keep
 * the cost in proportion to the change.
 */
const NEARBY = { maxFiles: 5, maxCharacters: 40_000 };
const CALLERS = { most: 3, linesAfter: 3, why: "Caller", inTests: false };
const TESTS = { most: 1, linesAfter: 4, why: "Test", inTests: true };

/** The uses that the change may have broken, where the checks could not tell for sure. */
export function possibleBreakages(
  unsettled: readonly Breakage[],
  paths: ReadonlySet<string>,
): Snippet[] {
  return unsettled
    .filter(({ cause }) => paths.has(cause.path))
    .flatMap(({ title, doubt, cause, broken }) =>
      (broken.length > 0 ? broken.slice(0, 3) : [cause]).map(({ path, line }) => ({
        path,
        lines: { start: line - 1, end: line + 1 },
        isNote: true,
        why: `Unsettled: ${title}, unless ${doubt}`,
      })),
    );
}

/**
 * Yields the definitions of what the edits call. Calls that are new come before those that the
 * removed lines made too.
 */
export async function* definitionsCalled(
  { head }: ChangeGraph,
  path: string,
  edits: readonly DiffLine[],
): AsyncGenerator<Snippet> {
  const added = new Set(edits.filter(({ mark }) => mark === "+").map((row) => row.newLine));
  const source = added.size > 0 ? await head.file(path) : undefined;
  if (!source) return;
  const removed = new Set(
    edits.flatMap(({ mark, text }) => (mark === "-" && text.match(/\w+/g)) || []),
  );
  const isOld = ({ reference }: Use): number => Number(removed.has(referencedName(reference)));
  const calls = (
    await source.uses(source.chunksAt([...added].map((line) => ({ start: line, end: line }))))
  )
    .filter(({ reference }) => added.has(reference.line) && reference.arguments)
    .sort((a, b) => isOld(a) - isOld(b));
  const seen = new Set<string>();
  for (const call of calls.slice(0, MAX_CALLS_PER_FILE)) {
    const symbol = await codeRunBy(head, call);
    if (!symbol || seen.has(symbolKey(symbol))) continue;
    seen.add(symbolKey(symbol));
    const { lines, nameLine } = symbol.definition;
    yield {
      path: symbol.file.path,
      lines: { start: nameLine, end: lines.end },
      why: `Definition of ${displayName(symbol)}`,
      isDefinition: true,
    };
  }
}

export function callersOf(
  graph: ChangeGraph,
  symbol: CodeSymbol,
  mentions: Mentions,
): AsyncGenerator<Snippet> {
  return usesNearby(graph, symbol, mentions, CALLERS);
}

/**
 * Yields the tests that use a symbol. They get a search of their own, since tests are seldom among
 * the nearest files.
 */
export function testsOf(
  graph: ChangeGraph,
  symbol: CodeSymbol,
  mentions: Mentions,
): AsyncGenerator<Snippet> {
  return usesNearby(graph, symbol, mentions, TESTS);
}

async function* usesNearby(
  { head, change }: ChangeGraph,
  symbol: CodeSymbol,
  everywhere: Mentions,
  { most, linesAfter, why, inTests }: typeof CALLERS,
): AsyncGenerator<Snippet> {
  const all = await everywhere;
  const isWanted = (path: string): boolean => isTest(path) === inTests;
  const filesWith = (word: string): string[] => (all.get(word) ?? []).filter(isWanted);
  const [name, hint] = searchTermsOf(symbol);
  const withHint = new Set(filesWith(hint));
  // A method with a common name, such as `get`, is seldom meant in a file that never names its type.
  const isCommon = symbol.definition.isMember && filesWith(name).length > FEW_FILES;
  const mentions = new Map([
    [hint, [...withHint]],
    [name, filesWith(name).filter((path) => !isCommon || withHint.has(path))],
  ]);
  if (inTests && [...mentions.values()].flat().length === 0) return;
  let left = most;
  for await (const { resolved, file, reference } of eachUse(head, symbol, {
    ...NEARBY,
    mentions,
  })) {
    if (!resolved || !reference.arguments || !isWanted(file.path)) continue;
    // A call that the change itself writes is under review already.
    if (lineBefore(change.file(file.path), reference.line) === undefined) continue;
    yield {
      path: file.path,
      lines: { start: reference.line - 1, end: reference.line + linesAfter },
      why: `${why} of ${displayName(symbol)}`,
    };
    if (--left === 0) return;
  }
}
