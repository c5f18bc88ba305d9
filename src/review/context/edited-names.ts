// Lists the definitions that each changed file adds, changes or removes.

import { changedLines, numberOn, type Side } from "../../core/change/diff.ts";
import type { ChangeGraph } from "../../graph/change-graph.ts";
import { type FileChange, loadFileChanges } from "../../graph/impact/changed-symbols.ts";
import type { CodeSymbol } from "../../graph/source-file.ts";
import { nameInCode } from "../../graph/uses.ts";

/** A definition that other code can use, and what the change does to it. */
export interface EditedName {
  symbol: CodeSymbol;
  verb: "adds" | "changes" | "removes";
}

/** Returns the edited definitions by the path of their file. */
export function editedNames(graph: ChangeGraph): Promise<Map<string, EditedName[]>> {
  return graph.head.memo("edited names", async () => {
    // The graph reads ignored files too, and their names must not reach a model.
    const visible = (await loadFileChanges(graph)).filter(
      ({ file }) => !file.setAside && !graph.change.isIgnored(file.oldPath ?? file.path),
    );
    return new Map(visible.map((changed) => [changed.file.path, namesEditedIn(changed)]));
  });
}

function namesEditedIn({ file, symbols }: FileChange): EditedName[] {
  const editedOn = (side: Side): ((symbol: CodeSymbol) => boolean) => {
    const edited = new Set(changedLines(file, side).map((row) => numberOn(side, row)));
    return ({ definition: { lines } }) => {
      for (let line = lines.start; line <= lines.end; line++) if (edited.has(line)) return true;
      return false;
    };
  };
  const [lostLines, gainedLines] = [editedOn("LEFT"), editedOn("RIGHT")];
  return symbols.flatMap(({ before, after }): EditedName[] => {
    const symbol = after[0] ?? before[0];
    if (!symbol || symbol.definition.kind === "import" || symbol.definition.kind === "module")
      return [];
    // A name in angle brackets is the graph's own, for something that has none.
    if (nameInCode(symbol.definition).startsWith("<") || symbol.definition.isInFunction) return [];
    if (!before.some(lostLines) && !after.some(gainedLines)) return [];
    const verb = before.length === 0 ? "adds" : after.length === 0 ? "removes" : "changes";
    return [{ symbol, verb }];
  });
}
