// Reads npm's manifest, and the version specifiers that its lock files share.

import semver from "semver";
import type { Contents, Dependency, Source } from "../dependency.ts";
import { entriesOf, tableOf, textOf, textsOf } from "../fields.ts";
import { splitAtVersion } from "../names.ts";

const SECTIONS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall"];

export function readPackageJson(text: string): Contents {
  const manifest = tableOf(JSON.parse(text));
  const { name, workspaces, overrides, resolutions, pnpm, scripts } = manifest;
  return {
    dependencies: SECTIONS.flatMap((section) =>
      entriesOf(manifest[section]).map(([used, value]) => ({
        ...readSpecifier(used, textOf(value) ?? ""),
        specifier: textOf(value),
        ...(mayBeUnlocked(section, textOf(value) ?? "") && { use: "conditional" as const }),
        direct: true,
      })),
    ),
    name: textOf(name),
    version: textOf(manifest.version),
    members: textsOf(tableOf(workspaces).packages ?? workspaces),
    overridden: [overrides, resolutions, tableOf(pnpm).overrides].flatMap(overriddenBy),
    installScripts: INSTALL_SCRIPTS.filter((script) => tableOf(scripts)[script]),
  };
}

/** A package from JSR is locked under another name, and pnpm can leave links out. */
function mayBeUnlocked(section: string, specifier: string): boolean {
  return /^(optional|peer)/.test(section) || /^(jsr|link):/.test(specifier);
}

/** The names in a table of overrides. A key may be a path to a package, and npm nests one level more. */
export function overriddenBy(table: unknown): string[] {
  return entriesOf(table)
    .flatMap(([key, value]) => [key, ...Object.keys(tableOf(value))])
    .flatMap((key) => key.match(/(?<![^/>])(@[\w.~-]+\/)?[\w.~-]+/g) ?? []);
}

/** The entries of every section of dependencies, in a manifest or in a lock file's copy of one. */
export function declaredIn(manifest: unknown): [string, unknown][] {
  return SECTIONS.flatMap((section) => entriesOf(tableOf(manifest)[section]));
}

/** Reads what follows a name: a version, a range, another package, a folder or an address. */
export function readSpecifier(name: string, specifier: string): Dependency {
  const named = { ecosystem: "npm", name, direct: false } as const;
  const rest = specifier.replace(/^npm:/, "");
  if (rest !== specifier && semver.validRange(rest) === null) {
    const [published, range] = splitAtVersion(rest);
    return { ...named, name: published, alias: name, ...versionOrRange(range) };
  }
  const source = sourceOf(rest);
  return { ...named, ...(source ? { source } : versionOrRange(rest)) };
}

/** Whether an entry of Yarn's lock file stands for this declaration. */
export function serves(entry: Dependency, { specifier = "" }: Dependency): boolean {
  return entry.serves?.includes(specifier.replace(/^npm:/, "")) ?? false;
}

function versionOrRange(range: string): Pick<Dependency, "version" | "range"> {
  const version = semver.valid(range);
  return version ? { version } : { range };
}

/** The source that a specifier names, or undefined if it is left to the registry. */
export function sourceOf(address: string): Source | undefined {
  if (/^(workspace:|file:|link:|portal:|\.\.?\/)/.test(address)) return { kind: "local", address };
  // A patch names the package that it patches, and its own file. JSR is a registry.
  if (/^(patch|jsr):/.test(address)) return undefined;
  return address.includes("/") ? { kind: "remote", address } : undefined;
}

/** The source of a lock file's `resolved`. A registry keeps its archives below `/-/` or `/download/`. */
export function sourceOfResolved(address: string | undefined): Source | undefined {
  if (address === undefined) return undefined;
  const isRegistry = /^https?:/.test(address) && /\/(-|download)\//.test(address);
  return isRegistry ? { kind: "registry", address } : sourceOf(address);
}
