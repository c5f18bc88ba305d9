// Answers the questions that the model's tools and `assay graph` put to the graph.

import { isSource, isTest } from "../core/change/file-kinds.ts";
import type { GraphAnswer } from "../core/formats/graph-answer.ts";
import { type AnswerEntry, buildAnswer, definitionEntry, useEntry } from "./answer.ts";
import type { ChangeGraph } from "./change-graph.ts";
import { codeOnly } from "./code-only.ts";
import { isType } from "./facts.ts";
import { findSymbol } from "./find-symbol.ts";
import { loadHierarchy } from "./lookup/hierarchy.ts";
import { findOwnMembers } from "./lookup/type.ts";
import { Resolver } from "./resolver.ts";
import { findMatches, type Match } from "./search/exact.ts";
import { isPlainWords, textQuery } from "./search/query.ts";
import { rankLines } from "./search/ranked.ts";
import { filesAt } from "./search/scope.ts";
import { type CodeSymbol, mentions } from "./source-file.ts";
import { findDeclaredType, findSubtypes } from "./subtypes.ts";
import { findUses, type SearchLimits, type Uses } from "./uses.ts";
import { enclosingDefinitions, positionOf } from "./value.ts";

const WIDE_SEARCH: SearchLimits = { maxFiles: 600, maxCharacters: 2_000_000 };
const MAX_NAMESAKES = 6;
const MAX_TEXT_FILES = 30;

/** Finds the lines whose code holds the name. A comment, a string or a label is no use of it. */
async function textMatches(
  { change }: ChangeGraph,
  name: string,
  paths: string[],
  test: RegExp = /./,
): Promise<AnswerEntry[]> {
  const entries: AnswerEntry[] = [];
  for (const path of paths.slice(0, MAX_TEXT_FILES)) {
    const lines = codeOnly(path, (await change.source(path))?.lines ?? []);
    for (const [index, text] of lines.entries()) {
      if (mentions(text, name) && test.test(text))
        entries.push(matchEntry({ path, line: index + 1 }));
    }
  }
  return entries;
}

export async function getDefinition(graph: ChangeGraph, symbol: string): Promise<GraphAnswer> {
  const { name, things, textual, cut } = await findSymbol(graph, symbol);
  const declares = new RegExp(
    `\\b(class|def|defp|fn|fun|func|function|let|object|struct|sub|type|val|var)\\s+${name.replace(/\W/g, ".")}\\b|^\\s*${name.replace(/\W/g, ".")}\\s*\\(\\)\\s*\\{`,
  );
  const entries = withMatches(
    things.flat().map((thing) => definitionEntry(thing, "definition")),
    await textMatches(graph, name, textual, declares),
  );
  return buildAnswer(graph.change, entries, cut || textual.length > MAX_TEXT_FILES);
}

/** Adds the matches on other lines. A component is both parsed and searched as text, for its markup. */
function withMatches(parsed: AnswerEntry[], matches: AnswerEntry[]): AnswerEntry[] {
  const known = new Set(parsed.map(({ path, line }) => `${path}:${line}`));
  return [...parsed, ...matches.filter(({ path, line }) => !known.has(`${path}:${line}`))];
}

async function usesOfAll({ head }: ChangeGraph, things: CodeSymbol[][]): Promise<Uses> {
  const some = things.slice(0, MAX_NAMESAKES);
  const share = {
    maxFiles: WIDE_SEARCH.maxFiles / some.length,
    maxCharacters: WIDE_SEARCH.maxCharacters / some.length,
  };
  const all: Uses[] = [];
  for (const [thing] of some) if (thing) all.push(await findUses(head, thing, share));
  return {
    uses: all.flatMap(({ uses }) => uses),
    cut: things.length > some.length || all.some(({ cut }) => cut),
  };
}

/**
 * Lists a symbol's uses, including imports and other references. Those that are resolved come
 * first.
 */
export async function findCallers(graph: ChangeGraph, symbol: string): Promise<GraphAnswer> {
  const { name, things, textual, cut } = await findSymbol(graph, symbol);
  const found = await usesOfAll(graph, things);
  // A name that is defined nowhere, such as one that was just removed, can only be matched as text.
  const unread =
    things.length > 0
      ? textual
      : [...(await graph.head.filesMentioning([name])).values()].flat().filter(isSource);
  const matches = await textMatches(graph, name, unread);
  const [first] = things.length === 0 && textual.length === 0 ? matches : [];
  if (first) first.note = `No definition of ${symbol} is found, so these only match by name.`;
  const entries = withMatches(found.uses.map(useEntry), matches);
  const rank = ({ resolved, kind }: AnswerEntry): number =>
    (resolved ? 0 : 2) + (kind === "import" ? 1 : 0);
  return buildAnswer(
    graph.change,
    entries.sort((a, b) => rank(a) - rank(b)),
    cut || found.cut || unread.length > MAX_TEXT_FILES,
  );
}

/** Lists a symbol's implementations, the functions that it calls, and the tests that use it. */
export async function getRelated(graph: ChangeGraph, symbol: string): Promise<GraphAnswer> {
  const { things, cut } = await findSymbol(graph, symbol);
  const entries: AnswerEntry[] = [];
  for (const thing of things.slice(0, MAX_NAMESAKES).flat()) {
    entries.push(
      ...(await implementationsOf(graph, thing)).map((found) =>
        definitionEntry(found, "implementation"),
      ),
    );
    entries.push(
      ...(await calleesOf(graph, thing)).map((found) => definitionEntry(found, "callee")),
    );
  }
  const found = await usesOfAll(graph, things);
  const tests = found.uses.filter(
    ({ file, reference }) => isTest(file.path) && reference.role !== "import",
  );
  entries.push(...tests.map((use): AnswerEntry => ({ ...useEntry(use), kind: "test" })));
  return buildAnswer(graph.change, entries, cut || found.cut);
}

async function calleesOf(
  { head }: ChangeGraph,
  { file, facts, definition }: CodeSymbol,
): Promise<CodeSymbol[]> {
  const [from, to] = definition.span;
  const calls = facts.references.filter(
    ({ offset, arguments: given }) => given && offset >= from && offset < to,
  );
  const values = await Promise.all(
    calls.map((reference) => Resolver.resolve(head, { file, facts, reference })),
  );
  return values
    .flatMap((value) => (value.kind === "symbols" ? value.symbols.slice(0, 1) : []))
    .filter((callee) => !callee.definition.scope);
}

/** Returns the subtypes of a type or, for a member, their own versions of it. */
async function implementationsOf({ head }: ChangeGraph, thing: CodeSymbol): Promise<CodeSymbol[]> {
  const { definition } = thing;
  if (isType(definition)) return findSubtypes(head, thing);
  const owner = definition.isMember
    ? enclosingDefinitions(positionOf(thing)).find(isType)
    : undefined;
  const members: CodeSymbol[] = [];
  for (const subtype of owner ? await findSubtypes(head, { ...thing, definition: owner }) : []) {
    const resolver = new Resolver(head);
    const [own] = (await loadHierarchy(resolver, await findDeclaredType(resolver, subtype))).levels;
    members.push(...(own ? await findOwnMembers(own, definition.name) : []));
  }
  return members;
}

/**
 * Finds every line that holds a name or a piece of code. For several plain words, or if no line
 * holds the query as it is written, the lines that come nearest are ranked instead.
 */
export async function searchGraph(graph: ChangeGraph, query: string): Promise<GraphAnswer> {
  const paths = await filesAt(graph);
  const found = isPlainWords(query) ? undefined : await findMatches(graph, textQuery(query), paths);
  if (found && found.exact.length > 0) {
    const cut = found.isStopped || found.unsearched.length > 0;
    return buildAnswer(graph.change, found.exact.map(matchEntry), cut);
  }
  const { hits, cut } = await rankLines(graph, query, paths);
  const entries = hits.map(matchEntry);
  if (found && entries[0]) entries[0].note = "It is not found as written, so these only come near.";
  return buildAnswer(graph.change, entries, cut);
}

function matchEntry({ path, line }: Pick<Match, "path" | "line">): AnswerEntry {
  return { path, line, kind: "match", symbol: null, resolved: false };
}

/**
 * Lists a file's declarations in order. Returns undefined for a language that the graph cannot
 * read.
 */
export async function getOutline(
  { change, head }: ChangeGraph,
  path: string,
): Promise<GraphAnswer | undefined> {
  const symbols = await (await head.file(path))?.symbols();
  const shown = symbols?.filter(
    ({ definition: d }) =>
      !d.scope &&
      !(d.isInFunction && d.kind === "variable") &&
      d.kind !== "import" &&
      !d.setOnSelf &&
      !/^<(?!init)/.test(d.name),
  );
  return (
    shown &&
    buildAnswer(
      change,
      shown.map((symbol) => definitionEntry(symbol, "definition")).sort((a, b) => a.line - b.line),
      false,
    )
  );
}
