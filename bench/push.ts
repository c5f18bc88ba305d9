// What a one-file push costs, after the reference change has had its review on a pull request.

import { temporaryFolder } from "../test/support/cleanup.ts";
import { reviewer, startEndpoint } from "../test/support/endpoint.ts";
import { github } from "../test/support/forge/github.ts";
import { assay } from "./measure.ts";
import { referenceChange } from "./reference-change.ts";
import { atMost, show } from "./scoreboard.ts";

export async function push() {
  const [repo, forge, model] = [referenceChange(), await github(), await startEndpoint(reviewer())];
  repo.branch("feature").git("branch", "--force", "main", "HEAD^");
  for (const branch of ["main", "feature"]) await forge.push(repo, branch);
  const number = await forge.openPull({
    title: "Update",
    branch: "feature",
    head: repo.git("rev-parse", "HEAD"),
  });
  const env = { ...forge.envFor(forge.origin), ...model.env, XDG_CACHE_HOME: temporaryFolder() };
  async function bytesSent() {
    const { result } = await assay(
      repo.path,
      ["review", `${forge.origin}/${forge.slug}/pull/${number}`, "--post"],
      { env },
    );
    if (result.status !== "complete")
      throw new Error(`The review is ${result.status}: ${result.reason}`);
    return model.requests.splice(0).reduce((sum, { raw }) => sum + Buffer.byteLength(raw), 0);
  }
  const first = await bytesSent();
  show("the first review", first / 1000, " KB");

  // Each of its files in turn gets one more line, right after the first that the change adds to it.
  const shares = [];
  for (const path of repo.git("diff", "--name-only", "main").split("\n")) {
    const line = Number(/^@@ \S+ \+(\d+)/m.exec(repo.git("diff", "-U0", "main", "--", path))[1]);
    const lines = repo
      .git("show", `HEAD:${path}`)
      .split("\n")
      .toSpliced(line, 0, "// One more line.");
    await forge.push(repo.commit({ [path]: `${lines.join("\n")}\n` }), "feature");
    shares.push(((await bytesSent()) / first) * 100);
  }
  shares.sort((a, b) => a - b);
  show(`a one-file push, median of ${shares.length}`, shares[shares.length >> 1], "%");
  atMost("a one-file push, at worst", shares.at(-1), 25, "%");
}
