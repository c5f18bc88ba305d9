// Reads Python's manifest, with its standard tables and Poetry's own.

import { parse } from "smol-toml";
import { oldestPythonIn, plainConditions } from "../conditions.ts";
import type { Contents, Dependency } from "../dependency.ts";
import { entriesOf, listOf, tableOf, textOf, textsOf } from "../fields.ts";
import { readRequirement } from "./requirements.ts";

export function readPyproject(text: string): Contents {
  const file = parse(text);
  const project = tableOf(file.project);
  const { poetry, uv } = tableOf(file.tool);
  const lists = [
    project.dependencies,
    ...Object.values(tableOf(project["optional-dependencies"])),
    ...Object.values(tableOf(file["dependency-groups"])),
    tableOf(uv)["dev-dependencies"],
  ];
  const poetryTables = [poetry, ...Object.values(tableOf(tableOf(poetry).group))]
    .map(tableOf)
    .flatMap((table) => [table.dependencies, table["dev-dependencies"]]);
  const workspace = tableOf(tableOf(uv).workspace);
  return {
    dependencies: [
      ...lists.flatMap(textsOf).flatMap(readRequirement).map(withSpecifier),
      ...textsOf(tableOf(file["build-system"]).requires)
        .flatMap(readRequirement)
        .map((each) => ({ ...each, use: "build" as const })),
      ...poetryTables.flatMap(entriesOf).flatMap(([name, value]) => {
        const { python, markers, platform } = tableOf(value);
        const read = readPoetryEntry(name, value);
        return python || markers || platform || Array.isArray(value) ? read.map(conditional) : read;
      }),
    ],
    name: textOf(project.name ?? tableOf(poetry).name),
    version: textOf(project.version),
    oldestPythons: textsOf([
      project["requires-python"],
      tableOf(tableOf(poetry).dependencies).python,
    ]).map(oldestPythonIn),
    members: [
      ...textsOf(workspace.members),
      ...textsOf(workspace.exclude).map((pattern) => `!${pattern}`),
    ],
    isPartial: textsOf(project.dynamic).some((field) => field.endsWith("dependencies")),
  };
}

function withSpecifier(dependency: Dependency): Dependency {
  const { version, range = "" } = dependency;
  return { ...dependency, specifier: plainConditions(version ?? range) };
}

function conditional(dependency: Dependency): Dependency {
  return { ...dependency, use: "conditional" };
}

function readPoetryEntry(name: string, value: unknown): Dependency[] {
  if (name === "python") return [];
  const entry = tableOf(listOf(value)[0] ?? value);
  const address = textOf(entry.path ?? entry.git ?? entry.url);
  if (address === undefined) {
    const constraint = textOf(value) ?? textOf(entry.version) ?? "*";
    return readRequirement(name + constraint.split(",").map(toSpecifier).join(","));
  }
  const kind = entry.path ? "local" : "remote";
  return [{ ecosystem: "pypi", name, direct: true, source: { kind, address } }];
}

/** Converts Poetry's `^1.2`, `~1.2`, `1.2` and `*` to the standard syntax. */
function toSpecifier(written: string): string {
  const constraint = written.trim();
  if (constraint === "*") return "";
  if (/^\d/.test(constraint)) return `==${constraint}`;
  if (!/^[~^]\d/.test(constraint)) return constraint;
  const parts = constraint.slice(1).split(".");
  const fixed = constraint.startsWith("~")
    ? 2
    : parts.findIndex((part) => part !== "0") + 1 || parts.length;
  return `>=${parts.join(".")},==${parts.slice(0, fixed).join(".")}.*`;
}
