// Traces an object back through its declarations, in the languages that write out nearly all types.
// There, an object whose type the graph cannot tell is most often a library's.

import { CALL, type Path, UNKNOWN } from "../../facts.ts";
import { Resolver } from "../../resolver.ts";
import { escapePattern } from "../../search/query.ts";
import { type CodeSymbol, mentions, type Use } from "../../source-file.ts";
import { type FilePosition, positionOf } from "../../value.ts";
import type { Workspace } from "../../workspace.ts";
import { linesOf } from "../doubts/lines.ts";
import { isVeryLong } from "./name-weight.ts";

const MAX_DECLARATIONS = 8;
/** Matches the type of a form that Qt generates from a `.ui` file. */
const QT_FORM = /\bUi(::|_)[A-Z]/;
const TYPE_ARGUMENTS = /(?<=\w)[<[].*[>\]]/;
/** Matches a bracket, a semicolon, or a comma that is not among a type's arguments. */
const BETWEEN_DECLARATIONS = /[;(){}]|,(?![^<[]{0,200}[>\]])/;

/**
 * Whether the object of a call may be of the method's type. It may if the trace meets a declaration
 * that names the type, as `Slot<Cart> slot` does. If the trace is lost, the file must name the type,
 * or the method's name must be very long.
 */
export async function mayBeOwnObject(
  head: Workspace,
  { file, facts, reference }: Use,
  method: CodeSymbol,
): Promise<boolean> {
  let path: Path | undefined = reference.path.slice(0, -1);
  let place: FilePosition = { file, facts, offset: reference.offset };
  // Only `->` reaches through a holder to what it holds.
  let isOnHolder = linesOf(file)[reference.line - 1]?.includes(`.${method.definition.name}`);
  for (let count = 0; count < MAX_DECLARATIONS; count++) {
    if (!path || path[0] === UNKNOWN)
      return namesType(file.text, method) || isVeryLong(method.definition.name);
    const declared = await lastDeclarationOn(head, path, place);
    if (!declared) return false;
    isOnHolder &&= path.findLast((step) => step !== CALL) === declared.definition.name;
    const own = ownPartOfLine(declared);
    if (QT_FORM.test(own)) return isOnForm(head, reference.path.at(-2) ?? "", method);
    if (namesType(own, method))
      return !isOnHolder || namesType(own.replace(TYPE_ARGUMENTS, ""), method);
    [path, place] = [declared.definition.value, positionOf(declared)];
  }
  return false;
}

/** Whether one of Qt's forms has a widget of this name and of the method's class. */
async function isOnForm(head: Workspace, widget: string, method: CodeSymbol): Promise<boolean> {
  const type = method.definition.container.at(-1) ?? "";
  for (const path of (await head.filesWith(type)).filter((other) => other.endsWith(".ui")))
    if ((await head.text(path))?.includes(`${type}" name="${widget}"`)) return true;
  return false;
}

function ownPartOfLine({ file, definition }: CodeSymbol): string {
  const line = linesOf(file)[definition.nameLine - 1] ?? "";
  return line.split(BETWEEN_DECLARATIONS).find((part) => mentions(part, definition.name)) ?? "";
}

/** Whether a text has the method's type, and not another package's of that name. */
function namesType(text: string, { file, definition }: CodeSymbol): boolean {
  const type = escapePattern(definition.container.at(-1) ?? "");
  return [...text.matchAll(new RegExp(`(?:\\b(\\w+)\\.)?\\b${type}\\b(?!::)`, "g"))].some(
    ([, qualifier]) => !qualifier || mentions(file.path, qualifier),
  );
}

/** Returns the last variable, function or alias that a path is known to pass. */
async function lastDeclarationOn(
  head: Workspace,
  path: Path,
  place: FilePosition,
): Promise<CodeSymbol | undefined> {
  for (let length = path.length; length > 0; length--) {
    const value = await new Resolver(head).evaluate(path.slice(0, length), place);
    if (value.kind !== "symbols") continue;
    // A known type with an unknown member has that from a library's base.
    return value.instance
      ? undefined
      : value.symbols.find(({ definition }) => definition.value || definition.kind === "variable");
  }
  return undefined;
}
