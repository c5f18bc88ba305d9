// Compares versions, and tests them against ranges, by each ecosystem's rules.

import * as pep440 from "@renovatebot/pep440";
import semver from "semver";
import type { Ecosystem } from "../config/choices.ts";
import type { Dependency } from "./dependency.ts";

/** Whether a declaration allows this version. */
export function allows({ ecosystem, version, range = "" }: Dependency, found: string): boolean {
  if (version !== undefined) return compareVersions(ecosystem, version, found) === 0;
  if (ecosystem === "pypi") return pep440.valid(found) !== null && pep440.satisfies(found, range);
  if (ecosystem === "cargo") return semver.satisfies(found, cargoRangeForNpm(range));
  return ecosystem === "npm" && semver.satisfies(found, range === "latest" ? "*" : range);
}

/** Of `items`, those whose version a declaration allows, newest first. */
export function newestAllowed<T extends { version: string }>(wanted: Dependency, items: T[]): T[] {
  return items
    .filter(({ version }) => allows(wanted, version))
    .sort((a, b) => compareVersions(wanted.ecosystem, b.version, a.version));
}

/**
 * Whether a declaration is sure to refuse this version. That is less than what `allows` denies,
 * which includes a tag, a syntax that is not known here, and a pre-release.
 */
export function refuses(declared: Dependency, found: string): boolean {
  const { ecosystem, version, range = "" } = declared;
  if (ecosystem === "go") return version !== found;
  if (ecosystem === "rubygems") return gemRefuses(version ?? range, found);
  if (ecosystem === "pypi") {
    const specifier = version === undefined ? range : `==${version}`;
    const isKnown = pep440.valid(found) !== null && pep440.validRange(specifier);
    return isKnown && !pep440.satisfies(found, specifier, { prereleases: true });
  }
  const convert = ecosystem === "cargo" ? cargoRangeForNpm : composerRangeForNpm;
  const written = version ?? (ecosystem === "npm" ? range : convert(range));
  if (semver.valid(found) === null || semver.validRange(written) === null) return false;
  return ![found, semver.coerce(found) ?? found].some((each) =>
    semver.satisfies(each, written, { includePrerelease: true }),
  );
}

/** Whether `to` is sure to be older than `from`. Versions that have no such order are not. */
export function isOlder(ecosystem: Ecosystem, to: string, from: string): boolean {
  const [first, second] = [numbersOf(to), numbersOf(from)];
  if (first.length === 0 || second.length === 0) return false;
  if (ecosystem === "pypi" && pep440.valid(to) && pep440.valid(from))
    return pep440.lt(to.split("+")[0] ?? to, from.split("+")[0] ?? from);
  // A build of a commit is numbered 0.0.0 however new it is, and a date may give way to plain numbers.
  const isCommit = /^v?0\.0\.0-/.test(to) && !/^v?0\.0\.0-/.test(from);
  if (isCommit || (Number(second[0]) > 1900 && Number(first[0]) < 1900)) return false;
  const order = compareNumbers(first, second);
  if (order !== 0) return order < 0;
  // Among the builds of one release, only those with a count or a time have an order.
  const isOrdered = (version: string): boolean =>
    semver.valid(version) !== null && /^[^-]+(-[a-z]+\.\d+|-[\d.]{14,16}-\w+)?$/.test(version);
  return isOrdered(to) && isOrdered(from) && semver.lt(to, from);
}

/** The numbers that a version begins with. A commit's id, which JitPack takes for a version, has none. */
function numbersOf(version: string): number[] {
  if (/^(?=\d*[a-f])[\da-f]{7,40}(-|$)/.test(version)) return [];
  return /^v?(\d+(?:\.\d+)*)/.exec(version)?.[1]?.split(".").map(Number) ?? [];
}

function compareNumbers(a: number[], b: number[]): number {
  const longer = a.length > b.length ? a : b;
  return longer.map((_, index) => (a[index] ?? 0) - (b[index] ?? 0)).find(Boolean) ?? 0;
}

function gemRefuses(range: string, found: string): boolean {
  if (!/^[\d.]+$/.test(found)) return false;
  const have = numbersOf(found);
  return range.split(",").some((condition) => {
    const [, operator = "=", bound] = /^(~>|[<>!]?=|[<>])? *([\d.]+)$/.exec(condition.trim()) ?? [];
    if (bound === undefined) return false;
    const order = compareNumbers(have, numbersOf(bound));
    if (operator === "!=") return order === 0;
    if (operator !== "~>") return !operator.includes(order < 0 ? "<" : order > 0 ? ">" : "=");
    const fixed = numbersOf(bound).slice(0, Math.max(1, numbersOf(bound).length - 1));
    return order < 0 || compareNumbers(have.slice(0, fixed.length), fixed) !== 0;
  });
}

/** Composer reads `~1.2` as below 2, and `>1.2` as `>1.2.0`. What npm would misread is made to allow more. */
function composerRangeForNpm(range: string): string {
  return range
    .replace(/\|+/g, "||")
    .replaceAll(",", " ")
    .replace(
      /~v?(\d+)(\.\d+)?(?![\d.])/g,
      (_, major, minor = "") => `>=${major}${minor} <${+major + 1}`,
    )
    .replace(/>(?!=)/g, ">=");
}

export function compareVersions(ecosystem: Ecosystem, a: string, b: string): number {
  if (ecosystem === "pypi" && pep440.valid(a) && pep440.valid(b)) return pep440.compare(a, b);
  if (semver.valid(a) && semver.valid(b)) return semver.compare(a, b);
  return a.localeCompare(b, "en", { numeric: true });
}

/** Cargo joins conditions with commas, and reads a bare `1.2` as npm reads `^1.2`. */
function cargoRangeForNpm(range: string): string {
  return range
    .split(",")
    .map((part) => part.trim())
    .map((part) => (/^\d[^*]*$/.test(part) ? `^${part}` : part))
    .join(" ");
}
