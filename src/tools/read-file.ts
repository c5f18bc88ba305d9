import * as z from "zod";
import type { Change } from "../core/change.ts";
import { renderRow, unchangedRows } from "../core/diff-view.ts";
import type { Tool } from "../core/tool.ts";
import { defineTool, firstLines, lineArgument } from "./define.ts";

export function readFileTool(change: Change): Tool {
  return defineTool({
    name: "read_file",
    description: "Read lines of a file, as it is after the change.",
    input: z.object({
      path: z.string().describe("From the repository's root"),
      start_line: lineArgument.optional(),
      end_line: lineArgument.optional(),
    }),
    async run({ path: claimed, start_line: start = 1, end_line: end = Infinity }, maxBytes) {
      const path = await change.resolve(claimed);
      // An ignored file gets the same answer as a missing one, so its existence stays unknown.
      if (path === undefined) return "There is no such file. Find its path with search_code.";
      const source = await change.source(path);
      if (!source?.whole) return "This is not a text file that can be read after the change.";
      const rows = unchangedRows(source, start, Math.min(end, start + maxBytes));
      if (rows.length === 0) return `There are no such lines: the file has ${source.lines.length}.`;
      return firstLines(
        rows.map(renderRow),
        maxBytes,
        (shown) =>
          `The file has ${source.lines.length} lines. Go on with start_line ${start + shown}.`,
      );
    },
  });
}
