// Finds mentions of a name that the parser did not account for.

import { contains } from "../../../core/change/diff.ts";
import { getOrCreate } from "../../../core/collections.ts";
import { mentions, type SourceFile } from "../../source-file.ts";

const COMMENT = /^\s*(\/\/|\/?\*(?!\s*@(method|property))|#(?!\s*define|\[)|"""|''')/;
/** Matches Python's `__all__`, which lists names but defines none. */
const EXPORT_LIST = /^__all__ \+?= [[(][^\])]*/gm;

const TEST_TITLE = /^\s*(describe|context|it|test)[ (](["'`]).*?\2/;

/** Matches a symbol or a string that only names a method to mock or to call. */
const NAMED_METHOD =
  /\b(expects|stubs|receive|have_received|send)[( ]:\w+|(->method\(|\bshouldReceive\(|\bpatch\(|\bpatch\.object\([\w.]+, )["'][\w.]+["']/g;
/** Matches Python's long strings, with what stands before them on their line. */
const LONG_STRING = /(?:(^[ \t]*[ru]?)|)("""|'{3})[\s\S]*?\2(\.)?/gm;
const STRING = /"(?:[^"\\]|\\.)*"/g;
/** Matches the strings of a dynamic language, and a comment after its code. */
const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\s# .*/g;

/** Each broken use of a name asks about the same files. */
const answers = new WeakMap<SourceFile, Map<string, Promise<boolean>>>();

/**
 * Whether a file mentions a name other than as a known use or definition. A name in a string, a
 * macro or a broken piece of a file may be a definition that we cannot read.
 */
export function hasUnexplainedMention(file: SourceFile, name: string): Promise<boolean> {
  const byName = getOrCreate(answers, file, () => new Map());
  return getOrCreate(byName, name, () => searchForMention(file, name));
}

async function searchForMention(file: SourceFile, name: string): Promise<boolean> {
  for (const chunk of file.chunksMentioning(name)) {
    const { definitions, references, errors } = await file.factsOf(chunk);
    const explained = new Set([
      ...references
        .filter(({ path }) => path.includes(name) || path[0]?.startsWith("@"))
        .map(({ line }) => line),
      ...definitions
        .filter((definition) => definition.name === name)
        .map(({ nameLine }) => nameLine),
    ]);
    const isUnexplained = (text: string, index: number): boolean => {
      const line = { start: chunk.firstLine + index, end: chunk.firstLine + index };
      if (!mentions(text, name) || COMMENT.test(text)) return false;
      if (errors.some((error) => contains(error, line))) return true;
      return !explained.has(line.start) && mentions(withoutProse(text, file), name);
    };
    if (
      withoutDocstrings(chunk.code, file)
        .replace(EXPORT_LIST, (list) => list.replace(/./g, ""))
        .split("\n")
        .some(isUnexplained)
    )
      return true;
  }
  return false;
}

function withoutDocstrings(code: string, { language }: SourceFile): string {
  if (language.family !== "python") return code;
  return code.replace(LONG_STRING, (text, start, _, dot) =>
    start === undefined || dot ? text : text.replace(/./g, ""),
  );
}

/**
 * Removes a line's comment, and its strings that cannot define a name. A string that is more than a
 * name is a message, and only dynamic languages define by strings at all.
 */
function withoutProse(text: string, { language }: SourceFile): string {
  const isName = (literal: string): boolean =>
    (language.dynamic ?? false) && /^\S*$|^.def /.test(literal);
  return text
    .replace(TEST_TITLE, "")
    .replace(NAMED_METHOD, "")
    .replace(language.dynamic ? STRING_OR_COMMENT : STRING, (literal) =>
      isName(literal) ? literal : "",
    )
    .replace(/\s\/\/.*/, "");
}
