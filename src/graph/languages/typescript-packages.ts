// Finds the npm packages whose source is in the repository, and the entries that they name.

import { posix } from "node:path";
import { isOneOf, isRecord } from "../../core/collections.ts";
import { foldersAbove, type PathMatcher, pathMatcher } from "../../core/text/paths.ts";
import type { LookupOrigin } from "../language.ts";
import { nearest, type Workspace } from "../workspace.ts";
import { leaves, readJson, substitute } from "./typescript-settings.ts";

const PACKAGE_NAME = /^(?:@[^/]+\/)?[^/]+/;
/** Matches the value of `packages` in `pnpm-workspace.yaml`. */
const PNPM_PACKAGES = /^packages:(.*(?:\r?\n(?!\w).*)*)/m;
/** Matches a path in a build's folder, with what follows that folder and the one for a kind of module. */
const BUILD_FOLDER = /^(?:\.\/)?(?:dist|build|lib|out)(?:\/(?:esm|cjs|types|dts|src))?(?:\/|$)(.*)/;
const SOURCE_FOLDERS = ["src", "source", "lib"];
/** Matches what follows the name in a bundle of a whole package, as in `shop.esm.min.js`. */
const KIND_OF_BUNDLE = /([.-](src|min|es|esm|umd|module|common|bundler?|[cm]?js))+$/;
const WORKSPACE_FILES = ["pnpm-workspace.yaml", "lerna.json", "rush.json"];
const VERSION_RANGE = /^[\^~]?\d/;

/** Finds the package that a specifier names. One of the workspace comes before a namesake, such as a test's fake. */
export async function manifestOf(
  specifier: string,
  origin: LookupOrigin,
): Promise<string | undefined> {
  const { workspace, path } = origin;
  if (specifier.startsWith("#")) return workspace.above(path, "package.json");
  const [name = ""] = PACKAGE_NAME.exec(specifier) ?? [];
  const named: string[] = [];
  for (const manifest of workspace.named("package.json")) {
    if ((await readJson(workspace, manifest)).name === name && !manifest.includes("node_modules/"))
      named.push(manifest);
  }
  const listed: string[] = [];
  for (const manifest of named) if (await isInWorkspace(manifest, workspace)) listed.push(manifest);
  if (listed.length > 0) return nearest(listed, path)[0];
  return named.length === 0 || (await isInstalled(name, origin))
    ? undefined
    : nearest(named, path)[0];
}

/** Whether the importer installs a published version of a package, since no workspace links it to its source. */
async function isInstalled(name: string, { workspace, path }: LookupOrigin): Promise<boolean> {
  if (WORKSPACE_FILES.some((file) => workspace.above(path, file))) return false;
  const manifests = await Promise.all(
    foldersAbove(path).map((folder) => readJson(workspace, `${folder}package.json`)),
  );
  if (manifests.some(({ workspaces }) => workspaces)) return false;
  return manifests
    .flatMap(({ dependencies, devDependencies }) => [dependencies, devDependencies])
    .some((ranges) => isRecord(ranges) && VERSION_RANGE.test(String(ranges[name])));
}

/** Whether the root's `workspaces`, or pnpm's list, has the package of this manifest. */
export async function isInWorkspace(manifest: string, workspace: Workspace): Promise<boolean> {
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

/**
 * Returns the paths at which a package of this repository may keep the module, for each entry that
 * it names. Its built files are traced to `src/`.
 */
export async function packageTargets(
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
  return targets.map((target) => [
    ...sourcesOf(target, json.name).map((place) => posix.join(folder, place)),
    posix.join(folder, target),
  ]);
}

/** Returns the likely sources of a built file. All paths are from its package's folder. */
export function sourcesOf(built: string, packageName: unknown): string[] {
  const rest = BUILD_FOLDER.exec(built)?.[1];
  if (rest === undefined) return [];
  const own = posix.basename(String(packageName)).replace(/\.js$/, "");
  const isWhole = isOneOf(rest.replace(KIND_OF_BUNDLE, "").toLowerCase(), ["", "index", own]);
  const entries = ["index", "main", own, own.charAt(0).toUpperCase() + own.slice(1)];
  const mirrored = /^(?:\.\/)?dist\/(.*?)\.(?:d\.ts|js)$/.exec(built)?.[1];
  return [
    // Source beside `src/` makes the package's folder the root of the build.
    ...(mirrored ? [`${mirrored}.ts`] : []),
    ...SOURCE_FOLDERS.map((folder) => `${folder}/${rest}`),
    ...(isWhole ? entries.map((entry) => `src/${entry}`) : []),
  ];
}
