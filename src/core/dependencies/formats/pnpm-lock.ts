// Reads pnpm's lock file, in versions 5 to 9, and the file that defines its workspace.

import { parseSyml } from "@yarnpkg/parsers";
import { groupBy } from "../../collections.ts";
import {
  type Contents,
  type Dependency,
  digestsOfIntegrity,
  type Requests,
  type Source,
} from "../dependency.ts";
import { entriesOf, lockTableOf, tableOf, textOf, textsOf } from "../fields.ts";
import { splitAtVersion } from "../names.ts";
import { declaredIn, overriddenBy, readSpecifier, sourceOfResolved } from "./package-json.ts";

export function readPnpmLock(text: string): Contents {
  // Where there are two documents, the first locks pnpm's own tools.
  const last = text.split(/^---\r?$/m).findLast((document) => document.trim() !== "");
  // Yarn's parser reads every scalar as text, and is several times as fast as the one for settings.
  const lock = lockTableOf(parseSyml(last ?? ""), "lockfileVersion");
  const format = Number.parseInt(textOf(lock.lockfileVersion) ?? "", 10);
  const keyOf = format === 5 ? keyInVersion5 : plainKey;
  const importers = entriesOf(lock.importers ?? { ".": lock });

  const uses = importers.flatMap(([folder, importer]) =>
    declaredIn(importer).map(([used, value]) => {
      const reference = textOf(value) ?? textOf(tableOf(value).version) ?? "";
      const isAlias = /^(\/|[^\d:][^:(]*@)/.test(reference);
      const joined = keyOf === plainKey ? `${used}@${reference}` : `${used}/${reference}`;
      return { folder, used, key: keyOf(isAlias ? reference : joined) };
    }),
  );
  const usesByKey = groupBy(uses, ({ key }) => key);
  const dependencies = entriesOf(lock.packages).map(([written, value]): Dependency => {
    const [key, entry] = [keyOf(written), tableOf(value)];
    const resolution = tableOf(entry.resolution);
    // Before version 9, a package from git or a folder has its address for a key.
    const [name, version] = splitAtVersion(key);
    const named = readSpecifier(textOf(entry.name) ?? name, textOf(entry.version) ?? version);
    const users = usesByKey.get(key) ?? [];
    return {
      ...named,
      alias: users.find(({ used }) => used !== named.name)?.used,
      digests: digestsOfIntegrity(textOf(resolution.integrity)),
      source: sourceOf(resolution) ?? named.source,
      hasInstallScript: entry.requiresBuild === "true",
      direct: users.length > 0,
      usedBy: users.map(({ folder }) => folder),
    };
  });
  return {
    dependencies,
    projects: new Map(importers.map(([folder, importer]) => [folder, requestsOf(importer)])),
    overridden: overriddenBy(lock.overrides),
    catalogues: cataloguesIn(lock.catalogs),
    marksScripts: format < 7,
  };
}

/** The dependencies of this file are the entries of its catalogues. */
export function readPnpmWorkspace(text: string): Contents {
  const { packages, catalog, catalogs } = parseSyml(text);
  return {
    dependencies: [catalog, ...Object.values(tableOf(catalogs))]
      .flatMap(entriesOf)
      .map(([name, value]) => ({
        ...readSpecifier(name, textOf(value) ?? ""),
        use: "offered",
        direct: true,
      })),
    members: textsOf(packages),
    catalogues: cataloguesIn({ default: catalog, ...tableOf(catalogs) }),
  };
}

function cataloguesIn(table: unknown): Map<string, Requests> {
  const toRequest = ([name, value]: [string, unknown]): [string, string | undefined] => [
    name,
    textOf(tableOf(value).specifier ?? value),
  ];
  return new Map(
    entriesOf(table).map(([name, entries]) => [name, new Map(entriesOf(entries).map(toRequest))]),
  );
}

function requestsOf(importer: unknown): Requests {
  const inVersion5 = tableOf(tableOf(importer).specifiers);
  const requests = declaredIn(importer).map(([name, value]): [string, string | undefined] => [
    name,
    textOf(tableOf(value).specifier ?? inVersion5[name]),
  ]);
  // A runtime, such as Node, is locked as a dependency though no manifest lists it as one.
  return new Map(requests.filter(([, specifier]) => !specifier?.startsWith("runtime:")));
}

function sourceOf({ tarball, repo, directory }: Record<string, unknown>): Source | undefined {
  if (directory !== undefined) return { kind: "local", address: textOf(directory) ?? "" };
  if (repo !== undefined) return { kind: "remote", address: textOf(repo) ?? "" };
  // An archive's address may also be a path in the registry.
  return textOf(tarball)?.includes(":") ? sourceOfResolved(textOf(tarball)) : undefined;
}

/** Turns `/name@1.0.0(peer@2.0.0)` into `name@1.0.0`. */
function plainKey(key: string): string {
  return key.replace(/^\//, "").split("(")[0] ?? "";
}

/** Turns `/name/1.0.0_peer@2.0.0` into `name@1.0.0`. */
function keyInVersion5(key: string): string {
  const parts = key.replace(/^\//, "").split("/");
  const version = parts.pop()?.split("_")[0];
  return `${parts.join("/")}@${version}`;
}
