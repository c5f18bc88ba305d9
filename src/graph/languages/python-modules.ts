// Resolves Python's imports to the repository's files.

import { posix } from "node:path";
import { foldersAbove } from "../../core/text/paths.ts";
import { DYNAMIC, UNSEEN } from "../facts.ts";
import type { LookupOrigin, Module } from "../language.ts";
import type { Workspace } from "../workspace.ts";
import { isPythonModule } from "./standard-names.ts";

/** Matches a namespace package below `src/`, or a folder of examples, which are often named after a library. */
const NO_ROOT = /(^|\/)(src\/[^/]+|examples?|samples?|demos?|docs?|benchmarks?|integrations)\/$/;

function moduleAt(workspace: Workspace, stem: string): Module | undefined {
  const found = [`${stem}/__init__.py`, `${stem}.py`, `${stem}.pyi`]
    .map(posix.normalize)
    .find((path) => workspace.has(path));
  const isFolder = stem === "." || workspace.folders.has(`${stem}/`);
  if (!found && !isFolder) return undefined;
  return {
    files: () => (found ? [found] : []),
    container: [],
    // A folder without `__init__.py` can be continued by any installed package.
    open: found ? undefined : UNSEEN,
    child: (name) => (isFolder ? moduleAt(workspace, posix.join(stem, name)) : undefined),
  };
}

/**
 * Returns the folders that absolute imports may start from: those above the file, and each
 * project's own.
 */
function rootsFor({ workspace, path }: LookupOrigin): string[] {
  const projects = workspace.memo("python projects", () =>
    ["pyproject.toml", "setup.py", "setup.cfg"].flatMap((name) =>
      workspace.named(name).map((file) => file.slice(0, -name.length)),
    ),
  );
  const above = foldersAbove(path)
    .reverse()
    .filter((folder) => folder === "" || !workspace.has(`${folder}__init__.py`));
  return [...above, ...projects].flatMap((folder) => [folder, `${folder}src/`]);
}

/** Returns where a relative import points, or an absolute one within the file's own package. */
export async function placeOfPythonModule(
  specifier: string,
  { workspace, path }: LookupOrigin,
): Promise<string | undefined> {
  const [, dots = "", dotted = ""] = /^(\.*)(.*)$/.exec(specifier) ?? [];
  const [top = ""] = dotted.split(".");
  const root = dots
    ? posix.join(posix.dirname(path), "../".repeat(dots.length - 1))
    : foldersAbove(path).find((folder) => path.startsWith(`${folder}${top}/`));
  if (root === undefined) return undefined;
  const place = posix.join(root, dotted.replaceAll(".", "/"));
  // Any installed package can continue a folder that has no `__init__.py`.
  return workspace.has(posix.join(posix.dirname(place), "__init__.py")) ? place : undefined;
}

export async function importPythonModule(
  specifier: string,
  origin: LookupOrigin,
): Promise<Module | "missing" | undefined> {
  const { workspace, path } = origin;
  const [, dots = "", dotted = ""] = /^(\.*)(.*)$/.exec(specifier) ?? [];
  const rest = dotted.replaceAll(".", "/");
  if (dots)
    return (
      moduleAt(
        workspace,
        posix
          .join(posix.dirname(path), "../".repeat(dots.length - 1), rest)
          .replace(/(?<=.)\/$/, ""),
      ) ?? "missing"
    );
  const [top = ""] = dotted.split(".");
  const roots = rootsFor(origin);
  const isFile = (root: string): boolean =>
    ["/__init__.py", ".py"].some((end) => workspace.has(root + rest + end));
  const root =
    roots.find(isFile) ?? roots.find((folder) => workspace.has(`${folder}${top}/__init__.py`));
  const module = root === undefined ? undefined : moduleAt(workspace, root + rest);
  // A module that is under several roots may hold any name, since which one is meant depends on how
  // the program is started.
  if (module && new Set(roots.filter(isFile)).size > 1) return { ...module, open: DYNAMIC };
  // A folder with no `__init__.py` may be a namespace package, and no root. The name is then a library's.
  if (module && root && (isPythonModule(top) || NO_ROOT.test(root)))
    return { ...module, open: UNSEEN };
  if (root !== undefined) return module ?? "missing";
  // A mere folder that shares a library's name is not that library, unless it holds the module.
  const folder = roots.find((candidate) =>
    workspace.inFolder(candidate + rest).some((file) => file.endsWith(".py")),
  );
  if (folder !== undefined) return moduleAt(workspace, folder + rest);
  return rest.includes("/") &&
    roots.some((candidate) => workspace.folders.has(`${candidate}${posix.dirname(rest)}/`))
    ? "missing"
    : undefined;
}
