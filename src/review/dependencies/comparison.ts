// Reads the manifests and lock files that a change touches, at both ends, and sorts them by project.

import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Change } from "../../core/change/change.ts";
import { isFixture } from "../../core/change/file-kinds.ts";
import type { ChangedFile } from "../../core/change/snapshot.ts";
import type { Trees } from "../../core/change/tree.ts";
import { getOrCreate, groupBy } from "../../core/collections.ts";
import type { Ecosystem } from "../../core/config/choices.ts";
import type { Contents, Dependency } from "../../core/dependencies/dependency.ts";
import {
  type FileKind,
  formatNameOf,
  kindOf,
  projectFolderOf,
} from "../../core/dependencies/files.ts";
import { serves } from "../../core/dependencies/formats/package-json.ts";
import { normalName } from "../../core/dependencies/names.ts";
import { refuses } from "../../core/dependencies/versions.ts";
import type { MissedFile } from "../../core/formats/check-coverage.ts";
import { foldersAbove } from "../../core/text/paths.ts";
import { isDependencyFile } from "./changed-files.ts";
import { DependencyFiles } from "./dependency-files.ts";

/** A dependency, with the file that lists it. */
export interface Entry extends Dependency {
  /** The file's path after the change, at either end. */
  file: string;
  role: FileKind["role"];
}

/** What a project's changed files hold at one end. */
export interface End {
  /** Its packages, apart from the repository's own. */
  entries: Entry[];
  files: { path: string; role: FileKind["role"]; contents: Contents }[];
}

/** The changed files of one ecosystem that speak for one folder, with those of its workspace. */
export interface Project {
  ecosystem: Ecosystem;
  before: End;
  after: End;
  /** Whether what its lock files hold at one end alone was added or removed. It was not if only the lock file comes or goes. */
  areLocksComparable: boolean;
}

export interface Comparison {
  base: DependencyFiles;
  head: DependencyFiles;
  projects: Project[];
  /** The lock files that the change edits, or whose manifests it gives other dependencies. */
  locks: string[];
  missed: MissedFile[];
  /** A file's path before the change. */
  oldPathOf(path: string): string;
}

const comparisons = new WeakMap<ChangedFile[], Promise<Comparison>>();

/** The answer is kept, since each check asks, and then the gate. */
export function compareDependencies(change: Change, trees: Trees): Promise<Comparison> {
  const { files } = change.snapshot;
  const comparison = comparisons.get(files) ?? compare(change, trees);
  comparisons.set(files, comparison);
  return comparison;
}

/** Groups entries by their names, in the form in which two spellings are equal. */
export function byName<T extends Dependency>(entries: T[]): Map<string, T[]> {
  return groupBy(entries, keyOf);
}

export function keyOf({ ecosystem, name }: Pick<Dependency, "ecosystem" | "name">): string {
  return normalName(ecosystem, name);
}

async function compare(change: Change, trees: Trees): Promise<Comparison> {
  const isLeftOut = (path: string): boolean => change.isIgnored(path) || isFixture(path);
  const base = await DependencyFiles.open(trees.base, isLeftOut);
  const head = await DependencyFiles.open(trees.head, isLeftOut, base);
  const changed = change.snapshot.files.filter(isDependencyFile);
  const oldPaths = new Map(changed.map(({ path, oldPath }) => [path, oldPath ?? path]));
  const oldPathOf = (path: string): string => oldPaths.get(path) ?? path;
  const paths = withInheritingPoms([...oldPaths.keys()], head);

  const projects = new Map<string, Project>();
  const locks = new Set<string>();
  const ownNames = new Set<string>();
  for (const path of paths) {
    const old = oldPathOf(path);
    const [files, named] = head.ids.has(path) ? [head, path] : [base, old];
    const kind = kindOf(named);
    if (!kind || !files.ids.has(named)) continue;
    const [before, after] = [await base.read(old), await head.read(path)];
    for (const reading of [before, after])
      if (typeof reading === "object") ownNames.add(`${kind.ecosystem} ${reading.name}`);
    const isPom = formatNameOf(named) === "pom.xml";
    // An edit of a script or a description changes no dependency. One of a POM's properties may.
    const isSame = old === path && typeof after !== "string" && isDeepStrictEqual(before, after);
    if (isSame && !(isPom && oldPaths.has(path))) continue;
    const own = (await files.isLock(named)) ? [named] : await files.locksOf(named);
    if (files === head && typeof after !== "string") for (const lock of own) locks.add(lock);

    // Maven's modules inherit from each other, so they count as one project.
    const folder = isPom ? "." : projectFolderOf(own[0] ?? named);
    const project = getOrCreate(projects, `${kind.ecosystem} ${folder}`, () => ({
      ecosystem: kind.ecosystem,
      before: { entries: [], files: [] },
      after: { entries: [], files: [] },
      areLocksComparable: true,
    }));
    if (typeof after === "string") continue;
    if (typeof before === "object") await addFile(project.before, base, old, path, before);
    if (after) await addFile(project.after, head, path, path, after);
  }
  settle([...projects.values()], ownNames, base, head);
  const missed = await findMissed(changed, locks, base, head);
  return { base, head, projects: [...projects.values()], locks: [...locks], missed, oldPathOf };
}

/** A POM sets versions for those below it, which then change with no edit of their own. */
function withInheritingPoms(paths: string[], head: DependencyFiles): Set<string> {
  const changed = new Set(paths);
  const inheriting = [...head.ids.keys()].filter(
    (path) =>
      formatNameOf(path) === "pom.xml" &&
      foldersAbove(path).some((folder) => changed.has(`${folder}pom.xml`)),
  );
  return new Set([...paths, ...inheriting]);
}

async function addFile(
  end: End,
  files: DependencyFiles,
  path: string,
  file: string,
  contents: Contents,
): Promise<void> {
  const role = kindOf(path)?.role ?? "manifest";
  // Some lock files do not say what is direct, and then their manifests do.
  const isUnsaid = role === "lock" && !contents.dependencies.some(({ direct }) => direct);
  const manifests = isUnsaid ? await files.manifestsOf(path) : [];
  const read = await Promise.all(manifests.map((manifest) => files.contents(manifest)));
  const declared = byName(read.flatMap((each) => each?.dependencies ?? []));
  end.files.push({ path: file, role, contents });
  const locked = byName(isUnsaid ? contents.dependencies : []);
  // Several locked versions may fit a range, and Yarn says which of them it gives.
  const isGiven = (entry: Dependency, wanted: Dependency): boolean =>
    locked.get(keyOf(entry))?.some((each) => serves(each, wanted))
      ? serves(entry, wanted)
      : !refuses(wanted, entry.version ?? "");
  for (const dependency of contents.dependencies) {
    if (dependency.source?.kind === "local") continue;
    const direct =
      dependency.direct ||
      (declared.get(keyOf(dependency)) ?? []).some((each) => isGiven(dependency, each));
    end.entries.push({ ...dependency, direct, file, role });
  }
}

/** Takes the repository's own packages out of the manifests, and notes where a lock file only comes or goes. */
function settle(
  projects: Project[],
  own: ReadonlySet<string>,
  base: DependencyFiles,
  head: DependencyFiles,
): void {
  for (const project of projects) {
    const ends = [project.before, project.after];
    for (const end of ends) {
      end.entries = end.entries.filter(
        ({ role, ecosystem, name }) => role !== "manifest" || !own.has(`${ecosystem} ${name}`),
      );
    }
    const [lock, other] = ends.flatMap(
      ({ files }) => files.find(({ role }) => role === "lock") ?? [],
    );
    if (!lock || other) continue;
    const manifest = posix.join(posix.dirname(lock.path), kindOf(lock.path)?.derivedFrom ?? "");
    project.areLocksComparable = base.ids.has(manifest) !== head.ids.has(manifest);
  }
}

/** Only a lock file is a gap. A manifest that cannot be read may be a template, and a model reads it. */
async function findMissed(
  changed: ChangedFile[],
  locks: ReadonlySet<string>,
  base: DependencyFiles,
  head: DependencyFiles,
): Promise<MissedFile[]> {
  const missed = new Map<string, MissedFile>();
  const note = (path: string, reason: string, gap = false): void => {
    missed.set(path, { path, reason, gap });
  };
  for (const { path, oldPath, change } of changed) {
    if (change === "deleted") continue;
    if (!kindOf(path)) note(path, "Assay does not read this lock file");
    else if (isFixture(path)) note(path, "it is an input of a test");
    else if (!head.ids.has(path)) note(path, "it is a link", change === "type-changed");
    else if (typeof (await base.read(oldPath ?? path)) === "string")
      note(path, "it could not be read before the change, so nothing is compared");
  }
  for (const path of new Set([...changed.map((file) => file.path), ...locks])) {
    const reading = await head.read(path);
    const isLock = kindOf(path)?.derivedFrom !== undefined;
    if (typeof reading === "string")
      note(path, `the ${isLock ? "lock file" : "manifest"} cannot be read: ${reading}`, isLock);
  }
  return [...missed.values()];
}
