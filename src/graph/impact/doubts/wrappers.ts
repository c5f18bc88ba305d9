// Finds reasons why a decorator may make a call work that no longer fits its function.

import { changedLines, contains } from "../../../core/change/diff.ts";
import { groupBy } from "../../../core/collections.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { type ArgumentMismatch, type Callee, wrappersOf } from "../../signature.ts";
import { filesEditing } from "../change-index.ts";
import { loadFileChanges } from "../changed-symbols.ts";

/** Matches the decorators whose job is to keep old calls working, or to supply arguments. */
const ADAPTS = /deprec|compat|legacy|positional|inject|provide|depend|param|arg|dispatch|fixture/i;

/**
 * Doubts a mismatch with a decorated function, since a decorator may supply or take arguments. But
 * one that passed a keyword on still does, unless it is edited. So does a Rust attribute or a Python
 * decorator that passed on all arguments. The call is known to have fitted the `old` parameters.
 */
export async function doubtAboutWrappers(
  graph: ChangeGraph,
  old: Callee,
  now: Callee,
  { keyword }: ArgumentMismatch,
): Promise<string | undefined> {
  const [before, after] = [wrappersOf(old), wrappersOf(now)];
  if (before.length + after.length === 0) return undefined;
  const family = now.overloads[0]?.file.language.family;
  const isPassedOn =
    String(before) === String(after) &&
    (keyword === undefined
      ? family === "rust" || (family === "python" && !(await mayAdapt(graph, after)))
      : filesEditing(graph, "RIGHT", keyword).length === 0);
  return isPassedOn ? undefined : "a decorator may adapt the arguments";
}

/** Whether one of the decorators is named for adapting arguments, or has its own code edited. */
async function mayAdapt(graph: ChangeGraph, decorators: readonly string[]): Promise<boolean> {
  for (const text of decorators) {
    const [path = ""] = /[\w.]+/.exec(text) ?? [];
    if (ADAPTS.test(path) || (await isEdited(graph, path.replace(/.*\./, "")))) return true;
  }
  return false;
}

function isEdited(graph: ChangeGraph, name: string): Promise<boolean> {
  return graph.head.memo(`edited decorator ${name}`, async () => {
    const byName = await graph.head.memo("changed symbols by name", async () =>
      groupBy(
        (await loadFileChanges(graph)).flatMap(({ symbols }) => symbols),
        ({ before, after }) => (after[0] ?? before[0])?.definition.name,
      ),
    );
    return (byName.get(name) ?? []).some(({ file, after }) =>
      [...changedLines(file, "LEFT"), ...changedLines(file, "RIGHT")].some(({ newLine }) =>
        after.some(({ definition }) =>
          contains(definition.lines, { start: newLine, end: newLine }),
        ),
      ),
    );
  });
}
