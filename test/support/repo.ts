// Real git repositories in temporary folders.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "./cleanup.ts";
import { arePlain, writeFirstCommit } from "./first-commit.ts";

/** All that a test inherits, so that no key, endpoint or git setting of the machine is used. */
export const EMPTY_ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };

const SETTINGS = [
  "user.name=Test",
  "user.email=test@example.com",
  "gc.auto=0",
  // Each commit would start one more process.
  "maintenance.auto=false",
].flatMap((setting) => ["-c", setting]);

export function git(cwd, ...args) {
  return gitBytes(cwd, ...args)
    .toString()
    .trim();
}

export function gitBytes(cwd, ...args) {
  return execFileSync("git", [...SETTINGS, ...args], {
    cwd,
    env: EMPTY_ENV,
    stdio: "pipe",
    maxBuffer: 2 ** 30,
  });
}

/** Writes files; `null` deletes one. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (content === null) rmSync(path);
    else writeFileSync(path, content);
  }
  return folder;
}

/** The files of a new repository, as this machine's git writes them. */
let newRepositoryFiles: Record<string, Buffer> | undefined;

/** Makes an empty repository. All plain ones are alike, so git makes only the first, and the rest are copies. */
function init(folder, args) {
  if (args.length === 0 && newRepositoryFiles) {
    for (const name of ["objects/info", "objects/pack", "refs/heads", "refs/tags"])
      mkdirSync(join(folder, ".git", name), { recursive: true });
    writeFiles(folder, newRepositoryFiles);
    return;
  }
  git(folder, "init", "--quiet", "--template=", "--initial-branch=main", ...args);
  if (args.length > 0) return;
  newRepositoryFiles = Object.fromEntries(
    [".git/HEAD", ".git/config"].map((name) => [name, readFileSync(join(folder, name))]),
  );
}

export class Repo {
  path = temporaryFolder();

  constructor(files?, ...initArgs) {
    init(this.path, initArgs);
    if (!files) return;
    if (initArgs.length === 0 && arePlain(files)) writeFirstCommit(this.write(files).path, files);
    else this.commit(files);
  }

  git(...args) {
    return git(this.path, ...args);
  }

  write(files) {
    writeFiles(this.path, files);
    return this;
  }

  commit(files = {}, message = "Change") {
    this.write(files).git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "-m", message);
    return this;
  }

  branch(name) {
    this.git("checkout", "--quiet", "-b", name);
    return this;
  }
}

/** A repository with `before` committed and `after` in its working tree. */
export function changed(before, after) {
  return new Repo(before).write(after);
}

export function numberedLines(count, name = "value") {
  return Array.from({ length: count }, (_, i) => `const ${name}${i + 1} = ${i + 1};\n`).join("");
}

/** Clones the repository with these arguments, and returns the clone's folder. */
export function clone(repo, ...args) {
  const folder = temporaryFolder();
  repo.git("config", "uploadpack.allowFilter", "true");
  git(folder, "clone", "-q", ...args, `file://${repo.path}`, ".");
  return folder;
}
