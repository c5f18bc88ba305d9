// Traces a script's object to the constructor or the plain object that a file assigns its methods to.
// The graph has no type for those, whatever name an import gives them.

import { getOrCreate } from "../../../core/collections.ts";
import { type Definition, INSTANCE, ownerName, type Path, WHOLE_EXPORT } from "../../facts.ts";
import { wholeExportOf } from "../../lookup/exports.ts";
import { Resolver } from "../../resolver.ts";
import { escapePattern } from "../../search/query.ts";
import type { CodeSymbol, Use } from "../../source-file.ts";
import { type FilePosition, positionOf } from "../../value.ts";
import type { Workspace } from "../../workspace.ts";

const MAX_DECLARATIONS = 4;

/** Each use of a function asks again, and the answer takes a search of its file. */
const holders = new WeakMap<Definition, string>();

/** Returns a function as the method that its file makes of it, with a line such as `Cart.prototype.refund = refund`. */
export function asAssignedMethod(func: CodeSymbol): CodeSymbol | undefined {
  const { file, definition } = func;
  if (file.language.family !== "script" || definition.isMember) return undefined;
  const holder = getOrCreate(holders, definition, () => {
    const name = escapePattern(definition.name);
    const assignment = `^[ \\t]*(?!exports\\b|this\\b)([\\w$]+)(?:\\.prototype)?\\.${name} = ${name};?$`;
    return new RegExp(assignment, "m").exec(file.text)?.[1] ?? "";
  });
  const owner = holder ? [holder] : undefined;
  return (
    owner && { ...func, definition: { ...definition, isMember: true, container: owner, owner } }
  );
}

/** Whether the object of a call is the one that has the function, or is made by it. */
export async function leadsToOwner(head: Workspace, use: Use, func: CodeSymbol): Promise<boolean> {
  const { file, facts, reference } = use;
  if (file.language.family !== "script") return false;
  const owner = ownerName((asAssignedMethod(func) ?? func).definition);
  let path: Path | undefined = reference.path.slice(0, -1);
  let place: FilePosition = { file, facts, offset: reference.offset };
  for (let count = 0; owner && path && count < MAX_DECLARATIONS; count++) {
    const declared = await declarationOf(head, path, place);
    if (!declared) return false;
    if (declared.file.path === func.file.path && isKnownAs(declared, owner)) return true;
    if (declared.definition.kind !== "variable") return false;
    [path, place] = [declared.definition.value, positionOf(declared)];
  }
  return false;
}

/** Whether a definition has the name, or gets it as in `var Cart = module.exports = function …`. */
function isKnownAs({ file, definition }: CodeSymbol, name: string): boolean {
  const isWhole = definition.name === WHOLE_EXPORT;
  return isWhole ? file.text.includes(` ${name} = ${WHOLE_EXPORT} =`) : definition.name === name;
}

/** Returns the one thing that a path names, or that it is an instance of. */
async function declarationOf(
  head: Workspace,
  path: Path,
  place: FilePosition,
): Promise<CodeSymbol | undefined> {
  const resolver = new Resolver(head);
  const named = await resolver.evaluate(path.at(-1) === INSTANCE ? path.slice(0, -1) : path, place);
  const value = named.kind === "module" ? await wholeExportOf(resolver, named.module) : named;
  return value.kind === "symbols" && value.symbols.length === 1 ? value.symbols[0] : undefined;
}
