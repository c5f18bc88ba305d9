// Finds the namespaces that a C# project imports for all of its files.

import { posix } from "node:path";
import { foldersAbove } from "../../core/text/paths.ts";
import type { LookupOrigin } from "../language.ts";
import type { Workspace } from "../workspace.ts";

const GLOBAL_USING = "^[^/]{0,3}global using [A-Za-z0-9_.]+;";

/** Returns the nearest `.csproj` above a file. */
export function projectOf(workspace: Workspace, path: string): string | undefined {
  return workspace.memo(`csproj ${posix.dirname(path)}`, () =>
    foldersAbove(path)
      .flatMap((folder) => workspace.inFolder(folder.slice(0, -1) || "."))
      .findLast((other) => other.endsWith(".csproj")),
  );
}

/** Returns each namespace of a `global using`, or of a `<Using>` in the project's files, as its names. */
export async function globalUsingsOf({ workspace, path }: LookupOrigin): Promise<string[][]> {
  const project = projectOf(workspace, path);
  if (!project) return [];
  return workspace.memo(`global usings ${project}`, async () => {
    const lines = await workspace.matches(GLOBAL_USING, "csharp");
    const inCode = [...lines]
      .filter(([, files]) => files.some((file) => projectOf(workspace, file) === project))
      .map(([line]) => line.slice(line.lastIndexOf(" ") + 1, -1));
    const shared = foldersAbove(project).map((folder) => `${folder}Directory.Build.props`);
    const texts = await Promise.all([project, ...shared].map((file) => workspace.text(file)));
    const elements = texts.join().matchAll(/<Using Include="([\w.]+)" *\/>/g);
    const inProject = [...elements].map(([, name = ""]) => name);
    return [...inCode, ...inProject].map((name) => name.split("."));
  });
}

/** Whether any file imports a namespace for whole projects. A project may take that file in by a link or an import. */
export async function isImportedGlobally(
  workspace: Workspace,
  namespace: string,
): Promise<boolean> {
  const lines = await workspace.matches(GLOBAL_USING, "csharp");
  if ([...lines.keys()].some((line) => line.endsWith(` ${namespace};`))) return true;
  const settings = (await workspace.filesWith("Using")).filter((path) =>
    /\.(props|targets)$/.test(path),
  );
  const texts = await Promise.all(settings.map((path) => workspace.text(path)));
  return texts.some((text) => text?.includes(`<Using Include="${namespace}"`));
}
