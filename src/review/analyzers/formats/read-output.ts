// Tells the format of a tool's output by its content, and reads it.

import * as z from "zod";
import { isRecord } from "../../../core/collections.ts";
import { describeIssues } from "../../../core/ports/tool.ts";
import { parseJson, splitLines } from "../../../core/text/text.ts";
import { readCargo } from "./cargo.ts";
import { readCheckstyle } from "./checkstyle.ts";
import { readCodeQuality } from "./code-quality.ts";
import { readEslint } from "./eslint.ts";
import { withCompilerErrors } from "./go-compiler.ts";
import { readGoVet } from "./go-vet.ts";
import { readLines } from "./lines.ts";
import { readRdjson } from "./rdjson.ts";
import { readSarif } from "./sarif.ts";
import type { ToolOutput } from "./tool-output.ts";

/** The start of JSON or XML. `npm run` and the like print a few lines before it. */
const DOCUMENT = /^(\{[ \t]*("|\}|$)|\[[ \t]*(\{|\]|$)|<(\?xml|checkstyle))/m;
/** Matches the place of a result of `go vet -json`, or the empty map with which it begins if a package is clean. */
const OF_GO_VET = /\n\t{4}"posn": "|^\{\}(\r?\n|$)/;
const UNKNOWN_SHAPE = "its JSON has no shape that Assay knows";

/** Returns one output for each tool in the text, and none if it has no format. It throws if the text is damaged. */
export function readOutput(printed: string): ToolOutput[] {
  const text = printed.trimStart();
  const start = DOCUMENT.exec(text)?.index;
  if (start === undefined) {
    const results = readLines(text);
    return results.length > 0 ? [{ results }] : [];
  }
  const document = text.slice(start);
  try {
    if (OF_GO_VET.test(document)) return readGoVet(text);
    const outputs = document.startsWith("<") ? [readCheckstyle(document)] : readJson(document);
    return outputs.map((each) => ({ ...each, results: each.results.flatMap(withCompilerErrors) }));
  } catch (error) {
    throw error instanceof z.ZodError ? new Error(describeIssues(error)) : error;
  }
}

function readJson(text: string): ToolOutput[] {
  const whole = parseJson(text);
  if (Array.isArray(whole)) {
    if (has(whole[0], "filePath")) return [readEslint(whole)];
    if (whole.length === 0 || has(whole[0], "description")) return [readCodeQuality(whole)];
    throw new Error(UNKNOWN_SHAPE);
  }
  if (has(whole, "runs")) return readSarif(whole);
  // An empty list of diagnostics may be left out.
  if (has(whole, "diagnostics") || (has(whole, "source") && !has(whole, "message")))
    return readRdjson(whole);

  const lines = whole === undefined ? jsonLines(text) : [whole];
  if (has(lines[0], "reason")) return [readCargo(lines)];
  if (has(lines[0], "location")) return readRdjson({ diagnostics: lines });
  if (lines.length === 1 && (has(lines[0], "runs") || Array.isArray(lines[0])))
    return readJson(JSON.stringify(lines[0]));
  throw new Error(UNKNOWN_SHAPE);
}

/** The lines that are JSON. Plain lines among them are a tool's closing words. */
function jsonLines(text: string): unknown[] {
  return splitLines(text)
    .filter((line) => /^[{[]/.test(line))
    .map((line) => {
      const value = parseJson(line);
      if (value === undefined) throw new Error("its JSON is malformed, or cut short");
      return value;
    });
}

function has(value: unknown, key: string): boolean {
  return isRecord(value) && key in value;
}
