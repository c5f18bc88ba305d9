import type { Change } from "../core/change.ts";
import type { Tool } from "../core/tool.ts";
import type { ChangeGraph } from "../graph/change-graph.ts";
import { getChangedFileDiffTool } from "./get-changed-file-diff.ts";
import { graphTools } from "./graph-tools.ts";
import { readFileTool } from "./read-file.ts";

/** The one list of reading tools. A patch has no repository, so it has only its diffs to read. */
export function readingTools(change: Change, graph: ChangeGraph | undefined): Tool[] {
  return [
    ...(graph ? [readFileTool(graph), ...graphTools(graph)] : []),
    getChangedFileDiffTool(change),
  ];
}
