// The check `lock-mismatch`: the change puts a manifest and its lock file out of step.

import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../../core/collections.ts";
import { normalName } from "../../../core/dependencies/names.ts";
import { foldersAbove } from "../../../core/text/paths.ts";
import type { ChangeGraph } from "../../../graph/change-graph.ts";
import type { Comparison } from "../../dependencies/comparison.ts";
import type { DependencyFiles } from "../../dependencies/dependency-files.ts";
import { type Mismatch, mismatchesOf } from "../../dependencies/mismatches.ts";
import { type Alarm, code } from "./alarm.ts";

const FAILS = "An install that must follow the lock file, as in CI, fails or gets something else.";

export async function findMismatches(comparison: Comparison, graph: ChangeGraph): Promise<Alarm[]> {
  const { base, head, locks, oldPathOf } = comparison;
  const alarms: Alarm[][] = [];
  for (const lock of locks) {
    const now = await mismatchesOf(head, lock);
    const earlier = now.length > 0 ? await mismatchesOf(base, oldPathOf(lock)) : [];
    const known = new Set(earlier.map(({ manifest, name }) => `${manifest} ${name}`));
    const fresh = now.filter(({ manifest, name }) => !known.has(`${oldPathOf(manifest)} ${name}`));
    const all = now.length > 0 ? withOneRelease(fresh) : await unlockedEdits(comparison, lock);
    // Lock files that are in use often lag behind in these two ways.
    const stale = groupBy(
      earlier.filter(({ kind }) => kind !== "surplus" && kind !== "released"),
      (each) => each.manifest,
    );
    const isInGoWorkspace =
      lock.endsWith("go.sum") && foldersAbove(lock).some((at) => graph.head.has(`${at}go.work`));
    const doubtOn = ({ manifest }: Mismatch): string | undefined => {
      if (isInGoWorkspace) return "another module of the workspace has its digest";
      return stale.has(oldPathOf(manifest))
        ? "nothing uses that lock file, which was out of step before"
        : undefined;
    };
    alarms.push(all.map((each) => ({ ...alarmOn(each, lock), unless: doubtOn(each) })));
  }
  return alarms.flat();
}

/** A release may give many members a new version, and one command mends them all. */
function withOneRelease(mismatches: Mismatch[]): Mismatch[] {
  const first = mismatches.find(({ kind }) => kind === "released");
  return mismatches.filter((each) => each.kind !== "released" || each === first);
}

/** Poetry and Composer keep a digest of the manifest, which any edit of a dependency must change. */
async function unlockedEdits(
  { base, head, oldPathOf }: Comparison,
  lock: string,
): Promise<Mismatch[]> {
  const digest = (await head.contents(lock))?.manifestDigest;
  if (!digest || digest !== (await base.contents(oldPathOf(lock)))?.manifestDigest) return [];
  const [manifest = ""] = await head.manifestsOf(lock);
  const [was, is] = [await asked(base, oldPathOf(manifest)), await asked(head, manifest)];
  if (!was || !is) return [];
  return [...new Set([...is.keys(), ...was.keys()])]
    .filter((name) => !isDeepStrictEqual(was.get(name), is.get(name)))
    .map((name) => ({ kind: is.has(name) ? "reworded" : "surplus", manifest, name }));
}

/** The versions that a manifest asks for, by name. */
async function asked(
  files: DependencyFiles,
  manifest: string,
): Promise<Map<string, unknown> | undefined> {
  const declared = (await files.contents(manifest))?.dependencies.filter(({ use }) => !use);
  return (
    declared &&
    new Map(
      declared.map(({ ecosystem, name, version, range }) => [
        normalName(ecosystem, name),
        version ?? range,
      ]),
    )
  );
}

function alarmOn({ kind, manifest, name, wanted, locked }: Mismatch, lock: string): Alarm {
  const [lockName, what] = [code(posix.basename(lock)), code(name)];
  const titles: Record<Mismatch["kind"], string> = {
    missing: `${what} is in ${code(manifest)}, and ${lockName} lacks it`,
    refused: `${code(manifest)} asks for ${what} ${code(wanted)}, and ${lockName} has ${code(locked)}`,
    reworded: `${lockName} is not updated for ${what} in ${code(manifest)}`,
    surplus: `${what} is not in ${code(manifest)}, and ${lockName} has it as a dependency`,
    unlisted: `${code(manifest)} is a project of the workspace, and ${lockName} lacks it`,
    released: `${code(manifest)} gives ${what} the version ${code(wanted)}, and ${lockName} has ${code(locked)}`,
    unlinked: `${code(manifest)} asks for ${what} ${code(wanted)}, and the workspace has ${code(locked)}`,
  };
  const isMajor = ["missing", "refused", "unlisted", "unlinked"].includes(kind);
  return {
    name,
    files: [manifest, lock],
    clues: kind === "released" && wanted ? [wanted] : [],
    severity: isMajor ? "major" : "minor",
    category: "correctness",
    title: titles[kind],
    message: `This change puts the two files out of step. ${isMajor ? FAILS : "The next install rewrites the lock file, and one that may not do so can fail."}`,
    suggestion: `${kind === "unlinked" ? `Allow the workspace's version, or ${what} is taken from the registry. ` : ""}Have the package manager update ${code(lock)}, and commit it.`,
  };
}
