// Checks a call of a changed method's name, on an object whose type the graph cannot tell.

import type { ChangeGraph } from "../change-graph.ts";
import { type Arguments, CLOSED, referencedName, SELF, SELF_TYPE } from "../facts.ts";
import { type Callee, findLenientMismatch, findMismatch, wrappersOf } from "../signature.ts";
import type { CodeSymbol, Use } from "../source-file.ts";
import { findNamesakes } from "../uses.ts";
import { canBeUsedAs, displayName, type Value } from "../value.ts";
import type { Workspace } from "../workspace.ts";
import { type Breakage, causeAt } from "./breakage.ts";
import { type ChangedSymbol, lineBefore, mayBreakUses } from "./changed-symbols.ts";
import { describeCall } from "./describe-call.ts";
import { doubtAboutLenientCall } from "./doubts/lenient-call.ts";
import {
  doubtAboutOwnName,
  isNamedAfterType,
  namesItsClass,
  OTHER_TYPE,
} from "./doubts/own-name.ts";
import { doubtAboutRubyCall } from "./doubts/ruby.ts";
import type { SymbolChanges } from "./symbol-changes.ts";

const SEVERAL_WORDS = /[a-z\d](_[a-z]|[A-Z])/;
const MAX_FILES = 30;

/**
 * Returns a breakage if the call would break on a method that the change removes or alters, and no
 * other definition in the repository takes it. It is a doubt unless the name is plainly the
 * repository's own. `now` is what the call resolves to, which is unknown or missing.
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
  for (const changed of changes.named(referencedName(reference))) {
    const [was] = changed.before;
    if (!was || !mayReach(use, now, was) || !mayBeMeant(use, was) || !mayBreakUses(changed))
      continue;
    const breakage = await breakageIfMeant(graph, use, given, changed);
    if (!breakage || (await isTakenElsewhere(graph, use, given, changed))) continue;
    return {
      ...breakage,
      broken: [{ path: file.path, line }],
      doubt: breakage.doubt ?? (await doubtAboutOwnName(graph, use, now, changed)),
    };
  }
  return undefined;
}

/**
 * Whether the call can reach the definition by a way that the graph does not follow. On a known type
 * that lacks the name, it reaches only an extension, or what a mixin's host has.
 */
function mayReach(use: Use, now: Value, was: CodeSymbol): boolean {
  const {
    file,
    reference: { path },
  } = use;
  const { dynamic, implicitSelf, family } = file.language;
  const { isMember, isExtension, kind } = was.definition;
  if (family !== was.file.language.family) return false;
  if (path.length === 1)
    return (
      now.kind === "missing" && kind === "function" && dynamic === true && implicitSelf === true
    );
  if (now.kind !== "missing") return isMember;
  // A first name that is not found is tried as a namespace. In lower case, it is more likely an object.
  if (now.within === "namespace")
    return isMember && (/^[a-z_]/.test(path[0] ?? "") || namesItsClass(use, was));
  const isOnSelf = path.at(-2) === SELF || path.at(-2) === SELF_TYPE;
  return isMember && (isExtension === true || (isOnSelf && dynamic === true));
}

/** A name of one word is too common to go by, unless the object is named after the method's type. */
function mayBeMeant(use: Use, was: CodeSymbol): boolean {
  const { name, overrides } = was.definition;
  return !overrides && (SEVERAL_WORDS.test(name) || isNamedAfterType(use, was));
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
  const { name, fault } = describeCall(graph.change, use, [old, now], mismatch);
  return {
    title: `A call of \`${name}\` no longer fits its signature`,
    message: `The parameters of \`${name}\` change here, but a call of a method of that name ${fault}. Update the call, or keep the old form working.`,
    cause,
    doubt:
      wrappersOf(now).length > 0
        ? OTHER_TYPE
        : ((await doubtAboutLenientCall(graph, use, old, now, mismatch)) ??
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

/** Whether another definition of the name may take the call. */
async function isTakenElsewhere(
  { head }: ChangeGraph,
  { file: { language }, reference }: Use,
  given: Arguments,
  { after }: ChangedSymbol,
): Promise<boolean> {
  const name = referencedName(reference);
  if (await isTooCommonToDoubt(head, name, language.family)) return true;
  return (await findNamesakes(head, name, language.family)).some((other) => {
    if (after.some(({ definition }) => definition === other.definition)) return false;
    if (!canBeUsedAs(other.definition, "call", language)) return false;
    const callee = calleeOf([other]);
    return !callee || wrappersOf(callee).length > 0 || !findMismatch(callee, given, language);
  });
}

function calleeOf(overloads: CodeSymbol[]): Callee | undefined {
  const isKnown =
    overloads.length > 0 && overloads.every(({ definition }) => definition.parameters);
  return isKnown
    ? { overloads: overloads.map(withoutReceiver), open: CLOSED, passesSelf: false }
    : undefined;
}

/** Takes an extension's first parameter away, since the object of the call fills it. */
function withoutReceiver(symbol: CodeSymbol): CodeSymbol {
  const { definition } = symbol;
  return definition.isExtension
    ? { ...symbol, definition: { ...definition, parameters: definition.parameters?.slice(1) } }
    : symbol;
}
