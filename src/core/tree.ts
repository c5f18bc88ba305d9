export interface TreeEntry {
  kind: "file" | "symlink" | "submodule";
  /** Identifies the content. */
  id: string;
}

/** The files of one pinned commit. Paths are looked up, never opened, so none can lead outside. */
export interface Tree {
  readonly id: string;
  list(): Promise<ReadonlyMap<string, TreeEntry>>;
  /** The bytes of a regular file; undefined if there is none, or it is too large or missing. */
  read(path: string): Promise<Buffer | undefined>;
  /** The text files that hold `text`, in any case. */
  search(text: string): Promise<string[]>;
}

/** Both ends of a change. A patch has neither. */
export interface Trees {
  base: Tree;
  head: Tree;
}
