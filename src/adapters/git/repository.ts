// Finds the user's git repository, and where it keeps its files.

import { delimiter, resolve } from "node:path";
import { AssayError } from "../../core/errors.ts";
import { type Git, GitFailure } from "./git.ts";
import { type RepositorySettings, readSettings } from "./repository-settings.ts";

/** The user's repository. It answers questions about names and history, and is never written. */
export interface LocalRepository {
  /**
   * Runs git in the user's current folder, so that variables such as `GIT_DIR` mean what they meant
   * there.
   */
  git: Git;
  /** The top of the working tree; null in a bare repository. */
  root: string | null;
  /** The path from the top to where the user is: empty, or ending in a slash. */
  prefix: string;
  /** The commit that `HEAD` named when the repository was found. A new branch has none. */
  head: string | undefined;
  gitFolder: string;
  indexFile: string;
  objectFolders: string[];
  objectFormat: string;
  shallow: boolean;
  /** In a shallow clone, the file that lists the commits whose parents it lacks. */
  shallowFile: string;
  /** Reads the settings that a review asks about. One git process answers all of those questions. */
  settings(): Promise<RepositorySettings>;
}

/** Returns the repository around git's folder, or undefined if there is none. */
export async function findRepository(git: Git): Promise<LocalRepository | undefined> {
  const questions = [
    ...["--is-inside-work-tree", "--is-shallow-repository", "--show-object-format"],
    ...["--absolute-git-dir", "--git-path", "index", "--git-path", "objects"],
    ...["--git-path", "shallow", "--show-prefix", "--show-cdup"],
    // This comes last, since git may leave out its answer, and then reads no further option.
    ...["--revs-only", "HEAD^{commit}"],
  ];
  let answers: string[];
  try {
    answers = (await git.text(["rev-parse", ...questions])).split("\n");
  } catch (error) {
    if (error instanceof GitFailure && /not a git repository/.test(error.stderr)) return undefined;
    throw error;
  }
  const [inWorkTree, shallow, objectFormat = "", gitFolder = "", ...paths] = answers;
  const [index = "", objects = "", shallowFile = "", prefix = "", ...rest] = paths;
  // Borrowed objects count too: a git server's hooks see the objects of a push through this
  // variable.
  const borrowed = git.env.GIT_ALTERNATE_OBJECT_DIRECTORIES?.split(delimiter) ?? [];
  let settings: Promise<RepositorySettings> | undefined;
  return {
    git,
    root: inWorkTree === "true" ? resolve(git.cwd, rest[0] ?? "") : null,
    prefix,
    head: rest.find((line) => /^[\da-f]+$/.test(line)),
    gitFolder,
    indexFile: resolve(git.cwd, index),
    objectFolders: [objects, ...borrowed].map((path) => resolve(git.cwd, path)),
    objectFormat,
    shallow: shallow === "true",
    shallowFile: resolve(git.cwd, shallowFile),
    settings: () => (settings ??= readSettings(git)),
  };
}

export function notARepository(folder: string): AssayError {
  return new AssayError(
    "input",
    `${folder} is not in a git repository.`,
    "Run Assay inside one, name one with `-C DIR`, or review a diff with `--patch FILE`.",
  );
}
