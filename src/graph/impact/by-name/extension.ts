// Weighs whether a call reaches an extension, by the type of its object and by what is in scope.

import { referencedName } from "../../facts.ts";
import { EXTENSION_BLOCK } from "../../languages/csharp-preprocessor.ts";
import { isImportedByName, isInScope } from "../../lookup/extension-scope.ts";
import { Resolver } from "../../resolver.ts";
import type { CodeSymbol, Use } from "../../source-file.ts";
import type { Workspace } from "../../workspace.ts";
import { isForOtherBuilds, textOf } from "../doubts/lines.ts";
import { extendedType, type ObjectType, typeOfObject } from "../object-type.ts";
import { ENOUGH, weightOfName, wordsIn } from "./name-weight.ts";

/** The weight of an extension that is in scope, for an object of which nothing is known. */
const IN_SCOPE = 1;
/** The weight of one for the object's type, if no library has a part in that type. */
export const OWN_TYPE = 5;

/**
 * Weighs the signs that a call means one of an extension's overloads. They weigh `ENOUGH` if it is
 * for the object's type, or is imported by its name. Returns undefined if the call cannot reach it.
 */
export async function weightOfExtended(
  head: Workspace,
  use: Use,
  overloads: readonly CodeSymbol[],
): Promise<number | undefined> {
  const [extension] = overloads as [CodeSymbol];
  const type = await typeOfObject(head, use);
  const extended = await Promise.all(overloads.map((overload) => extendedType(head, overload)));
  const isForType = extended.some((other) => other && type?.names.has(other.name));
  // No type of a library descends from one of the repository's.
  const isForOthers = extended.every((other) => other && (type?.isOwn || other.isDeclared));
  if (type && !isForType && isForOthers) return undefined;
  if (!type?.isOwn && overloads.every((overload) => isForOtherBuilds(overload, use)))
    return undefined;
  const isImported = isImportedByName(use, extension);
  if (!type && !isImported && isLikelyOfLibrary(use, extended)) return undefined;
  const place = { ...use, offset: use.reference.offset };
  if (!isImported && !(await isInScope(new Resolver(head), place, extension)))
    return mayComeWithObject(use, extension) ? 0 : undefined;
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
    const extended = await extendedType(head, other);
    return !type.isOwn || !extended || type.names.has(extended.name);
  }
  // A block may also give a type properties and static methods.
  return (
    !isMember ||
    type.names.has(container.at(-1) ?? "") ||
    other.file.text.search(EXTENSION_BLOCK) >= 0
  );
}

/** Whether a Kotlin extension is a class's member, which a base class or a receiver may bring into scope. */
function mayComeWithObject({ file }: Use, extension: CodeSymbol): boolean {
  const isPrivate = extension.file.path !== file.path && /^[^(]*\bprivate /.test(textOf(extension));
  return file.language.impliesReceiver === true && extension.definition.isMember && !isPrivate;
}

/**
 * Whether a plain name, on an object of unknown type, is more likely a library's than an extension
 * for the repository's types. The graph mostly knows their objects, or those are named after them.
 */
function isLikelyOfLibrary(
  { reference }: Use,
  extended: readonly (ObjectType | undefined)[],
): boolean {
  if (weightOfName(referencedName(reference)) > 1) return false;
  const written = reference.path.slice(0, -1).flatMap(wordsIn);
  return extended.every(
    (type) => type?.isDeclared && !wordsIn(type.name).some((word) => written.includes(word)),
  );
}
