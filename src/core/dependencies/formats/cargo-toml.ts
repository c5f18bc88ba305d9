// Reads Cargo's manifest.

import { parse } from "smol-toml";
import type { Contents, Dependency } from "../dependency.ts";
import { entriesOf, tableOf, textOf, textsOf } from "../fields.ts";

const SECTION = /^((dev|build)[-_])?dependencies$/;

/** What a member inherits with `workspace = true` is read from the workspace's own manifest. */
export function readCargoToml(text: string): Contents {
  const file = parse(text);
  const workspace = tableOf(file.workspace);
  const { name, version } = tableOf(file.package);
  const entries = [file, ...Object.values(tableOf(file.target))].flatMap(declaredIn);
  const isInherited = ([, value]: [string, unknown]): boolean => Boolean(tableOf(value).workspace);
  return {
    dependencies: [
      ...entries.filter((entry) => !isInherited(entry)).map(toDependency),
      ...declaredIn(workspace).map((entry) => ({
        ...toDependency(entry),
        use: "offered" as const,
      })),
    ],
    inherited: entries.filter(isInherited).map(([name]) => name),
    name: textOf(name),
    version: textOf(version),
    sharedVersion: textOf(tableOf(workspace.package).version),
    inheritsVersion: tableOf(version).workspace === true,
    members: [
      ...textsOf(workspace.members),
      ...textsOf(workspace.exclude).map((pattern) => `!${pattern}`),
    ],
  };
}

function declaredIn(table: unknown): [string, unknown][] {
  return entriesOf(table).flatMap(([key, section]) =>
    SECTION.test(key) ? entriesOf(section) : [],
  );
}

function toDependency([used, value]: [string, unknown]): Dependency {
  const entry = tableOf(value);
  const name = textOf(entry.package) ?? used;
  const address = textOf(entry.path ?? entry.git);
  return {
    ecosystem: "cargo",
    name,
    alias: name === used ? undefined : used,
    range: textOf(value) ?? textOf(entry.version),
    source: address ? { kind: entry.path ? "local" : "remote", address } : undefined,
    direct: true,
  };
}
