// Finds the supertypes that may supply a member from outside the repository.

import type { ChangeGraph } from "../../../change-graph.ts";
import { INSTANCE } from "../../../facts.ts";
import { sameNames } from "../../../value.ts";
import { linesMentioning } from "../../change-index.ts";
import { textOf } from "../lines.ts";
import { isRetyped } from "../retirement.ts";
import { type LostName, leadsOutside, type Supplier, twinsBefore } from "./lost-name.ts";

/** Finds a library's supertypes that are new, or whose member the removed one may have hidden. */
export async function supplyingSupertypes(graph: ChangeGraph, lost: LostName): Promise<Supplier[]> {
  const { was } = lost;
  const { language } = was.file;
  const isNewToUse = lost.within === "type" && isRetyped(was, lost.types);
  const found: Supplier[] = [];
  for (const type of lost.types) {
    const before = (await twinsBefore(graph, type)).flatMap(
      ({ definition }) => definition.supertypes ?? [],
    );
    for (const { path, contract } of type.definition.supertypes ?? []) {
      if (contract && !language.contractsBringCode) continue;
      if (language.standardBaseLacks?.(path, was.definition.name)) continue;
      // If nothing supplies the supertype, that is reported where it is named.
      if (isNewToUse && path.at(-1) === was.definition.container.at(-1))
        found.push({ reason: `\`${path.at(-1)}\` may now be a library's`, plain: true });
      const isNew = isNewToUse || !before.some((old) => sameNames(old.path, path));
      const hasHidden =
        was.definition.overrides || dropsCallOfBase(graph, path.at(-1), was.definition.name);
      const mayHaveHidden =
        hasHidden || (!contract && language.mayOverrideUnmarked?.(textOf(was), was.file.text));
      if ((isNew || mayHaveHidden) && (await leadsOutside(graph, type, [...path, INSTANCE])))
        found.push({
          reason: `it may be inherited from \`${path.at(-1)}\``,
          plain: (isNew && !contract) || hasHidden,
        });
    }
  }
  return found;
}

/** Whether a removed line calls a base's method as C++ does, with `Base::name(`. */
function dropsCallOfBase(graph: ChangeGraph, base: string | undefined, name: string): boolean {
  return linesMentioning(graph, "LEFT", name).some(({ row }) =>
    row.text.includes(`${base}::${name}(`),
  );
}
