import type { Change } from "../core/change.ts";
import type { Tool } from "../core/tool.ts";
import { getChangedFileDiffTool } from "./get-changed-file-diff.ts";
import { readFileTool } from "./read-file.ts";
import { searchCodeTool } from "./search-code.ts";

/** The one list of reading tools. A patch has no repository, so it has only its diffs to read. */
export function readingTools(change: Change): Tool[] {
  const overRepository = change.hasRepository ? [readFileTool(change), searchCodeTool(change)] : [];
  return [...overRepository, getChangedFileDiffTool(change)];
}
