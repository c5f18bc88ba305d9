// Finds signs that a file is never compiled with the changed code, so that nothing in it can break.

import { posix } from "node:path";
import { foldersAbove, pathMatcher } from "../../../core/text/paths.ts";
import { projectOf } from "../../languages/csharp-usings.ts";
import { isLeftOut } from "../../languages/rust-modules.ts";
import { mentions } from "../../source-file.ts";
import type { Workspace } from "../../workspace.ts";
import { BUILD_FILE } from "./moved.ts";

export const COMPILED_FILE = /\.(c|cc|cpp|cxx)$/;
/** Matches further files that list sources. */
const OTHER_BUILD = /\.(ninja|gypi?|vcx?proj|pro)$|(^|\/)(SConstruct|SConscript|configure\.py)$/;
/** Matches the ways in which a build takes files without naming them. */
const TAKES_UNNAMED = /\*\.c|\b(glob|glob_recurse|wildcard|aux_source_directory)\b/i;
const XML_COMMENT = /<!--.*?(-->|$)/gs;

/** Returns why the file at `path` may not be built with the `changed` one. */
export async function doubtAboutBuild(
  head: Workspace,
  path: string,
  changed: string,
): Promise<string | undefined> {
  if (/\.(java|kt)$/.test(path))
    return (await doubtAboutGradleBuild(head, path, changed)) ?? doubtAboutMavenModule(head, path);
  if (path.endsWith(".rs")) return doubtAboutModule(head, path);
  return path.endsWith(".cs")
    ? ((await doubtAboutRemovedFile(head, path)) ?? doubtAboutProject(head, path, changed))
    : doubtAboutUnbuiltFile(head, path);
}

/**
 * A folder with Gradle settings of its own is a build apart, unless one of the two includes another.
 * And a project that the settings comment out is not built at all.
 */
async function doubtAboutGradleBuild(
  head: Workspace,
  path: string,
  changed: string,
): Promise<string | undefined> {
  const settingsOf = (file: string): string | undefined =>
    foldersAbove(file)
      .flatMap((folder) => [`${folder}settings.gradle`, `${folder}settings.gradle.kts`])
      .findLast((candidate) => head.has(candidate));
  const [own, other] = [settingsOf(path), settingsOf(changed)];
  if (!own) return undefined;
  if (own === other)
    return (await isCommentedOut(head, own, path)) ? `${own} leaves its project out` : undefined;
  const [ownText = "", otherText = ""] = await Promise.all([
    head.text(own),
    other && head.text(other),
  ]);
  const isLinked =
    /includeBuild|projectDir/.test(ownText) ||
    otherText.includes(posix.basename(posix.dirname(own)));
  return isLinked ? undefined : `${own} makes it a build apart, which may take a published release`;
}

async function isCommentedOut(head: Workspace, settings: string, path: string): Promise<boolean> {
  const project = foldersAbove(path).findLast(
    (folder) => head.has(`${folder}build.gradle`) || head.has(`${folder}build.gradle.kts`),
  );
  const name = posix.basename(project ?? "");
  const lines = ((await head.text(settings)) ?? "")
    .split("\n")
    .filter((line) => name && line.split(/["':/]/).includes(name));
  return lines.length > 0 && lines.every((line) => /^\s*\/\//.test(line));
}

/** A module that a `pom.xml` above it lists only in a comment is not built. */
async function doubtAboutMavenModule(head: Workspace, path: string): Promise<string | undefined> {
  for (const folder of foldersAbove(path)) {
    const text = (await head.text(`${folder}pom.xml`)) ?? "";
    const isListedIn = (xml: string): boolean =>
      [...xml.matchAll(/<module>([^<]+)</g)].some(([, name]) =>
        path.startsWith(posix.join(folder, `${name}/`)),
      );
    if (isListedIn(text) && !isListedIn(text.replace(XML_COMMENT, "")))
      return `${folder}pom.xml leaves its module out`;
  }
  return undefined;
}

function doubtAboutModule(head: Workspace, path: string): Promise<string | undefined> {
  return head.memo(`unbuilt ${path}`, async () =>
    (await isLeftOut({ workspace: head, path, container: [] }))
      ? `no module declares ${path}`
      : undefined,
  );
}

/** A C# project may take a file out of every build, with a `Compile Remove` that has no condition. */
async function doubtAboutRemovedFile(head: Workspace, path: string): Promise<string | undefined> {
  const project = projectOf(head, path);
  if (!project) return undefined;
  const text = ((await head.text(project)) ?? "").replace(XML_COMMENT, "");
  const patterns = text
    .split("</ItemGroup>")
    .filter((group) => !/<(ItemGroup|Compile) [^>]*Condition=/.test(group))
    .flatMap((group) => [...group.matchAll(/<Compile Remove="([\w./\\*; -]{1,2000})"/g)])
    .flatMap(([, list = ""]) => list.split(/; */))
    .flatMap((pattern) => (/^\w/.test(pattern) ? `/${pattern}` : []));
  return pathMatcher(patterns)(posix.relative(posix.dirname(project), path))
    ? `${project} leaves the file out`
    : undefined;
}

/** A C# project that refers to packages alone, as a sample often does, is built with a published release. */
async function doubtAboutProject(
  head: Workspace,
  path: string,
  changed: string,
): Promise<string | undefined> {
  const project = projectOf(head, path);
  if (!project || project === projectOf(head, changed)) return undefined;
  const text = (await head.text(project)) ?? "";
  return text.includes("<PackageReference") &&
    !/<ProjectReference|<(Compile|Import) [^>]*\.\./.test(text)
    ? `${project} takes published packages, and no project of this repository`
    : undefined;
}

/** Returns a doubt if the builds in and above a file's folder list its neighbours by name, and not the file. */
function doubtAboutUnbuiltFile(head: Workspace, path: string): Promise<string | undefined> {
  return head.memo(`unbuilt ${path}`, async () => {
    if (!COMPILED_FILE.test(path)) return undefined;
    const builds = await Promise.all(
      foldersAbove(path).map((folder) => buildTextIn(head, posix.dirname(`${folder}.`))),
    );
    const stemOf = (source: string): string => posix.parse(source).name;
    if (builds.some((text) => mentions(text, stemOf(path)))) return undefined;
    const neighbours = head
      .inFolder(posix.dirname(path))
      .filter((other) => COMPILED_FILE.test(other));
    const listing = builds.filter((text) =>
      neighbours.some((other) =>
        [".c", ".o"].some((ending) => text.includes(stemOf(other) + ending)),
      ),
    );
    return listing.length > 0 && !listing.some((text) => TAKES_UNNAMED.test(text))
      ? `the build does not seem to compile ${path}`
      : undefined;
  });
}

/** Joins the text of the build files that are directly in a folder. */
async function buildTextIn(head: Workspace, folder: string): Promise<string> {
  const paths = head
    .inFolder(folder)
    .filter((path) => BUILD_FILE.test(path) || OTHER_BUILD.test(path));
  return (await Promise.all(paths.map((path) => head.text(path)))).join("\n");
}
