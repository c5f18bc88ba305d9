// Resolves the imports of TypeScript and JavaScript to the repository's files.

import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { isRecord } from "../../core/collections.ts";
import { type PathMatcher, pathMatcher } from "../../core/text/paths.ts";
import { UNSEEN } from "../facts.ts";
import { fileModule, type LookupOrigin, type Module } from "../language.ts";
import { nearest, type Workspace } from "../workspace.ts";

type Json = Record<string, unknown>;

const TYPED = [".ts", ".tsx", ".mts", ".cts", ".d.ts", ".d.mts", ".d.cts"];
const UNTYPED = [".js", ".jsx", ".mjs", ".cjs"];
const PACKAGE_NAME = /^(?:@[^/]+\/)?[^/]+/;
/** Matches the value of `packages` in `pnpm-workspace.yaml`. */
const PNPM_PACKAGES = /^packages:(.*(?:\r?\n(?!\w).*)*)/m;
const TYPESCRIPT_FILE = /\.[cm]?tsx?$/;
const DECLARATIONS_FILE = /\.d\.[cm]?ts$/;
/** The names of such a module are inside its block, and any other file may add to them. */
const AMBIENT_MODULE = /^declare module ["']/m;
const BUILD_FOLDER = /^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:esm|cjs|types|dts|src)\/)?/;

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
    const found = find([posix.join(posix.dirname(path), specifier)]);
    return found ? moduleIn(found, workspace) : "missing";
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

async function optionsAt({ workspace, path }: LookupOrigin): Promise<CompilerOptions> {
  const config = workspace.above(path, "tsconfig.json") ?? workspace.above(path, "jsconfig.json");
  return config ? compilerOptions(workspace, config) : {};
}

function aliasTargets(options: CompilerOptions, specifier: string): string[] {
  return substitute(options.paths ?? {}, specifier).map((target) =>
    posix.join(options.baseUrl ?? options.pathsFrom ?? "", target),
  );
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

/** Whether the root's `workspaces`, or pnpm's list, has the package of this manifest. */
async function isInWorkspace(manifest: string, workspace: Workspace): Promise<boolean> {
  const isListed = await workspace.memo("workspace packages", async (): Promise<PathMatcher> => {
    const yaml = PNPM_PACKAGES.exec((await workspace.text("pnpm-workspace.yaml")) ?? "")?.[1] ?? "";
    const folders = [
      ...leaves((await readJson(workspace, "package.json")).workspaces),
      ...(yaml.replace(/#.*|^\s*- /gm, " ").match(/[^\s"',[\]]+/g) ?? []),
    ];
    try {
      return pathMatcher(
        folders.map((folder) => folder.replace(/^(!?)(?:\.\/)?(.*?)\/?$/, "$1/$2/package.json")),
      );
    } catch {
      // A malformed pattern leaves open which packages belong.
      return () => false;
    }
  });
  return isListed(manifest);
}

interface CompilerOptions {
  baseUrl?: string;
  paths?: Json;
  pathsFrom?: string;
}

async function compilerOptions(
  workspace: Workspace,
  path: string,
  depth = 0,
): Promise<CompilerOptions> {
  const config = await readJson(workspace, path);
  const folder = posix.dirname(path);
  const options: CompilerOptions = {};
  // A solution file keeps the real settings in the files that it refers to.
  const referenced = [config.references]
    .flat()
    .map((item) => (isRecord(item) ? item.path : undefined));
  const siblings = referenced.filter((name) => /^(\.\/)?tsconfig[^/]*$/.test(String(name)));
  for (const parent of depth < 5 ? [...siblings, config.extends].flat() : []) {
    if (typeof parent !== "string") continue;
    Object.assign(
      options,
      await compilerOptions(
        workspace,
        posix.join(folder, parent.replace(/(\.json)?$/, ".json")),
        depth + 1,
      ),
    );
  }
  const own = isRecord(config.compilerOptions) ? config.compilerOptions : {};
  if (typeof own.baseUrl === "string") options.baseUrl = posix.join(folder, own.baseUrl);
  if (isRecord(own.paths)) Object.assign(options, { paths: own.paths, pathsFrom: folder });
  return options;
}

/** Finds the package that a specifier names. One of the workspace comes before a namesake, such as a test's fake. */
async function manifestOf(
  specifier: string,
  { workspace, path }: LookupOrigin,
): Promise<string | undefined> {
  if (specifier.startsWith("#")) return workspace.above(path, "package.json");
  const [name] = PACKAGE_NAME.exec(specifier) ?? [];
  const named: string[] = [];
  for (const manifest of workspace.named("package.json")) {
    if ((await readJson(workspace, manifest)).name === name && !manifest.includes("node_modules/"))
      named.push(manifest);
  }
  const listed: string[] = [];
  for (const manifest of named) if (await isInWorkspace(manifest, workspace)) listed.push(manifest);
  return nearest(listed.length > 0 ? listed : named, path)[0];
}

/**
 * Returns the paths at which a package of this repository may keep the module, for each entry that
 * it names. Its built files are traced to `src/`.
 */
async function packageTargets(
  specifier: string,
  manifest: string,
  workspace: Workspace,
): Promise<string[][]> {
  const rest = specifier.replace(PACKAGE_NAME, "");
  const isPrivate = specifier.startsWith("#");
  const json = await readJson(workspace, manifest);
  const { exports } = json;
  const isMap = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith("."));
  const targets = isPrivate
    ? substitute(isRecord(json.imports) ? json.imports : {}, specifier)
    : [
        ...substitute(isMap ? exports : { ".": exports }, `.${rest}`),
        ...(rest
          ? [`.${rest}`, `src${rest}`]
          : [...leaves([json.types, json.module, json.main]), "src", "."]),
      ];
  const folder = posix.dirname(manifest);
  return targets.map((target) =>
    // The first guess is for source beside `src/`, which makes the package's folder the root of the
    // build.
    [
      target.replace(/^(?:\.\/)?dist\/(.*?)\.(?:d\.ts|js)$/, "$1.ts"),
      target.replace(BUILD_FOLDER, "src/"),
      target,
    ].map((place) => posix.join(folder, place)),
  );
}

/** Returns the targets of the most specific key that matches, where a key may hold one `*`. */
function substitute(map: Json, specifier: string): string[] {
  const matches = Object.keys(map).flatMap((key) => {
    const [prefix = "", suffix] = key.split("*");
    const fits =
      suffix === undefined
        ? key === specifier
        : specifier.startsWith(prefix) && specifier.endsWith(suffix);
    return fits
      ? {
          key,
          prefix,
          star: specifier.slice(prefix.length, specifier.length - (suffix?.length ?? 0)),
        }
      : [];
  });
  const [best] = matches.sort((a, b) => b.prefix.length - a.prefix.length);
  return best ? leaves(map[best.key]).map((target) => target.replace("*", () => best.star)) : [];
}

function leaves(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leaves) : [];
}

function readJson(workspace: Workspace, path: string): Promise<Json> {
  return workspace.memo(`json ${path}`, async () => {
    const value: unknown = parse((await workspace.text(path)) ?? "");
    return isRecord(value) ? value : {};
  });
}
