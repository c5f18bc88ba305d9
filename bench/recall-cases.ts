// Finds real commits that removed, renamed or re-signed a function and updated a caller in another
// file. Universal Ctags and plain text matching choose them, so Assay has no say in its own test.

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { git, gitBytes, writeFiles } from "../test/support/repo.ts";

/** Nothing runs or builds these, so they are no callers. */
const TEST_DATA = /(^|\/)(_*fixtures?_*|testdata)\/|(^|\/)_?expected[./]|\.d\.ts$/i;
/** A bundle has its own copy of all that it calls. */
const BUNDLE = /(^|[/-])dist\/|\.min\.js$/;
const COMMENT = /^\s*(\/\/|\/?\*|#|")/;

export function* casesIn(clone, extensions, skip, depth) {
  const globs = extensions.map((ending) => `*.${ending}`);
  const range = [
    "--no-merges",
    "--min-parents=1",
    `--skip=${skip}`,
    `-n${depth}`,
    "--format=%x00%H",
  ];
  const log = git(
    clone,
    "log",
    ...range,
    "-p",
    "-U0",
    "--no-prefix",
    "--no-renames",
    "--",
    ...globs,
  );
  const scratch = temporaryFolder();
  for (const [, commit, diff] of log.matchAll(/\0(\w+)\n([^\0]*)/g)) {
    const files = modifiedFiles(diff);
    const found =
      files.length >= 2 && files.length <= 15
        ? buildCase(clone, commit, files, globs, scratch)
        : undefined;
    if (found) yield { commit, ...found };
  }
}

function buildCase(clone, commit, files, globs, scratch) {
  let shared = [
    ...new Set(
      files.flatMap(({ removed }) =>
        [...removed.join("\n").matchAll(/\b(\w{4,})\(/g)].map(([, name]) => name),
      ),
    ),
  ].filter(
    (name) =>
      files.filter(({ removed }) => removed.some((text) => callOf(name).test(text))).length >= 2,
  );
  shared = shared.filter((name) =>
    files.some(({ removed }) => removed.some((text) => definitionOf(name).test(text))),
  );
  const relevant = files.filter(({ removed }) =>
    shared.some((name) => removed.some((text) => callOf(name).test(text))),
  );
  if (shared.length === 0) return undefined;
  const [before, after] = [`${commit}^`, commit].map((revision) =>
    functionsIn(clone, revision, relevant, join(scratch, "files")),
  );
  for (const name of shared) {
    const [old, now] = [before, after].map((tags) => tags.filter((tag) => tag.name === name));
    if (old.length === 0 || new Set(old.map(({ scope }) => scope?.replace(/.*\W/, ""))).size > 1)
      continue;
    const isGone = now.length === 0 && !isMentioned(clone, commit, name, globs);
    const caller = files.find(({ path, removed }) => {
      const calls = removed.filter((text) => callOf(name).test(text) && !COMMENT.test(text));
      if (old.some((tag) => tag.path === path)) return false;
      if (TEST_DATA.test(path) || BUNDLE.test(path)) return false;
      const isBroken = calls.some(
        (text) =>
          isGone ||
          (fits(old, text, name) === true &&
            now.length > 0 &&
            fits(now, text, name, /\.(js|php)$/.test(path)) === false),
      );
      // Ctags misses some definitions, and a file that has its own is not broken.
      const ownDefinition = new RegExp(`\\b(fn|def|func|function) +${name}\\b`);
      return isBroken && !ownDefinition.test(git(clone, "show", `${commit}^:${path}`));
    });
    if (caller)
      return {
        name,
        caller: caller.path,
        kind: old.some(isMethod) ? "methods" : "functions",
        fate: isGone ? "removed" : "re-signed",
      };
  }
  return undefined;
}

const callOf = (name) => new RegExp(`\\b${name}\\(`);
/** A rough sieve, which spares ctags the commits that only change calls. */
const definitionOf = (name) =>
  new RegExp(
    `^(?!\\s*(return|await|if|else|new|yield)\\b)(func \\(.*?\\)|[^=(.]*\\w[*&>\\]]?)[ *&:.]+${name}\\(|^\\s*${name}\\((.*\\{)?$`,
  );
/** Ctags loses track of a Rust `impl` that has a `where`, but `self` gives a method away. */
const isMethod = ({ kind, scopeKind, signature = "" }) =>
  /method|member/i.test(kind) ||
  /^\(\s*&?('\w+ )?(mut )?self\b/.test(signature) ||
  /class|struct|interface|impl|trait|type/i.test(scopeKind ?? "");

function modifiedFiles(diff) {
  return diff.split(/^diff --git .*\n/m).flatMap((section) => {
    const [, path, hunks] = /^index .*\n--- .*\n\+\+\+ (.*)\n([\s\S]*)/.exec(section) ?? [];
    return path
      ? {
          path: path.trimEnd(),
          removed: [...hunks.matchAll(/^-(.*)/gm)].map(([, text]) =>
            text.replace(/"[^"]*"|'[^']*'/g, "0"),
          ),
        }
      : [];
  });
}

function functionsIn(clone, revision, files, folder) {
  rmSync(folder, { recursive: true, force: true });
  writeFiles(
    folder,
    Object.fromEntries(
      files.map(({ path }) => [path, gitBytes(clone, "show", `${revision}:${path}`)]),
    ),
  );
  const options = [
    "--output-format=json",
    "--fields=+SK",
    "--kinds-C++=+p",
    "--kinds-C=+p",
    "-R",
    ".",
  ];
  const lines = execFileSync("ctags", options, {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 2 ** 28,
  })
    .split("\n")
    .filter(Boolean);
  return lines
    .map((line) => JSON.parse(line))
    .filter(
      ({ kind, pattern, path }) =>
        /func|method|prototype/i.test(kind) ||
        (kind === "member" && path.endsWith(".py")) ||
        (kind === "constant" && /= (async )?\(/.test(pattern)),
    );
}

function isMentioned(clone, commit, name, globs) {
  try {
    return Boolean(git(clone, "grep", "-lw", name, commit, "--", ...globs));
  } catch {
    return false;
  }
}

/** The items of the bracketed list that the text begins with. Undefined if it does not close. */
function itemsOf(text) {
  const items = [""];
  let depth = 0;
  for (const char of text
    .replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, "0")
    .replace(/<[\w\s,&:'*]*>/g, "")) {
    if (")]}".includes(char) && --depth === 0)
      return items.map((item) => item.trim()).filter(Boolean);
    if (depth === 1 && char === ",") items.push("");
    else if (depth > 0) items[items.length - 1] += char;
    if ("([{".includes(char)) depth++;
  }
  return undefined;
}

/** Whether a one-line call has a number of arguments that one of the signatures takes. */
function fits(tags, text, name, ignoresSurplus = false) {
  const count = itemsOf(text.slice(text.search(callOf(name)) + name.length))?.length;
  const lists = tags.map(
    ({ signature }) =>
      signature &&
      itemsOf(signature)?.filter(
        (item) => !/^(&?(mut )?self|cls|void|\*|\/)$|^(this |&\w+$)/.test(item),
      ),
  );
  if (count === undefined || lists.some((list) => !list)) return undefined;
  const isRuby = tags.every(({ path }) => path.endsWith(".rb"));
  const isOptional = (item) =>
    /=|\.\.\.|^\*|^params /.test(item) || (isRuby && /^\w+: ./.test(item));
  return lists.some(
    (list) =>
      count >= list.filter((item) => !isOptional(item)).length &&
      (ignoresSurplus ||
        count <= list.length ||
        list.some((item) => /\.\.\.|^\*|^params /.test(item))),
  );
}
