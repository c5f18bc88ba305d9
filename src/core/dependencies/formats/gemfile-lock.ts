// Reads Bundler's lock file.

import { getOrCreate } from "../../collections.ts";
import { splitLines } from "../../text/text.ts";
import { plainConditions } from "../conditions.ts";
import type { Contents, Dependency, Source } from "../dependency.ts";

const SOURCE_KINDS = new Map<string, Source["kind"]>([
  ["GEM", "registry"],
  ["GIT", "remote"],
  ["PATH", "local"],
]);
/** Matches `name (1.0.0-platform) sha256=digest`, where all but the name is optional. */
const ENTRY = /^( +)([\w.-]+)!?(?: \(([^)-]+)-?([^)]*)\))?!?(?: (\w+)=(\w+))?/;
const CONDITIONS = /^ +\S+ \(([^)]*)\)/;

export function readGemfileLock(text: string): Contents {
  const gems: Dependency[] = [];
  const asked = new Map<string, string | undefined>();
  const sums = new Map<string, string[]>();
  let section = "";
  let remotes: string[] = [];
  for (const line of splitLines(text).filter((each) => each.trim() !== "")) {
    if (!line.startsWith(" ")) {
      if (!/^[A-Z][A-Z ]*$/.test(line)) throw new Error("it has a line that is no section");
      [section, remotes] = [line.trim(), []];
      continue;
    }
    const kind = SOURCE_KINDS.get(section);
    const [, indent, name = "", version, platform, algorithm, digest] = ENTRY.exec(line) ?? [];
    if (line.startsWith("  remote: ")) remotes.push(line.slice("  remote: ".length));
    else if (section === "DEPENDENCIES")
      asked.set(name, plainConditions(CONDITIONS.exec(line)?.[1] ?? ""));
    else if (section === "CHECKSUMS" && digest)
      getOrCreate(sums, `${name} ${version}`, () => []).push(`${platform} ${algorithm}:${digest}`);
    else if (kind && indent?.length === 4) {
      // A Gemfile with no `source` gives a section with no remote.
      const source = remotes[0] === undefined ? undefined : { kind, address: remotes[0] };
      const downloads = remotes.slice(1, 10);
      gems.push({ ecosystem: "rubygems", name, version, source, downloads, direct: false });
    }
  }
  if (section === "") throw new Error("it is no lock file");
  return {
    dependencies: gems.map((gem) => ({
      ...gem,
      checksums: sums.get(`${gem.name} ${gem.version}`),
      direct: asked.has(gem.name),
    })),
    projects: asked.size > 0 ? new Map([[".", asked]]) : undefined,
  };
}
