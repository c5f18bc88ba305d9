// Checks whether a change breaks one use that it does not edit.

import { getOrCreate, groupBy, isOneOf } from "../../core/collections.ts";
import type { ChangeGraph } from "../change-graph.ts";
import {
  CONSTRUCTOR,
  type Facts,
  type Reference,
  referencedName,
  spellingOf,
  UNSEEN,
} from "../facts.ts";
import { Resolver } from "../resolver.ts";
import { type Callee, findLenientMismatch, findMismatch, resolveCallee } from "../signature.ts";
import type { CodeSymbol, SourceFile, Use } from "../source-file.ts";
import type { Value } from "../value.ts";
import { displayName } from "../value.ts";
import { type Breakage, causeAt } from "./breakage.ts";
import { doubtAboutUseOf } from "./by-name/sole-owner.ts";
import { checkUnknownReceiver } from "./by-name/unknown-receiver.ts";
import { changedFilesFrom } from "./change-index.ts";
import { type ChangedSymbol, lineBefore, mayBreakUses } from "./changed-symbols.ts";
import { describeCall } from "./describe-call.ts";
import { doubtAboutAbsence } from "./doubts/absence.ts";
import { doubtAboutCallee, doubtAboutLostOverload } from "./doubts/callee.ts";
import { doubtAboutLenientCall } from "./doubts/lenient-call.ts";
import { doubtAboutMovedFile } from "./doubts/moved.ts";
import { doubtAboutPointer } from "./doubts/pointer.ts";
import { doubtAboutRubyCall } from "./doubts/ruby.ts";
import { doubtAboutUse } from "./doubts/use.ts";
import { doubtAboutWrappers } from "./doubts/wrappers.ts";
import type { SymbolChanges } from "./symbol-changes.ts";
import { doubtAboutVanishedModule, importsFromOutside } from "./vanished-module.ts";

/**
 * Returns what is now wrong with a use that worked before the change, or undefined if nothing is.
 */
export async function checkExistingUse(
  graph: ChangeGraph,
  use: Use,
  changes: SymbolChanges,
): Promise<Breakage | undefined> {
  const { reference, file } = use;
  const now = await Resolver.resolve(graph.head, use);
  const callee = reference.arguments && (await resolveCallee(new Resolver(graph.head), now));
  const plainMismatch =
    callee && reference.arguments && findMismatch(callee, reference.arguments, file.language);
  const mayShift = callee?.overloads[0]?.file.language.allowsMissingArguments;
  const isOutside = now.kind === "unknown" && (await importsFromOutside(graph, use));
  if (now.kind === "unknown" && !isOutside) return checkUnknownReceiver(graph, use, now, changes);
  // A class that has no constructor left is given one that takes nothing.
  const isGiven = referencedName(reference) === CONSTRUCTOR && reference.arguments?.count === 0;
  if (now.kind === "missing" && isGiven) return undefined;
  if (now.kind !== "missing" && !plainMismatch && !mayShift && !isOutside) return undefined;

  const earlier = await findUseBefore(graph, use);
  const then = earlier && (await meaningBefore(graph, earlier, now, changes));
  if (now.kind === "missing" && (then?.kind === "missing" || then?.kind === "unknown"))
    return checkUnknownReceiver(graph, use, now, changes);
  if (!earlier || !then || (then.kind !== "symbols" && then.kind !== "module")) return undefined;
  const broken = [{ path: file.path, line: reference.line }];
  if (isOutside) {
    if (then.kind !== "module") return undefined;
    const removal = await findRemoval(graph, changes, use, then, []);
    if (!removal?.gonePath) return undefined;
    const { gonePath, ...wording } = removal;
    const doubt =
      doubtAboutUse(use) ??
      (await doubtAboutMovedFile(graph, use, gonePath)) ??
      (await doubtAboutVanishedModule(graph, use, gonePath));
    return { ...wording, broken, doubt };
  }
  if (now.kind === "missing") {
    const was = then.kind === "symbols" ? then.symbols[0] : undefined;
    const removal = await findRemoval(graph, changes, use, then, now.searched);
    if (!removal) return undefined;
    const { gonePath, ...wording } = removal;
    const doubt =
      (await doubtAboutUseOf(graph, use, was)) ??
      (await doubtAboutPointer(graph.base, earlier)) ??
      (gonePath && (await doubtAboutMovedFile(graph, use, gonePath))) ??
      (now.within === "repository" ? undefined : await doubtAboutAbsence(graph, use, now, was));
    return { ...wording, broken, doubt };
  }

  const written = await resolveCallee(new Resolver(graph.base), then);
  const old = written ?? (callee && impliedConstructor(changes, callee));
  const mismatch =
    plainMismatch ||
    (old && callee && reference.arguments && findLenientMismatch(old, callee, reference.arguments));
  if (!callee || !mismatch || !old || !earlier.reference.arguments) return undefined;
  // A call that fitted no member may have reached an extension.
  if (findMismatch(old, earlier.reference.arguments, file.language))
    return checkUnknownReceiver(graph, use, now, changes);
  const [changed] = changes.having({ before: old.overloads, after: callee.overloads });
  const [firstAfter] = changed?.after ?? [];
  const cause =
    changed &&
    (firstAfter
      ? causeAt(changed.file, "RIGHT", firstChanged(changed).definition.nameLine)
      : causeAt(changed.file, "LEFT", changed.before[0]?.definition.nameLine ?? 1));
  const { name, fault } = describeCall(graph.change, use, [old, callee], mismatch);
  return (
    cause && {
      title: `A call of \`${name}\` no longer fits its signature`,
      message: `The parameters of \`${name}\` change here, but a call that is left as it was ${fault}. Update the call, or keep the old form working.`,
      cause,
      broken,
      doubt:
        (await doubtAboutUseOf(graph, use, old.overloads[0], callee.overloads)) ??
        (await doubtAboutWrappers(graph, old, callee, mismatch)) ??
        doubtAboutInheritedOverload(old, callee) ??
        (await doubtAboutPointer(graph.head, use)) ??
        (await doubtAboutLenientCall(graph, use, old, callee, mismatch)) ??
        (await doubtAboutRubyCall(graph.head, use, callee, old)) ??
        (written ? undefined : await doubtAboutCallee(graph, use, callee)) ??
        (await doubtAboutLostOverload(graph, use, old, callee)),
    }
  );
}

/**
 * Resolves a use as it was before the change. A name that a Python module took from a library cannot
 * be followed to its end, but the module had it all the same.
 */
async function meaningBefore(
  { base }: ChangeGraph,
  use: Use,
  now: Value,
  changes: SymbolChanges,
): Promise<Value> {
  const then = await Resolver.resolve(base, use);
  const isLost = then.kind === "unknown" && now.kind === "missing" && now.within === "module";
  if (!isLost || use.file.language.family !== "python") return then;
  const symbols = changes
    .named(referencedName(use.reference))
    .filter(({ file }) => file.path === now.searched[0]?.path)
    .flatMap(({ before }) => before.filter(({ definition }) => definition.container.length === 0));
  return symbols.length > 0 ? { kind: "symbols", symbols } : then;
}

/** Returns the constructor with no parameters that a class had, before the change gave it its first. */
function impliedConstructor(changes: SymbolChanges, now: Callee): Callee | undefined {
  const [first] = now.overloads;
  const isFirst = changes
    .having({ after: now.overloads })
    .some((symbol) => changes.isFirstConstructor(symbol));
  return first && isFirst
    ? { ...now, overloads: [{ ...first, definition: { ...first.definition, parameters: [] } }] }
    : undefined;
}

/** Returns the overload whose head is new, or else the first. */
function firstChanged({ before, after }: ChangedSymbol): CodeSymbol {
  const shapes = before.map(({ definition }) => definition.shape);
  return (
    after.find(({ definition }) => !shapes.includes(definition.shape)) ?? (after[0] as CodeSymbol)
  );
}

function doubtAboutInheritedOverload(old: Callee, now: Callee): string | undefined {
  // In Kotlin, a member comes before an extension that is called by its bare name.
  const mayYield = ({ definition: d }: CodeSymbol): boolean | undefined =>
    d.overrides || (d.isExtension && !d.static);
  return now.open === UNSEEN && old.overloads.some(mayYield)
    ? "an inherited overload may take it"
    : undefined;
}

const referencesByLine = new WeakMap<Facts, Map<number, Reference[]>>();

/** Finds the same use before the change, if its line is not one that the change adds. */
async function findUseBefore(
  { base, head, change }: ChangeGraph,
  use: Use,
): Promise<Use | undefined> {
  const { file, reference } = use;
  const changed = change.file(file.path);
  // A file outside the paths under review may be new or edited too. It is then tried as it is now.
  if (!changed && base.entries.get(file.path)?.id !== head.entries.get(file.path)?.id) return use;
  const line = lineBefore(changed, reference.line);
  const old = line === undefined ? undefined : await base.file(changed?.oldPath ?? file.path);
  if (!old || !line) return undefined;
  for (const chunk of old.chunksAt([{ start: line, end: line }])) {
    const facts = await old.factsOf(chunk);
    const byLine = getOrCreate(referencesByLine, facts, () =>
      groupBy(facts.references, (other) => other.line),
    );
    // The arguments must match too. Those on later lines may have changed, and then the call is a
    // new one.
    const twin = byLine.get(line)?.find((other) => spellingOf(other) === spellingOf(reference));
    if (twin) return { file: old, facts, reference: twin };
  }
  return undefined;
}

interface Removal extends Pick<Breakage, "title" | "message" | "cause"> {
  /** The old path of the file, if the use imports one that is gone. */
  gonePath?: string;
}

/** Finds the changed line that took away what a use meant, and words the finding. */
async function findRemoval(
  graph: ChangeGraph,
  changes: SymbolChanges,
  use: Use,
  then: Value,
  searched: SourceFile[],
): Promise<Removal | undefined> {
  const name = referencedName(use.reference);
  const atUse = { path: use.file.path, line: use.reference.line, side: "RIGHT" as const };
  const was = then.kind === "symbols" ? then.symbols : [];
  const homes =
    then.kind === "module" ? await then.module.files(name) : was.map(({ file }) => file.path);
  const [home] = homes
    .flatMap((path) => changedFilesFrom(graph, path))
    .filter((file) => isOneOf(file.change, ["deleted", "renamed"]))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  if (name.startsWith("@") || (then.kind === "module" && home)) {
    const mover = home ?? graph.change.file(use.file.path);
    if (!mover || !isOneOf(mover.change, ["deleted", "renamed"])) return undefined;
    const fate = mover.change === "deleted" ? "is deleted" : `is renamed to \`${mover.path}\``;
    return {
      title: home
        ? `\`${mover.oldPath ?? mover.path}\` ${mover.change === "deleted" ? "is deleted" : "is renamed"}, but still imported`
        : `An import of \`${mover.path}\` does not move with it`,
      message: `\`${mover.oldPath ?? mover.path}\` ${fate}, but an import still points to the old place, and will fail. Update the import.`,
      cause: (mover.change === "deleted" && causeAt(mover, "LEFT", 1)) || atUse,
      gonePath: home && (home.oldPath ?? home.path),
    };
  }

  const elsewhere = changes.changesOf(searched).filter(({ file }) => file.path !== use.file.path);
  const meant = changes.having({ before: was });
  const removed =
    meant.find(({ after }) => after.length === 0) ??
    changes.named(name).find(({ file }) => elsewhere.some((other) => other.file === file)) ??
    meant[0];
  const lost = removed?.file ?? elsewhere.find(({ file }) => file.deletions > 0)?.file;
  if (!lost || (removed && !mayBreakUses(removed))) return undefined;
  const label = displayName(removed?.before[0] ?? was[0]) || name;
  const heir = removed?.after[0]?.definition;
  if (heir?.static !== undefined && heir.static !== was[0]?.definition.static) {
    const [from, to] = heir.static ? ["an object", "the class"] : ["the class", "an object"];
    return {
      title: `\`${label}\` is ${heir.static ? "now" : "no longer"} static, but still used on ${from}`,
      message: `\`${label}\` now belongs to ${to}, but code that is left as it was still uses it on ${from}, and will fail. Update those uses, or keep the old form working.`,
      cause: causeAt(lost, "RIGHT", heir.nameLine) ?? atUse,
    };
  }
  return {
    title: `\`${label}\` is gone, but still used`,
    message: `This change removes, renames or stops exporting \`${label}\`, but code that is left as it was still uses it, and will fail. Update those uses, or keep the old name.`,
    cause: causeAt(lost, "LEFT", removed?.before[0]?.definition.nameLine ?? 1) ?? atUse,
  };
}
