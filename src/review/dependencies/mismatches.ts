// Finds where a lock file does not fit the manifests that it is derived from.

import { posix } from "node:path";
import { groupBy, unique } from "../../core/collections.ts";
import type { Contents, Dependency, Requests } from "../../core/dependencies/dependency.ts";
import { kindOf } from "../../core/dependencies/files.ts";
import { serves } from "../../core/dependencies/formats/package-json.ts";
import { normalName } from "../../core/dependencies/names.ts";
import { refuses } from "../../core/dependencies/versions.ts";
import { byName } from "./comparison.ts";
import type { DependencyFiles } from "./dependency-files.ts";
import { folderFrom, projectMismatches } from "./project-mismatches.ts";

export interface Mismatch {
  /**
   * The lock file lacks a `missing` package, and has a `refused` one in a version that is not
   * allowed. It has a fitting version of a `reworded` one, but no record of that request. It has a
   * record of a `surplus` one, which the manifest does not ask for.
   *
   * The others are about the workspace's own projects. The lock file lacks an `unlisted` one, and has
   * a `released` one in another version. An `unlinked` one has a version that the manifest refuses.
   */
  kind: "missing" | "refused" | "reworded" | "surplus" | "unlisted" | "released" | "unlinked";
  manifest: string;
  name: string;
  wanted?: string;
  locked?: string;
}

/** A lock file, with what all of its manifests share. */
interface Workspace {
  locked: Map<string, Dependency[]>;
  /** The names of its own packages, and those that something overrides. */
  unjudged: Set<string>;
  /** The published names of what the workspace offers its members under another. */
  renamed: Map<string, string>;
  normal(name: string): string;
}

/** A manifest, and the lock file's record of it. */
interface Member {
  contents: Contents;
  /** Its folder, from the lock file's own. */
  folder: string;
  record: Requests | undefined;
}

/** Returns nothing for a file that is absent or cannot be read. */
export async function mismatchesOf(files: DependencyFiles, path: string): Promise<Mismatch[]> {
  const [lock, ecosystem] = [await files.contents(path), kindOf(path)?.ecosystem];
  if (!lock || !ecosystem) return [];
  const manifests = new Map<string, Contents>();
  for (const manifest of await files.manifestsOf(path)) {
    const contents = await files.contents(manifest);
    if (contents) manifests.set(manifest, contents);
  }
  const normal = (name: string): string => normalName(ecosystem, name);
  const all = [lock, ...manifests.values()];
  const offered = all.flatMap(({ dependencies }) =>
    dependencies.filter(({ use }) => use === "offered"),
  );
  const workspace: Workspace = {
    locked: byName(lock.dependencies),
    unjudged: new Set(
      all.flatMap(({ name, overridden = [] }) => [name ?? "", ...overridden]).map(normal),
    ),
    renamed: new Map(offered.map(({ name, alias }) => [alias ?? name, name])),
    normal,
  };
  const isByName = ecosystem === "cargo" || ecosystem === "pypi";
  const records = new Map(
    [...(lock.projects ?? [])].map(([key, requests]) => [
      isByName ? normal(key) : key,
      new Map([...requests].map(([name, specifier]) => [normal(name), specifier])),
    ]),
  );
  const ofPackages = [...manifests].flatMap(([manifest, contents]) => {
    const folder = folderFrom(path, manifest);
    const isProject = posix.basename(manifest) === kindOf(path)?.derivedFrom;
    const record = isProject
      ? records.get(isByName ? normal(contents.name ?? "") : folder)
      : undefined;
    const member = { contents, folder, record };
    const found = [
      ...unmet(workspace, member),
      ...unrecorded(workspace, member),
      ...(records.size === 0 ? unserved(workspace, member) : []),
    ];
    const once = [...groupBy(found, ({ name }) => normal(name)).values()].flatMap(
      ([first]) => first ?? [],
    );
    return once
      .filter(({ name }) => !workspace.unjudged.has(normal(name)))
      .map((mismatch) => ({ ...mismatch, manifest }));
  });
  // One mismatch says enough of a package, and of a member whose packages are not locked either.
  const isTold = ({ kind, manifest, name }: Mismatch): boolean =>
    ofPackages.some(
      (each) => each.manifest === manifest && (kind === "unlisted" || each.name === name),
    );
  const ofProjects = projectMismatches({ path, lock, manifests });
  return [...ofPackages, ...ofProjects.filter((each) => !isTold(each))];
}

type Found = Omit<Mismatch, "manifest">;

/** The declarations that no locked version meets. Where a name is declared twice, one of the two is enough. */
function unmet({ locked, normal, unjudged }: Workspace, { contents, folder }: Member): Found[] {
  const declared = contents.dependencies.filter(
    ({ use, source, name }) =>
      (use === undefined || use === "offered") &&
      source?.kind !== "local" &&
      !unjudged.has(normal(name)),
  );
  return [...groupBy(declared, ({ name, alias }) => `${name} ${alias}`).values()].flatMap(
    (same): Found[] => {
      const [{ name, alias = name, version, range }] = same as [Dependency];
      const isOnlyOffered = same.every(({ use }) => use === "offered");
      const all = (locked.get(normal(name)) ?? []).filter((each) => isOfUse(each, same));
      if (all.length === 0) {
        // A package from git is locked under the name that it gives itself.
        const mayBeRenamed =
          same.some(({ ecosystem, source }) => source && ecosystem === "npm") ||
          isOfferedAsAlias(same, locked);
        return isOnlyOffered || mayBeRenamed || (alias !== name && locked.has(normal(alias)))
          ? []
          : [{ kind: "missing", name }];
      }
      const own = all.filter(({ usedBy, direct }) =>
        isOnlyOffered ? direct : usedBy?.includes(folder),
      );
      const candidates = own.length > 0 || isOnlyOffered ? own : all;
      const meets = (each: Dependency): boolean =>
        (each.source !== undefined && each.source.kind !== "registry") ||
        same.some((wanted) => wanted.source || !refuses(wanted, each.version ?? ""));
      if (candidates.length === 0 || candidates.some(meets)) return [];
      return [
        { kind: "refused", name, wanted: version ?? range, locked: candidates.at(-1)?.version },
      ];
    },
  );
}

/** A catalogue can give a name to another package, which the manifest does not show. */
function isOfferedAsAlias(declared: Dependency[], locked: Workspace["locked"]): boolean {
  return declared.some(
    ({ name, specifier }) =>
      specifier?.startsWith("catalog:") &&
      [...locked.values()].flat().some(({ alias }) => alias === name),
  );
}

/** go.sum may vouch only for a module's go.mod, which is too little for one that the code imports. */
function isOfUse({ checksums = [] }: Dependency, declared: Dependency[]): boolean {
  const isImported = declared.some(({ ecosystem, direct }) => ecosystem === "go" && direct);
  return !isImported || !checksums.some((sum) => sum.startsWith("go.mod "));
}

/** Yarn 1 keeps no record of a manifest, but must have an entry for each of its specifiers. */
function unserved({ locked, normal }: Workspace, { contents }: Member): Found[] {
  return contents.dependencies.flatMap((declared): Found[] => {
    const { name, alias = name, use, source } = declared;
    const entries = unique([name, alias]).flatMap((each) => locked.get(normal(each)) ?? []);
    const isJudged = !use && !source && entries.some((each) => each.serves);
    return isJudged && !entries.some((each) => serves(each, declared))
      ? [{ kind: "reworded", name }]
      : [];
  });
}

/** Where the lock file's record of a manifest differs from that manifest. */
function unrecorded({ renamed, normal }: Workspace, { contents, record }: Member): Found[] {
  if (!record) return [];
  // Cargo records the published name, and npm's family the one that the code uses.
  const nameOf = ({ ecosystem, name, alias = name }: Dependency): string =>
    normal(ecosystem === "npm" ? alias : name);
  const declared = groupBy(
    contents.dependencies.filter(({ use }) => use !== "offered" && use !== "build"),
    nameOf,
  );
  const inherited = (contents.inherited ?? []).map((name) => normal(renamed.get(name) ?? name));
  const plain = (specifier = ""): string => specifier.replace(/^npm:/, "");
  const isRecorded = ([name, same]: [string, Dependency[]]): boolean =>
    // uv records a request whatever its marker says.
    same.every(({ use, ecosystem }) => use === "conditional" && ecosystem !== "pypi") ||
    (record.has(name) &&
      (record.get(name) === undefined ||
        same.some(
          ({ specifier }) =>
            specifier === undefined || plain(specifier) === plain(record.get(name)),
        )));
  const reworded = [
    ...[...declared].filter((entry) => !isRecorded(entry)).map(([name]) => name),
    ...inherited.filter((name) => !record.has(name)),
  ];
  const asked = new Set([...declared.keys(), ...inherited]);
  const surplus = contents.isPartial ? [] : [...record.keys()].filter((name) => !asked.has(name));
  return [
    ...unique(reworded).map((name): Found => ({ kind: "reworded", name })),
    ...surplus.map((name): Found => ({ kind: "surplus", name })),
  ];
}
