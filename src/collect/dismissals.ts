import { remember } from "../core/collections.ts";
import { isBlocking } from "../core/finding.ts";
import { ForgeFailure, type ForgeReader, sameLogin } from "../core/forge.ts";
import { BY_RESOLVING, type Dismissal, type Ledger, MARKERS } from "../core/ledger.ts";
import { isMarked } from "../core/marker.ts";
import type { Memory } from "../core/memory.ts";
import { clip } from "../core/text.ts";

const SAYS_NO =
  /^\W*(?:(?:i|we) )?(won['’]?t ?fix|will not fix|not (?:going to|gonna) fix|false positive|by design|not a bug)\b(?![^.!\n]*\?)/im;

export function saysNo(text: string): boolean {
  return SAYS_NO.test(text.replace(/^>.*/gm, ""));
}

/** The open findings that someone with write access has waved away in their threads. A blocking one takes a command. */
export async function quietDismissals(
  reader: ForgeReader,
  ledger: Ledger,
  { self, threads }: Memory,
): Promise<Dismissal[]> {
  const lookUps = new Map<string, Promise<boolean>>();
  const mayWrite = (login: string): Promise<boolean> =>
    remember(lookUps, login, () =>
      reader.mayWrite(login).catch((error: unknown) => {
        // Otherwise one 👎 from someone whom the forge cannot place would stop all reviews.
        if (error instanceof ForgeFailure && !error.isUncertain) return false;
        throw error;
      }),
    );
  const found: Dismissal[] = [];
  for (const { id } of ledger.findings.filter(
    (entry) => entry.state === "open" && !isBlocking(entry),
  )) {
    const thread = threads.get(id);
    if (!thread) continue;
    const { comments, resolvedBy, mayBeDisliked } = thread;
    const isOutlived = MARKERS.finding.read(comments[0].body)?.outlived_resolution;
    const signs = [
      ...comments
        .filter(({ author, body }) => !author.isBot && !isMarked(body) && saysNo(body))
        .map(({ author, body }) => ({
          by: author.login,
          reason: clip(body.replace(/^>.*/gm, "").trim(), 200),
        })),
      ...(mayBeDisliked ? await reader.dislikers(ledger.pull, thread) : []).map((by) => ({
        by,
        reason: "👎",
      })),
      ...(resolvedBy && !isOutlived && !sameLogin(resolvedBy, self)
        ? [{ by: resolvedBy, reason: BY_RESOLVING }]
        : []),
    ];
    for (const sign of signs) {
      if (!(await mayWrite(sign.by))) continue;
      found.push({ id, ...sign });
      break;
    }
  }
  return found;
}
