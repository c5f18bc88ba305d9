// Gives the graph the files of one commit, and searches over them.

import { posix } from "node:path";
import { looksMinified, mayBeScript } from "../core/change/file-kinds.ts";
import type { Tree, TreeEntry } from "../core/change/tree.ts";
import { getOrCreate, groupBy, unique } from "../core/collections.ts";
import type { GraphResources } from "../core/ports/graph-resources.ts";
import { decodeByLine } from "../core/text/encoding.ts";
import { extensionOf, foldersAbove } from "../core/text/paths.ts";
import { hasOnlyCarriageReturns } from "../core/text/text.ts";
import type { Language } from "./language.ts";
import { extensionByShebang } from "./shebang.ts";
import { SourceFile } from "./source-file.ts";

export const MAX_SOURCE_BYTES = 2_000_000;

/** The files of one commit, as the graph reads them. Everything is loaded on first use. */
export class Workspace {
  /** The source files that were asked for, and whose content a partial clone lacks. */
  readonly absent = new Set<string>();
  private readonly byPath = new Map<string, Promise<SourceFile | undefined>>();
  private readonly memos = new Map<string, unknown>();
  /** The files that hold each word that has been searched for. */
  private readonly holders = new Map<string, readonly string[]>();

  constructor(
    readonly tree: Tree,
    readonly entries: ReadonlyMap<string, TreeEntry>,
    readonly languages: readonly Language[],
    readonly resources: GraphResources,
    /**
     * The loaded files. Both ends of a change share them, so that a file which is the same in both
     * is parsed once.
     */
    private readonly files: Map<string, Promise<SourceFile | undefined>>,
  ) {}

  /** Returns the value stored under `key` for this commit, making it on first use. */
  memo<T>(key: string, make: () => T): T {
    return getOrCreate(this.memos, key, make) as T;
  }

  has(path: string): boolean {
    return this.entries.has(path);
  }

  /** The language that a file's name shows. */
  languageOf(path: string): Language | undefined {
    const extension = extensionOf(path);
    return this.languages.find((language) => language.extensions.includes(extension));
  }

  /** The language that a file's name shows, or else that of the interpreter on its first line. */
  async findLanguage(path: string): Promise<Language | undefined> {
    if (!mayBeScript(path)) return this.languageOf(path);
    return this.memo(`language ${path}`, async () => {
      const start = await this.tree.readStart(path);
      const extension = start && extensionByShebang(start);
      return extension ? this.languageOf(`script.${extension}`) : undefined;
    });
  }

  /**
   * Loads a source file. Returns undefined if it is in no known language, too large or minified, if
   * git cannot tell its lines apart, or if its content is missing.
   */
  file(path: string): Promise<SourceFile | undefined> {
    return getOrCreate(this.byPath, path, () => this.load(path));
  }

  private async load(path: string): Promise<SourceFile | undefined> {
    const [entry, language] = [this.entries.get(path), await this.findLanguage(path)];
    if (!entry || !language) return undefined;
    return getOrCreate(this.files, `${entry.id} ${path}`, async () => {
      const bytes = await this.tree.read(path);
      if (!bytes && entry.kind === "file" && !(await this.tree.readStart(path)))
        this.absent.add(path);
      if (!bytes || bytes.length > MAX_SOURCE_BYTES) return undefined;
      const text = decodeByLine(bytes);
      // Minified files are skipped, or a bundle's thousands of short names would each be sought in
      // every other bundle.
      if (looksMinified(text.split("\n")) || hasOnlyCarriageReturns(text)) return undefined;
      return new SourceFile(path, language, text, entry.id, this.resources);
    });
  }

  /** Reads a file as plain text, such as a manifest or a file of settings. */
  text(path: string): Promise<string | undefined> {
    return this.memo(`text ${path}`, () =>
      this.tree.read(path).then((bytes) => bytes && decodeByLine(bytes)),
    );
  }

  /** Returns the files with this base name, in any folder. */
  named(name: string): readonly string[] {
    return (
      this.memo("by name", () => groupBy(this.entries.keys(), (path) => posix.basename(path))).get(
        name,
      ) ?? []
    );
  }

  /** Returns the files directly in a folder, which is `.` for the top. */
  inFolder(folder: string): readonly string[] {
    return (
      this.memo("by folder", () => groupBy(this.entries.keys(), (path) => posix.dirname(path))).get(
        folder,
      ) ?? []
    );
  }

  /** Every folder, each ending in a slash. */
  get folders(): ReadonlySet<string> {
    return this.memo("folders", () => {
      const direct = unique(
        [...this.entries.keys()].map((path) => path.slice(0, path.lastIndexOf("/") + 1)),
      );
      return new Set(direct.flatMap(foldersAbove));
    });
  }

  /** Returns the nearest file of this name in a folder above `path`. */
  above(path: string, name: string): string | undefined {
    return foldersAbove(path)
      .map((folder) => folder + name)
      .findLast((candidate) => this.has(candidate));
  }

  /**
   * Finds the files that hold each of the words, in one search. `family` narrows it to those
   * languages. A Ruby name such as `valid?` is sought without its mark.
   */
  async filesMentioning(names: readonly string[], family?: string): Promise<Map<string, string[]>> {
    const wanted = unique(names).filter((name) => /^[\p{L}\p{N}_$]+[?!]?$/u.test(name));
    if (wanted.length === 0) return new Map();
    const wordOf = (name: string): string => name.replace(/[?!]$/, "");
    const pattern = wanted.map((name) => wordOf(name).replaceAll("$", "[$]")).join("|");
    const extensions = this.extensionsOf(family);
    const byWord = await this.tree.grep({ pattern, wholeWords: true, extensions });
    const found = new Map(byWord);
    for (const name of wanted) {
      const paths = byWord.get(wordOf(name));
      if (paths) found.set(name, paths);
      this.holders.set(searchKey(name, family), paths ?? []);
    }
    return found;
  }

  /** Finds the files that hold one word. It searches only if no earlier search has covered them. */
  async filesWith(name: string, family?: string): Promise<readonly string[]> {
    const known = this.holders.get(searchKey(name, family));
    if (known) return known;
    const inAll = this.holders.get(searchKey(name));
    const endings = this.extensionsOf(family)?.map((extension) => `.${extension}`) ?? [];
    const paths =
      inAll?.filter((path) => endings.some((ending) => path.endsWith(ending))) ??
      (await this.filesMentioning([name], family)).get(name) ??
      [];
    this.holders.set(searchKey(name, family), paths);
    return paths;
  }

  /**
   * Finds the files in which a match of `pattern` ends in `name`. One search for each pattern
   * serves all names, and stands in for an index where a language finds its types by name alone.
   */
  async filesDeclaring(name: string, pattern: string, family: string): Promise<readonly string[]> {
    const index = await this.memo(`declaring ${family} ${pattern}`, async () => {
      const matches = await this.matches(pattern, family);
      const byName = groupBy(matches, ([text]) => /(\w+)(?: final)?\W*$/.exec(text)?.[1]);
      return new Map(
        [...byName].map(([found, same]) => [found, unique(same.flatMap(([, paths]) => paths))]),
      );
    });
    return index.get(name) ?? [];
  }

  /** Returns each text that matches in the family's files, with the files that hold it. */
  matches(pattern: string, family: string): Promise<Map<string, string[]>> {
    return this.memo(`matches ${family} ${pattern}`, () =>
      this.tree.grep({ pattern, extensions: this.extensionsOf(family) }),
    );
  }

  private extensionsOf(family: string | undefined): string[] | undefined {
    if (family === undefined) return undefined;
    return this.languages
      .filter((language) => language.family === family)
      .flatMap(({ extensions }) => extensions);
  }
}

function searchKey(name: string, family = "any"): string {
  return `${family} ${name}`;
}

/** Counts the leading folders that two paths share. */
export function sharedFolderCount(a: string, b: string): number {
  let count = 0;
  for (let at = 0; at < a.length && a[at] === b[at]; at++) if (a[at] === "/") count++;
  return count;
}

/** Returns those of the paths that share the most leading folders with `from`. */
export function nearest(paths: readonly string[], from: string): string[] {
  const best = paths.reduce((most, path) => Math.max(most, sharedFolderCount(path, from)), 0);
  return paths.filter((path) => sharedFolderCount(path, from) === best);
}
