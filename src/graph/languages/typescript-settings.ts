// Reads what `tsconfig.json` and `package.json` say about the paths of imports.

import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { isRecord } from "../../core/collections.ts";
import type { LookupOrigin } from "../language.ts";
import type { Workspace } from "../workspace.ts";

type Json = Record<string, unknown>;

interface CompilerOptions {
  baseUrl?: string;
  paths?: Json;
  pathsFrom?: string;
}

export async function optionsAt({ workspace, path }: LookupOrigin): Promise<CompilerOptions> {
  const config = workspace.above(path, "tsconfig.json") ?? workspace.above(path, "jsconfig.json");
  return config ? compilerOptions(workspace, config) : {};
}

export function aliasTargets(options: CompilerOptions, specifier: string): string[] {
  return substitute(options.paths ?? {}, specifier).map((target) =>
    posix.join(options.baseUrl ?? options.pathsFrom ?? "", target),
  );
}

async function compilerOptions(
  workspace: Workspace,
  path: string,
  depth = 0,
): Promise<CompilerOptions> {
  const config = await readJson(workspace, path);
  const folder = posix.dirname(path);
  const options: CompilerOptions = {};
  // A solution file keeps the real settings in the files that it refers to.
  const referenced = [config.references]
    .flat()
    .map((item) => (isRecord(item) ? item.path : undefined));
  const siblings = referenced.filter((name) => /^(\.\/)?tsconfig[^/]*$/.test(String(name)));
  for (const parent of depth < 5 ? [...siblings, config.extends].flat() : []) {
    if (typeof parent !== "string") continue;
    Object.assign(
      options,
      await compilerOptions(
        workspace,
        posix.join(folder, parent.replace(/(\.json)?$/, ".json")),
        depth + 1,
      ),
    );
  }
  const own = isRecord(config.compilerOptions) ? config.compilerOptions : {};
  if (typeof own.baseUrl === "string") options.baseUrl = posix.join(folder, own.baseUrl);
  if (isRecord(own.paths)) Object.assign(options, { paths: own.paths, pathsFrom: folder });
  return options;
}

/** Returns the targets of the most specific key that matches, where a key may hold one `*`. */
export function substitute(map: Json, specifier: string): string[] {
  const matches = Object.keys(map).flatMap((key) => {
    const [prefix = "", suffix] = key.split("*");
    const fits =
      suffix === undefined
        ? key === specifier
        : specifier.startsWith(prefix) && specifier.endsWith(suffix);
    return fits
      ? {
          key,
          prefix,
          star: specifier.slice(prefix.length, specifier.length - (suffix?.length ?? 0)),
        }
      : [];
  });
  const [best] = matches.sort((a, b) => b.prefix.length - a.prefix.length);
  return best ? leaves(map[best.key]).map((target) => target.replace("*", () => best.star)) : [];
}

export function leaves(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leaves) : [];
}

export function readJson(workspace: Workspace, path: string): Promise<Json> {
  return workspace.memo(`json ${path}`, async () => {
    const value: unknown = parse((await workspace.text(path)) ?? "");
    return isRecord(value) ? value : {};
  });
}
