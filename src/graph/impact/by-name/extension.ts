// Weighs whether a call reaches an extension, by the type of its object and by what is in scope.

import { qualifiedName, WILDCARD } from "../../facts.ts";
import { EXTENSION_CLASS } from "../../languages/csharp-preprocessor.ts";
import { globalUsingsOf } from "../../languages/csharp-usings.ts";
import { Resolver } from "../../resolver.ts";
import { type CodeSymbol, definitionsIn, type Use } from "../../source-file.ts";
import type { Workspace } from "../../workspace.ts";
import { extendedName, typeOfObject } from "../object-type.ts";
import { ENOUGH } from "./name-weight.ts";

/** The weight of an extension that is in scope, for an object of which nothing is known. */
const IN_SCOPE = 1;
/** The weight of one for the object's type, if no library has a part in that type. */
export const OWN_TYPE = 5;

/**
 * Weighs the signs that a call means one of an extension's overloads. They weigh `ENOUGH` if it is
 * for the object's type, or is imported by its name. Returns undefined if it is for other types.
 */
export async function weightOfExtended(
  head: Workspace,
  use: Use,
  overloads: readonly CodeSymbol[],
): Promise<number | undefined> {
  const [extension] = overloads as [CodeSymbol];
  const type = await typeOfObject(head, use);
  const extended = await Promise.all(overloads.map((overload) => extendedName(head, overload)));
  const isForType = extended.some((name) => name && type?.names.has(name));
  if (type?.isOwn && !isForType && !extended.includes(undefined)) return undefined;
  const isImported = isImportedByName(use, extension);
  if (!isImported && !(await isInScope(head, use, extension))) return 0;
  // A library may have an extension for any type too.
  if (type?.isOwn && isForType) return OWN_TYPE;
  return isForType || isImported || type?.isOwn ? ENOUGH : IN_SCOPE;
}

/** Whether a method, or another extension, may belong to the object of a call. */
export async function mayBeOfObject(
  head: Workspace,
  use: Use,
  other: CodeSymbol,
): Promise<boolean> {
  const type = await typeOfObject(head, use);
  if (!type) return true;
  const { isExtension, isMember, container } = other.definition;
  if (isExtension) {
    const extended = await extendedName(head, other);
    return !type.isOwn || !extended || type.names.has(extended);
  }
  const holder = container.at(-1) ?? "";
  return !isMember || type.names.has(holder) || holder === EXTENSION_CLASS;
}

/** Whether the file of a use imports a function by its own name. */
export function isImportedByName(use: Use, { definition }: CodeSymbol): boolean {
  return importsOf(use, definition.name).includes(qualifiedName(definition));
}

/** The qualified names that a file imports under a name. */
function importsOf({ facts }: Use, name: string): string[] {
  return definitionsIn(facts, name).flatMap(({ kind, value }) =>
    kind === "import" && value ? value.slice(1).join(".") : [],
  );
}

/** Whether the extension's namespace, package or class is around the call, or is imported whole. */
async function isInScope(
  head: Workspace,
  use: Use,
  { file: home, definition }: CodeSymbol,
): Promise<boolean> {
  const { file, facts, reference } = use;
  const origin = new Resolver(head).originOf({ file, facts, offset: reference.offset });
  const isCSharp = file.language.family === "csharp";
  const seen = [
    ...importsOf(use, WILDCARD),
    ...(isCSharp ? await globalUsingsOf(origin) : []).map((names) => names.join(".")),
    origin.container.join("."),
    ...(isCSharp ? origin.container : []).map((_, end) => origin.container.slice(0, end).join(".")),
  ];
  const { container } = definition;
  const isHidden = definition.seen === "inside" && home.path !== file.path;
  const homes = isCSharp ? [container, container.slice(0, -1)] : [container];
  return !isHidden && homes.some((names) => seen.includes(names.join(".")));
}
