import * as z from "zod";
import type { Change } from "../core/change.ts";
import { clip } from "../core/text.ts";
import type { Tool } from "../core/tool.ts";
import { defineTool, firstLines } from "./define.ts";

const MOST_FILES = 30;
const MOST_LINES_A_FILE = 8;

export function searchCodeTool(change: Change): Tool {
  return defineTool({
    name: "search_code",
    description: "Find the lines that hold an exact text, in any case. Not a regular expression.",
    input: z.object({
      query: z
        .string()
        .regex(/^[^\n\0]*\S[^\n\0]*$/, "must be one line of text")
        .max(500),
      path: z.string().optional().describe("Search only below this folder"),
    }),
    async run({ query, path: folder = "" }, maxBytes) {
      const prefix = folder.replace(/^\.?\/?$|^\.\//, "");
      const paths = (await change.search(query)).filter((path) => path.startsWith(prefix));
      const wanted = query.toLowerCase();
      const hits: string[] = [];
      for (const path of paths.slice(0, MOST_FILES)) {
        // Matched again after masking, or a secret could be guessed letter by letter.
        const lines = (await change.source(path))?.lines ?? [];
        const found = lines.flatMap((text = "", index) =>
          text.toLowerCase().includes(wanted)
            ? `${path}:${index + 1}: ${clip(text.trim(), 200)}`
            : [],
        );
        hits.push(...found.slice(0, MOST_LINES_A_FILE));
        const more = found.length - MOST_LINES_A_FILE;
        if (more > 0) hits.push(`[${more} more in ${path}]`);
      }
      if (hits.length === 0) return "No matches.";
      if (paths.length > MOST_FILES) hits.push(`[${paths.length - MOST_FILES} more files match.]`);
      return firstLines(
        hits,
        maxBytes,
        () => "More matches are cut. Narrow the query or the path.",
      );
    },
  });
}
