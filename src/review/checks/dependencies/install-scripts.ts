// The check `install-script`: a package now runs code of its own when it is installed.

import {
  byName,
  type Comparison,
  type End,
  keyOf,
  type Project,
} from "../../dependencies/comparison.ts";
import { type Alarm, code } from "./alarm.ts";

/** npm marks this watcher for macOS, which most bundlers bring along, though it runs nothing. */
const MARKED_IN_ERROR = "fsevents";

export function findInstallScripts({ projects }: Comparison): Alarm[] {
  return projects.flatMap((project) => [...ofPackages(project), ...ofManifests(project)]);
}

function ofPackages({ before, after, areLocksComparable }: Project): Alarm[] {
  if (!areLocksComparable) return [];
  const isUnknown = !marksScripts(before, after);
  const was = byName(before.entries.filter(({ role }) => role === "lock"));
  return after.entries.flatMap((entry): Alarm[] => {
    const { name, version, file, hasInstallScript } = entry;
    const earlier = was.get(keyOf(entry)) ?? [];
    if (!hasInstallScript || name === MARKED_IN_ERROR) return [];
    if (earlier.some((each) => isUnknown || each.hasInstallScript)) return [];
    const isNewRelease = earlier.length > 0 && earlier.every((each) => each.version !== version);
    return [
      {
        name,
        files: [file],
        clues: ['"hasInstallScript"', "requiresBuild", '"composer-plugin"'],
        severity: isNewRelease ? "major" : "minor",
        category: "security",
        title: `${code(name)} ${code(version)} brings a new install script`,
        message: `${earlier.length > 0 ? "This package had none before." : "This package is new to the project."} Its code can now run on every machine that installs the dependencies, with that user's rights.`,
        suggestion:
          "Read what the package runs before merging, or install with scripts turned off.",
      },
    ];
  });
}

/**
 * Whether the old lock files tell which packages had a script. Some formats do not. Nor does a lock
 * that npm has converted, which shows when it had no marks, and a version that stays now has one.
 */
function marksScripts(before: End, after: End): boolean {
  if (before.files.some(({ role, contents }) => role === "lock" && !contents.marksScripts))
    return false;
  if (before.entries.some(({ hasInstallScript }) => hasInstallScript)) return true;
  const locked = before.entries.filter(({ role }) => role === "lock");
  const versions = new Set(locked.map(({ name, version }) => `${name} ${version}`));
  return !after.entries.some(
    ({ name, version, hasInstallScript }) => hasInstallScript && versions.has(`${name} ${version}`),
  );
}

/** The project's own scripts stand in the diff, where a model can judge what they run. */
function ofManifests({ before, after }: Project): Alarm[] {
  const scriptsOf = ({ files }: End): [path: string, script: string][] =>
    files.flatMap(({ path, contents }) =>
      (contents.installScripts ?? []).map((script): [string, string] => [path, script]),
    );
  const known = new Set(scriptsOf(before).map(String));
  return scriptsOf(after)
    .filter((each) => !known.has(String(each)))
    .map(([path, script]) => ({
      name: script,
      files: [path],
      clues: [],
      severity: "minor",
      category: "security",
      title: `${code(path)} now runs ${code(script)} on every install`,
      message: "",
      suggestion: "",
      unless: "what it runs is harmless, and is there for everyone who installs the package",
    }));
}
