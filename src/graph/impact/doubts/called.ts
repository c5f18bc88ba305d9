// Tells a script's call that fails on an undefined member from code that allows for one.

import { type Definition, referencedName } from "../../facts.ts";
import type { Use } from "../../source-file.ts";
import { linesOf } from "./lines.ts";

const TESTS_MEMBER =
  /\.(\w+)(?:\?\.\(| && | \? | [!=]==? ['"]function|\)\.toBeUndefined)|\bif \(!?[\w$.]+\.(\w+)\)|['"](\w+)['"] in /g;

/** Whether a script tests for a method before it calls it, as in `if (a.b) a.b()` or `a.b?.()`. */
export function isCalledIfThere({ file, reference }: Use): boolean {
  const { line } = reference;
  const lead = linesOf(file)
    .slice(Math.max(0, line - 3), line)
    .join("\n");
  return [...lead.matchAll(TESTS_MEMBER)].some((test) => test.includes(referencedName(reference)));
}

/** Returns the constant that a use unpacks a member into. */
export function unpackedBy({ facts, reference }: Use): Definition | undefined {
  return facts.definitions.find(({ span, isAlias }) => isAlias && span[0] === reference.offset);
}

/** Whether a use is a call that nothing guards, or unpacks a member into a constant that is only ever called. */
export function isSurelyCalled(use: Use): boolean {
  const { facts, reference } = use;
  if (reference.arguments) return !isCalledIfThere(use);
  const bound = unpackedBy(use);
  const uses = facts.references.filter(({ path }) => path[0] === bound?.name);
  return (
    bound !== undefined &&
    uses.length > 0 &&
    uses.every((other) => other.path.length === 1 && other.arguments) &&
    !use.file.text.includes(`${bound.name}?.(`)
  );
}
