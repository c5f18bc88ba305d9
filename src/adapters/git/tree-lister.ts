// Lists the files of git trees, by reading the tree objects themselves.

import { entryKind } from "../../core/change/diff.ts";
import type { TreeEntry } from "../../core/change/tree.ts";
import { getOrCreate } from "../../core/collections.ts";
import { decodeName, isAscii } from "../../core/text/encoding.ts";
import { type BlobReader, type GitObject, unreadableObject } from "./blob-reader.ts";
import { allInOrder } from "./side-by-side.ts";

/** One thing in a folder. */
interface Child {
  /** It has one character for each byte, since only a whole path can be decoded. */
  name: string;
  mode: string;
  id: string;
  /** What it holds, if it is a folder itself. */
  children?: Child[];
}

const FOLDER_MODE = /^4\d{4}$/;

/**
 * Lists what `git ls-tree -r` would, but starts no process. It reads each folder once, and the
 * trees of a change share most of theirs.
 */
export class TreeLister {
  private readonly folders = new Map<string, Promise<Child[]>>();

  constructor(private readonly objects: BlobReader) {}

  /** Lists the files of the tree or commit that `id` names. */
  async list(id: string): Promise<Map<string, TreeEntry>> {
    const entries: [string, TreeEntry][] = [];
    const visit = (folder: Child[], above: string): void => {
      for (const { name, mode, id, children } of folder) {
        if (children) visit(children, `${above}${name}/`);
        else entries.push([decodePath(above + name), { kind: entryKind(mode), id }]);
      }
    };
    visit(await this.read(id), "");
    return withoutAmbiguousNames(entries);
  }

  /** Reads a folder and all below it. A failure is forgotten, since a partial clone may yet fetch what it lacks. */
  private read(id: string): Promise<Child[]> {
    return getOrCreate(this.folders, id, async () => {
      try {
        const children = parseTree(await this.objects.readWhole(id, "tree"));
        const folders = children.filter(({ mode }) => FOLDER_MODE.test(mode));
        await allInOrder(
          folders.map(async (folder) => {
            folder.children = await this.read(folder.id);
          }),
        );
        return children;
      } catch (error) {
        this.folders.delete(id);
        throw error;
      }
    });
  }
}

/** Each record of a tree object is a mode, a space, a name, a NUL, and an id in binary. */
function parseTree({ id, bytes }: GitObject): Child[] {
  const idBytes = id.length / 2;
  const records = new RegExp(`0*([0-7]+) ([^\\0]+)\\0.{${idBytes}}`, "gsy");
  const children: Child[] = [];
  let end = 0;
  for (const [record, mode = "", name = ""] of bytes.toString("latin1").matchAll(records)) {
    end += record.length;
    children.push({ name, mode, id: bytes.toString("hex", end - idBytes, end) });
  }
  if (end < bytes.length) throw unreadableObject(id, "tree");
  return children;
}

function decodePath(bytes: string): string {
  return isAscii(bytes) ? bytes : decodeName(Buffer.from(bytes, "latin1"));
}

/** Leaves out a name that is there both in UTF-8 and in an old encoding, so that neither file is taken for the other. */
function withoutAmbiguousNames(entries: [string, TreeEntry][]): Map<string, TreeEntry> {
  const listing = new Map(entries);
  if (listing.size === entries.length) return listing;
  for (const [name, entry] of entries) if (listing.get(name) !== entry) listing.delete(name);
  return listing;
}
