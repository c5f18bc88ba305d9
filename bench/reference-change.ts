import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { Repo } from "../test/support/repo.ts";

const sources = new Map();

/** The `src/` files of an npm package, by path. */
export function packageSource(spec) {
  if (!sources.has(spec)) {
    const folder = temporaryFolder();
    const tarball = execFileSync("npm", ["pack", spec, "--silent"], {
      cwd: folder,
      encoding: "utf8",
    }).trim();
    mkdirSync(join(folder, "out"));
    execFileSync("tar", ["xzf", tarball, "-C", "out", "--strip-components=1", "package/src"], {
      cwd: folder,
    });
    const paths = readdirSync(join(folder, "out"), { recursive: true }).filter((path) =>
      path.endsWith(".ts"),
    );
    sources.set(
      spec,
      Object.fromEntries(
        paths.map((path) => [path, readFileSync(join(folder, "out", path), "utf8")]),
      ),
    );
  }
  return sources.get(spec);
}

/** Points a copy's imports of the changed files at the originals, so that those gain callers. */
function callingOriginals(path, text) {
  const [before, after] = ["effect@3.22.1", "effect@3.22.6"].map(packageSource);
  return text.replace(/(?<=from ")\.[^"]+/g, (specifier) => {
    const target = posix.join(posix.dirname(path), specifier).replace(/\.js$/, ".ts");
    return before[target] === after[target]
      ? specifier
      : "../".repeat(path.split("/").length) + target.replace(/ts$/, "js");
  });
}

/** effect 3.22.1 to 3.22.6 as two commits. Each further copy differs in every file, so none is shared. */
export function referenceChange({ copies = 1, changedCopies = copies, moreCallers = false } = {}) {
  const copyOf = moreCallers ? callingOriginals : (_, text) => text;
  const version = (spec, count) =>
    Array.from({ length: count }, (_, copy) =>
      Object.entries(packageSource(spec)).map(([path, text]) =>
        copy === 0
          ? [path, text]
          : [`copy${copy}/${path}`, `${copyOf(path, text)}// copy ${copy}\n`],
      ),
    ).flat();
  const repo = new Repo(Object.fromEntries(version("effect@3.22.1", copies)));
  repo.commit(Object.fromEntries(version("effect@3.22.6", changedCopies))).git("gc", "--quiet");
  return repo;
}
