// Tells whether an extension of C# or Kotlin is in scope at a place.

import { qualifiedName, WILDCARD } from "../facts.ts";
import { globalUsingsOf } from "../languages/csharp-usings.ts";
import type { Resolver } from "../resolver.ts";
import { type CodeSymbol, definitionsIn } from "../source-file.ts";
import type { FilePosition } from "../value.ts";

/** Whether a file imports a function by its own name. */
export function isImportedByName(
  place: Pick<FilePosition, "facts">,
  { definition }: CodeSymbol,
): boolean {
  return importsOf(place, definition.name).includes(qualifiedName(definition));
}

/** Whether the extension's namespace, package or class is around the place, or is imported whole. */
export async function isInScope(
  resolver: Resolver,
  place: FilePosition,
  { file: home, definition: { container, seen } }: CodeSymbol,
): Promise<boolean> {
  if (seen === "inside" && home.path !== place.file.path) return false;
  const origin = resolver.originOf(place);
  const imported = importsOf(place, WILDCARD);
  if (place.file.language.family !== "csharp")
    return [...imported, origin.container.join(".")].includes(container.join("."));
  const around = origin.container.map((_, last) => origin.container.slice(0, last + 1).join("."));
  const opened = [
    "",
    ...around,
    ...imported,
    // A `using` inside a namespace may begin in that namespace.
    ...around.flatMap((outer) => imported.map((name) => `${outer}.${name}`)),
    ...(await globalUsingsOf(origin)).map((names) => names.join(".")),
  ];
  return [container, container.slice(0, -1)].some((names) => opened.includes(names.join(".")));
}

/** The qualified names that a file imports under a name. */
function importsOf({ facts }: Pick<FilePosition, "facts">, name: string): string[] {
  return definitionsIn(facts, name).flatMap(({ kind, value }) =>
    kind === "import" && value ? value.slice(1).join(".") : [],
  );
}
