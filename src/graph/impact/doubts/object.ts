// Finds reasons why a use may be on an object of another type than the graph takes it to have.

import { CALL } from "../../facts.ts";
import { mentions, type Use } from "../../source-file.ts";
import { enclosingDefinitions } from "../../value.ts";
import { doubtAboutKotlinObject } from "./kotlin.ts";
import { linesOf } from "./lines.ts";

/** Matches a test of a type, with the object that is tested. */
const NARROWS =
  /(?<![\w$])[\w$.>-]{1,80}(?= instanceof|\.is_a\?|\.kind_of\?)|(?<=\bisinstance\()\s*[\w.]+/g;

export function doubtAboutObject(use: Use): string | undefined {
  return (
    doubtAboutKotlinObject(use) ??
    (isNarrowed(use) ? "the object's type is narrowed there" : undefined)
  );
}

function isNarrowed({ file, facts, reference: { path, offset, line } }: Use): boolean {
  if (path.length === 1 || !file.language.hoists) return false;
  // A guard at the top of a function narrows the type in all of it.
  const functionStart =
    enclosingDefinitions({ file, facts, offset }).find(({ kind }) => kind === "function")?.lines
      .start ?? line;
  const tested = linesOf(file)
    .slice(Math.max(0, Math.min(line - 12, functionStart - 1)), line + 6)
    .join("\n")
    .match(NARROWS);
  // A test of an object says nothing of what its methods give, so it must name the method.
  const name = path[Math.max(0, path.lastIndexOf(CALL) - 1)] ?? "";
  return tested?.some((object) => mentions(object, name)) ?? false;
}
