// Checks the code graph against sources that mark their own broken lines.

import { expect } from "vitest";
import { brokenUses, marked } from "./alarms.ts";

/** Checks that the lines which end in `// broken` are reported, and no others. */
export async function expectMarkedLines(files) {
  const [before, edits] = marked(files);
  const expected = edits.flatMap(([path, text]) =>
    text.split("\n").flatMap((line, at) => (line.endsWith("// broken") ? `${path}:${at + 1}` : [])),
  );
  const { certain } = await brokenUses(before, edits);
  expect([...new Set(certain)].sort()).toEqual(expected.sort());
}
