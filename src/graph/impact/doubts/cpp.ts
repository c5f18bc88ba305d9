// Finds reasons why a call in C++ may work although it fits no overload in sight.

import type { ChangeGraph } from "../../change-graph.ts";
import { CONSTRUCTOR } from "../../facts.ts";
import { FileGroup } from "../../file-group.ts";
import { visibleFiles } from "../../languages/cpp-includes.ts";
import { type Callee, findMismatch } from "../../signature.ts";
import type { CodeSymbol, Use } from "../../source-file.ts";
import { linesOf, textOf } from "./lines.ts";

const DEFAULTED = /= *(default|delete) *;/;

/** Returns why what looks like a call of one of a class's constructors may be something else. */
export async function doubtAboutCppConstructor(
  { head }: ChangeGraph,
  { file, reference }: Use,
  overloads: readonly CodeSymbol[],
): Promise<string | undefined> {
  if (!file.language.mergesFiles || overloads[0]?.definition.name !== CONSTRUCTOR) return undefined;
  const hasBraces = linesOf(file)[reference.line - 1]?.includes("{");
  if (hasBraces && overloads.every((overload) => DEFAULTED.test(textOf(overload))))
    return "the braces may fill its fields";
  if (reference.path.length > 1 || reference.role === "new") return undefined;
  // C++ can create an object only if its class is included.
  const visible = await visibleFiles({ workspace: head, path: file.path, container: [] });
  return overloads.some((overload) => visible.includes(overload.file.path))
    ? undefined
    : "the file does not include that class, so a library's function may be meant";
}

/** C++ adds up a function's overloads from each namespace that is used, or that an argument's type is in. */
export async function doubtAboutOtherNamespace(
  { head }: ChangeGraph,
  { file, reference: { path, arguments: given } }: Use,
  callee: Callee,
): Promise<string | undefined> {
  const target = callee.overloads[0]?.definition;
  if (!file.language.mergesFiles || path.length > 1 || !given || !target || target.isMember)
    return undefined;
  const visible = await visibleFiles({ workspace: head, path: file.path, container: [] });
  const taker = (await (await FileGroup.of(head, visible)).declared(target.name)).find(
    (other) =>
      other.definition.parameters &&
      !other.definition.isMember &&
      !findMismatch({ ...callee, overloads: [other] }, given, file.language),
  );
  return taker && `${taker.file.path} has an overload in another namespace`;
}
