// Finds signs that an object, or a method's name, is a library's.

import { isTest } from "../../../core/change/file-kinds.ts";
import {
  CALL,
  INSTANCE,
  ITEM,
  ownerName,
  type Path,
  referencedName,
  UNKNOWN,
} from "../../facts.ts";
import { Resolver } from "../../resolver.ts";
import { type CodeSymbol, definitionsIn, mentions, type Use } from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import { enclosingDefinitions, type FilePosition, positionOf } from "../../value.ts";
import type { Workspace } from "../../workspace.ts";
import { linesOf } from "../doubts/lines.ts";
import { callsInherited } from "../doubts/retirement.ts";
import { ENOUGH, isPrivatePhrase, weightOfName } from "./name-weight.ts";
import {
  isNamedAsOwner,
  isNamedInFull,
  isOnSelf,
  namesCalledOnObject,
  weightOfObjectName,
} from "./object-weight.ts";

/** Matches a type of TypeScript that stands for others: a union, a type parameter or a utility. */
const MAY_BE_ANY_TYPE =
  /^(\?|[A-Z]|T[A-Z][a-z]\w*|Partial|Required|Pick|Omit|ReturnType|InstanceType)$/;

/**
 * Whether the method may have taken a library's name, as a wrapper, an override or a test's fake does.
 * If the object `isPlain`ly of the method's type, it can be what a wrapper wraps only in the wrapper's file.
 */
export function mayMimicLibrary(use: Use, method: CodeSymbol, isPlain = false): boolean {
  const { file, definition } = method;
  const { name } = definition;
  if (callsInherited(method)) return true;
  if (isPrivatePhrase(name)) return false;
  return (
    file.language.builtins.has(name) ||
    file.language.isGlobal(name) ||
    ((!isPlain || use.file.path === file.path) && wrapsNamesake(method)) ||
    (isPassedOn(use) && !isNamedInFull(use, method)) ||
    mayBeFake(use, method)
  );
}

/**
 * Whether a test's method may stand in for a library's, which the call then means. It does not if a
 * test calls it on what has the very name of the fake, as `poolMock` has of `PoolMock`. And a class
 * that is not named as a fake is a helper, if the method's name is long and the object may be one.
 */
function mayBeFake(use: Use, method: CodeSymbol): boolean {
  const { name, isMember, container } = method.definition;
  // A test's helper is called with no object.
  if (!isMember || !isTest(method.file.path) || use.reference.path.length === 1) return false;
  if (!isTest(use.file.path)) return true;
  if (/Mock|Fake|Stub|Dummy/.test(container.at(-1) ?? "")) return !isNamedAsOwner(use, method);
  return weightOfName(name) < ENOUGH || !(isOnSelf(use) || weightOfObjectName(use, method) > 0);
}

/** Whether a call stands in a method of its own name, and so most likely goes to a type that is wrapped. */
function isPassedOn(use: Use): boolean {
  const { file, facts, reference } = use;
  const around = enclosingDefinitions({ file, facts, offset: reference.offset });
  return !isOnSelf(use) && around.some(({ name }) => name === referencedName(reference));
}

/** Whether a method uses its own name on another object, or on none, other than to call itself. */
export function wrapsNamesake(method: CodeSymbol): boolean {
  const { file, facts, definition } = method;
  const [start, end] = definition.span;
  return facts.references.some((reference) => {
    const { offset, line } = reference;
    const isInside = offset >= start && offset < end;
    if (!isInside || referencedName(reference) !== definition.name) return false;
    if (line === definition.nameLine && !reference.arguments) return false;
    return !isNoSignOfWrapping({ file, facts, reference }, method);
  });
}

/** Whether a use of a method's name within it is of a local, or is on itself or on a parameter or an item of its own type. */
function isNoSignOfWrapping(use: Use, method: CodeSymbol): boolean {
  const { path, offset } = use.reference;
  const local = definitionsIn(use.facts, path[0] ?? "").find(
    ({ kind, scope }) => kind !== "import" && scope && scope[0] <= offset && offset < scope[1],
  );
  if (path.length === 1) return local !== undefined || use.file.language.implicitSelf === true;
  // A C# extension often only turns a static method around, which no object can have.
  const { isExtension, static: isStatic } = method.definition;
  if (isExtension && isStatic && path.length === 2 && !local) return true;
  const isHandedIn = local !== undefined && (!local.value || local.value.at(-1) === ITEM);
  return isOnSelf(use) || (isHandedIn && weightOfObjectName(use, method) > 0);
}

/**
 * Whether the call's path begins outside the repository, or its object is declared with a type from
 * there. What a library's function gives may be ours, so that counts only against a short name.
 */
export async function isLibraryObject(
  head: Workspace,
  use: Use,
  method: CodeSymbol,
): Promise<boolean> {
  const { file, facts, reference } = use;
  const { path, offset } = reference;
  if (path.length < 2 || isPrivatePhrase(method.definition.name)) return false;
  const place = { file, facts, offset };
  if (await beginsOutside(head, path, place))
    return !isTypedByArgument(use, method) && !(await isOwnGlobal(use, method));
  if (await hasForeignMethods(head, use, method)) return true;
  const object = await new Resolver(head).evaluate(path.slice(0, -1), place);
  if (object.kind !== "symbols") return object.kind === "list" || object.kind === "map";
  const isShort = weightOfName(referencedName(reference)) < ENOUGH;
  for (const symbol of object.symbols) {
    const { value } = symbol.definition;
    const isMade = value?.at(-1) === INSTANCE;
    if (isMade && file.language.family === "script" && MAY_BE_ANY_TYPE.test(value?.[0] ?? ""))
      continue;
    if (isAskedFor(symbol, method)) continue;
    if (isMade && !file.language.dynamic)
      return beginsOutside(head, value ?? [], positionOf(symbol));
    if (value && (isMade || isShort) && (await beginsOutside(head, value, positionOf(symbol))))
      return true;
  }
  return false;
}

/** Whether a variable holds what a library gives for the method's type, as in `viewModel<Cart>()`. */
function isAskedFor({ file, definition }: CodeSymbol, method: CodeSymbol): boolean {
  const line = linesOf(file)[definition.nameLine - 1] ?? "";
  const [, asked] = /[ .][a-zA-Z]\w*<(\w+)>\([^()]*\);?\s*$/.exec(line) ?? [];
  return (
    asked !== undefined &&
    asked === ownerName(method.definition) &&
    definition.value?.at(-1) === CALL
  );
}

/**
 * Whether the function around a call uses two methods on its object that the repository has nowhere.
 * That proves nothing if the method's type has a base or a catch-all, which may bring them.
 */
async function hasForeignMethods(head: Workspace, use: Use, method: CodeSymbol): Promise<boolean> {
  const { file, facts, reference } = use;
  const [type] = definitionsIn(method.facts, method.definition.container.at(-1) ?? "");
  const around = enclosingDefinitions({ file, facts, offset: reference.offset });
  const isInFunction = around.some(({ kind }) => kind === "function");
  if (!isInFunction || type?.kind !== "class" || type.open || type.supertypes?.length) return false;
  const names = namesCalledOnObject(use, "function").filter(
    (name) => !file.language.builtins.has(name) && !mentions(method.file.text, name),
  );
  let foreign = 0;
  for (const name of names) {
    if ((await findNamesakes(head, name, file.language.family)).length === 0) foreign++;
    if (foreign === 2) return true;
  }
  return false;
}

/** Whether the object may be what a library's base has of our type, as `presenter` is in a `Screen<CartPresenter>`. */
function isTypedByArgument(use: Use, method: CodeSymbol): boolean {
  const { file, reference } = use;
  const type = (method.definition.container.at(-1) ?? "").replace(/\W/g, "");
  const inHead = new RegExp(`(:|extends) [\\w.]+<(\\w+, )*${type}[,>]`);
  const isBare = file.language.implicitSelf === true && reference.path.length === 2;
  return isBare && weightOfObjectName(use, method) > 0 && inHead.test(file.text);
}

/** Whether a script reaches the method's owner by its name, through a global that is no standard one. */
async function isOwnGlobal(use: Use, method: CodeSymbol): Promise<boolean> {
  const { file, facts } = use;
  const [first = ""] = use.reference.path;
  const { allowsMissingArguments, builtins, isGlobal } = file.language;
  if (!allowsMissingArguments || !isNamedAsOwner(use, method) || !/^[\w$]+$/.test(first))
    return false;
  const isDeclared = definitionsIn(facts, first).length + (await file.declared(first)).length > 0;
  return !isDeclared && !builtins.has(first) && !isGlobal(first);
}

/** Whether the file knows a library's type with the name of the method's, as `pg.Pool` is beside our `Pool`. */
export function knowsNamesakeType(head: Workspace, use: Use, method: CodeSymbol): Promise<boolean> {
  const type = method.definition.container.at(-1) ?? "";
  return head.memo(`namesake type ${type} ${use.file.path}`, () => importsType(head, use, type));
}

async function importsType(head: Workspace, use: Use, type: string): Promise<boolean> {
  const { file, facts, reference } = use;
  if (!file.language.dynamic && file.language.family !== "script") return false;
  if (!/^[A-Z]\w*$/.test(type)) return false;
  if (new RegExp(`\\bimport\\(["'][a-z][\\w:-]*["']\\)\\.${type}\\b`).test(file.text)) return true;
  const qualified = file.text.matchAll(new RegExp(`(?<![\\w.])(\\w+)\\.${type}\\b`, "g"));
  for (const name of new Set([type, ...[...qualified].map(([, module = ""]) => module)])) {
    const isImported = (await file.declared(name)).some(
      ({ definition }) => definition.kind === "import",
    );
    if (
      isImported &&
      (await beginsOutside(head, [name], { file, facts, offset: reference.offset }))
    )
      return true;
  }
  return false;
}

/** Whether a path's first name is a global, or is imported from outside the repository. */
export async function beginsOutside(
  workspace: Workspace,
  path: Path,
  place: FilePosition,
): Promise<boolean> {
  const [first = UNKNOWN] = path;
  const { family, syntax } = place.file.language;
  if (/^[<?]/.test(first) || (family === "php" && first.startsWith("$"))) return false;
  // In a Ruby block or mixin, a bare name that is not found is most often a method of the host.
  if (syntax.bareCalls && /^[a-z]/.test(first)) return false;
  const root = path.slice(0, first === "@" ? 2 : 1);
  const value = await new Resolver(workspace).evaluate(root, place);
  return value.kind !== "symbols" && value.kind !== "module";
}
