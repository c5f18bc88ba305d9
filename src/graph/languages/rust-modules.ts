// Finds the file that a Rust module path or a crate's name refers to.

import { posix } from "node:path";
import { foldersAbove } from "../../core/text/paths.ts";
import { type Path, UNSEEN } from "../facts.ts";
import { fileModule, type LookupOrigin, type Module } from "../language.ts";
import { mentions } from "../source-file.ts";
import type { Workspace } from "../workspace.ts";
import { type LocalPackage, readCargoManifest } from "./cargo-manifest.ts";

const MAIN_FILE = /(^|\/)(lib|main)\.rs$/;
/** Matches the files of which Cargo makes a crate each, unless they are among a package's modules. */
const TARGET_FILE = /(^|\/)build\.rs$|(^|\/)(bin|tests|examples|benches)\/[^/]+$/;

/** Whether a file is a crate's root. Below `src/`, a folder such as `tests/` is a plain module, and only `src/bin/` holds crates. */
async function isCrateRoot(origin: LookupOrigin): Promise<boolean> {
  const { workspace, path } = origin;
  if (MAIN_FILE.test(path)) return true;
  if (!TARGET_FILE.test(path) || posix.basename(path) === "mod.rs") return false;
  const inPackage = path.slice(workspace.above(path, "Cargo.toml")?.lastIndexOf("Cargo.toml"));
  if (inPackage.startsWith("src/")) return posix.dirname(inPackage) === "src/bin";
  const listed = await listedTestsBeside(origin);
  return listed.length === 0 || listed.includes(path);
}

/** The roots of the test crates in a file's folder, if Cargo builds only those that the manifest lists. */
async function listedTestsBeside({ workspace, path }: LookupOrigin): Promise<string[]> {
  const manifest = workspace.above(path, "Cargo.toml") ?? "";
  return ((await readCargoManifest(workspace, manifest))?.onlyTests ?? [])
    .map((root) => posix.join(posix.dirname(manifest), root))
    .filter((root) => posix.dirname(root) === posix.dirname(path));
}

/** The folder in which a file's own modules are. */
async function folderOf(origin: LookupOrigin): Promise<string> {
  const { path } = origin;
  const ownsFolder = posix.basename(path) === "mod.rs" || (await isCrateRoot(origin));
  return ownsFolder ? posix.dirname(path) : path.replace(/\.rs$/, "");
}

/** The files that may declare the module whose own folder this is. A library and a program can share a folder. */
async function parentsOf(origin: LookupOrigin, own: string): Promise<string[]> {
  if (await isCrateRoot(origin)) return [];
  const folder = posix.dirname(own);
  const parent = [
    `${folder}.rs`,
    ...["mod", "lib", "main"].map((name) => posix.join(folder, `${name}.rs`)),
  ].find((candidate) => origin.workspace.has(candidate));
  return parent
    ? [parent, parent.replace(/lib\.rs$/, "main.rs")]
    : listedTestsBeside({ ...origin, path: own });
}

/** The module that declares this file as one of its own. */
async function declarerOf(origin: LookupOrigin): Promise<LookupOrigin | undefined> {
  const own = await folderOf(origin);
  const declares = new RegExp(`\\bmod\\s+(r#)?${posix.basename(own).replace(/\W/g, "_")}\\s*;`);
  for (const path of await parentsOf(origin, own)) {
    if (declares.test((await origin.workspace.file(path))?.text ?? ""))
      return { ...origin, path, container: [] };
  }
  return placerOf(origin);
}

/** Whether the modules above a file do not name it, and nothing else takes it in, so that it is never compiled. */
export async function isLeftOut(origin: LookupOrigin): Promise<boolean> {
  const { workspace, path } = origin;
  const own = await folderOf(origin);
  const parents = await parentsOf(origin, own);
  if (parents.length === 0 || (await placerOf(origin))) return false;
  const manifest = workspace.above(path, "Cargo.toml") ?? [];
  const texts = await Promise.all(parents.concat(manifest).map((other) => workspace.text(other)));
  return !texts.some(
    (text = "") => mentions(text, posix.basename(own)) || mentions(text, "automod"),
  );
}

/** A module that places this file with `#[path = "…"]`. The file must suit each that does, so any will do. */
function placerOf({ workspace, path }: LookupOrigin): Promise<LookupOrigin | undefined> {
  return workspace.memo(`rust placer ${path}`, async () => {
    const placings = await workspace.matches('#\\[path *= *"[^"]+', "rust");
    const others = [...placings].flatMap(([text, files]) =>
      text.split(/["/]/).at(-1) === posix.basename(path) ? files : [],
    );
    for (const other of others.filter((file) => file !== path)) {
      for (const { definition } of (await (await workspace.file(other))?.symbols()) ?? []) {
        const placer = { workspace, path: other, container: definition.container };
        const [first = ""] = definition.value ?? [];
        if (first.startsWith("@=") && (await placedFile(first.slice(2), placer)) === path)
          return placer;
      }
    }
    return undefined;
  });
}

/** The file that a `#[path]` means. Within an inline module, the path may begin in the file's own folder. */
async function placedFile(relative: string, origin: LookupOrigin): Promise<string | undefined> {
  const own = origin.container.length > 0 ? [await folderOf(origin)] : [];
  return [posix.dirname(origin.path), ...own]
    .map((folder) => posix.join(folder, relative))
    .find((candidate) => origin.workspace.has(candidate));
}

/** Joins a path's leading `super::super` into one step, since it names one module. */
export function joinSupers(path: Path): Path {
  const [first = "", second = "", ...rest] = path;
  return /^@(super|self)/.test(first) && second.startsWith("@super")
    ? joinSupers([`${first}/${second.slice(1)}`, ...rest])
    : path;
}

async function moduleAbove(origin: LookupOrigin | undefined): Promise<LookupOrigin | undefined> {
  if (origin?.container.length) return { ...origin, container: origin.container.slice(0, -1) };
  return origin && declarerOf(origin);
}

/** The root of the crate that a file is in. Files can place one another in a ring, so each is passed only once. */
async function crateOf(origin: LookupOrigin, passed: string[] = []): Promise<Module | undefined> {
  if (passed.includes(origin.path)) return undefined;
  const declarer = await declarerOf(origin);
  return declarer ? crateOf(declarer, [...passed, origin.path]) : crateRootOf(origin);
}

/** The crate's root for a file that no `mod` line names in the usual way: a root, or one placed by `#[path]`. */
async function crateRootOf(origin: LookupOrigin): Promise<Module | undefined> {
  const { workspace, path } = origin;
  if (await isCrateRoot(origin)) return fileModule(path);
  const source = workspace.above(path, "Cargo.toml")?.replace(/Cargo\.toml$/, "src/") ?? "\0";
  const [only, ...others] = ["lib.rs", "main.rs"]
    .map((name) => source + name)
    .filter((root) => workspace.has(root));
  // A program elsewhere in the package may be the one that declares it.
  return only && others.length === 0 && path.startsWith(source)
    ? { ...fileModule(only), open: UNSEEN }
    : undefined;
}

/** The module that an import names. `./name` is a `mod`, `=file` one that `#[path]` places, `::name` a crate, and `^name` a `mod` or a crate. */
export async function importModule(
  specifier: string,
  origin: LookupOrigin,
): Promise<Module | "missing" | undefined> {
  const { workspace, path, container } = origin;
  if (specifier === "crate") return crateOf(origin);
  if (specifier.startsWith("::")) return moduleKnownAs(specifier.slice(2), origin);
  if (specifier.startsWith("^")) {
    const own = await importModule(`./${specifier.slice(1)}`, origin);
    return own === "missing" ? crateNamed(specifier.slice(1), origin) : own;
  }
  if (specifier.startsWith("=")) {
    const placed = await placedFile(specifier.slice(1), origin);
    return placed ? fileModule(placed) : "missing";
  }
  if (!specifier.startsWith("./")) {
    let module: LookupOrigin | undefined = origin;
    for (const step of specifier.split("/"))
      if (step === "super") module = await moduleAbove(module);
    return module && fileModule(module.path, module.container);
  }
  const fileIn = (folder: string): string | undefined => {
    const stem = posix.join(folder, ...container, specifier);
    return [`${stem}.rs`, `${stem}/mod.rs`].find((candidate) => workspace.has(candidate));
  };
  const usual = fileIn(await folderOf(origin));
  if (usual) return fileModule(usual);
  // A file that `#[path]` places has its modules beside it, as a `mod.rs` has.
  const beside = fileIn(posix.dirname(path));
  return beside && (await placerOf(origin)) ? fileModule(beside) : "missing";
}

/** Where the file of a plain `mod` line should be. */
export async function placeOfModule(
  specifier: string,
  origin: LookupOrigin,
): Promise<string | undefined> {
  return specifier.startsWith("./")
    ? posix.join(await folderOf(origin), ...origin.container, `${specifier}.rs`)
    : undefined;
}

/** The module for a path's first name, if that needs no import: a crate, or in the 2015 edition a module at the crate's root. */
export async function moduleKnownAs(
  name: string,
  origin: LookupOrigin,
): Promise<Module | undefined> {
  const { workspace } = origin;
  const root = await rootIn2015(origin);
  const own = root && (await importModule(`./${name}`, { workspace, path: root, container: [] }));
  return own && own !== "missing" ? own : crateNamed(name, origin);
}

/** The crate's root, if the file has `use name;` and that means an item there, as in the 2015 edition. */
export async function rootImportedFrom(name: string, origin: LookupOrigin): Promise<string[]> {
  const root = await rootIn2015(origin);
  const file = root && root !== origin.path ? await origin.workspace.file(origin.path) : undefined;
  return root && file?.text.includes(`use ${name};`) ? [root] : [];
}

/** The crate's root, if the crate is of the 2015 edition, in which every `use` begins there. */
async function rootIn2015(origin: LookupOrigin): Promise<string | undefined> {
  const { workspace, path } = origin;
  const manifest = await readCargoManifest(workspace, workspace.above(path, "Cargo.toml") ?? "");
  return manifest?.isEdition2015 ? (await (await crateOf(origin))?.files(""))?.[0] : undefined;
}

/**
 * Finds the crate of this repository that a file means by a name. That is its package's own library,
 * or one that a manifest above it takes by its path. Any other only shares the name, as a test's mock does.
 */
async function crateNamed(name: string, origin: LookupOrigin): Promise<Module | undefined> {
  const { workspace, path } = origin;
  const own = workspace.above(path, "Cargo.toml") ?? "";
  const roots = await workspace.memo(`crates of ${own}`, () => cratesInReach(workspace, own));
  const root = roots.get(name);
  return root ? fileModule(root) : undefined;
}

/** Returns the root file of each crate that the package of a manifest can name. */
async function cratesInReach(workspace: Workspace, own: string): Promise<Map<string, string>> {
  const packages: LocalPackage[] = [{ folder: posix.dirname(own) }];
  for (const above of foldersAbove(own).reverse()) {
    const manifest = await readCargoManifest(workspace, `${above}Cargo.toml`);
    for (const local of manifest?.localPackages ?? [])
      packages.push({ ...local, folder: posix.join(above, local.folder) });
  }
  const roots = new Map<string, string>();
  for (const { folder, alias } of packages) {
    const manifest = await readCargoManifest(workspace, posix.join(folder, "Cargo.toml"));
    const name = alias ?? manifest?.crateName;
    const root = manifest && posix.join(folder, manifest.libraryPath);
    if (name && root && workspace.has(root) && !roots.has(name)) roots.set(name, root);
  }
  return roots;
}
