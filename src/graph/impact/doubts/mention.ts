// Finds mentions of a name that the parser did not account for.

import { contains } from "../../../core/change/diff.ts";
import { getOrCreate } from "../../../core/collections.ts";
import type { Definition } from "../../facts.ts";
import { mentions, type SourceFile } from "../../source-file.ts";
import { isOrdinaryFunction } from "./declarations.ts";
import { linesOf } from "./lines.ts";

const COMMENT = /^\s*(\/\/|\/?\*(?!\s*@(method|property))|#(?!\s*define|\[)|"""|''')/;
/** Matches a comment that begins its line. Not everyone puts a star before each of its further lines. */
const BLOCK_COMMENT = /^[ \t]*\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/gm;
/** Matches Python's `__all__`, which lists names but defines none. */
const EXPORT_LIST = /^__all__ \+?= [[(][^\])]*/gm;

const TEST_TITLE = /^\s*(describe|context|it|test)[ (](["'`]).*?\2/;

/** Matches a symbol or a string that only names a method to mock or to call. */
const NAMED_METHOD =
  /\b(expects|stubs|receive|have_received|send|method)[( ]:\w+|(->method\(|\bshouldReceive\(|\bpatch\(|\bpatch\.object\([\w.]+, )["'][\w.]+["']/g;
/** Matches Python's long strings, with what stands before them on their line. */
const LONG_STRING = /(?:(^[ \t]*[ru]?)|)("""|'{3})[\s\S]*?\2(\.)?/gm;
const STRING = /"(?:[^"\\]|\\.)*"/g;
/** Matches the strings of a dynamic language, and a comment after its code. */
const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\s# .*/g;
/** Matches the ways in which a dynamic language makes a member of a name that it holds as text. */
const DEFINES_BY_NAME =
  /define|attr_|alias|eval|exec\(|setattr|__dict__|\]\s*=[^=]|assign\(|tuple|Struct|delegat|macro|mixin|\btype\(/i;
const SYMBOL = /(?<![:\w]):\w+/g;

/** Each broken use of a name asks about the same files. */
const answers = new WeakMap<SourceFile, Map<string, Promise<boolean>>>();

/**
 * Whether a file mentions a name other than as a known use or definition. A name in a string, a
 * macro or a broken piece of a file may be a definition that we cannot read. A string in a function
 * that defines nothing counts only if the name `isWrittenAnew`, since the function may hand it on.
 */
export function hasUnexplainedMention(
  file: SourceFile,
  name: string,
  isWrittenAnew = false,
): Promise<boolean> {
  const byName = getOrCreate(answers, file, () => new Map());
  return getOrCreate(byName, `${name} ${isWrittenAnew}`, () =>
    searchForMention(file, name, isWrittenAnew),
  );
}

async function searchForMention(
  file: SourceFile,
  name: string,
  isWrittenAnew: boolean,
): Promise<boolean> {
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
    let harmless: Set<number> | undefined;
    const isUnexplained = (text: string, index: number): boolean => {
      const line = { start: chunk.firstLine + index, end: chunk.firstLine + index };
      if (!mentions(text, name) || COMMENT.test(text)) return false;
      if (errors.some((error) => contains(error, line))) return true;
      if (explained.has(line.start)) return false;
      const code = withoutProse(text, file);
      if (!mentions(code, name)) return false;
      const isOnlyText = !mentions(code.replace(STRING_OR_COMMENT, "").replace(SYMBOL, ""), name);
      if (isWrittenAnew || !isOnlyText) return true;
      harmless ??= linesThatDefineNothing(definitions, file);
      return !harmless.has(line.start);
    };
    if (withoutDocumentation(chunk.code, file).split("\n").some(isUnexplained)) return true;
  }
  return false;
}

/** Returns the lines of the outermost functions that have no means of making a member. Their strings are only data. */
function linesThatDefineNothing(definitions: readonly Definition[], file: SourceFile): Set<number> {
  const functions = definitions
    .filter(({ kind }) => kind === "function")
    .sort((a, b) => a.span[0] - b.span[0]);
  const found = new Set<number>();
  let last = 0;
  for (const func of functions) {
    const { start, end } = func.lines;
    if (end <= last) continue;
    last = end;
    const lines = linesOf(file).slice(start - 1, end);
    if (!isOrdinaryFunction(func) || lines.some((text) => DEFINES_BY_NAME.test(text))) continue;
    for (let line = start; line <= end; line++) found.add(line);
  }
  return found;
}

/** Empties the lines of docstrings, lists of exports and block comments. A comment that declares members stays. */
function withoutDocumentation(code: string, { language }: SourceFile): string {
  const emptied = (text: string): string => text.replace(/./g, "");
  if (language.family === "ruby") return code;
  if (language.family !== "python")
    return code.replace(BLOCK_COMMENT, (text) =>
      /@(method|property)/.test(text) ? text : emptied(text),
    );
  return code
    .replace(LONG_STRING, (text, start, _, dot) =>
      start === undefined || dot ? text : emptied(text),
    )
    .replace(EXPORT_LIST, emptied);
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
