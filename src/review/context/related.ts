import { groupBy, unique } from "../../core/collections.ts";
import { changedLines, type LineRange } from "../../core/diff.ts";
import { renderRow, unchangedRows } from "../../core/diff-view.ts";
import { isTest } from "../../core/file-kinds.ts";
import type { ChangedFile } from "../../core/snapshot.ts";
import type { ChangeGraph } from "../../graph/change-graph.ts";
import { breakagesOf } from "../../graph/impact/breakages.ts";
import { Resolver } from "../../graph/resolver.ts";
import type { Sym } from "../../graph/source-file.ts";
import { findUses, searchTermsOf } from "../../graph/uses.ts";
import { displayName, keyOf } from "../../graph/value.ts";

/** A piece of code that helps to judge some changed lines. */
export interface Snippet {
  path: string;
  lines: LineRange;
  /** The lines of the changed file that it bears on. */
  about: LineRange;
  rank: number;
  /** It says something of its own, so it is worth showing even beside its lines. */
  isNote?: boolean;
  /** As the model is shown it. */
  text: string;
}

type Draft = Omit<Snippet, "text"> & { why: string };

const RANK = { doubt: 100, definition: 50, caller: 45, test: 35 };
const DEFINITION_LINES = 14;
const MOST_USES_A_FILE = 300;
const MOST_FUNCTIONS = 200;
/** Context needs a few good callers, not all. These bounds keep its cost to the size of the change. */
const NEARBY = { mostFiles: 5, mostCode: 40_000 };

/** For each changed file: what the checks could not settle, what its changes use, and who uses them. */
export async function relatedCode(
  graph: ChangeGraph,
  functions: ReadonlyMap<ChangedFile, Sym[]>,
): Promise<Map<ChangedFile, Snippet[]>> {
  const followed = [...functions]
    .flatMap(([file, symbols]) => (isTest(file.path) ? [] : symbols))
    .slice(0, MOST_FUNCTIONS);
  const mentions = await graph.head.filesMentioning(followed.flatMap(searchTermsOf));
  const doubts = groupBy(
    (await breakagesOf(graph)).filter(({ doubt }) => doubt),
    ({ cause }) => cause.path,
  );
  const related = new Map<ChangedFile, Snippet[]>();
  for (const [file, symbols] of functions) {
    const drafts = (doubts.get(file.path) ?? []).flatMap(({ title, doubt, cause, broken }) =>
      (broken.length > 0 ? broken.slice(0, 3) : [cause]).map(
        ({ path, line }): Draft => ({
          path,
          lines: { start: line - 1, end: line + 1 },
          about: { start: 1, end: Infinity },
          rank: RANK.doubt,
          isNote: true,
          why: `Unsettled: ${title}, unless ${doubt}`,
        }),
      ),
    );
    drafts.push(...(await definitionsUsed(graph, file)));
    for (const symbol of symbols.filter((own) => followed.includes(own)))
      drafts.push(...(await callersOf(graph, symbol, mentions)));
    related.set(file, (await Promise.all(drafts.map((draft) => render(graph, draft)))).flat());
  }
  return related;
}

async function definitionsUsed({ head }: ChangeGraph, file: ChangedFile): Promise<Draft[]> {
  const added = new Set(changedLines(file, "RIGHT").map((row) => row.newLine));
  const source = added.size > 0 ? await head.file(file.path) : undefined;
  const all =
    (await source?.uses(source.chunksAt([...added].map((line) => ({ start: line, end: line }))))) ??
    [];
  const uses = all.filter(
    ({ reference }) => added.has(reference.line) && reference.role !== "import",
  );
  const drafts = new Map<string, Draft>();
  for (const use of uses.slice(0, MOST_USES_A_FILE)) {
    const value = await Resolver.resolve(head, use);
    const symbol =
      value.kind === "symbols"
        ? value.symbols.findLast(({ definition }) => !definition.scope)
        : undefined;
    if (!symbol || drafts.has(keyOf(symbol))) continue;
    const { line, arguments: given } = use.reference;
    const { lines, nameLine } = symbol.definition;
    drafts.set(keyOf(symbol), {
      path: symbol.file.path,
      lines: {
        start: nameLine,
        end: Math.min(lines.end, nameLine + (given ? DEFINITION_LINES : DEFINITION_LINES / 2) - 1),
      },
      about: { start: line, end: line },
      // What is called matters more than what is only named, and the first few more than the rest.
      rank: RANK.definition - (given ? 0 : 20) - drafts.size,
      why: `Definition of ${displayName(symbol)}`,
    });
  }
  return [...drafts.values()];
}

async function callersOf(
  { head }: ChangeGraph,
  symbol: Sym,
  mentions: ReadonlyMap<string, string[]>,
): Promise<Draft[]> {
  const { uses } = await findUses(head, symbol, { ...NEARBY, mentions });
  // Tests are seldom among the nearest files, so they are looked for apart.
  const inTests = new Map(
    searchTermsOf(symbol).map((word) => [word, (mentions.get(word) ?? []).filter(isTest)]),
  );
  const tests =
    [...inTests.values()].flat().length > 0
      ? (await findUses(head, symbol, { ...NEARBY, mostFiles: 4, mentions: inTests })).uses
      : [];
  const calls = unique(
    [...uses, ...tests].filter(
      ({ resolved, reference }) => resolved && reference.role !== "import",
    ),
  );
  return [false, true].flatMap((ofTests) =>
    calls
      .filter(({ file }) => isTest(file.path) === ofTests)
      .slice(0, ofTests ? 2 : 4)
      .map(({ file, reference }, index) => ({
        path: file.path,
        lines: { start: reference.line - 2, end: reference.line + (ofTests ? 4 : 2) },
        about: symbol.definition.lines,
        rank: (ofTests ? RANK.test : RANK.caller) - index * 8 - (reference.arguments ? 0 : 15),
        why: `${ofTests ? "Test" : "Caller"} of ${displayName(symbol)}`,
      })),
  );
}

async function render({ change }: ChangeGraph, { why, ...draft }: Draft): Promise<Snippet[]> {
  const source = await change.source(draft.path);
  const rows = source
    ? unchangedRows(source, draft.lines.start, draft.lines.end).map(renderRow)
    : [];
  const opening = `<context path=${JSON.stringify(draft.path)} why=${JSON.stringify(why)}>`;
  return rows.length > 0 ? [{ ...draft, text: [opening, ...rows, "</context>"].join("\n") }] : [];
}
