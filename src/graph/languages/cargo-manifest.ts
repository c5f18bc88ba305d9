// Reads what the graph needs to know from a `Cargo.toml`.

import { parse } from "smol-toml";
import { isRecord } from "../../core/collections.ts";
import type { Workspace } from "../workspace.ts";

export interface LocalPackage {
  folder: string;
  /** The name by which code refers to it, if the manifest gives it another than its own. */
  alias?: string;
}

export interface CargoManifest {
  /** The name by which code refers to the package's library. */
  crateName: string | undefined;
  /** The library's root file, from the manifest's folder. */
  libraryPath: string;
  isEdition2015: boolean;
  /** The packages that it takes from folders: as dependencies, as its workspace's, or as patches. */
  localPackages: LocalPackage[];
  /** The root files of its test crates, if `autotests = false` leaves only those that it lists. */
  onlyTests?: string[];
}

/** The manifest at `path`, or undefined if it is missing or is not valid TOML. */
export function readCargoManifest(
  workspace: Workspace,
  path: string,
): Promise<CargoManifest | undefined> {
  return workspace.memo(`cargo manifest ${path}`, async () => {
    const text = await workspace.text(path);
    return text === undefined ? undefined : parseManifest(text);
  });
}

function parseManifest(text: string): CargoManifest | undefined {
  let tables: Record<string, unknown>;
  try {
    tables = parse(text, { integersAsBigInt: "asNeeded" });
  } catch {
    return undefined;
  }
  const pack = isRecord(tables.package) ? tables.package : {};
  const library = isRecord(tables.lib) ? tables.lib : {};
  const name = library.name ?? pack.name;
  return {
    crateName: typeof name === "string" ? name.replaceAll("-", "_") : undefined,
    localPackages: localPackagesIn(
      [tables, tables.workspace, ...valuesOf(tables.target)],
      tables.patch,
    ),
    libraryPath: typeof library.path === "string" ? library.path : "src/lib.rs",
    // This is Cargo's default. An edition that is inherited from the workspace is taken for a later one.
    isEdition2015: (pack.edition ?? "2015") === "2015",
    onlyTests: pack.autotests === false ? rootsOfTests(tables.test) : undefined,
  };
}

function localPackagesIn(holders: unknown[], patches: unknown): LocalPackage[] {
  const lists = holders
    .filter(isRecord)
    .flatMap((table) => Object.entries(table))
    .flatMap(([key, list]) => (key.endsWith("dependencies") ? [list] : []));
  return [...lists, ...valuesOf(patches)]
    .filter(isRecord)
    .flatMap((list) => Object.entries(list))
    .flatMap(([key, entry]) => {
      if (!isRecord(entry) || typeof entry.path !== "string") return [];
      return { folder: entry.path, alias: entry.package ? key.replaceAll("-", "_") : undefined };
    });
}

function valuesOf(table: unknown): unknown[] {
  return isRecord(table) ? Object.values(table) : [];
}

function rootsOfTests(targets: unknown): string[] {
  return (Array.isArray(targets) ? targets.filter(isRecord) : []).map(({ name, path }) =>
    typeof path === "string" ? path : `tests/${name}.rs`,
  );
}
