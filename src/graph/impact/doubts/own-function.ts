// Finds signs that no library can have taken a removed function over.

import type { ChangeGraph } from "../../change-graph.ts";
import { INSTANCE } from "../../facts.ts";
import { Resolver } from "../../resolver.ts";
import type { CodeSymbol } from "../../source-file.ts";
import { positionOf, symbolKey } from "../../value.ts";
import { weightOfName } from "../by-name/name-weight.ts";
import { textOf } from "./lines.ts";

const START_OF_BODY = /\{|=>|\) *=|(?<=[\w>?]) =(?=\s*\n)|:\s*\n/;

/** Whether no new version of a library can have the function. */
export async function isBeyondLibraries(graph: ChangeGraph, was: CodeSymbol): Promise<boolean> {
  return (await staysWithItsClass(graph, was)) || hasOwnSignature(graph, was);
}

/**
 * Whether a function takes or gives a type that the repository still declares, and that a library
 * therefore cannot know. The name must be telling too, since a generic function takes any type.
 */
export function hasOwnSignature(graph: ChangeGraph, was: CodeSymbol): Promise<boolean> {
  return graph.head.memo(`own signature ${symbolKey(was)}`, async () => {
    const { name, kind, container } = was.definition;
    if (kind !== "function" || weightOfName(name) < 2) return false;
    const [head = ""] = textOf(was).split(START_OF_BODY);
    for (const word of new Set(head.match(/[A-Za-z_]\w+/g))) {
      // A standard type that the repository declares is a stand-in.
      if (word === container.at(-1) || was.file.language.isGlobal(word)) continue;
      const type = await new Resolver(graph.head).evaluate([word, INSTANCE], positionOf(was));
      if (type.kind === "symbols" && type.instance) return true;
    }
    return false;
  });
}

/**
 * Whether a method is of a class that its file still declares. A library can add to its own types
 * and to the interfaces that it knows, but not to such a class.
 */
async function staysWithItsClass({ head }: ChangeGraph, was: CodeSymbol): Promise<boolean> {
  const { isMember, isExtension, container } = was.definition;
  // A dynamic language can reopen a library's class, or mix a library's methods into its own.
  if (!isMember || isExtension || was.file.language.dynamic) return false;
  const file = await head.file(was.file.path);
  const namesakes = (await file?.declared(container.at(-1) ?? "", container[0])) ?? [];
  return namesakes.some(({ definition }) => definition.kind === "class");
}
