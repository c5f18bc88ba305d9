// Finds where a lock file does not fit a workspace's own projects, as opposed to the packages that they use.

import { posix } from "node:path";
import type { Contents } from "../../core/dependencies/dependency.ts";
import { formatNameOf, kindOf } from "../../core/dependencies/files.ts";
import { compareVersions, refuses } from "../../core/dependencies/versions.ts";
import { byName, keyOf } from "./comparison.ts";
import type { Mismatch } from "./mismatches.ts";

/** A lock file, with its manifests by their paths. */
export interface LockedFiles {
  path: string;
  lock: Contents;
  manifests: ReadonlyMap<string, Contents>;
}

export function projectMismatches(files: LockedFiles): Mismatch[] {
  const ecosystem = kindOf(files.path)?.ecosystem;
  if (ecosystem === "npm")
    return [...unlistedFolders(files), ...refusedMembers(files), ...rewordedOffers(files)];
  if (ecosystem === "cargo") return outdatedMembers(files, ecosystem);
  return ecosystem === "pypi" ? [...outdatedMembers(files, ecosystem), ...otherPython(files)] : [];
}

/** A manifest's folder, from its lock file's own. */
export function folderFrom(lock: string, manifest: string): string {
  return posix.relative(`/${posix.dirname(lock)}`, `/${posix.dirname(manifest)}`) || ".";
}

/** npm's family records each member by its folder. */
function unlistedFolders({ path, lock: { projects }, manifests }: LockedFiles): Mismatch[] {
  if (!projects?.size) return [];
  // pnpm can do without the record of a member that needs nothing.
  const mayBeLeftOut = ({ dependencies }: Contents): boolean =>
    formatNameOf(path) === "pnpm-lock.yaml" && dependencies.every(({ use }) => use);
  return [...manifests].flatMap(([manifest, contents]): Mismatch[] => {
    const folder = folderFrom(path, manifest);
    if (folder === "." || projects.has(folder) || mayBeLeftOut(contents)) return [];
    return [{ kind: "unlisted", manifest, name: contents.name ?? folder }];
  });
}

/** A member whose version leaves a range is no longer linked, and the registry is asked for its name. */
function refusedMembers({ lock, manifests }: LockedFiles): Mismatch[] {
  const all = [...manifests.values()];
  const versions = new Map(all.map(({ name, version }) => [name, version]));
  const published = byName(lock.dependencies.filter(({ source }) => source?.kind !== "local"));
  const overridden = new Set([lock, ...all].flatMap(({ overridden = [] }) => overridden));
  return [...manifests].flatMap(([manifest, { dependencies }]) =>
    dependencies.flatMap((declared): Mismatch[] => {
      const { name, version, range, use, source } = declared;
      const locked = versions.get(name);
      if (!locked || use || source || published.has(name) || overridden.has(name)) return [];
      return refuses(declared, locked)
        ? [{ kind: "unlinked", manifest, name, wanted: version ?? range, locked }]
        : [];
    }),
  );
}

/** pnpm copies those entries of its catalogues that are in use. */
function rewordedOffers({ lock, manifests }: LockedFiles): Mismatch[] {
  return [...manifests].flatMap(([manifest, { catalogues = new Map() }]) =>
    [...(lock.catalogues ?? [])].flatMap(([catalogue, requests]) =>
      [...requests].flatMap(([name, specifier]): Mismatch[] => {
        const offered = catalogues.get(catalogue)?.get(name);
        return offered && offered !== specifier ? [{ kind: "reworded", manifest, name }] : [];
      }),
    ),
  );
}

/** Cargo and uv lock each member as a package, with its version. */
function outdatedMembers(
  { lock, manifests }: LockedFiles,
  ecosystem: "cargo" | "pypi",
): Mismatch[] {
  const members = byName(lock.dependencies.filter(({ source }) => source?.kind === "local"));
  if (!lock.projects || members.size === 0) return [];
  const [root = "", shared] =
    [...manifests].find(([, { sharedVersion }]) => sharedVersion !== undefined) ?? [];
  return [...manifests].flatMap(([manifest, { name, version, inheritsVersion }]): Mismatch[] => {
    if (name === undefined) return [];
    const [member, namesake] = members.get(keyOf({ ecosystem, name })) ?? [];
    if (!member) return [{ kind: "unlisted", manifest, name }];
    const [wanted, locked] = [inheritsVersion ? shared?.sharedVersion : version, member.version];
    if (namesake || !wanted || !locked || compareVersions(ecosystem, wanted, locked) === 0)
      return [];
    return [
      { kind: "released", manifest: inheritsVersion ? root : manifest, name, wanted, locked },
    ];
  });
}

/** In a workspace, the lock file has what all members allow, so only a single project is judged. */
function otherPython({ lock, manifests }: LockedFiles): Mismatch[] {
  const [only, other] = manifests;
  const [locked] = lock.oldestPythons ?? [];
  if (!only || other || !locked) return [];
  const [manifest, { oldestPythons = [] }] = only;
  const fits = oldestPythons.length === 0 || oldestPythons.some((each) => !each || each === locked);
  return fits ? [] : [{ kind: "reworded", manifest, name: "python" }];
}
