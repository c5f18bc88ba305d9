// Tells whose object it is that a script assigns a method to: the repository's own, or a library's that it patches.

import { posix } from "node:path";
import { escapePattern } from "../../search/query.ts";
import type { CodeSymbol, SourceFile } from "../../source-file.ts";
import { positionOf } from "../../value.ts";
import type { Workspace } from "../../workspace.ts";
import { beginsOutside } from "../by-name/library.ts";

export async function isOnOwnObject(workspace: Workspace, method: CodeSymbol): Promise<boolean> {
  const { file, definition } = method;
  const { owner } = definition;
  if (!owner) return true;
  if (isOnParameter(method)) {
    const index = await workspace.file(indexBeside(file));
    return index !== undefined && fillsModule(method, index);
  }
  // The file makes the object, as in `app.Part = function …`, under a global that others share.
  const made = `^${escapePattern(owner.join("."))} = (function\\b|class\\b|[\\w$.]+\\.extend\\()`;
  return (
    new RegExp(made, "m").test(file.text) ||
    !(await beginsOutside(workspace, owner, positionOf(method)))
  );
}

/** Whether a method is added to a module's exports, which that hands over as in `require("./orders")(Shop)`. */
export function fillsModule(method: CodeSymbol, module: SourceFile): boolean {
  if (module.path !== indexBeside(method.file) || !isOnParameter(method)) return false;
  const stem = escapePattern(posix.parse(method.file.path).name);
  const call = new RegExp(`require\\(["']\\./${stem}(?:\\.js)?["']\\)\\((\\w+)\\)`);
  const given = call.exec(module.text)?.[1];
  return (
    !!given && new RegExp(`\\b${given} = module\\.exports( = \\{\\})?;?$`, "m").test(module.text)
  );
}

/** Whether a method is assigned to the `Shop` of `module.exports = function (Shop) { … }`. */
function isOnParameter({ file, definition: { owner } }: CodeSymbol): boolean {
  const head = `^module\\.exports = (function ?[\\w$]*)?\\(${escapePattern(owner?.join(".") ?? "")}\\)`;
  return !!owner?.length && new RegExp(head, "m").test(file.text);
}

function indexBeside({ path }: SourceFile): string {
  return posix.join(posix.dirname(path), "index.js");
}
