// Holds the git objects that a run reads and writes, apart from the user's repository.

import { existsSync, readFileSync } from "node:fs";
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { devNull } from "node:os";
import { join } from "node:path";
import { entryKind, type FileDiff } from "../../core/change/diff.ts";
import type { GrepQuery, Tree, TreeEntry } from "../../core/change/tree.ts";
import { getOrCreate, sum } from "../../core/collections.ts";
import { LIMITS } from "../../core/config/limits.ts";
import type { Environment } from "../../core/ports/environment.ts";
import { decodeName } from "../../core/text/encoding.ts";
import { CachedBlobReader } from "./cached-blob-reader.ts";
import { readDiff } from "./diff.ts";
import { Git, GitFailure, splitFields } from "./git.ts";
import { grep } from "./grep.ts";
import { grepTexts } from "./grep-texts.ts";
import { findPassedOver, type PassedOver } from "./passed-over.ts";
import type { LocalRepository } from "./repository.ts";

/** A file that names the working tree. It is on disk, since each step opens the store anew. */
const WORKING_TREE = "working-tree";

/**
 * A private bare repository that borrows the objects of the user's. It has no settings,
 * attributes, replacements or remotes, so nothing that a user or a change configures can alter
 * what is read here, and a missing object is never fetched behind our back.
 */
export class ObjectStore {
  readonly git: Git;
  /** The root of the user's working tree, if the store borrows from that repository. */
  workingTree?: string;
  private readonly blobs: CachedBlobReader;
  private readonly trees = new Map<string, Tree>();
  private readonly searchable = new Set<string>();

  constructor(
    readonly folder: string,
    env: Environment,
    signal: AbortSignal,
  ) {
    const inherited = Object.entries(env).filter(([name]) => !/^GIT_(?!EXEC_PATH)/.test(name));
    const isolated = {
      ...Object.fromEntries(inherited),
      GIT_DIR: folder,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_ATTR_NOSYSTEM: "1",
      HOME: folder,
      XDG_CONFIG_HOME: folder,
    };
    const settings = [
      `core.attributesFile=${devNull}`,
      `core.bigFileThreshold=${LIMITS.fileBytes}`,
    ];
    this.git = new Git(folder, isolated, signal, settings);
    this.blobs = new CachedBlobReader(this.git);
    const noted = join(folder, WORKING_TREE);
    if (existsSync(noted)) this.workingTree = readFileSync(noted, "utf8");
  }

  get objectsFolder(): string {
    return join(this.folder, "objects");
  }

  async create(borrowFrom: readonly string[], objectFormat: string): Promise<void> {
    await mkdir(join(this.objectsFolder, "info"), { recursive: true });
    await mkdir(join(this.folder, "refs"), { recursive: true });
    const extension =
      objectFormat === "sha1" ? "" : `[extensions]\nobjectformat = ${objectFormat}\n`;
    const files = {
      HEAD: "ref: refs/heads/none\n",
      config: `[core]\nrepositoryformatversion = 1\nbare = true\n${extension}`,
      "objects/info/alternates": borrowFrom.map((path) => `${path}\n`).join(""),
    };
    for (const [name, text] of Object.entries(files))
      await writeFile(join(this.folder, name), text);
  }

  /** Creates the store on the objects of a user's repository. Its history ends where that one's does. */
  async borrow(repo: LocalRepository): Promise<void> {
    await this.create(repo.objectFolders, repo.objectFormat);
    this.workingTree = repo.root ?? undefined;
    if (repo.root) await writeFile(join(this.folder, WORKING_TREE), repo.root);
    if (repo.shallow) await copyFile(repo.shallowFile, join(this.folder, "shallow"));
  }

  /** Returns the files of the tree or commit that `id` names. */
  tree(id: string): Tree {
    return getOrCreate(
      this.trees,
      id,
      () => new GitTree(id, this.git, this.blobs, this.searchable),
    );
  }

  /** Returns the diff of each file that differs between two trees or commits. */
  async diff(base: string, head: string, pathspecs: readonly string[] = []): Promise<FileDiff[]> {
    const sizes = await Promise.all([base, head].map((id) => this.sizeOf(id)));
    return readDiff(
      this.git,
      base,
      head,
      pathspecs,
      sum(sizes, (size) => size),
    );
  }

  close(): Promise<void> {
    return this.blobs.close();
  }

  /** Counts a tree's files. A partial clone may lack the tree, which could then be of any size. */
  private async sizeOf(id: string): Promise<number> {
    try {
      return (await this.tree(id).list()).size;
    } catch (error) {
      if (error instanceof GitFailure) return Number.POSITIVE_INFINITY;
      throw error;
    }
  }
}

class GitTree implements Tree {
  private listing?: Promise<Map<string, TreeEntry>>;
  private passedOver?: Promise<PassedOver>;

  constructor(
    readonly id: string,
    private readonly git: Git,
    private readonly blobs: CachedBlobReader,
    private readonly searchable: Set<string>,
  ) {}

  list(): Promise<ReadonlyMap<string, TreeEntry>> {
    this.listing ??= this.readListing();
    return this.listing;
  }

  async read(path: string): Promise<Buffer | undefined> {
    const entry = (await this.list()).get(path);
    return entry?.kind === "file" ? this.blobs.read(entry.id) : undefined;
  }

  async readStart(path: string): Promise<Buffer | undefined> {
    const entry = (await this.list()).get(path);
    return entry?.kind === "file" ? this.blobs.readStart(entry.id) : undefined;
  }

  async readLink(path: string): Promise<string | undefined> {
    const entry = (await this.list()).get(path);
    const bytes = entry?.kind === "symlink" ? await this.blobs.read(entry.id) : undefined;
    return bytes && decodeName(bytes);
  }

  async grep(query: GrepQuery): Promise<Map<string, string[]>> {
    const [found, { texts }] = await Promise.all([
      grep(this.git, this.id, query),
      this.findPassedOver(),
    ]);
    return grepTexts(texts, query, found);
  }

  async unsearchable(): Promise<readonly string[]> {
    return (await this.findPassedOver()).unreadable;
  }

  /** A failure is forgotten, since a partial clone may yet fetch what it lacks. */
  private async readListing(): Promise<Map<string, TreeEntry>> {
    const output = await this.git
      .bytes(["ls-tree", "-r", "-z", this.id])
      .catch((error: unknown) => {
        this.listing = undefined;
        throw error;
      });
    const entries = splitFields(output).map((field): [string, TreeEntry] => {
      const tab = field.indexOf("\t");
      const [mode = "", , id = ""] = field.toString("latin1", 0, tab).split(" ");
      return [decodeName(field.subarray(tab + 1)), { kind: entryKind(mode), id }];
    });
    return withoutAmbiguousNames(entries);
  }

  private findPassedOver(): Promise<PassedOver> {
    this.passedOver ??= findPassedOver(this.git, this, this.searchable);
    return this.passedOver;
  }
}

/** Leaves out a name that is there both in UTF-8 and in an old encoding, so that neither file is taken for the other. */
function withoutAmbiguousNames(entries: [string, TreeEntry][]): Map<string, TreeEntry> {
  const listing = new Map(entries);
  if (listing.size === entries.length) return listing;
  for (const [name, entry] of entries) if (listing.get(name) !== entry) listing.delete(name);
  return listing;
}
