// Resolves `#include` in C and C++, and finds the files that may declare a name.

import { posix } from "node:path";
import { fileModule, type LookupOrigin, type Module } from "../language.ts";
import { nearest, type Workspace } from "../workspace.ts";
import { NAME_PATTERN, namespace } from "./namespaces.ts";

const MAX_HEADERS = 400;
const MAX_NAMESAKES = 3;
const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm;

/** The headers that an include may mean. Only the build's settings could choose among those that are equally near. */
function headersNamed(name: string, from: string, workspace: Workspace): string[] {
  const beside = posix.join(posix.dirname(from), name);
  if (workspace.has(beside)) return [beside];
  return nearest(
    workspace.named(posix.basename(name)).filter((path) => `/${path}`.endsWith(`/${name}`)),
    from,
  ).slice(0, MAX_NAMESAKES);
}

/** Returns the file, and the headers of this repository that it includes at any depth. */
export function visibleFiles(origin: LookupOrigin): Promise<string[]> {
  const { workspace, path } = origin;
  return workspace.memo(`visible ${path}`, async () =>
    (await includedFiles(origin)).filter((other) => workspace.languageOf(other)),
  );
}

/** Returns the included files that the graph does not read, such as an `.inc`, if they mention a name. */
async function unreadFilesWith(name: string, origin: LookupOrigin): Promise<string[]> {
  const { workspace } = origin;
  const [all, visible] = [await includedFiles(origin), await visibleFiles(origin)];
  if (all.length === visible.length) return [];
  const unread = all.filter((path) => !workspace.languageOf(path));
  const texts = await Promise.all(unread.map((path) => workspace.text(path)));
  return unread.filter((_, index) => texts[index]?.includes(name) ?? true);
}

function includedFiles({ workspace, path }: LookupOrigin): Promise<string[]> {
  return workspace.memo(`includes ${path}`, async () => {
    const seen = new Set([path]);
    for (const current of seen) {
      const direct = await workspace.memo(`direct includes ${current}`, async () => {
        const text = (await workspace.file(current))?.text ?? "";
        return [...text.matchAll(INCLUDE)].flatMap(([, name = ""]) =>
          headersNamed(name, current, workspace),
        );
      });
      for (const header of direct) if (seen.size < MAX_HEADERS) seen.add(header);
    }
    return [...seen];
  });
}

/**
 * Returns a search for the files that may declare a name. A class is also sought in all headers,
 * since a header that only declares it ahead does not include it.
 */
export function declaringFiles(origin: LookupOrigin): Module["files"] {
  return async (name) => {
    const head = `^(class|struct) ([A-Z_]+ )?${NAME_PATTERN}( final)?( [:{]|$)`;
    const anywhere = /^[A-Z][a-z]/.test(name)
      ? await origin.workspace.filesDeclaring(name, head, "c")
      : [];
    const headers = anywhere.filter((path) => /\.h\w*$/.test(path));
    const visible = await visibleFiles(origin);
    const further = [
      ...nearest(headers, origin.path).filter((path) => !visible.includes(path)),
      ...(await unreadFilesWith(name, origin)),
    ];
    return further.length > 0 ? [...visible, ...further] : visible;
  };
}

export async function importHeader(
  specifier: string,
  origin: LookupOrigin,
): Promise<Module | "missing" | undefined> {
  if (specifier === "") return namespace([], declaringFiles(origin));
  const [header] = headersNamed(specifier, origin.path, origin.workspace);
  return header ? fileModule(header) : "missing";
}
