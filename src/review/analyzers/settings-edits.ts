// Finds the changed files that configure a tool. With an edit to one, a change could make that tool keep quiet.

import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse as parseToml } from "smol-toml";
import type { Change } from "../../core/change/change.ts";
import { changedLines } from "../../core/change/diff.ts";
import { isSource } from "../../core/change/file-kinds.ts";
import type { ChangedFile } from "../../core/change/snapshot.ts";
import { isRecord } from "../../core/collections.ts";
import { decodeText } from "../../core/text/encoding.ts";
import { extensionOf, pathMatcher } from "../../core/text/paths.ts";
import type { Analyzer } from "./analyzers.ts";

const RUNS_A_SCRIPT = /^(node|python3?|sh|bash|ruby|perl|php|tsx|-c|-f|--?config(-file)?)$/;
const RUNS_PACKAGE_SCRIPTS = /\b(npm|pnpm|yarn|bun) /;

/** `analyzer` has an empty command if the tool's results were imported. */
export async function editedSettings(change: Change, analyzer: Analyzer): Promise<string[]> {
  const { known, run, folder } = analyzer;
  const isNamed = pathMatcher(analyzer.settings);
  const isUsual = pathMatcher([
    ...(known?.settings ?? []),
    ...(/\bmake /.test(run) ? ["Makefile"] : []),
  ]);
  const sections = new Map(Object.entries(known?.sections ?? {}));
  if (RUNS_PACKAGE_SCRIPTS.test(run))
    sections.set("package.json", `scripts ${sections.get("package.json") ?? ""}`.trim());
  const inCommand = filesInCommand(analyzer);
  // A tool looks for its settings in its own folder, above it and below it.
  const isInReach = (path: string): boolean =>
    path.startsWith(folder) || folder.startsWith(path.slice(0, path.lastIndexOf("/") + 1));

  const edited: string[] = [];
  for (const file of change.snapshot.files) {
    const paths = [file.path, file.oldPath ?? file.path];
    const near = paths.filter(isInReach);
    const keys = near.map((path) => sections.get(posix.basename(path))).find(Boolean);
    const isEdit =
      paths.some(isNamed) ||
      near.some(isUsual) ||
      hidesChangedSource(change, analyzer, file) ||
      (keys
        ? await editsSections(change, file, keys.split(" "))
        : paths.some((path) => inCommand.has(path)));
    if (isEdit) edited.push(file.path);
  }
  return edited;
}

/** Most edits of a file such as `.gitignore` are harmless, so one counts only if it takes in source that is changed. */
function hidesChangedSource({ snapshot }: Change, { known }: Analyzer, file: ChangedFile): boolean {
  const name = posix.basename(file.path);
  if (!known?.ignoreFiles?.includes(name)) return false;
  const folder = file.path.slice(0, -name.length);
  const sources = snapshot.files
    .filter(({ change, path }) => change !== "deleted" && path.startsWith(folder))
    .map(({ path }) => path.slice(folder.length))
    .filter((path) => known.extensions?.includes(extensionOf(path)));
  const added = changedLines(file, "RIGHT").map(({ text }) => text.trim());
  return added
    .filter((line) => /^[^#!]/.test(line))
    .some((line) => {
      try {
        return sources.some(pathMatcher([line]));
      } catch {
        // The tool passes over a malformed pattern too.
        return false;
      }
    });
}

/** The scripts and the settings that a command names. Other source that it names is what it looks at. */
function filesInCommand({ run, folder }: Analyzer): Set<string> {
  const words = run.split(/[\s=;&|'"]+/).filter(Boolean);
  return new Set(
    words
      .filter(
        (word, index) =>
          index === 0 ||
          RUNS_A_SCRIPT.test(words[index - 1] ?? "") ||
          (!isSource(word) && !word.startsWith(".github/workflows/")),
      )
      .map((word) => posix.join(folder, word)),
  );
}

/** Whether the parts under these keys differ. Where that cannot be told, they count as edited. */
async function editsSections(
  { trees, raw }: Change,
  { path, oldPath, change }: ChangedFile,
  keys: string[],
): Promise<boolean> {
  // A patch has only hunks, which need not show the section that they are in.
  if (!trees) return (raw.file(path)?.hunks.length ?? 0) > 0;
  const before = change === "added" ? undefined : await trees.base.read(oldPath ?? path);
  const after = await trees.head.read(path);
  try {
    const [old, now] = [sectionsIn(oldPath ?? path, before, keys), sectionsIn(path, after, keys)];
    return !isDeepStrictEqual(old, now) || (oldPath !== null && now.length > 0);
  } catch {
    return true;
  }
}

function sectionsIn(path: string, bytes: Buffer | undefined, keys: string[]): unknown[] {
  if (!bytes) return [];
  const text = decodeText(bytes);
  if (path.endsWith(".cfg"))
    return text
      .split(/^\[/m)
      .filter((section) => keys.some((key) => section.startsWith(key)))
      .map((section) => section.trim());
  const document: unknown = path.endsWith(".json") ? JSON.parse(text) : parseToml(text);
  return keys
    .map((key) =>
      key.split(".").reduce((part, name) => (isRecord(part) ? part[name] : undefined), document),
    )
    .filter((section) => section !== undefined);
}
