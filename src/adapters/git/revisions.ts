// Resolves names to commits in the user's repository, and says what to fetch if one is missing.

import { AssayError } from "../../core/errors.ts";
import type { LocalRepository } from "./repository.ts";

export interface Revision {
  name: string;
  commit: string;
}

const USUAL_DEFAULT_BRANCHES = ["main", "master", "trunk", "develop"];
/** Matches an id, a branch or a tag, and steps back from one, as in `origin/v1.2~3`. */
const PLAIN_NAME = /^\w(?:[\w/-]|\.(?!\.))*(?:[~^]\d*)*$/;

export async function findCommit(repo: LocalRepository, name: string): Promise<string | undefined> {
  if (name === "HEAD") return repo.head;
  const verify = (spec: string): Promise<string | undefined> =>
    repo.git.tryText(["rev-parse", "--quiet", "--verify", "--end-of-options", spec]);
  // Any but a plain name is resolved in two steps, since `^{commit}` would become part of a search
  // such as `:/fix`.
  const object = PLAIN_NAME.test(name) ? name : await verify(name);
  return object && PLAIN_NAME.test(object) ? verify(`${object}^{commit}`) : undefined;
}

/** Resolves a name to a commit. The name may be a branch that only the remote has, as in a CI checkout. */
export async function findRevision(
  repo: LocalRepository,
  name: string,
): Promise<Revision | undefined> {
  const commit = await findCommit(repo, name);
  if (commit) return { name, commit };
  const remote = await findRemoteName(repo);
  const tracked = remote && (await findCommit(repo, `refs/remotes/${remote}/${name}`));
  return tracked ? { name: `${remote}/${name}`, commit: tracked } : undefined;
}

/** Like `findRevision`, but throws if there is none. */
export async function resolveRevision(repo: LocalRepository, name: string): Promise<Revision> {
  const revision = await findRevision(repo, name);
  if (revision) return revision;
  const remote = await findRemoteName(repo);
  throw new AssayError(
    "input",
    `This ${repo.shallow ? "shallow clone" : "repository"} has no commit named ${name}.`,
    remote && repo.shallow
      ? `Fetch it, with the history: \`${unshallowCommand(remote)}\``
      : "Check the name with `git log --oneline --all`, or fetch it.",
  );
}

/**
 * Finds the branch that work goes into: the remote's own choice, or else the first of the usual
 * names.
 */
export async function findDefaultBranch(repo: LocalRepository): Promise<Revision | undefined> {
  const [{ remote, defaultBranch: configured }, listing] = await Promise.all([
    repo.settings(),
    repo.git.text([
      "for-each-ref",
      "--format=%(refname) %(objectname) %(symref)",
      "refs/heads",
      "refs/remotes",
    ]),
  ]);
  const refs = new Map(listing.split("\n").map((line) => [line.split(" ")[0], line.split(" ")]));
  const usual = [...USUAL_DEFAULT_BRANCHES, ...(configured ? [configured] : [])];
  const wanted = [
    `refs/remotes/${remote}/HEAD`,
    ...usual.flatMap((name) => [`refs/remotes/${remote}/${name}`, `refs/heads/${name}`]),
  ];
  const [ref, commit, target] = wanted.map((name) => refs.get(name)).find(Boolean) ?? [];
  if (ref && commit) return { name: (target || ref).replace(/^refs\/\w+\//, ""), commit };
  if (!remote || !repo.shallow) return undefined;
  throw new AssayError(
    "input",
    "This shallow clone does not have the default branch.",
    `Fetch it, with the history: \`${unshallowCommand(remote)}\``,
  );
}

export async function findMergeBase(
  repo: LocalRepository,
  a: Revision,
  b: Revision,
): Promise<string> {
  if (a.commit === b.commit) return a.commit;
  const base = await repo.git.tryText(["merge-base", a.commit, b.commit]);
  if (base) return base;
  throw repo.shallow
    ? new AssayError(
        "input",
        `This shallow clone does not reach the merge base of ${a.name} and ${b.name}.`,
        `Fetch the history: \`git fetch --unshallow ${(await findRemoteName(repo)) ?? "origin"}\``,
      )
    : new AssayError(
        "input",
        `${a.name} and ${b.name} share no history.`,
        "Name a branch that the change started from, with `--base REF`.",
      );
}

/** Returns a commit's first parent, or null for a root commit. */
export async function findFirstParent(
  repo: LocalRepository,
  revision: Revision,
): Promise<string | null> {
  // The parent is read from the commit object, because at the edge of a shallow clone git pretends
  // that there is none.
  const [header = ""] = (await repo.git.text(["cat-file", "commit", revision.commit])).split(
    "\n\n",
  );
  const parent = /^parent (\w+)$/m.exec(header)?.[1];
  if (!parent) return null;
  if (!repo.shallow || (await findCommit(repo, parent))) return parent;
  throw new AssayError(
    "input",
    `This shallow clone does not have the parent of ${revision.name}.`,
    `Fetch it: \`git fetch --deepen=1 ${(await findRemoteName(repo)) ?? "origin"}\``,
  );
}

async function findRemoteName(repo: LocalRepository): Promise<string | undefined> {
  return (await repo.settings()).remote;
}

function unshallowCommand(remote: string): string {
  return `git fetch --unshallow ${remote} "+refs/heads/*:refs/remotes/${remote}/*"`;
}
