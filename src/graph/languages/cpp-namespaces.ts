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
const ALIAS = /^namespace (\w+) *= *(?:::)?([\w:]+) *;/gm;
const MAX_USED = 24;

/** Returns the namespaces around a place, and then those that `using namespace` opens there. */
export function namespacesInReach(origin: LookupOrigin): Promise<Module[]> {
  const { workspace, path, container } = origin;
  return workspace.memo(`namespaces in reach ${path} ${container}`, async () => {
    const files = declaringFiles(origin);
    const around = [
      ...enclosingNamespaces(container, files).slice(0, -1),
      await globalNamespace(origin),
    ];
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

/** Returns the outermost namespace, in which an alias such as `namespace fs = shop::files` stands for its target. */
async function globalNamespace(origin: LookupOrigin): Promise<Module> {
  const files = declaringFiles(origin);
  const aliases = await aliasesInReach(origin);
  return {
    ...namespace([], files),
    child: (name) => namespace((aliases.get(name) ?? name).split("::"), files),
  };
}

/** Returns the targets of the aliases at the margins of a file and its headers. The nearest of a name wins. */
function aliasesInReach(origin: LookupOrigin): Promise<Map<string, string>> {
  return origin.workspace.memo(`aliases in reach ${origin.path}`, async () => {
    const found = await matchesInReach(origin, ALIAS);
    return new Map(found.reverse().map(({ match: [, name = "", target = ""] }) => [name, target]));
  });
}

/** Returns what a pattern matches in a file and in its headers, nearest first. */
async function matchesInReach(
  origin: LookupOrigin,
  pattern: RegExp,
): Promise<{ path: string; match: RegExpMatchArray }[]> {
  const { workspace } = origin;
  const found = [];
  for (const path of await visibleFiles(origin)) {
    const matches = await workspace.memo(`${pattern} in ${path}`, async () => [
      ...((await workspace.file(path))?.text ?? "").matchAll(pattern),
    ]);
    found.push(...matches.map((match) => ({ path, match })));
  }
  return found;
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
  const aliases = await aliasesInReach(origin);
  const names = (await matchesInReach(origin, USING))
    .filter(({ path, match: [, indent] }) => !indent || path === origin.path)
    .map(({ match: [, , name = ""] }) =>
      name.replace(/^\w+/, (first) => aliases.get(first) ?? first),
    )
    .filter((name) => !/^std\b/.test(name));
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
