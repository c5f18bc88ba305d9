// Finds the new headers and macros that may supply a name in C and C++.

import { changedLines } from "../../../../core/change/diff.ts";
import type { ChangeGraph } from "../../../change-graph.ts";
import { hasProjectPrefix } from "../retirement.ts";
import { changedFilesInReach, type LostName, type Supplier } from "./lost-name.ts";

const INCLUDE = /^\s*#\s*include *(["<])([^">]+)/;
/** Matches a header that lies in a library's folder, as `gtest/gtest.h` does. */
const IN_LIBRARY = /^(?!sys\/)\w[\w-]*\//;
/** Matches a macro at the margin that is no test, and captures its arguments. */
const MACRO_CALL = /^(?!\w*TEST)[A-Z][A-Z\d_]{2,} ?\((.*)/;

interface Header {
  name: string;
  isQuoted: boolean;
}

/** Finds a new `#include` of a file that the graph cannot read. */
export async function supplyingHeaders(graph: ChangeGraph, lost: LostName): Promise<Supplier[]> {
  if (!lost.use.file.language.mergesFiles || lost.within === "type") return [];
  const { file: home, definition } = lost.was;
  const atHome = await unreadHeadersAddedTo(graph, home.path);
  const fromLibrary = { reason: `a library that ${home.path} now includes may supply it` };
  if (await hasProjectPrefix(graph, lost.was)) {
    // The prefix may be that of a library which the file stood in for, as `pthread_` is.
    const [prefix = ""] = definition.name.toLowerCase().split("_");
    const hasPrefix = ({ name }: Header): boolean =>
      name.toLowerCase().split(/[\W_]/).includes(prefix);
    return atHome.some(hasPrefix) ? [fromLibrary] : [];
  }
  if (atHome.some(({ name }) => IN_LIBRARY.test(name))) return [{ ...fromLibrary, plain: true }];
  for (const { path } of await changedFilesInReach(graph, lost))
    if ((await unreadHeadersAddedTo(graph, path)).some(({ isQuoted }) => isQuoted))
      return [{ reason: `a header that ${path} now includes may supply it` }];
  return [];
}

function unreadHeadersAddedTo(graph: ChangeGraph, path: string): Promise<Header[]> {
  const { head } = graph;
  return head.memo(`unread headers ${path}`, async () => {
    const origin = { workspace: head, path, container: [] };
    const headers: Header[] = [];
    for (const text of linesAddedTo(graph, path)) {
      const [, mark, name] = INCLUDE.exec(text) ?? [];
      if (name && typeof (await head.languageOf(path)?.importModule(name, origin)) !== "object")
        headers.push({ name, isQuoted: mark === '"' });
    }
    return headers;
  });
}

/** Finds a new macro that may paste the name together, as `GETTER(size)` may `get_size`. */
export async function supplyingMacros(graph: ChangeGraph, lost: LostName): Promise<Supplier[]> {
  if (!lost.use.file.language.mergesFiles) return [];
  const { name } = lost.was.definition;
  const pasting = (await changedFilesInReach(graph, lost)).find(({ path }) =>
    wordsGivenToMacros(graph, path).some((word) => name.startsWith(word) || name.endsWith(word)),
  );
  return pasting ? [{ reason: `a new macro in ${pasting.path} may define it` }] : [];
}

function wordsGivenToMacros(graph: ChangeGraph, path: string): string[] {
  return graph.head.memo(`words given to macros ${path}`, () =>
    linesAddedTo(graph, path).flatMap((text) => MACRO_CALL.exec(text)?.[1]?.match(/\w{3,}/g) ?? []),
  );
}

function linesAddedTo({ change }: ChangeGraph, path: string): string[] {
  const changed = change.file(path);
  return changed ? changedLines(changed, "RIGHT").map(({ text }) => text) : [];
}
