// Finds the code that a change adds outside ordinary functions, which may make members up.

import { changedLines, contains } from "../../../core/change/diff.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import type { Definition } from "../../facts.ts";
import type { SourceFile } from "../../source-file.ts";
import { type FileChange, loadChangesByPath } from "../changed-symbols.ts";

const NO_CODE = /^\s*(\/\/|\/?\*|#|$)/;
/** Matches Ruby's bare keywords and Python's plain imports, which bring no name that is not in sight. */
const BRINGS_NOTHING =
  /^\s*(end|else|private|protected|public|module_function|(from \S+ )?import (?!.*__)[\w., ]+)\s*$/;
/** Matches the functions in which a class makes up its members. */
const MAKES_MEMBERS = /^(<init>|__|method_missing|included|inherited|extended)/;

export function isOrdinaryFunction({ kind, name }: Definition): boolean {
  return kind === "function" && !MAKES_MEMBERS.test(name);
}

/** Whether one of the files gains such a line, of those that pass the test. */
export async function gainsDeclaration(
  graph: ChangeGraph,
  files: readonly SourceFile[],
  test: (line: string) => boolean = () => true,
): Promise<boolean> {
  const changes = await loadChangesByPath(graph);
  for (const { path } of new Set(files)) {
    const change = changes.get(path);
    const lines = change && graph.head.memo(`declarations ${path}`, () => addedIn(change));
    if ((await lines)?.some(test)) return true;
  }
  return false;
}

async function addedIn({ file, after }: FileChange): Promise<string[]> {
  const functions = ((await after?.source.symbols(after.chunks)) ?? [])
    .map(({ definition }) => definition)
    .filter(isOrdinaryFunction);
  return changedLines(file, "RIGHT")
    .filter(
      ({ text, newLine }) =>
        !NO_CODE.test(text) &&
        !BRINGS_NOTHING.test(text) &&
        !functions.some(({ lines }) => contains(lines, { start: newLine, end: newLine })),
    )
    .map(({ text }) => text);
}
