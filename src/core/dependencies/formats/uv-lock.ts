// Reads uv's lock file.

import { parse } from "smol-toml";
import { groupBy, unique } from "../../collections.ts";
import { oldestPythonIn, plainConditions } from "../conditions.ts";
import type { Contents, Dependency, Requests, Source } from "../dependency.ts";
import { entriesOf, listOf, lockTableOf, tableOf, textOf } from "../fields.ts";
import { normalName } from "../names.ts";

/** With one of these keys, uv records where a package is in place of its range. */
const OWN_PLACES = ["git", "url", "path", "directory", "editable", "virtual"];

export function readUvLock(text: string): Contents {
  const lock = lockTableOf(parse(text), "package", "version");
  const packages = listOf(lock.package).map(tableOf);
  const members = packages.filter((entry) => sourceOf(entry)?.kind === "local");
  const declared = new Set(
    members
      .flatMap((member) => [
        member.dependencies,
        ...Object.values(tableOf(member["optional-dependencies"])),
        ...Object.values(tableOf(member["dev-dependencies"])),
      ])
      .flatMap(listOf)
      .map((dependency) => tableOf(dependency).name),
  );
  const dependencies = packages.map((entry): Dependency => {
    const files = [entry.sdist, ...listOf(entry.wheels)].map(tableOf);
    return {
      ecosystem: "pypi",
      name: textOf(entry.name) ?? "",
      version: textOf(entry.version),
      digests: files.flatMap(({ hash }) => textOf(hash) ?? []),
      checksums: files.flatMap(({ url, hash }) =>
        textOf(hash) ? `${textOf(url)?.split("/").at(-1)} ${hash}` : [],
      ),
      source: sourceOf(entry),
      downloads: files.flatMap(({ url }) => textOf(url) ?? []),
      direct: declared.has(entry.name),
    };
  });
  const projects = new Map(
    members
      .filter(({ metadata }) => metadata !== undefined)
      .map(({ name, metadata }) => [
        normalName("pypi", textOf(name) ?? ""),
        requestsIn(tableOf(metadata)),
      ]),
  );
  return {
    dependencies,
    projects,
    oldestPythons: [oldestPythonIn(textOf(lock["requires-python"]))],
    overridden: namesIn([tableOf(lock.manifest).overrides, tableOf(lock.manifest).excludes]),
  };
}

/** A package that is asked for in several ways, or from a place of its own, is known by its name alone. */
function requestsIn(metadata: Record<string, unknown>): Requests {
  const requests = [metadata["requires-dist"], ...Object.values(tableOf(metadata["requires-dev"]))]
    .flatMap(listOf)
    .map(tableOf);
  const specifierOf = (request: Record<string, unknown>): string | undefined =>
    OWN_PLACES.some((key) => key in request)
      ? undefined
      : plainConditions(textOf(request.specifier) ?? "");
  return new Map(
    [...groupBy(requests, ({ name }) => textOf(name) ?? "")].map(([name, same]) => {
      const specifiers = unique(same.map(specifierOf));
      return [name, specifiers.length === 1 ? specifiers[0] : undefined];
    }),
  );
}

function namesIn(lists: unknown[]): string[] {
  return lists.flatMap(listOf).flatMap((item) => textOf(tableOf(item).name ?? item) ?? []);
}

function sourceOf(entry: Record<string, unknown>): Source | undefined {
  const [key, value] = entriesOf(entry.source)[0] ?? [];
  const address = textOf(value);
  if (address === undefined) return undefined;
  if (key === "registry") return { kind: "registry", address };
  return { kind: key === "git" || key === "url" ? "remote" : "local", address };
}
