// Spares the search the files and references that share a common name with a changed symbol, but
// are written in a way that cannot mean it.

import { groupBy } from "../../core/collections.ts";
import type { UseSigns } from "../language.ts";
import type { Workspace } from "../workspace.ts";
import { isTooCommonToDoubt } from "./by-name/unknown-receiver.ts";
import type { ChangedSymbol } from "./changed-symbols.ts";

/**
 * Returns the signs of a use for each name that has any. A rare name has none, since even a call
 * that cannot be resolved is worth a doubt there. `otherTerms` are sought for other reasons too.
 */
export async function findUseSigns(
  head: Workspace,
  suspects: readonly ChangedSymbol[],
  otherTerms: ReadonlySet<string>,
): Promise<Map<string, UseSigns>> {
  const signs = new Map<string, UseSigns>();
  const symbols = suspects.flatMap(({ before, after }) => [...before, ...after]);
  for (const [name, namesakes] of groupBy(symbols, ({ definition }) => definition.name)) {
    const language = namesakes[0]?.file.language;
    if (!language?.signsOfUse || otherTerms.has(name) || !/^\w+$/.test(name)) continue;
    if (namesakes.some(({ file }) => file.language !== language)) continue;
    if (!(await isTooCommonToDoubt(head, name, language.family))) continue;
    const own = await language.signsOfUse(name, namesakes, head);
    if (own) signs.set(name, own);
  }
  return signs;
}
