// Resolves the imports of TypeScript and JavaScript to the repository's files.

import { posix } from "node:path";
import { UNSEEN } from "../facts.ts";
import { fileModule, type LookupOrigin, type Module } from "../language.ts";
import type { Workspace } from "../workspace.ts";
import { isInWorkspace, manifestOf, packageTargets, sourcesOf } from "./typescript-packages.ts";
import { aliasTargets, optionsAt, readJson } from "./typescript-settings.ts";

const TYPED = [".ts", ".tsx", ".mts", ".cts", ".d.ts", ".d.mts", ".d.cts"];
const UNTYPED = [".js", ".jsx", ".mjs", ".cjs"];
const TYPESCRIPT_FILE = /\.[cm]?tsx?$/;
const DECLARATIONS_FILE = /\.d\.[cm]?ts$/;
/** The names of such a module are inside its block, and any other file may add to them. */
const AMBIENT_MODULE = /^declare module ["']/m;

/** Resolves a relative path, then tsconfig's `paths` and `baseUrl`, then the workspace's packages. */
export async function importScript(
  specifier: string,
  origin: LookupOrigin,
): Promise<Module | "missing" | undefined> {
  const { workspace, path } = origin;
  const find = (bases: string[]): string | undefined =>
    bases.map((base) => findFile(origin, base)).find(Boolean);
  // A specifier with `?` or `!` is not followed, since it asks a bundler for something other than
  // the module.
  if (/[?!]/.test(specifier)) return undefined;
  if (/^\.\.?(\/|$)/.test(specifier)) {
    const place = posix.join(posix.dirname(path), specifier);
    const found = find([place]);
    if (found) return moduleIn(found, workspace);
    return (await sourceOfBuilt(place, origin)) ?? mainOfFolder(place, origin);
  }
  const options = await optionsAt(origin);
  const aliased = aliasTargets(options, specifier);
  const fromBase = options.baseUrl === undefined ? [] : [posix.join(options.baseUrl, specifier)];
  const found = find([...aliased, ...fromBase]);
  if (found) return moduleIn(found, workspace);
  const manifest = await manifestOf(specifier, origin);
  const targets = manifest ? await packageTargets(specifier, manifest, workspace) : [];
  const packaged = find(targets.flat());
  if (manifest && packaged) {
    // If the entry is built from a source that is not found, what is found may be only a stub.
    const [entry = []] = targets;
    const mayBeStub = !packaged.includes("/src/") && entry.some(isBuilt);
    // TypeScript reads the package's declarations, which have types that its JavaScript lacks.
    const lacksTypes = TYPESCRIPT_FILE.test(path) && !TYPESCRIPT_FILE.test(packaged);
    const isGuess = !find(entry) && (mayBeStub || lacksTypes);
    // Outside a declared workspace, a package may only share its name with the one that is installed.
    const isSure = !isGuess && (await isInWorkspace(manifest, workspace));
    return isSure ? moduleIn(packaged, workspace) : { ...fileModule(packaged), open: UNSEEN };
  }
  const isSource = aliased.length > 0 && !aliased.some(isBuilt);
  return isSource && !Object.hasOwn(options.paths ?? {}, "*") ? "missing" : undefined;
}

/** Returns what a folder's `package.json` names as its `main`, unless a build may write that anew. */
async function mainOfFolder(
  folder: string,
  origin: LookupOrigin,
): Promise<Module | "missing" | undefined> {
  const { workspace } = origin;
  const manifest = posix.join(folder, "package.json");
  const { main } = await readJson(workspace, manifest);
  if (!main || typeof main !== "string") return "missing";
  const found = findFile(origin, posix.join(folder, main));
  if (!found) return sourceOfBuilt(posix.join(folder, main), origin);
  const hasBuild = /"(build|compile)": *"/.test((await workspace.text(manifest)) ?? "");
  return isBuilt(found) || hasBuild ? undefined : { ...fileModule(found), open: UNSEEN };
}

/** Returns the source of a file that a package's build writes, and that the repository therefore lacks. */
async function sourceOfBuilt(place: string, origin: LookupOrigin): Promise<Module | undefined> {
  const { workspace } = origin;
  const manifest = workspace.above(place, "package.json");
  if (!manifest) return undefined;
  const folder = posix.dirname(manifest);
  const built = posix.relative(folder, place);
  if (workspace.folders.has(`${posix.join(folder, built.split("/")[0] ?? "")}/`)) return undefined;
  const source = sourcesOf(built, (await readJson(workspace, manifest)).name)
    .map((path) => findFile(origin, posix.join(folder, path)))
    .find(Boolean);
  return source ? { ...fileModule(source), open: UNSEEN } : undefined;
}

async function moduleIn(path: string, workspace: Workspace): Promise<Module> {
  const isAmbient =
    DECLARATIONS_FILE.test(path) && AMBIENT_MODULE.test((await workspace.text(path)) ?? "");
  return { ...fileModule(path), open: isAmbient ? UNSEEN : undefined };
}

function isBuilt(path: string): boolean {
  return /(^|\/)dist\//.test(path);
}

/** Returns where a relative path or an alias points. */
export async function placeOfScript(
  specifier: string,
  origin: LookupOrigin,
): Promise<string | undefined> {
  const [place] = specifier.startsWith(".")
    ? [posix.join(posix.dirname(origin.path), specifier)]
    : aliasTargets(await optionsAt(origin), specifier);
  // A folder with a manifest is a package, which names its own entry.
  const isPackage = origin.workspace.has(posix.join(place ?? "", "package.json"));
  return isPackage ? undefined : place?.replace(/\/$/, "");
}

function findFile({ workspace, path: importer }: LookupOrigin, base: string): string | undefined {
  const endings = TYPESCRIPT_FILE.test(importer) ? [...TYPED, ...UNTYPED] : [...UNTYPED, ...TYPED];
  const folder = base.replace(/\/$/, "");
  const stem = folder.replace(/\.(d\.[cm]?ts|[cm]?jsx?)$/, "");
  const isOfSameKind = (ending: string): boolean => kindOf(ending) === kindOf(folder);
  const candidates = [
    ...(stem === folder ? [folder] : []),
    // `a.js` means `a.ts` before `a.mjs`, which often stands beside it as a wrapper.
    ...[...endings.filter(isOfSameKind), ...endings].map((ending) => stem + ending),
    `${folder}.json`,
    ...endings.map((ending) => posix.join(folder, `index${ending}`)),
  ];
  return candidates.find((candidate) => workspace.has(candidate));
}

/** The letter by which an ending such as `.mjs` or `.cts` fixes the kind of module, if it has one. */
function kindOf(path: string): string | undefined {
  return /\.([cm])[jt]s$/.exec(path)?.[1];
}
