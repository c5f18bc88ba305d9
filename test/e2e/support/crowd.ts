// Many pull requests on the stand-in for GitHub, each with a bug for a scripted model to find.

import { execFileSync } from "node:child_process";
import { finding } from "../../support/cli.ts";
import { filesIn, reviewer } from "../../support/endpoint.ts";
import { github } from "../../support/forge/github.ts";
import { webhookOf } from "../../support/forge/webhooks.ts";
import { BUGGY_CART } from "../../support/forge/world.ts";
import { EMPTY_ENV, git } from "../../support/repo.ts";

/** Finds the bug in every file that it is shown. */
export const findsEveryBug = (request) =>
  reviewer(filesIn(request).map((file) => finding({ file, title: `${file} reads past the end` })))(
    request,
  );

function commit(branch, from, path, text) {
  const head = `commit refs/heads/${branch}\ncommitter Test <test@example.com> 1 +0000\ndata 0\n`;
  return `${head}${from ? `from refs/heads/${from}\n` : ""}M 644 inline ${path}\ndata ${text.length}\n${text}\n`;
}

/** Each pull request has a second commit ready, which adds another such file. */
export async function crowd(count) {
  const forge = await github();
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  const cart = (name) => [`${name}.js`, BUGGY_CART.replace("total", name)];
  const input = [
    commit("main", null, "README.md", "A shop.\n"),
    ...numbers.map(
      (n) =>
        commit(`first-${n}`, "main", ...cart(`cart${n}`)) +
        commit(`second-${n}`, `first-${n}`, ...cart(`basket${n}`)),
    ),
  ].join("");
  execFileSync("git", ["fast-import", "--quiet"], { cwd: forge.state.bare, env: EMPTY_ENV, input });
  git(forge.state.bare, "pack-refs", "--all");
  const refs = git(forge.state.bare, "for-each-ref", "--format=%(refname:short) %(objectname)");
  const heads = new Map(refs.split("\n").map((line) => line.split(" ")));
  for (const n of numbers)
    await forge.openPull({
      title: "Add a cart",
      branch: `first-${n}`,
      head: heads.get(`first-${n}`),
    });
  const webhook = (type, number, more = {}) =>
    webhookOf(
      forge,
      { type, number, actor: "writer", head: forge.state.subject(number).head },
      more,
    );
  return {
    forge,
    numbers,
    env: forge.envFor(forge.origin),
    webhook,
    push(number) {
      forge.state.subject(number).head = heads.get(`second-${number}`);
      return webhook("push", number);
    },
    /** The reviews of a pull request's present head. */
    reviewsOf: (number) =>
      forge.state.reviews.filter(
        (review) => review.number === number && review.commit === forge.state.subject(number).head,
      ),
  };
}
