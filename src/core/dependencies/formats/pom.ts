// Reads Maven's manifest, with what it inherits from its parents and imports from bills of materials.

import type { Contents, Dependency, Surroundings } from "../dependency.ts";
import { type Pom, type PomReference, parsePom } from "./pom-document.ts";

/** How many other POMs are read for one. It also ends a cycle. */
const MAX_RELATED = 100;
const MAX_PROPERTY_DEPTH = 8;
const MAX_VALUE_LENGTH = 500;
/** The start of an address that is no folder, and whose host holds no unsettled property. */
const KNOWN_HOST = /^(?!file:)[\w+]+:\/\/[^/$]+(\/|$)/;

type Load = (reference: PomReference) => Promise<Pom | undefined>;
/** Puts the values of properties into a text. */
type Expand = (written: string) => string;

/** A version that no readable POM settles is left out, or given as a range if it is written as one. */
export async function readPom(text: string, surroundings: Surroundings): Promise<Contents> {
  let left = MAX_RELATED;
  const load: Load = async ({ name, version = "" }) =>
    left-- > 0 ? surroundings.pom(name, version) : undefined;
  const pom = parsePom(text);
  const { dependencies, versions, expand } = await inherit(pom, load);
  const toDependency = (reference: PomReference, direct: boolean): Dependency => {
    const written = reference.version ?? versions.get(reference.name);
    const version = /^\[?([^$,[\]()]+)\]?$/.exec(written ?? "")?.[1];
    const range = version ? undefined : written;
    return { ecosystem: "maven", name: reference.name, version, range, direct };
  };
  // A parent from a registry, such as Spring Boot's, sets the versions of much else.
  const parents = pom.parent && !(await load(pom.parent)) ? [pom.parent] : [];
  const ofBuild = [...parents, ...pom.plugins].map((reference) => expandIn(reference, expand));
  return {
    dependencies: [
      ...dependencies.map((reference) => toDependency(reference, true)),
      ...pom.managed.map((reference) => toDependency(expandIn(reference, expand), false)),
      ...ofBuild.map((reference) => toDependency(reference, true)),
    ],
    registries: pom.repositories.map(expand).filter((address) => KNOWN_HOST.test(address)),
    name: `${pom.group}:${pom.artifact}`,
  };
}

/** Merges a POM with its parents. The nearest one wins, and any of them wins over an import. */
async function inherit(
  pom: Pom,
  load: Load,
): Promise<{
  dependencies: PomReference[];
  versions: Map<string, string>;
  expand: Expand;
}> {
  const chain: Pom[] = [];
  for (let next: Pom | undefined = pom; next; next = next.parent && (await load(next.parent)))
    chain.push(next);
  const expand = expanderOf(pom, chain);
  const expandAll = (references: PomReference[]): PomReference[] =>
    references.map((reference) => expandIn(reference, expand));
  const managed = expandAll(chain.flatMap((each) => each.managed));
  const versions = new Map<string, string>();
  for (const { name, version } of managed)
    if (version && !versions.has(name)) versions.set(name, version);
  for (const reference of managed.filter(({ scope }) => scope === "import")) {
    const bill = await load(reference);
    for (const [name, version] of bill ? (await inherit(bill, load)).versions : [])
      if (!versions.has(name)) versions.set(name, version);
  }
  return { dependencies: expandAll(chain.flatMap((each) => each.dependencies)), versions, expand };
}

function expandIn({ name, version, scope }: PomReference, expand: Expand): PomReference {
  return { name: expand(name), version: version && expand(version), scope };
}

function expanderOf(pom: Pom, chain: Pom[]): Expand {
  const properties = new Map([
    ...chain.toReversed().flatMap((each) => each.properties),
    ["project.groupId", pom.group],
    ["project.artifactId", pom.artifact],
    ["project.version", pom.version],
    ["project.parent.version", pom.parent?.version ?? ""],
  ]);
  return (written) => {
    let text = written;
    // Both limits keep properties that name each other from growing without end.
    for (let depth = 0; depth < MAX_PROPERTY_DEPTH && text.includes("$"); depth++) {
      text = text
        .slice(0, MAX_VALUE_LENGTH)
        .replace(
          /\$\{([^${}]+)\}/g,
          (whole, name) => properties.get(name)?.slice(0, MAX_VALUE_LENGTH) ?? whole,
        );
    }
    return text;
  };
}
