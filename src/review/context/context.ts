import { contains, type LineRange, overlaps } from "../../core/diff.ts";
import { estimateTokens } from "../../core/model.ts";
import type { ChangedFile } from "../../core/snapshot.ts";
import type { ChangeGraph } from "../../graph/change-graph.ts";
import type { Sym } from "../../graph/source-file.ts";
import { filesOf, type Unit } from "../units.ts";
import { enclosingFunctions, linesToShow } from "./enclosing.ts";
import { relatedCode, type Snippet } from "./related.ts";

/** What the graph has chosen to show beside each changed file. */
export interface Context {
  enclosing: ReadonlyMap<ChangedFile, LineRange[]>;
  related: ReadonlyMap<ChangedFile, Snippet[]>;
}

export const NO_CONTEXT: Context = { enclosing: new Map(), related: new Map() };

export async function chooseContext(graph: ChangeGraph): Promise<Context> {
  const functions = new Map<ChangedFile, Sym[]>();
  for (const file of graph.change.pending)
    functions.set(file, await enclosingFunctions(graph, file));
  return {
    enclosing: new Map([...functions].map(([file, symbols]) => [file, symbols.map(linesToShow)])),
    related: await relatedCode(graph, functions),
  };
}

/** The best snippets for a unit that fit the budget, leaving out what it shows already. */
export function relatedTo(context: Context, unit: Unit, tokens: number): string[] {
  const shown = unit.map(({ file, rows }) => ({
    path: file.path,
    lines: { start: rows[0]?.newLine ?? 0, end: rows.at(-1)?.newLine ?? 0 },
  }));
  const offered = filesOf(unit).flatMap((file) =>
    (context.related.get(file) ?? []).filter(({ about }) =>
      shown.some(({ path, lines }) => path === file.path && overlaps(lines, about)),
    ),
  );
  const chosen: string[] = [];
  let room = tokens;
  for (const snippet of offered.sort((a, b) => b.rank - a.rank)) {
    const isShown = shown.some(
      ({ path, lines }) => path === snippet.path && contains(lines, snippet.lines),
    );
    const size = estimateTokens(snippet.text);
    if ((isShown && !snippet.isNote) || size > room) continue;
    chosen.push(snippet.text);
    shown.push(snippet);
    room -= size;
  }
  return chosen;
}
