import type { PullRequest } from "../core/forge.ts";

const CLOSES =
  /\b(?:close[sd]?|closing|fix(?:e[sd]|ing)?|resolve[sd]?|resolving|implement(?:s|ed|ing)?):?\s+(\S*?)(?:#|(?:\/-)?\/issues\/)([1-9]\d{0,8})\b/gi;
const IN_BRANCH = /(?:^|\/)(?:issues?[-_/]?|gh-|#)?([1-9]\d{0,8})(?:$|[-_/](?!\d))/i;

/** The issues of its own repository that a pull request says it closes; else the one that its branch names. */
export function issuesOf({ title, body, branch }: PullRequest, repo: string): number[] {
  const text = `${title}\n${body}`.replace(/<!--[\s\S]*?-->|```[\s\S]*?```/g, "");
  const closed = [...text.matchAll(CLOSES)].filter(
    ([, where = ""]) =>
      where === "" || `/${where}`.toLowerCase().endsWith(`/${repo.toLowerCase()}`),
  );
  const named = IN_BRANCH.exec(branch)?.[1];
  return closed.length > 0
    ? closed.map(([, , number]) => Number(number))
    : named
      ? [Number(named)]
      : [];
}

/** A stranger can claim any issue, so forks count only where there is nothing else. */
export function pullRequestsFor(
  issue: number,
  open: readonly PullRequest[],
  repo: string,
): PullRequest[] {
  const linked = open.filter((pull) => issuesOf(pull, repo).includes(issue));
  const own = linked.filter(({ isFork }) => !isFork);
  return own.length > 0 ? own : linked;
}
