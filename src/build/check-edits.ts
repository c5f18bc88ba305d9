import type { BuildResult, FileEdit, Sandbox } from "../core/build.ts";
import { foldersAbove } from "../core/paths.ts";
import type { Policy } from "../core/policy.ts";
import type { SecretScanner } from "../core/secrets.ts";
import type { Tree, TreeEntry } from "../core/tree.ts";
import { type Build, buildsFor } from "./commands.ts";
import { excerptOf } from "./excerpt.ts";
import { type Failure, runBuilds, SETUP, setUp } from "./run-builds.ts";

/** Builds what the edits touch. Only if that fails is it built without them too. */
export async function checkEdits(
  sandbox: Sandbox,
  head: Tree,
  edits: readonly FileEdit[],
  fix: Policy["fix"],
  scanner: SecretScanner,
): Promise<BuildResult> {
  const listing = await head.list();
  const stray = edits.find(({ path }) => !isWritable(path, listing));
  if (stray) {
    const excerpt = await scanner.mask(`${stray.path} is not a regular file of the repository.`);
    return { outcome: "failed", projects: [], excerpt };
  }
  const builds = edits.length > 0 ? await buildsFor(head, edits, fix) : [];
  const projects = builds.map(({ name }) => name);
  if (builds.length === 0) return { outcome: "nothing-built", projects, excerpt: "" };

  const attempt = (written: readonly FileEdit[], chosen: Build[]): Promise<Failure[]> =>
    sandbox.withCheckout(head, async (checkout) => {
      // Before the set-up, because an edit may add a dependency.
      await checkout.write(written);
      const failure = await setUp(checkout, fix.setup);
      return failure ? [failure] : runBuilds(checkout, chosen);
    });
  const result = async (
    outcome: BuildResult["outcome"],
    failure: Failure,
    what: string,
  ): Promise<BuildResult> => ({
    outcome,
    projects,
    excerpt: await excerptOf(`${failure.name} ${what}:`, failure, scanner),
  });

  const failures = await attempt(edits, builds);
  const [first] = failures;
  if (!first) return { outcome: "passed", projects, excerpt: "" };
  const unbuilt = failures.find(({ name, end }) => name === SETUP || end !== "failed");
  if (unbuilt) return result("failed", unbuilt, "did not finish, so the edits are unchecked");

  const again = (await buildsFor(head, edits, fix, true)).filter((build) =>
    failures.some(({ name }) => name === build.name),
  );
  const before = again.length > 0 ? await attempt([], again) : [];
  const ours = failures.find(
    (failure) => !before.some(({ name, end }) => name === failure.name && end === "failed"),
  );
  return ours
    ? result("failed", ours, "fails with the edits")
    : result("already-broken", before[0] ?? first, "fails without the edits too");
}

/** Through a link, the build would check another file than the one that is committed. */
export function isWritable(path: string, listing: ReadonlyMap<string, TreeEntry>): boolean {
  return (
    path.split("/").every((part) => !/^(\.{0,2}|\.git)$|\0/i.test(part)) &&
    (listing.get(path)?.kind ?? "file") === "file" &&
    !foldersAbove(path).some((folder) => listing.has(folder.slice(0, -1))) &&
    ![...listing.keys()].some((other) => other.startsWith(`${path}/`))
  );
}
