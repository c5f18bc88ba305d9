// Tells a script's call that fails on an undefined member from code that allows for one.

import { referencedName } from "../../facts.ts";
import type { Use } from "../../source-file.ts";
import { linesOf } from "./lines.ts";

const TESTS_MEMBER = /\.(\w+)(?:\?\.\(| && | ===? ['"]function)|\bif \([\w$.]+\.(\w+)\)/g;

/** Whether a script tests for a method before it calls it, as in `if (a.b) a.b()` or `a.b?.()`. */
export function isCalledIfThere({ file, reference }: Use): boolean {
  const { line } = reference;
  const lead = linesOf(file)
    .slice(Math.max(0, line - 3), line)
    .join("\n");
  return [...lead.matchAll(TESTS_MEMBER)].some(
    ([, before, within]) => (before ?? within) === referencedName(reference),
  );
}

/** Whether a use is a call that nothing guards, or unpacks a member into a constant that is only ever called. */
export function isSurelyCalled(use: Use): boolean {
  const { facts, reference } = use;
  if (reference.arguments) return !isCalledIfThere(use);
  const bound = facts.definitions.find(({ span }) => span[0] === reference.offset);
  const uses = facts.references.filter(({ path }) => path[0] === bound?.name);
  return (
    bound?.isAlias === true &&
    uses.length > 0 &&
    uses.every((other) => other.path.length === 1 && other.arguments) &&
    !use.file.text.includes(`${bound.name}?.(`)
  );
}
