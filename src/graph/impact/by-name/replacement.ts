// Finds reasons why a removed method may live on, for a call that only its name ties to it.

import { isProse } from "../../../core/change/file-kinds.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { isType, UNSEEN } from "../../facts.ts";
import { FileGroup } from "../../file-group.ts";
import { fileModule } from "../../language.ts";
import { packageFiles } from "../../languages/go-packages.ts";
import { extendedBy } from "../../lookup/hierarchy.ts";
import { memberOfModule } from "../../lookup/module.ts";
import { memberOfType } from "../../lookup/type.ts";
import { Resolver } from "../../resolver.ts";
import { type CodeSymbol, definitionsIn, mentions, type Use } from "../../source-file.ts";
import { sameNames, type Value } from "../../value.ts";
import { linesMentioning } from "../change-index.ts";
import type { ChangedSymbol } from "../changed-symbols.ts";
import { doubtAboutAbsence } from "../doubts/absence.ts";
import { isCalledIfThere } from "../doubts/called.ts";
import { doubtAboutMovedName } from "../doubts/moved.ts";
import { isRetired } from "../doubts/retirement.ts";
import { isOnOwnObject } from "../doubts/script-owner.ts";
import { doubtAboutSuppliers } from "../doubts/suppliers/all.ts";
import { ENOUGH, weightOfName } from "./name-weight.ts";
import { asAssignedMethod } from "./script-object.ts";
import { mayHaveMovedToDependency } from "./sole-owner.ts";

/** Matches the ways in which a script gives an object a base, or members, without `class`. */
const INHERITS =
  /\binherits?\(|\bObject\.(create|assign)\(|setPrototypeOf|__proto__|\.prototype(\[| = [\w$])|\b(extend|mixin|merge)\(|\b(mixins|extends):|\.(call|apply)\(this\b/i;

/** Returns why something else may have taken the removed method's place. */
export async function doubtAboutReplacement(
  graph: ChangeGraph,
  use: Use,
  now: Value,
  { file, before }: ChangedSymbol,
): Promise<string | undefined> {
  const was = asAssignedMethod(before[0] as CodeSymbol) ?? (before[0] as CodeSymbol);
  const { name, isMember, isExtension } = was.definition;
  if (linesMentioning(graph, "RIGHT", name).some(({ file }) => !isProse(file.path)))
    return "the change still writes that name, so something may supply it";
  if (isCalledIfThere(use)) return "the code there calls it only if it exists";
  if (await mayHaveMovedToDependency(graph, was)) return "it may have moved to a dependency";
  const isExport = was.file.language.family === "script" && use.reference.path.length > 1;
  const inPlace = isMember
    ? await lookUpInOwnType(graph, file.path, was)
    : isExport
      ? await lookUpInOwnModule(graph, file.path, name)
      : now;
  // An extension belongs to its object, and so owes nothing to a class that goes with it.
  if (isExtension && (!isMember || !inPlace)) {
    const lost = { use, was, within: "type" as const, files: [], types: [] };
    return (await doubtAboutSuppliers(graph, lost)) ?? doubtAboutMovedName(graph, was);
  }
  if (inPlace?.kind === "missing") return doubtAboutAbsence(graph, use, inPlace, was);
  const isAssigned = was.file.language.family === "script" && isMember && !inPlace;
  return isAssigned && (await isGoneFromObject(graph, file.path, was))
    ? undefined
    : "another type may have taken its type's place";
}

/**
 * Whether a function that a script assigned to an object or a prototype is gone for good. The object
 * must still be there, and be the file's own. If it has a base, that may have a short name too.
 */
async function isGoneFromObject(
  graph: ChangeGraph,
  path: string,
  was: CodeSymbol,
): Promise<boolean> {
  const { name, container, owner } = was.definition;
  const text = (await graph.head.file(path))?.text ?? "";
  if (!mentions(text, container.at(-1) ?? "") || text.includes(`.${name} = `)) return false;
  // A class or a literal that has become something else may have any member.
  if (!owner && definitionsIn(was.facts, container.at(-1) ?? "").some(isType)) return false;
  if (!(await isOnOwnObject(graph.base, was))) return false;
  return !INHERITS.test(text) || weightOfName(name) >= ENOUGH || isRetired(graph, was);
}

/** Looks a removed function up in the module that exported it. Returns undefined if that is gone. */
async function lookUpInOwnModule(
  { head }: ChangeGraph,
  path: string,
  name: string,
): Promise<Value | undefined> {
  return head.has(path)
    ? memberOfModule(new Resolver(head), fileModule(path), name, "call")
    : undefined;
}

/** Looks a removed method up in the type that had it. Returns undefined if the file no longer has that type. */
async function lookUpInOwnType(
  { head }: ChangeGraph,
  path: string,
  { definition: { name, container } }: CodeSymbol,
): Promise<Value | undefined> {
  const file = await head.file(path);
  // In Go, the type may be in any file of the package.
  const paths = file?.language.importsFolders
    ? await packageFiles({ workspace: head, path, container: [] })
    : [path];
  const group = await FileGroup.of(head, paths);
  const namesakes = await group.declared(container.at(-1) ?? "", container[0]);
  // What a function returns is local to it, and so is not among the declared names.
  const nearby = (await file?.symbols(file.chunksMentioning(container[0] ?? ""))) ?? [];
  const holders = [...namesakes, ...nearby].filter(
    ({ definition }) =>
      (isType(definition) || definition.kind === "extension") &&
      sameNames([...definition.container, definition.name], container),
  );
  const [holder] = holders;
  if (!holder) return undefined;
  const resolver = new Resolver(head);
  const type = isType(holder.definition) ? [holder] : await extendedBy(resolver, holder);
  if (type.length > 0) return memberOfType(resolver, type, name, "call");
  // Rust allows an `impl` with no trait only for the crate's own type, which a macro may declare.
  const isOwnType =
    holder.file.language.family === "rust" &&
    holders.some(({ definition }) => !definition.supertypes);
  return isOwnType
    ? { kind: "missing", open: UNSEEN, searched: [holder.file], within: "type" }
    : undefined;
}
