// Finds reasons why a call that only its name ties to a changed method may mean something else.

import { isProse, isTest } from "../../../core/change/file-kinds.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { CALL, FOREIGN, INSTANCE, isType, SELF, SELF_TYPE } from "../../facts.ts";
import { words } from "../../language.ts";
import { extendedBy, memberOfType } from "../../lookup/type.ts";
import { Resolver } from "../../resolver.ts";
import { type CodeSymbol, mentions, type Use } from "../../source-file.ts";
import { sameNames, type Value } from "../../value.ts";
import { linesMentioning } from "../change-index.ts";
import type { ChangedSymbol } from "../changed-symbols.ts";
import { doubtAboutAbsence } from "./absence.ts";
import { textOf } from "./lines.ts";
import { hasUnexplainedMention } from "./mention.ts";
import { BUILD_FILE, changesFileMatching, MANIFEST } from "./moved.ts";
import { callsInherited, dropsOtherUse, isRetired } from "./retirement.ts";
import { doubtAboutUse } from "./use.ts";

export const OTHER_TYPE = "the object is of another type";

/** The families in which an object's type is often unknown, and whose histories show the rule to be safe. */
const FAMILIES = words("script python ruby php rust csharp");
/** The words of which the standard libraries make their names, such as `read_to_string`. */
const STOCK_WORDS = words(`a add all and array as async at buf by bytes char contains default each
  element empty end event f file first for from get h has hash i if index inner insert int into is
  item iter json key keys last len line lines list listener map mut name new of or path read ref remove
  s set size sort start str string sym sync text to try type value values vec with write`);

/**
 * Returns why the call may be of a library's method, or of one that the graph cannot see. There is
 * no such reason if the name is plainly the repository's own.
 */
export async function doubtAboutOwnName(
  graph: ChangeGraph,
  use: Use,
  now: Value,
  changed: ChangedSymbol,
): Promise<string | undefined> {
  const was = changed.before[0] as CodeSymbol;
  const isOwn =
    FAMILIES.has(use.file.language.family) &&
    !(await mayBeLibraryMember(graph, now, was)) &&
    !mayMimicLibrary(use, was) &&
    (namesItsClass(use, was) ||
      ((await isTelling(graph, use, was)) &&
        (was.definition.isExtension || !(await isLibraryObject(graph, use)))));
  if (!isOwn) return OTHER_TYPE;
  return (
    doubtAboutUse(use) ??
    (await doubtFromMentions(graph, was)) ??
    (changed.after.length === 0 ? doubtAboutReplacement(graph, use, now, changed) : undefined)
  );
}

/** Whether the last word of the object's name is part of the name of the method's type. */
export function isNamedAfterType({ reference }: Use, { definition }: CodeSymbol): boolean {
  const written = reference.path.slice(0, -1).findLast((step) => step !== CALL) ?? "";
  const [object] = /[A-Z]?[a-z]{3,}$/.exec(written) ?? [];
  const type = definition.container.at(-1)?.toLowerCase() ?? "";
  return object !== undefined && type.includes(object.toLowerCase());
}

/** Whether the object has the very name of the method's type, as `line_item` has of `LineItem`. */
function hasNameOfType({ reference }: Use, { definition }: CodeSymbol): boolean {
  const plain = (name = ""): string => name.replace(/[\W_]/g, "").toLowerCase();
  const object = reference.path.slice(0, -1).findLast((step) => step !== CALL);
  return plain(object) === plain(definition.container.at(-1));
}

/** Whether a Ruby call is on a constant with the name of the method's class, as an `include` elsewhere allows. */
export function namesItsClass({ file, reference: { path } }: Use, was: CodeSymbol): boolean {
  const type = was.definition.container.at(-1) ?? "";
  const { reopensTypes, isGlobal } = file.language;
  return reopensTypes === true && path.length === 2 && path[0] === type && !isGlobal(type);
}

/** Whether the object's type may have the name from where the graph does not read. */
async function mayBeLibraryMember(
  graph: ChangeGraph,
  now: Value,
  was: CodeSymbol,
): Promise<boolean> {
  if (now.kind !== "missing" || now.open < FOREIGN) return false;
  return now.open > FOREIGN || !(await isRetired(graph, was));
}

/** Whether the method may have taken a library's name, as a wrapper, an override or a test's fake does. */
function mayMimicLibrary({ reference }: Use, was: CodeSymbol): boolean {
  const { file, definition } = was;
  const { name, isMember } = definition;
  const text = textOf(was);
  const body = text.slice(text.indexOf(name) + name.length).replaceAll(`.#${name}`, "");
  const namesItselfAgain = mentions(body, name);
  // A test's helper is called with no object.
  const mayBeFake = isMember && isTest(file.path) && reference.path.length > 1;
  return (
    file.language.builtins.has(name) ||
    file.language.isGlobal(name) ||
    namesItselfAgain ||
    callsInherited(was) ||
    mayBeFake
  );
}

/**
 * Whether the name is unlikely to be a library's too. A long name is enough. A shorter one needs a
 * second sign: the object is the method's own or is named after its type, or the change updates
 * another call. One word needs an object with the type's whole name. An extension often fills a library's gap, so only that last sign counts for one.
 */
async function isTelling(graph: ChangeGraph, use: Use, was: CodeSymbol): Promise<boolean> {
  const all = was.definition.name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  const own = all.filter((word) => !STOCK_WORDS.has(word.toLowerCase()));
  if (own.length === 0) return false;
  if (all.length === 1) return !was.definition.isExtension && hasNameOfType(use, was);
  if (was.definition.isExtension) return dropsOtherUse(graph, was);
  if (all.length > 2 && own.length > 1) return true;
  const { path } = use.reference;
  const isOnSelf = path.length === 1 || path.at(-2) === SELF || path.at(-2) === SELF_TYPE;
  return isOnSelf || isNamedAfterType(use, was) || (own.length > 1 && dropsOtherUse(graph, was));
}

/** Whether the call's path begins outside the repository, or its object is declared with a type from there. */
async function isLibraryObject({ head }: ChangeGraph, use: Use): Promise<boolean> {
  const { file, facts, reference } = use;
  const { path, offset } = reference;
  if (path.length < 2) return false;
  const evaluate = (steps: readonly string[]): Promise<Value> =>
    new Resolver(head).evaluate(steps, { file, facts, offset });
  const [first = ""] = path;
  const isInside = ({ kind }: Value): boolean => kind === "symbols" || kind === "module";
  // In a Ruby block or mixin, a bare name that is not found is most often a method of the host.
  const isPlain = /^[<?]/.test(first) || (file.language.syntax.bareCalls && /^[a-z]/.test(first));
  if (!isPlain && !isInside(await evaluate([first]))) return true;
  const object = await evaluate(path.slice(0, -1));
  if (object.kind !== "symbols") return object.kind === "list" || object.kind === "map";
  return object.symbols.some(({ definition: { value } }) => value?.at(-1) === INSTANCE);
}

/** Finds a file that may define the name in a way that the graph does not read. */
async function doubtFromMentions(
  { head }: ChangeGraph,
  { file: { language }, definition: { name } }: CodeSymbol,
): Promise<string | undefined> {
  for (const path of await head.filesWith(name)) {
    if (isProse(path)) continue;
    const isKin = head.languageOf(path)?.family === language.family;
    const file = isKin ? await head.file(path) : undefined;
    if (!file || (await hasUnexplainedMention(file, name)))
      return `${path} mentions it in a way that may define it`;
  }
  return undefined;
}

/** Returns why something else may have taken the removed method's place. */
async function doubtAboutReplacement(
  graph: ChangeGraph,
  use: Use,
  now: Value,
  { file, before }: ChangedSymbol,
): Promise<string | undefined> {
  const was = before[0] as CodeSymbol;
  const { name, isMember } = was.definition;
  if (linesMentioning(graph, "RIGHT", name).some(({ file }) => !isProse(file.path)))
    return "the change still writes that name, so something may supply it";
  const isRebuilt = changesFileMatching(graph, MANIFEST) || changesFileMatching(graph, BUILD_FILE);
  if (isRebuilt && !(await dropsOtherUse(graph, was))) return "it may have moved to a dependency";
  const inPlace = isMember ? await lookUpInOwnType(graph, file.path, was) : now;
  return inPlace?.kind === "missing"
    ? doubtAboutAbsence(graph, use, inPlace, was)
    : "another type may have taken its type's place";
}

/** Looks a removed method up in the type that had it. Returns undefined if the file no longer has that type. */
async function lookUpInOwnType(
  { head }: ChangeGraph,
  path: string,
  { definition: { name, container } }: CodeSymbol,
): Promise<Value | undefined> {
  const namesakes = await (await head.file(path))?.declared(container.at(-1) ?? "", container[0]);
  const holder = namesakes?.find(
    ({ definition }) =>
      (isType(definition) || definition.kind === "extension") &&
      sameNames(definition.container, container.slice(0, -1)),
  );
  if (!holder) return undefined;
  const resolver = new Resolver(head);
  const type = isType(holder.definition) ? [holder] : await extendedBy(resolver, holder);
  return type.length > 0 ? memberOfType(resolver, type, name, "call") : undefined;
}
