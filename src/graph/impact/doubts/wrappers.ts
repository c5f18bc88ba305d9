// Finds reasons why a decorator may make a call work that no longer fits its function.

import { changedLines, contains } from "../../../core/change/diff.ts";
import { groupBy } from "../../../core/collections.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import type { Parameter } from "../../facts.ts";
import { type ArgumentMismatch, type Callee, wrappersOf } from "../../signature.ts";
import { findNamesakes } from "../../uses.ts";
import { filesEditing } from "../change-index.ts";
import { loadFileChanges } from "../changed-symbols.ts";
import { textOf } from "./lines.ts";

/** Matches the decorators whose job is to keep old calls working, or to supply arguments. */
const ADAPTS =
  /deprec|compat|legacy|positional|inject|provide|depend|param|arg|dispatch|fixture|capture|wire|command|configurable/i;
/** Matches the ways in which a decorator reads the parameters of what it wraps. */
const READS_PARAMETERS =
  /\b(signature|get(full)?argspec|get_type_hints)\(|co_varnames|__annotations__/;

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
    !(family === "python" && hadRoomFor(old, now, keyword)) &&
    (keyword === undefined
      ? family === "rust" || (family === "python" && !(await mayAdapt(graph, after)))
      : filesEditing(graph, "RIGHT", keyword).length === 0);
  return isPassedOn ? undefined : "a decorator may adapt the arguments";
}

/**
 * Whether the old parameters would have hidden a decorator's work: it may have supplied what is now
 * required, or have taken a `keyword` that never had a parameter of its own.
 */
function hadRoomFor(old: Callee, now: Callee, keyword: string | undefined): boolean {
  const [before = [], after = []] = [old, now].map(({ overloads }) =>
    overloads.flatMap(({ definition }) => definition.parameters ?? []),
  );
  if (keyword !== undefined) return !before.some(({ name }) => name === keyword);
  const isRest = ({ takes }: Parameter): boolean => takes === "rest" || takes === "keywords";
  return before.some((was) => {
    const kept = after.find(({ name }) => name === was.name);
    return isRest(was) ? !kept : was.optional && kept && !kept.optional;
  });
}

/** Whether one of the decorators is named for adapting arguments, reads parameters, or has its own code edited. */
async function mayAdapt(graph: ChangeGraph, decorators: readonly string[]): Promise<boolean> {
  for (const text of decorators) {
    const [path = ""] = /[\w.]+/.exec(text) ?? [];
    const name = path.replace(/.*\./, "");
    if (ADAPTS.test(path) || (await isEdited(graph, name))) return true;
    const namesakes = await findNamesakes(graph.head, name, "python");
    if (namesakes.some((decorator) => READS_PARAMETERS.test(textOf(decorator)))) return true;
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
