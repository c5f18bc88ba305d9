// Finds reasons why a call that only its name ties to a changed method may mean something else.

import { isLockFile, isProse, isTest } from "../../../core/change/file-kinds.ts";
import { isOneOf } from "../../../core/collections.ts";
import { extensionOf } from "../../../core/text/paths.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { FOREIGN } from "../../facts.ts";
import { isDotNetMethod } from "../../languages/standard-names.ts";
import { escapePattern } from "../../search/query.ts";
import { type CodeSymbol, definitionsIn, type SourceFile, type Use } from "../../source-file.ts";
import type { Value } from "../../value.ts";
import type { Workspace } from "../../workspace.ts";
import type { ChangedSymbol } from "../changed-symbols.ts";
import { textOf } from "../doubts/lines.ts";
import { hasUnexplainedMention } from "../doubts/mention.ts";
import { BUILD_FILE, changesFileMatching, GENERATOR_INPUT } from "../doubts/moved.ts";
import { hasOwnSignature } from "../doubts/own-function.ts";
import { isRemovedQuietly, isRetiredQuietly } from "../doubts/quiet-removal.ts";
import { dropsOtherUse, isRetired } from "../doubts/retirement.ts";
import { mayBeStandardMember } from "../doubts/standard-member.ts";
import { doubtAboutPlace } from "../doubts/use.ts";
import { OWN_TYPE } from "./extension.ts";
import { isLibraryObject, knowsNamesakeType, mayMimicLibrary } from "./library.ts";
import { ENOUGH, hasRareWord, weightOfName, wordsIn } from "./name-weight.ts";
import { mayBeOwnObject } from "./object-origin.ts";
import { isOnSelf, namesItsClass } from "./object-weight.ts";
import { doubtAboutReplacement } from "./replacement.ts";
import { doubtAboutUseOf } from "./sole-owner.ts";

export const OTHER_TYPE = "the object is of another type";

const ACCESSOR = /^(get|set|is|has|with|add|clear)[A-Z]/;
/** Matches a Kotlin extension of a type for which the standard library keeps gaining them. */
const EXTENDS_STANDARD_TYPE =
  /\bfun (<|(\w*(Array|List|Map|Set|Sequence)|Iterable|Collection|String|Path|Int|Long)\b)/;
const EXTENDS_DOTNET_TYPE =
  /\(\s*this (string|StringBuilder|I?(Enumerable|List|Collection|Dictionary)<|HashSet<)/;

/**
 * Returns why the call may be of a library's method, or of one that the graph cannot see. There is
 * no such reason if the name and the object, whose signs have `objectWeight`, plainly mean the method.
 */
export async function doubtAboutOwnName(
  graph: ChangeGraph,
  use: Use,
  now: Value,
  changed: ChangedSymbol,
  objectWeight: number,
): Promise<string | undefined> {
  const was = changed.before[0] as CodeSymbol;
  const isRemoved = changed.after.length === 0;
  const { isExtension } = was.definition;
  const isOfOwnType = isExtension && objectWeight >= OWN_TYPE;
  const isOwn =
    !(await mayBeLibraryMember(graph, use, now, changed)) &&
    !(isOfOwnType
      ? await mayBeStandardMember(graph.head, use)
      : mayMimicLibrary(use, was, !isRemoved && objectWeight > ENOUGH + 1)) &&
    (namesItsClass(use, was) || (await isTelling(graph, use, changed, objectWeight)));
  if (!isOwn) return OTHER_TYPE;
  // A method that is still there takes the calls of an object that is plainly of its type, unless
  // the file has its own copy, as a bundle does.
  const isPlain =
    !isRemoved &&
    objectWeight >= ENOUGH &&
    !(await definesAside(graph.head, use.file, was.definition.name));
  return (
    (objectWeight >= ENOUGH && !isExtension
      ? doubtAboutPlace(use)
      : await doubtAboutUseOf(graph, use, was, changed.after)) ??
    (isPlain ? undefined : await doubtFromMentions(graph, use, changed)) ??
    (isRemoved ? doubtAboutReplacement(graph, use, now, changed) : undefined)
  );
}

/** Whether the object's type may have the name from where the graph does not read. */
async function mayBeLibraryMember(
  graph: ChangeGraph,
  use: Use,
  now: Value,
  { before, after }: ChangedSymbol,
): Promise<boolean> {
  if (now.kind !== "missing" || now.open < FOREIGN || now.within === "module") return false;
  const was = before[0] as CodeSymbol;
  // A method that is still there under a long name has left no gap for a library to fill.
  if (after.length > 0 && weightOfName(was.definition.name) >= ENOUGH) return false;
  const isMeantToGo =
    now.open === FOREIGN ? await isRetired(graph, was) : await isRetiredQuietly(graph, was, now);
  return !isMeantToGo && !(await isRemovedQuietly(graph, use, was, now));
}

/** Whether the name and the object weigh enough. */
async function isTelling(
  graph: ChangeGraph,
  use: Use,
  { before, after }: ChangedSymbol,
  objectWeight: number,
): Promise<boolean> {
  const was = before[0] as CodeSymbol;
  const { name, isExtension } = was.definition;
  const weight = weightOfName(name);
  const isOnJvm = was.file.language.family === "java";
  if (isExtension) return isTellingExtension(graph, was, after.length > 0, objectWeight);
  // Generators write accessors of the same name for many classes. Kotlin mostly uses those as
  // properties, so there it is enough that the change updates another call.
  const isInDoubt = isOnJvm && ACCESSOR.test(name) && objectWeight < ENOUGH;
  if (isInDoubt && !(use.file.language.grammar === "kotlin" && (await dropsOtherUse(graph, was))))
    return false;
  if (weight < ENOUGH && !isOnSelf(use) && (await knowsNamesakeType(graph.head, use, was)))
    return false;
  // That a call's arguments fitted the old signature is a sign too.
  const fitted = weight > 1 && after.length > 0 && use.reference.arguments?.count ? 1 : 0;
  if (weight + objectWeight + fitted < ENOUGH) return false;
  return isOneOf(was.file.language.family, ["go", "c"])
    ? mayBeOwnObject(graph.head, use, was)
    : !(await isLibraryObject(graph.head, use, was));
}

/**
 * An extension of a library's type often fills a gap, which the library may close. So one that is
 * removed counts only if the change shows that it is meant to go, or if its name or its head rules that out.
 */
async function isTellingExtension(
  graph: ChangeGraph,
  was: CodeSymbol,
  isKept: boolean,
  objectWeight: number,
): Promise<boolean> {
  const { name } = was.definition;
  const weight = weightOfName(name);
  const isOnJvm = was.file.language.family === "java";
  if (objectWeight >= OWN_TYPE) return true;
  // One that is kept has left no gap, but the object may be of a library's type with such a method.
  if (isKept && objectWeight > 0 && hasRareWord(name)) return true;
  if (isOnJvm && weight >= ENOUGH && !EXTENDS_STANDARD_TYPE.test(textOf(was))) return true;
  if (objectWeight > 0 && (await hasOwnSignature(graph, was))) return true;
  // The names that .NET has for text and collections are known, so only a new package can bring another.
  const isBeyondDotNet =
    weight > 1 &&
    EXTENDS_DOTNET_TYPE.test(textOf(was)) &&
    !isDotNetMethod(name) &&
    !changesFileMatching(graph, BUILD_FILE);
  if (objectWeight > 0 && isBeyondDotNet) return true;
  const isTyped = objectWeight >= ENOUGH;
  if (weight > 0 && weight + objectWeight >= ENOUGH && (isKept || (await isRetired(graph, was))))
    return true;
  return (weight > 0 || (isTyped && wordsIn(name).length > 1)) && dropsOtherUse(graph, was);
}

/**
 * Finds a file that may define the name in a way that the graph does not read. What a test or a
 * benchmark defines does not serve the code that it tries.
 */
async function doubtFromMentions(
  { head }: ChangeGraph,
  use: Use,
  { before, after }: ChangedSymbol,
): Promise<string | undefined> {
  const { file, definition } = before[0] as CodeSymbol;
  const { name } = definition;
  const { family, companions } = file.language;
  const isAside = (path: string): boolean => isTest(path) || /^bench(marks?)?\//.test(path);
  for (const path of await head.filesWith(name)) {
    if (isProse(path) || isLockFile(path) || (isAside(path) && !isAside(use.file.path))) continue;
    const other = head.languageOf(path)?.family === family ? await head.file(path) : undefined;
    // Code may be generated from data, but not in place of a method that is still there.
    const mayDefine = other
      ? (await hasUnexplainedMention(other, name)) || (await definesAside(head, other, name))
      : companions?.has(extensionOf(path)) ||
        (after.length === 0 && (GENERATOR_INPUT.test(path) || /\.(json|ya?ml)$/.test(path)));
    if (mayDefine) return `${path} mentions it in a way that may define it`;
  }
  return undefined;
}

/** Whether a file has a function of the name inside another, or sets a member of the name on some object. */
function definesAside(head: Workspace, file: SourceFile, name: string): Promise<boolean> {
  return head.memo(`defines aside ${name} ${file.path}`, () => searchAside(file, name));
}

async function searchAside(file: SourceFile, name: string): Promise<boolean> {
  const assignment = new RegExp(`\\.${escapePattern(name)} = (?!(mock\\.)?\\w*Mock\\()`);
  for (const chunk of file.chunksMentioning(name)) {
    const own = definitionsIn(await file.factsOf(chunk), name);
    const isInner = own.some(
      ({ kind, scope, container }) =>
        kind === "function" && (scope || container.some((outer) => outer.startsWith("<"))),
    );
    if (isInner || (own.length === 0 && assignment.test(chunk.code))) return true;
  }
  return false;
}
