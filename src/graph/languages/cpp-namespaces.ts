// Finds the namespaces in which C++ seeks a name that is not qualified.

import { unique } from "../../core/collections.ts";
import { CONSTRUCTOR, type Definition } from "../facts.ts";
import type { LookupOrigin, Module } from "../language.ts";
import type { Use } from "../source-file.ts";
import { enclosingDefinitions } from "../value.ts";
import type { Workspace } from "../workspace.ts";
import { declaringFiles, visibleFiles } from "./cpp-includes.ts";
import { enclosingNamespaces, namespace } from "./namespaces.ts";

const USING = /^([ \t]*)using namespace (?:::)?([\w:]+) *;/gm;
const MAX_USED = 24;

/** Returns the namespaces around a place, and then those that `using namespace` opens there. */
export function namespacesInReach(origin: LookupOrigin): Promise<Module[]> {
  const { workspace, path, container } = origin;
  return workspace.memo(`namespaces in reach ${path} ${container}`, async () => {
    const files = declaringFiles(origin);
    const around = enclosingNamespaces(container, files);
    const used = await usedNamespaces(origin);
    // The name of a used namespace may begin in one around the place, or in another that is used.
    const starts = [...around.map((module) => module.container.join("::")), ...used];
    const names = starts.flatMap((start) =>
      used.map((name) => (start ? `${start}::${name}` : name)),
    );
    const own = used.length > 0 ? await ownNamespaces(workspace) : new Set();
    const opened = unique(names)
      .map((name) => name.split("::"))
      .filter((steps) => own.has(steps.at(-1)) && unique(steps).length === steps.length);
    return [...around, ...opened.slice(0, MAX_USED).map((steps) => namespace(steps, files))];
  });
}

/** Whether a bare name means a function or a class of a namespace that is not around it. */
export function isReachedByUsing(
  { file, facts, reference: { path, offset } }: Use,
  { name, container, isMember, owner }: Definition,
): boolean {
  if (path.length > 1 || (isMember && !owner && name !== CONSTRUCTOR)) return false;
  const home = name === CONSTRUCTOR ? container.slice(0, -1) : container;
  const around = enclosingDefinitions({ file, facts, offset })[0]?.container ?? [];
  return home.some((step, index) => around[index] !== step);
}

/** The namespaces that a file uses. Of its headers' only those at the margin count, since the others are local. */
async function usedNamespaces(origin: LookupOrigin): Promise<string[]> {
  const { workspace } = origin;
  const names: string[] = [];
  for (const path of await visibleFiles(origin)) {
    const usings = await workspace.memo(`usings ${path}`, async () => [
      ...((await workspace.file(path))?.text ?? "").matchAll(USING),
    ]);
    for (const [, indent, name = ""] of usings)
      if ((!indent || path === origin.path) && !/^std\b/.test(name)) names.push(name);
  }
  return unique(names).slice(0, MAX_USED);
}

/** The single names of the namespaces that the repository declares. */
export function ownNamespaces(workspace: Workspace): Promise<Set<string>> {
  return workspace.memo("own namespaces", async () => {
    const heads = await workspace.matches("(^|[{] *|^ +)namespace +[A-Za-z0-9_:]+", "c");
    const names = [...heads.keys()].flatMap((head) => head.replace(/.* /, "").split("::"));
    return new Set(names.filter((name) => name !== "std"));
  });
}
