// Finds reasons why a call that seems not to fit its function may work all the same.

import type { ChangeGraph } from "../../change-graph.ts";
import { CLOSED, CONSTRUCTOR, referencedName } from "../../facts.ts";
import { loadHierarchy } from "../../lookup/hierarchy.ts";
import { selfAt } from "../../lookup/scope.ts";
import { Resolver } from "../../resolver.ts";
import { type Callee, findMismatch } from "../../signature.ts";
import type { CodeSymbol, SourceFile, Use } from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import { positionOf } from "../../value.ts";
import { loadFileChanges } from "../changed-symbols.ts";
import { doubtAboutCppConstructor, doubtAboutOtherNamespace } from "./cpp.ts";
import { doubtAboutKotlinCall } from "./kotlin.ts";
import { linesOf } from "./lines.ts";
import { hasUnexplainedMention } from "./mention.ts";
import { declaresExtension } from "./namesakes.ts";
import { doubtAboutRubyCall } from "./ruby.ts";
import { doubtAboutSignature } from "./script.ts";
import { doubtAboutSoleArgument } from "./sole-argument.ts";
import { mayBeStandardMember } from "./standard-member.ts";
import { doubtAboutSuppliers } from "./suppliers/all.ts";
import { doubtAboutImportedOverload } from "./suppliers/imports.ts";

const STANDARD_MEMBER = "the standard library has a member of that name";

/** Returns why a call whose overload is gone may reach one that the graph does not follow. */
export async function doubtAboutLostOverload(
  graph: ChangeGraph,
  use: Use,
  old: Callee,
  now: Callee,
): Promise<string | undefined> {
  const { language } = use.file;
  const { arguments: given } = use.reference;
  const was = old.overloads.find(
    (overload) => given && !findMismatch({ ...old, overloads: [overload] }, given, language),
  );
  const excuse =
    (await doubtAboutKotlinCall(graph, use, now.overloads, "old")) ??
    (await doubtAboutCppConstructor(graph, use, now.overloads)) ??
    (await doubtAboutSoleArgument(graph, use, now)) ??
    (await doubtAboutOtherNamespace(graph, use, now)) ??
    (await doubtAboutSignature(graph, use, now));
  if (excuse) return excuse;
  const [kept] = now.overloads;
  if (!language.overloads || !was || !kept || was.definition.name === CONSTRUCTOR) return undefined;
  const { name, isMember } = was.definition;
  if (isMember && (await mayBeStandardMember(graph.head, use))) return STANDARD_MEMBER;
  if (
    language.generates?.(name, kept.file.text, language) &&
    old.overloads.length > now.overloads.length
  )
    return "an annotation may generate it";
  const extender = await graph.head.memo(`extender ${name}`, async () =>
    (await loadFileChanges(graph)).find(
      ({ after }) => after?.source.text.includes(name) && declaresExtension(after.source, name),
    ),
  );
  // An extension that is called as a function is no rival to itself, and none is to a static method.
  const isOnlyAltered = old.overloads.length <= now.overloads.length;
  const isOnType = was.definition.static === true && !was.definition.isExtension;
  if (extender && !((was.definition.isExtension || isOnType) && isOnlyAltered))
    return `an extension method in ${extender.file.path} may take it`;
  // A signature that only changes is its author's own, and leaves no gap for another to fill.
  if (isOnlyAltered) return undefined;
  const unparsed = await doubtAboutUnparsedOverload(name, now.overloads);
  if (unparsed) return unparsed;
  const resolver = new Resolver(graph.head);
  const owner = isMember ? await selfAt(resolver, positionOf(kept)) : [];
  const { levels } = await loadHierarchy(resolver, owner);
  const [files, types] = [levels.flatMap((l) => l.files), levels.flatMap((l) => l.parts)];
  return doubtAboutSuppliers(graph, {
    use,
    was,
    within: isMember ? "type" : "scope",
    files,
    types,
  });
}

/** Returns why a new call that fits no overload in sight may reach another function. */
export async function doubtAboutCallee(
  graph: ChangeGraph,
  use: Use,
  callee: Callee,
): Promise<string | undefined> {
  const { overloads } = callee;
  const { language } = use.file;
  const name = referencedName(use.reference);
  const [target] = overloads;
  if (target?.definition.isMember && (await mayBeStandardMember(graph.head, use)))
    return STANDARD_MEMBER;
  const excuse =
    (target && language.doubtAboutCall?.(use, target)) ??
    (await doubtAboutKotlinCall(graph, use, overloads, "new")) ??
    (await doubtAboutCppConstructor(graph, use, overloads)) ??
    (await doubtAboutSignature(graph, use, callee)) ??
    (await doubtAboutRubyCall(graph.head, use, callee));
  if (excuse) return excuse;
  const imported = target && (await doubtAboutImportedOverload(graph, use, target));
  if (imported) return imported;
  const unparsed = await doubtAboutUnparsedOverload(name, overloads);
  if (unparsed) return unparsed;
  // Another function of the same name can take the call only where calls are bound late, or by
  // their arguments' types.
  if (
    !language.overloads &&
    !(target?.definition.isMember && (language.dynamic || !language.hoists))
  )
    return undefined;
  const { arguments: given } = use.reference;
  const fits = (symbol: CodeSymbol): boolean =>
    [0, 1].some(
      (receiver) =>
        given &&
        !findMismatch(
          { overloads: [symbol], open: CLOSED, passesSelf: false },
          { ...given, count: given.count + receiver },
          language,
        ),
    );
  const namesakes = await findNamesakes(graph.head, name, language.family);
  const taker = namesakes.find(
    (symbol) =>
      symbol.definition.kind !== "class" &&
      !overloads.some((o) => o.definition === symbol.definition) &&
      (!symbol.definition.parameters || symbol.definition.wrappers?.length || fits(symbol)),
  );
  return taker && `${taker.file.path} defines something of that name which may take it`;
}

/** Returns a doubt if a parse error in an overload's file may hide another. */
async function doubtAboutUnparsedOverload(
  name: string,
  overloads: readonly CodeSymbol[],
): Promise<string | undefined> {
  for (const file of new Set(overloads.map((overload) => overload.file))) {
    const isBroken = (await file.symbols(file.chunksMentioning(name))).some(
      ({ facts }) => facts.errors.length > 0,
    );
    if (isBroken && (hidesOverload(file, overloads) || (await hasUnexplainedMention(file, name))))
      return `a part of ${file.path} does not parse`;
  }
  return undefined;
}

/** Whether a line at the margin looks like the head of one more overload, which an error may hide. */
function hidesOverload(file: SourceFile, overloads: readonly CodeSymbol[]): boolean {
  const known = overloads
    .filter((overload) => overload.file === file)
    .map(({ definition }) => definition);
  const heads = linesOf(file).filter(
    (text) => /^\w/.test(text) && text.includes(` ${known[0]?.name}(`),
  );
  return file.language.overloads === true && heads.length > known.length;
}
