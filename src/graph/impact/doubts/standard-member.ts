// Tells whether the standard library may give an object a member, in place of the repository's own.

import { referencedName } from "../../facts.ts";
import type { Use } from "../../source-file.ts";
import type { Workspace } from "../../workspace.ts";
import { typeOfObject } from "../object-type.ts";

/** Whether the language has the name for every object, or for a type that this one may descend from. */
export async function mayBeStandardMember(head: Workspace, use: Use): Promise<boolean> {
  const { builtins, extendsOwnTypes } = use.file.language;
  const name = referencedName(use.reference);
  if (!extendsOwnTypes?.(name)) return builtins.has(name);
  return use.reference.path.length > 1 && !(await typeOfObject(head, use))?.isOwn;
}
