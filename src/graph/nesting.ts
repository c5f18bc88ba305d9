// Fills in the container and the scope of each definition in a chunk.

import { type Definition, isType } from "./facts.ts";

interface Region {
  span: [number, number];
  /** The definition that spans the region. It is absent for a plain scope, such as a block. */
  definition?: Definition;
}

/** Works out from their offsets what each definition is inside, and which are local. */
export function nest(
  definitions: readonly Definition[],
  scopes: readonly [number, number][],
): void {
  const regions: Region[] = [
    ...definitions.map((definition) => ({ span: definition.span, definition })),
    ...scopes.map((span) => ({ span })),
  ];
  // The sort is stable, so a function comes before the scope that it is itself.
  regions.sort((a, b) => a.span[0] - b.span[0] || b.span[1] - a.span[1]);

  const around: Region[] = [];
  for (const region of regions) {
    while (around.length > 0 && (around.at(-1)?.span[1] ?? 0) < region.span[1]) around.pop();
    const { definition } = region;
    if (definition) place(definition, around);
    if (!definition || holdsNames(definition)) around.push(region);
  }
}

function holdsNames(definition: Definition): boolean {
  return definition.kind !== "variable" && definition.kind !== "import";
}

function place(definition: Definition, around: readonly Region[]): void {
  const parent = definition.setOnSelf
    ? around.findLast((region) => region.definition?.kind === "class")
    : around.at(-1);
  const outer = definition.setOnSelf
    ? parent?.definition
    : around.findLast((region) => region.definition)?.definition;
  // A method that a function assigns to an object outlives that function.
  const isAssigned = definition.kind === "function" && definition.owner !== undefined;
  const isLocal =
    parent && !isAssigned && (!parent.definition || parent.definition.kind === "function");
  definition.container = containerOf(definition, outer);
  if (isLocal) definition.scope = parent.span;
  const isInType = !isLocal && outer !== undefined && (isType(outer) || outer.kind === "extension");
  if (isInType && (outer.scope || outer.isInFunction)) definition.isInFunction = true;
  definition.isMember = isInType || isAssigned;
}

function containerOf({ kind, owner = [] }: Definition, outer: Definition | undefined): string[] {
  const around = outer ? [...outer.container, outer.name] : [];
  // A class's full name may begin with a namespace that it stands in, as `Shop::Cart` does in `Shop`.
  const start = kind === "class" && owner[0] ? around.lastIndexOf(owner[0]) : -1;
  return [...(start < 0 ? around : around.slice(0, start)), ...owner];
}
