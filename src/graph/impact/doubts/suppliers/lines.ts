// Finds the added lines that may supply a name, such as a system header or a call of a generator.

import { changedLines } from "../../../../core/change/diff.ts";
import { isOneOf } from "../../../../core/collections.ts";
import type { ChangeGraph } from "../../../change-graph.ts";
import type { SupplyingLine } from "../../../language.ts";
import { hasOwnSignature } from "../own-function.ts";
import { hasProjectPrefix } from "../retirement.ts";
import { changedFilesInReach, type LostName, type Supplier } from "./lost-name.ts";

/** Finds the added lines that can bring in a name without spelling it out. */
export async function supplyingLines(graph: ChangeGraph, lost: LostName): Promise<Supplier[]> {
  const inReach = await changedFilesInReach(graph, lost);
  const { language } = lost.use.file;
  if (language.mergesFiles && (await hasProjectPrefix(graph, lost.was))) return [];
  const isOwn = language.mergesFiles && (await hasOwnSignature(graph, lost.was));
  const found: Supplier[] = [];
  for (const supply of language.supplyingLines ?? []) {
    if (supply.onlyNames?.test(lost.was.definition.name) === false) continue;
    if (supply.gives === "members" && lost.types.length === 0) continue;
    if (supply.gives === "names" && (isOwn || isOneOf(lost.within, ["type", "module"]))) continue;
    const adding = graph.head.memo(`adds ${supply.line}`, () => filesAdding(graph, supply));
    const holders = supply.gives === "members" ? [lost.use.file, ...lost.files] : inReach;
    const path = adding.find((other) =>
      supply.everywhere
        ? (graph.head.languageOf(other)?.family ?? language.family) === language.family
        : holders.some((file) => file.path === other && (supply.beside?.test(file.text) ?? true)),
    );
    if (path) found.push({ reason: `a new line of ${path} may supply it` });
  }
  return found;
}

/** Returns the files that gain a line which matches. A line that only moves is no gain. */
function filesAdding({ change, head }: ChangeGraph, { line, unless }: SupplyingLine): string[] {
  return change.snapshot.files.flatMap((file) => {
    const removed = new Set(changedLines(file, "LEFT").map(({ text }) => text.trim()));
    const isGain = ({ text }: { text: string }): boolean =>
      line.test(text) && !removed.has(text.trim()) && !unless?.(text, head);
    return changedLines(file, "RIGHT").some(isGain) ? file.path : [];
  });
}
