// Finds reasons why a definition that the change seems to remove may not be missed.

import { posix } from "node:path";
import { changedLines } from "../../../core/change/diff.ts";
import { groupBy } from "../../../core/collections.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { type Definition, type Path, SUPER } from "../../facts.ts";
import type { Language } from "../../language.ts";
import { isImportedGlobally } from "../../languages/csharp-usings.ts";
import { type CodeSymbol, definitionsIn, type Use } from "../../source-file.ts";
import { definitionsNamed, findNamesakes } from "../../uses.ts";
import { type Missing, sameNames } from "../../value.ts";
import { wrapsNamesake } from "../by-name/library.ts";
import { ENOUGH, weightOfName } from "../by-name/name-weight.ts";
import { changedFilesFrom, filesEditing, linesMentioning } from "../change-index.ts";
import { loadFileChanges } from "../changed-symbols.ts";
import { FEW_FILES } from "../likely-files.ts";
import { doubtAboutMovedName } from "./moved.ts";
import { callsInherited, isRetired } from "./retirement.ts";
import { doubtAboutRubyRemoval } from "./ruby.ts";
import { doubtAboutSuppliers } from "./suppliers/all.ts";

/** Returns why something outside the graph may have taken a removed definition's place. */
export async function doubtAboutRemoval(
  graph: ChangeGraph,
  use: Use,
  { within, searched, types = [] }: Missing,
  was: CodeSymbol,
): Promise<string | undefined> {
  const { language } = use.file;
  const { name } = was.definition;
  const assigner = within !== "module" && findAssigner(graph, name, language);
  if (assigner) return `${assigner} assigns something of that name`;
  if (language.ignoresCase && (await isRespelled(graph, was.definition)))
    return "only the case of its name changes";
  const inRuby = await doubtAboutRubyRemoval(graph, was, searched);
  if (inRuby) return inRuby;
  const host = await findUnsoughtHost(graph, was);
  if (host) return `${host} still declares it, where the graph does not seek it`;
  if (within === "namespace" && (await isMovedIntoReach(graph, was)))
    return "its class moves to a namespace that a `global using` may bring";
  const isFoundByName =
    language.homeOf !== undefined || (within === "scope" && was.file.path === use.file.path);
  return (
    (await doubtAboutSuppliers(graph, { use, was, within, files: searched, types })) ??
    (isFoundByName ? doubtAboutMovedName(graph, was) : undefined)
  );
}

/** Whether the change adds a definition of the same kind, whose name differs only in its case. */
async function isRespelled(graph: ChangeGraph, { name, kind }: Definition): Promise<boolean> {
  const added = await graph.head.memo("added names", async () => {
    const definitions = (await loadFileChanges(graph))
      .flatMap(({ symbols }) => symbols)
      .flatMap(({ before, after: [now] }) => (before.length === 0 && now?.definition) || []);
    return groupBy(definitions, (other) => other.name.toLowerCase());
  });
  const isFunction = kind === "function";
  return (added.get(name.toLowerCase()) ?? []).some(
    (other) => other.name !== name && (other.kind === "function") === isFunction,
  );
}

/**
 * Finds a changed file that declares the same name in the same place. The graph seeks a Java class
 * by its file's name, but only a public one must be in such a file. And it reads only a few of the
 * files that reopen a Ruby module.
 */
async function findUnsoughtHost(
  { change, head }: ChangeGraph,
  { file, definition }: CodeSymbol,
): Promise<string | undefined> {
  const { grammar, reopensTypes } = file.language;
  if (grammar !== "java" && !reopensTypes) return undefined;
  const { name, container } = definition;
  const namesakes = await head.memo(`changed namesakes ${name} ${file.path}`, async () => {
    const mentioning = await head.filesWith(name, file.language.family);
    const paths = mentioning.filter(
      (path) => (reopensTypes || path !== file.path) && change.file(path),
    );
    return definitionsNamed(head, name, paths);
  });
  return namesakes.find(
    (other) =>
      (reopensTypes
        ? other.definition.static !== !definition.static
        : other.definition.kind === definition.kind) &&
      sameNames(other.definition.container, container),
  )?.file.path;
}

/** Whether a C# member's class is now in a namespace that some projects import for all their files. */
async function isMovedIntoReach(
  { head }: ChangeGraph,
  { file, definition }: CodeSymbol,
): Promise<boolean> {
  if (file.language.family !== "csharp" || !definition.isMember) return false;
  for (const other of await findNamesakes(head, definition.name, "csharp")) {
    const { container } = other.definition;
    const isOfClass = container.at(-1) === definition.container.at(-1);
    if (isOfClass && (await isImportedGlobally(head, container.slice(0, -1).join("."))))
      return true;
  }
  return false;
}

/** Finds a file that gains a line such as `window.name = …` or `Type.prototype.name = …`. */
function findAssigner(graph: ChangeGraph, name: string, language: Language): string | undefined {
  const assigns = (text: string): boolean =>
    /^\s*(?!(?:this|self)\.)([\w$.]+)\.([\w$]+) *=[^=]/.exec(text)?.[2] === name;
  if (!language.hoists) return undefined;
  return graph.head.memo(
    `assigner ${language.family} ${name}`,
    () =>
      linesMentioning(graph, "RIGHT", name).find(
        ({ file, row }) =>
          graph.head.languageOf(file.path)?.family === language.family && assigns(row.text),
      )?.file.path,
  );
}

/**
 * Whether a removed method may have overridden a library's. It did not if it is retired, or if it
 * had a long name in a mixin with no base of its own, and passed nothing on.
 */
export async function mayBeInherited(
  graph: ChangeGraph,
  { file, reference }: Use,
  was: CodeSymbol,
  missing: Missing,
): Promise<boolean> {
  const { name, container } = was.definition;
  const [holder] = definitionsIn(was.facts, container.at(-1) ?? "");
  const isOwn = holder?.supertypes?.length === 0 && (name.match(/_|[A-Z]/g)?.length ?? 0) > 1;
  const mayBeOverride = callsInherited(was) || wrapsNamesake(was);
  if (basesAreKnownToLack(missing, name) || (isOwn && !mayBeOverride)) return false;
  // A long name that many files keep is not meant to go, even if the change drops a few uses.
  const isLong = weightOfName(name) >= ENOUGH;
  if (isLong && (await graph.head.filesWith(name, file.language.family)).length > FEW_FILES)
    return true;
  // Whoever drops an override also drops calls of it through `super`, which were needed only for it.
  return reference.path[0] === SUPER || !(await isRetired(graph, was));
}

/** Whether each supertype was either read, or is a standard one that has no such member. */
export function basesAreKnownToLack({ types = [] }: Missing, name: string): boolean {
  // A PHP object gets nothing from its interfaces' bases. In Go or TypeScript it can.
  const [own] = types;
  const isPhpClass =
    own?.file.language.family === "php" &&
    own.definition.kind === "class" &&
    !own.definition.abstract;
  return types.every(({ definition, file }) =>
    (definition.supertypes ?? []).every(
      ({ path, contract }) =>
        (contract && !file.language.contractsBringCode) ||
        (isPhpClass && definition.kind === "interface") ||
        file.language.standardBaseLacks?.(path, name) ||
        types.some((type) => type.definition !== definition && isNamedBy(path, type)),
    ),
  );
}

/** Whether a supertype's path names this type, by itself or after the name of its file or its container. */
function isNamedBy(path: Path, { file, definition }: CodeSymbol): boolean {
  const qualifier = path.at(-2);
  const homes = [definition.container.at(-1), posix.parse(file.path).name];
  return definition.name === path.at(-1) && (qualifier === undefined || homes.includes(qualifier));
}

/**
 * Whether the parser may have misread the definition's file at either end. An error can take a
 * class's head away, make a local look like a global, or make a new definition look like a use.
 */
export function mayBeMisread(graph: ChangeGraph, was: CodeSymbol): Promise<boolean> {
  const { name, nameLine } = was.definition;
  return graph.head.memo(`misread ${name} ${nameLine} ${was.file.path}`, () =>
    findMisreading(graph, was),
  );
}

async function findMisreading(graph: ChangeGraph, was: CodeSymbol): Promise<boolean> {
  const { head } = graph;
  const { name, nameLine } = was.definition;
  const [changed] = changedFilesFrom(graph, was.file.path);
  const path = changed?.path ?? was.file.path;
  const now = await head.file(path);
  const namesakes = await definitionsNamed(head, name, [path]);
  if (namesakes.some(({ facts }) => facts.errors.length > 0)) return true;
  if (!changed || !now) return false;
  const parsed = await Promise.all(now.chunksMentioning(name).map((chunk) => now.factsOf(chunk)));
  if (![was.facts, ...parsed].some(({ errors }) => errors.length > 0)) return false;
  const isKept = !changedLines(changed, "LEFT").some((row) => row.oldLine === nameLine);
  return isKept || filesEditing(graph, "RIGHT", name).includes(changed);
}
