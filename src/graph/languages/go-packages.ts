// Finds the files of a Go package, and resolves imports through `go.mod`.

import { posix } from "node:path";
import type { LookupOrigin, Module } from "../language.ts";

/** Matches a function, a struct or an interface as gofmt lays it out, and captures it up to its name. */
const WITH_BODY =
  /^(func (?:\([^()\n]*\) )?\w+(?=[([])|type \w+ (?=struct|interface))(?:.*\{\r?\n(?:\t.*\r?\n|\r?\n)*\}|[^;\n]*\}\r?$)/gm;

/** Leaves out comments and bodies. Code that is laid out in another way stays whole. */
export function outlineOf(text: string): string {
  return text.replace(WITH_BODY, "$1").replace(/^[ \t]*\/\/.*/gm, "");
}

/**
 * Returns the files of a folder that are in the same package as `path`. Tests may be in another.
 */
export async function packageFiles({ workspace, path }: LookupOrigin): Promise<string[]> {
  const nameOf = async (file: string): Promise<string | undefined> =>
    /^package (\w+)/m.exec((await workspace.file(file))?.text ?? "")?.[1];
  const own = await nameOf(path);
  return workspace.memo(`go package ${posix.dirname(path)} ${own}`, async () => {
    const files = workspace.inFolder(posix.dirname(path)).filter((file) => file.endsWith(".go"));
    const names = await Promise.all(files.map(nameOf));
    return files.filter((_, index) => (names[index] ?? own) === own);
  });
}

/** Returns the folder of a package in the file's own module, unless another module may hold it. */
export async function placeOfImport(
  specifier: string,
  { workspace, path }: LookupOrigin,
): Promise<string | undefined> {
  const manifest = workspace.above(path, "go.mod") ?? "";
  const text = (await workspace.text(manifest)) ?? "";
  const name = /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
  if (!name || !specifier.startsWith(`${name}/`) || text.includes(`${name}/`)) return undefined;
  return posix.join(posix.dirname(manifest), specifier.slice(name.length));
}

export async function importModule(
  specifier: string,
  origin: LookupOrigin,
): Promise<Module | "missing" | undefined> {
  const { workspace, path } = origin;
  const own = workspace.above(path, "go.mod");
  const modules = await Promise.all(
    workspace.named("go.mod").map(async (manifest) => ({
      manifest,
      name: /^module\s+"?([^\s"]+)/m.exec((await workspace.text(manifest)) ?? "")?.[1] ?? "\0",
    })),
  );
  const [found] = modules
    .filter(({ name }) => `${specifier}/`.startsWith(`${name}/`))
    .sort(
      (a, b) =>
        b.name.length - a.name.length || Number(b.manifest === own) - Number(a.manifest === own),
    );
  if (!found) return undefined;
  // Another module of the repository is used at a published version, unless something redirects it.
  const isRedirected =
    workspace.above(path, "go.work") ||
    (await workspace.text(own ?? ""))?.includes(`${found.name} => `);
  if (found.manifest !== own && !isRedirected) return undefined;
  const folder = posix.join(
    posix.dirname(found.manifest),
    `.${specifier.slice(found.name.length)}`,
  );
  const isOwn = posix.dirname(path) === folder;
  const files = workspace.memo(`go files ${isOwn} ${folder}`, () =>
    workspace.inFolder(folder).filter((file) => (isOwn ? /\.go$/ : /(?<!_test)\.go$/).test(file)),
  );
  return files.length > 0 ? { files: () => files, container: [] } : "missing";
}
