// Reads the lock file of Yarn 1, and that of later versions.

import { parseSyml } from "@yarnpkg/parsers";
import { groupBy, isRecord } from "../../collections.ts";
import {
  type Contents,
  type Dependency,
  digestsOfIntegrity,
  type Requests,
} from "../dependency.ts";
import { entriesOf, tableOf, textOf } from "../fields.ts";
import { splitAtVersion } from "../names.ts";
import { readSpecifier, sourceOf, sourceOfResolved } from "./package-json.ts";

/** The file does not say what is direct. */
export function readYarnLock(text: string): Contents {
  const { __metadata: metadata, ...lock } = parseSyml(text);
  // An entry has a key for each range that it serves. Later versions join them with commas.
  const entries = groupBy(entriesOf(lock), ([, entry]) => entry);
  const dependencies: Dependency[] = [];
  const projects = new Map<string, Requests>();
  for (const [entry, same] of entries) {
    if (!isRecord(entry)) throw new Error("it is no lock file");
    const keys = same.flatMap(([key]) => key.split(/, ?/));
    const [used, specifier] = splitAtVersion(keys[0] ?? "");
    // A patched package also has an entry for the package that it patches.
    if (specifier.startsWith("patch:")) continue;
    const { range, ...asked } = readSpecifier(used, specifier);
    const resolved = textOf(entry.resolved);
    const [, written] = splitAtVersion(textOf(entry.resolution) ?? "");
    const [resolution = "", parameters] = written.split("::");
    const archive = new URLSearchParams(parameters).get("__archiveUrl");
    const source = asked.source ?? sourceOfResolved(resolved) ?? sourceOf(resolution);
    const sha1 = source?.kind === "registry" && resolved?.split("#")[1];
    const integrity = digestsOfIntegrity(textOf(entry.integrity));
    dependencies.push({
      ...asked,
      version: textOf(entry.version),
      serves: keys.map((key) => splitAtVersion(key)[1].replace(/^npm:/, "")),
      source,
      digests: integrity.length === 0 && sha1 ? [`sha1:${sha1}`] : integrity,
      checksums: checksumsOf(textOf(entry.checksum), textOf(tableOf(metadata).cacheKey)),
      downloads: [archive ?? [], source?.kind === "remote" ? (resolved ?? resolution) : []].flat(),
    });
    if (resolution.startsWith("workspace:")) {
      const requests = entriesOf(entry.dependencies);
      projects.set(
        resolution.slice("workspace:".length),
        new Map(requests.map(([name, value]) => [name, textOf(value)])),
      );
    }
  }
  return { dependencies, projects };
}

/** A checksum is of Yarn's own copy of the archive, so it compares only under the same key of Yarn's cache. */
function checksumsOf(checksum: string | undefined, cacheKey: string | undefined): string[] {
  if (checksum === undefined) return [];
  return [checksum.includes("/") ? checksum.replace("/", ":") : `${cacheKey}:${checksum}`];
}
