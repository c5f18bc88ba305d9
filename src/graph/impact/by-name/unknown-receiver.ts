// Checks a call of a changed method's name, on an object whose type the graph cannot tell.

import { isTest } from "../../../core/change/file-kinds.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { type Arguments, CLOSED, DYNAMIC, referencedName } from "../../facts.ts";
import {
  type Callee,
  findLenientMismatch,
  findMismatch,
  withoutReceiver,
  wrappersOf,
} from "../../signature.ts";
import type { CodeSymbol, Use } from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import { canBeUsedAs, displayName, type Value } from "../../value.ts";
import type { Workspace } from "../../workspace.ts";
import { type Breakage, causeAt } from "../breakage.ts";
import { type ChangedSymbol, lineBefore, mayBreakUses } from "../changed-symbols.ts";
import { describeCall } from "../describe-call.ts";
import { doubtAboutLenientCall } from "../doubts/lenient-call.ts";
import { doubtAboutRubyCall } from "../doubts/ruby.ts";
import { isOnNamesakeConstant } from "../doubts/script.ts";
import { fillsModule } from "../doubts/script-owner.ts";
import { doubtAboutSoleArgument } from "../doubts/sole-argument.ts";
import { doubtAboutWrappers } from "../doubts/wrappers.ts";
import type { SymbolChanges } from "../symbol-changes.ts";
import { mayBeOfObject, weightOfExtended } from "./extension.ts";
import { ENOUGH, weightOfName, wordsIn } from "./name-weight.ts";
import {
  isNamedAsOwner,
  isNamedInFull,
  isOnSelf,
  namesItsClass,
  weightOfObject,
  weightOfObjectName,
} from "./object-weight.ts";
import { doubtAboutOwnName, OTHER_TYPE } from "./own-name.ts";
import { asAssignedMethod } from "./script-object.ts";

/** The weight of an object's signs from which other types' methods of the same common name do not matter. */
const PLAIN_OBJECT = 5;
const MAX_FILES = 30;

/**
 * Returns a breakage if the call would break on a method that the change removes or alters, and no
 * other definition in the repository takes it. It is a doubt unless the name is plainly the
 * repository's own. `now` is what the call resolves to, which is unknown, missing, or members that it does not fit.
 */
export async function checkUnknownReceiver(
  graph: ChangeGraph,
  use: Use,
  now: Value,
  changes: SymbolChanges,
): Promise<Breakage | undefined> {
  const { file, reference } = use;
  const { arguments: given, line } = reference;
  if (!given || !lineBefore(graph.change.file(file.path), line)) return undefined;
  const name = referencedName(reference);
  const reachable = changes.named(name).filter((changed) => {
    const [was] = changed.before;
    return was && !was.definition.overrides && mayReach(use, now, was) && mayBreakUses(changed);
  });
  if (reachable.length === 0) return undefined;
  const isCommon = await isTooCommonToDoubt(graph.head, name, file.language.family);
  const candidates: { weight: number; breakage: Breakage }[] = [];
  for (const changed of reachable) {
    const was = changed.before[0] as CodeSymbol;
    if (isCommon && !was.definition.isExtension) continue;
    const fault = await breakageIfMeant(graph, use, given, changed);
    if (!fault) continue;
    // A module that seems to lack the name is the method's own, or the call would not reach it.
    const isItsModule = now.kind === "missing" && now.within === "module";
    const weight = was.definition.isExtension
      ? await weightOfExtended(graph.head, use, changed.before)
      : isItsModule
        ? ENOUGH
        : await weightOfObject(graph, use, was);
    if (weight === undefined || !mayBeMeant(use, was, weight)) continue;
    if (isCommon && weight < ENOUGH) continue;
    if (await isTakenElsewhere(graph, use, changes, changed, weight)) continue;
    const doubt = fault.doubt ?? (await doubtAboutOwnName(graph, use, now, changed, weight));
    candidates.push({ weight, breakage: { ...fault, broken: [{ path: file.path, line }], doubt } });
  }
  // Of several methods of the name, the call means the one whose type the object most seems to have.
  return candidates.sort((a, b) => b.weight - a.weight)[0]?.breakage;
}

/**
 * Whether the call can reach the definition by a way that the graph does not follow. On a known type
 * that lacks the name, it reaches only an extension. In a dynamic language, the object may also be
 * of a subclass, or be a mixin's host, and Rust's may deref to another. A block in Ruby or Kotlin may be run on any object.
 */
function mayReach(use: Use, now: Value, was: CodeSymbol): boolean {
  const {
    file,
    reference: { path },
  } = use;
  const { dynamic, grammar, family } = file.language;
  const { isMember, isExtension, kind } = was.definition;
  if (family !== was.file.language.family) return false;
  // A C++ method that is written outside its class is judged by its declaration inside.
  if (file.language.mergesFiles && was.definition.owner?.length) return false;
  if (family === "script" && !isMember) return mayReachScriptFunction(use, now, was);
  if (isOnNamesakeConstant(use, was)) return false;
  if (path.length === 1)
    return (
      now.kind === "missing" &&
      kind === "function" &&
      (grammar === "ruby" || (grammar === "kotlin" && isMember))
    );
  // Java calls a Kotlin extension only as a static method.
  if (isExtension) return grammar !== "java" && (now.kind !== "missing" || now.within !== "module");
  if (now.kind !== "missing") return isMember && now.kind === "unknown";
  // A first name that is not found is tried as a namespace. In lower case, it is more likely an object.
  if (now.within === "namespace")
    return isMember && (/^[a-z_$]/.test(path[0] ?? "") || namesItsClass(use, was));
  if (now.within === "module")
    return (
      isMember &&
      now.searched.some((other) => other.path === was.file.path || fillsModule(was, other))
    );
  return isMember && now.within === "type" && (dynamic === true || now.open === DYNAMIC);
}

/**
 * A script's function is reached through an object that has its module's name, as a bundle, a global
 * or a parameter may hand it over, or through one that its file assigns it to. Scripts that are no modules share their functions.
 */
function mayReachScriptFunction(use: Use, now: Value, was: CodeSymbol): boolean {
  const { file, definition } = was;
  if (definition.kind !== "function" || definition.container.length > 0) return false;
  if (use.reference.path.length > 1)
    return (
      asAssignedMethod(was) !== undefined || (now.kind === "unknown" && mayHoldModule(use, was))
    );
  return now.kind === "missing" && file.language.isSeenUnimported?.(definition, file.text) === true;
}

/** Whether a call's object may be a function's module. In `user.js`, a `user` is more likely what it works on. */
function mayHoldModule(use: Use, func: CodeSymbol): boolean {
  const { file, definition } = func;
  const object = use.reference.path.at(-2) ?? "";
  const isPrivate =
    definition.seen === "inside" &&
    /^(import|export)\b/m.test(file.text) &&
    !/^export (default )?\{/m.test(file.text);
  if (isPrivate || !isNamedAsOwner(use, func)) return false;
  if (!/^[a-z]\w*$/.test(object)) return true;
  const asVariable = new RegExp(`(\\(|, |= )${object}[,):.]|\\b(const|let|var) ${object}\\b`);
  return weightOfName(definition.name) > 0 && !asVariable.test(file.text);
}

/** Whether the call is worth a doubt. A name of one word is too common to go by alone. */
function mayBeMeant(use: Use, was: CodeSymbol, objectWeight: number): boolean {
  const { name } = was.definition;
  return (
    wordsIn(name).length > 1 ||
    weightOfObjectName(use, was) > 0 ||
    weightOfName(name) + objectWeight >= ENOUGH
  );
}

/** Says what is wrong with the call if it is one of the changed method. */
async function breakageIfMeant(
  graph: ChangeGraph,
  use: Use,
  given: Arguments,
  { file, before, after }: ChangedSymbol,
): Promise<Pick<Breakage, "title" | "message" | "cause" | "doubt"> | undefined> {
  const { language } = use.file;
  const [old, now] = [calleeOf(before), calleeOf(after)];
  if (old && findMismatch(old, given, language)) return undefined;
  const side = after.length > 0 ? "RIGHT" : "LEFT";
  const cause = causeAt(file, side, (after[0] ?? before[0])?.definition.nameLine ?? 1);
  if (!cause) return undefined;
  if (after.length === 0) {
    const label = displayName(before[0]);
    return {
      title: `\`${label}\` is gone, but still used`,
      message: `This change removes or renames \`${label}\`, but code that is left as it was still calls a method of that name. Update those calls, or keep the old name.`,
      cause,
    };
  }
  if (!old || !now) return undefined;
  const plain = findMismatch(now, given, language);
  const mismatch =
    plain ?? (language.allowsMissingArguments ? findLenientMismatch(old, now, given) : undefined);
  if (!mismatch) return undefined;
  // Nothing holds JavaScript to the declarations that TypeScript has for it.
  const isUnchecked = language.allowsMissingArguments && /\.d\.[cm]?ts$/.test(file.path);
  const { name, fault } = describeCall(graph.change, use, [old, now], mismatch);
  return {
    title: `A call of \`${name}\` no longer fits its signature`,
    message: `The parameters of \`${name}\` change here, but a call of a method of that name ${fault}. Update the call, or keep the old form working.`,
    cause,
    doubt: isUnchecked
      ? OTHER_TYPE
      : ((await doubtAboutWrappers(graph, old, now, mismatch)) ??
        (await doubtAboutLenientCall(graph, use, old, now, mismatch)) ??
        (await doubtAboutSoleArgument(graph, use, now)) ??
        (await doubtAboutRubyCall(graph.head, use, now, old))),
  };
}

/** Whether so many files mention a name that a call on an unknown object is taken to mean another method. */
export async function isTooCommonToDoubt(
  head: Workspace,
  name: string,
  family: string,
): Promise<boolean> {
  return (await head.filesWith(name, family)).length > MAX_FILES;
}

/**
 * Whether another definition of the name may take the call. The plainer the object's type is, the
 * fewer count: first a test's fake drops out, and then all that the object is not named after.
 */
async function isTakenElsewhere(
  { head }: ChangeGraph,
  use: Use,
  changes: SymbolChanges,
  { before, after }: ChangedSymbol,
  objectWeight: number,
): Promise<boolean> {
  const { language, path } = use.file;
  const name = referencedName(use.reference);
  const plainWeight = weightOfName(name) > 0 ? ENOUGH : PLAIN_OBJECT;
  const isPlain = after.length > 0 || isNamedInFull(use, before[0] as CodeSymbol);
  const isOutweighed = (other: CodeSymbol): boolean =>
    isPlain &&
    !isOnSelf(use) &&
    ((objectWeight >= ENOUGH && isTest(other.file.path) && !isTest(path)) ||
      (after.length > 0 && objectWeight >= plainWeight && weightOfObjectName(use, other) === 0));
  // A function is called on an object only if that is its module.
  const isOnOwner = !isOnSelf(use) && weightOfObjectName(use, before[0] as CodeSymbol) > 1;
  const namesakes = await findNamesakes(head, name, language.family);
  for (const other of namesakes) {
    const { isMember, isExtension } = other.definition;
    if (isOnOwner && !isMember && !isExtension && weightOfObjectName(use, other) === 0) continue;
    if (after.some(({ definition }) => definition === other.definition)) continue;
    // A declaration that is left behind does not keep a script's method alive.
    if (isPlain && language.dynamic && other.file.path.endsWith(".d.ts")) continue;
    if (!canBeUsedAs(other.definition, "call", language) || !takesCall(other, use, changes))
      continue;
    const isExtended = before[0]?.definition.isExtension;
    if (isExtended ? await mayBeOfObject(head, use, other) : !isOutweighed(other)) return true;
  }
  return false;
}

/** In JavaScript, which parameters are required is a guess, so only one whose change breaks the call refuses it. */
function takesCall(other: CodeSymbol, { file, reference }: Use, changes: SymbolChanges): boolean {
  const { language } = file;
  const { arguments: given } = reference;
  const now = calleeOf([other]);
  if (!now || !given || wrappersOf(now).length > 0) return true;
  if (!language.allowsMissingArguments) return !findMismatch(now, given, language);
  const old = calleeOf(changes.having({ after: [other] })[0]?.before ?? []);
  if (!old || findMismatch(old, given, language)) return true;
  return !findMismatch(now, given, language) && !findLenientMismatch(old, now, given);
}

function calleeOf(overloads: CodeSymbol[]): Callee | undefined {
  const isKnown =
    overloads.length > 0 && overloads.every(({ definition }) => definition.parameters);
  return isKnown
    ? { overloads: overloads.map(withoutReceiver), open: CLOSED, passesSelf: false }
    : undefined;
}
