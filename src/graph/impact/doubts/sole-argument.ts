// Finds reasons why a call with one argument may still work, although no overload takes just one.

import type { ChangeGraph } from "../../change-graph.ts";
import { CALL, CONSTRUCTOR, INSTANCE, LIST, MAP, type Path } from "../../facts.ts";
import { loadHierarchy } from "../../lookup/hierarchy.ts";
import { Resolver } from "../../resolver.ts";
import type { Callee } from "../../signature.ts";
import type { Use } from "../../source-file.ts";
import { loadFileChanges } from "../changed-symbols.ts";

/** Whether the only argument is a call in Go, whose results may fill several parameters. */
export function mayGiveSeveral({ file, reference }: Use): boolean {
  return file.language.family === "go" && reference.arguments?.sole !== undefined;
}

/** Returns why a call that fitted with its one argument may still do so. */
export async function doubtAboutSoleArgument(
  graph: ChangeGraph,
  use: Use,
  { overloads: [target] }: Callee,
): Promise<string | undefined> {
  const sole = use.reference.arguments?.sole;
  if (!sole || !target) return undefined;
  if (mayGiveSeveral(use))
    return (await namesWithMoreResults(graph)).has(sole.at(-2) ?? "")
      ? "its argument now gives several results"
      : undefined;
  const { name, container } = target.definition;
  return name === CONSTRUCTOR && (await mayBeOfClass(graph, use, sole, container.at(-1)))
    ? "it may copy an object, for which the compiler supplies a constructor"
    : undefined;
}

function namesWithMoreResults(graph: ChangeGraph): Promise<Set<string>> {
  return graph.head.memo("more results", async () => {
    const changed = (await loadFileChanges(graph)).flatMap(({ symbols }) => symbols);
    return new Set(
      changed.flatMap(({ before: [old], after: [now] }) =>
        now?.definition.laterResults && !old?.definition.laterResults ? now.definition.name : [],
      ),
    );
  });
}

/** Whether an argument is of the class or a subclass, or its type is not written anywhere. */
async function mayBeOfClass(
  { head }: ChangeGraph,
  { file, facts, reference: { offset } }: Use,
  argument: Path,
  name: string | undefined,
): Promise<boolean> {
  const resolver = new Resolver(head);
  const holder = argument.at(-1) === CALL ? argument.slice(0, -1) : argument;
  let value = await resolver.evaluate(holder, { file, facts, offset });
  if (value.kind !== "symbols") return true;
  const [declared] = value.instance ? [] : value.symbols;
  if (declared) value = await resolver.follow(declared);
  if (value.kind !== "symbols" || !value.instance)
    return ![INSTANCE, LIST, MAP].includes(declared?.definition.value?.at(-1) ?? "");
  const { levels } = await loadHierarchy(resolver, value.symbols);
  return levels.some(({ parts }) => parts[0]?.definition.name === name);
}
