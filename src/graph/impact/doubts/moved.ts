// Finds signs that a removed definition or file has moved to where the graph does not read: a
// dependency, a generator's input, or another language.

import { posix } from "node:path";
import { changedLines } from "../../../core/change/diff.ts";
import { groupBy, isOneOf } from "../../../core/collections.ts";
import {
  extensionOf,
  foldersAbove,
  type PathMatcher,
  pathMatcher,
} from "../../../core/text/paths.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import type { Language } from "../../language.ts";
import { type CodeSymbol, mentions, type Use } from "../../source-file.ts";
import { WordIndex } from "../../words.ts";
import type { Workspace } from "../../workspace.ts";
import { changedFilesFrom, changedFilesMatching } from "../change-index.ts";
import { hasProjectPrefix, isRetired } from "./retirement.ts";

export const BUILD_FILE =
  /(^|\/)(pom\.xml|Cargo\.toml|composer\.json|Gemfile|\.gitmodules|CMakeLists\.txt|DEPS|BUILD|(GNU)?[mM]akefile(\.\w+)?|configure\.ac|meson\.build|conanfile\.\w+|vcpkg\.json)$|\.(gradle(\.kts)?|versions\.toml|csproj|props|targets|gemspec|cmake|bazel|gni?|mk)$/;
/** Matches the manifests of the languages whose imports name a package. */
export const MANIFEST =
  /(^|\/)(package\.json|Cargo\.toml|go\.(mod|work)|pyproject\.toml|setup\.(py|cfg)|requirements[^/]*\.txt)$/;
export const GENERATOR_INPUT =
  /\.(proto|thrift|fbs|capnp|graphqls?|templ|y|in|idl|avsc|g4|xsd|tt)$/;
const BUILT_IMPORT = /^@\..*?\/(dist|build|lib|out)(\/|$)/;
/** Matches a test of the platform, under which code defines what the platform lacks. */
const PLATFORM_TEST =
  /^\s*#\s*(if|ifdef|ifndef(?! +\w+_H\w*\s*$))\b|^\s*(if|unless)\b.*(_exists\(|defined\?|respond_to\?|version_info|_VERSION|typeof )|^\s*except NameError/;

export function changesFileMatching(graph: ChangeGraph, pattern: RegExp): boolean {
  return changedFilesMatching(graph, pattern).length > 0;
}

/** Returns why a definition that needs no import of its own file may still be found. */
export async function doubtAboutMovedName(
  graph: ChangeGraph,
  was: CodeSymbol,
): Promise<string | undefined> {
  const { file, definition } = was;
  // A build may name a function of Java or C#, as a list of exceptions does, but defines none.
  const isBeyondBuilds =
    definition.kind === "function" && isOneOf(file.language.family, ["java", "csharp"]);
  const heir = indexUnreadLines(graph, file.language)
    .mentioning(definition.name)
    .find(({ path }) => !isBeyondBuilds || !BUILD_FILE.test(path));
  if (heir) return `${heir.path} may define it now`;
  const isFileGone =
    !graph.head.has(file.path) &&
    !changedFilesFrom(graph, file.path).some(({ oldPath }) => oldPath);
  if (isFileGone && file.language.homeOf && changesFileMatching(graph, BUILD_FILE))
    return "it may have moved to a dependency";
  const isOwn = async (): Promise<boolean> =>
    (await isRetired(graph, was)) || hasProjectPrefix(graph, was);
  return wasStandIn(graph, was) && !(await isOwn())
    ? "it may have stood in for what the platform provides"
    : undefined;
}

/** Indexes the lines that are added to build files, to a generator's input and to a language's companions. */
function indexUnreadLines(
  { change, head }: ChangeGraph,
  { companions, extensions }: Language,
): WordIndex<{ path: string; text: string }> {
  return head.memo(`unread lines ${extensions}`, () => {
    const lines = change.snapshot.files
      .filter(
        ({ path }) =>
          companions?.has(extensionOf(path)) || GENERATOR_INPUT.test(path) || BUILD_FILE.test(path),
      )
      .flatMap((file) =>
        changedLines(file, "RIGHT").map(({ text }) => ({ path: file.path, text })),
      );
    return new WordIndex(lines, ({ text }) => text.replaceAll("-D", " "));
  });
}

/** Whether a test of the platform, shortly before the definition, is removed with it. */
function wasStandIn(graph: ChangeGraph, { file, definition }: CodeSymbol): boolean {
  const { start } = definition.lines;
  const [changed] = changedFilesFrom(graph, file.path);
  const removed = changed
    ? graph.head.memo(`conditions removed ${changed.path}`, () =>
        changedLines(changed, "LEFT").filter(
          ({ text }) => PLATFORM_TEST.test(text) || /^\s*#\s*endif/.test(text),
        ),
      )
    : [];
  const last = removed.findLast(({ oldLine }) => oldLine < start && oldLine >= start - 20);
  return last !== undefined && PLATFORM_TEST.test(last.text);
}

/** Returns why an import may still work, although the file that it led to is gone. */
export async function doubtAboutMovedFile(
  graph: ChangeGraph,
  { file, reference }: Use,
  oldPath: string,
): Promise<string | undefined> {
  const { head, base } = graph;
  if (changesFileMatching(graph, /(^|\/)\.git(ignore|modules)$/))
    return "the file may now be generated";
  if (foldersAbove(oldPath).some((folder) => head.has(folder.slice(0, -1))))
    return "its folder is now a link or a submodule";
  const built = file.language.family === "script" && BUILT_IMPORT.exec(reference.path[0] ?? "");
  if (built && !mentions(oldPath, built[1] ?? ""))
    return "the build may write the file from another source";
  const name = posix.basename(oldPath);
  const stem = name.replace(/\.[^.]*$/, "");
  const mayBuild = (path: string): boolean =>
    file.language.companions?.has(extensionOf(path)) || GENERATOR_INPUT.test(path);
  const folder = posix.dirname(oldPath);
  const added = head.memo(`added to ${folder}`, () =>
    head.inFolder(folder).filter((path) => !base.has(path)),
  );
  const start = posix.join(folder, `${stem}.`);
  const heir = added.find((path) => path.startsWith(start) && mayBuild(path));
  // An import that spells out the old ending does not reach a companion.
  const isSpelledOut = reference.path[0]?.endsWith(name);
  if (heir && (!isSpelledOut || GENERATOR_INPUT.test(heir))) return `${heir} may stand for it`;
  if (await isIgnoredByGit(head, oldPath)) return "git ignores the file, so it may be generated";
  const writer = findBuildFileNaming(graph, name);
  if (writer) return `${writer} names the file, and may write it now`;
  const isRelative =
    /^@([.=]|crate|super|self)/.test(reference.path[0] ?? "") || file.language.family === "ruby";
  const manifest = file.language.mergesFiles ? BUILD_FILE : MANIFEST;
  const isDeleted = graph.change.file(oldPath)?.change === "deleted";
  return isDeleted && !isRelative && changesFileMatching(graph, manifest)
    ? "it may have moved to a dependency"
    : undefined;
}

/** Finds a build file that gains a path with this base name, which fits no file of the repository. */
function findBuildFileNaming(graph: ChangeGraph, name: string): string | undefined {
  const { head } = graph;
  const endsWith = (path: string, end: string): boolean => `/${path}`.endsWith(`/${end}`);
  const byName = head.memo("paths added to builds", () => {
    const written = changedFilesMatching(graph, BUILD_FILE).flatMap((file) =>
      changedLines(file, "RIGHT")
        .flatMap(({ text }) => text.match(/\w[\w./-]*/g) ?? [])
        .map((path) => ({ path, writer: file.path })),
    );
    return groupBy(written, ({ path }) => path.slice(path.lastIndexOf("/") + 1));
  });
  const fits = (path: string): boolean =>
    head.named(name).some((other) => endsWith(other, path) || endsWith(path, other));
  return byName.get(name)?.find(({ path }) => !fits(path))?.writer;
}

export async function isIgnoredByGit(workspace: Workspace, path: string): Promise<boolean> {
  for (const folder of foldersAbove(path)) {
    const isIgnored = await workspace.memo(`gitignore ${folder}`, async () =>
      matcherOf(await workspace.text(`${folder}.gitignore`)),
    );
    if (isIgnored(path.slice(folder.length))) return true;
  }
  return false;
}

function matcherOf(gitignore = ""): PathMatcher {
  const patterns = gitignore
    .split("\n")
    .flatMap((line) => (/^\s*(#|$)/.test(line) ? [] : line.trim()));
  try {
    return pathMatcher(patterns);
  } catch {
    // Git passes over a malformed pattern, so the file says nothing for sure.
    return () => false;
  }
}
