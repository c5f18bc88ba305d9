// Reasons not to report what looks broken. Each is only looked for once there is an alarm.

import { changedLines, contains } from "../../core/diff.ts";
import type { ChangeGraph } from "../change-graph.ts";
import {
  CLOSED,
  CONSTRUCTOR,
  type Definition,
  DYNAMIC,
  type Facts,
  nameOf,
  SELF,
  SELF_TYPE,
  UNSEEN,
} from "../facts.ts";
import { type Callee, misfitOf } from "../signature.ts";
import { definitionsIn, mentions, type SourceFile, type Sym, type Use } from "../source-file.ts";
import { definitionsNamed } from "../uses.ts";
import type { Missing } from "../value.ts";

const COMMENT = /^\s*(\/\/|\/?\*(?!\s*@(method|property))|#(?!\s*define|\[)|"""|''')/;
const EXPECTS_FAILURE =
  /raises|[tT]hrows\b|toThrow|raise_error|ts-expect-error|ts-ignore|type: ignore|expectException|hasattr|respond_to\?|_exists\(|defined\?/;
const NARROWS = /\b(instanceof|isinstance|is_a\?|kind_of\?)/;
/** It lists names, and defines none. */
const EXPORT_LIST = /^__all__ \+?= [[(][^\])]*/gm;
const BUILD_FILE =
  /(^|\/)(pom\.xml|[^/]*\.gradle(\.kts)?|[^/]*\.(csproj|props)|composer\.json|Gemfile|[^/]*\.gemspec|\.gitmodules|CMakeLists\.txt|DEPS)$/;
const GENERATED_NAME =
  /^(_|R$|BuildConfig$|Q[A-Z]|Immutable|AutoValue|Dagger|Mock)|(_|_pb2|_pb2_grpc|Grpc|Protos?|OuterClass|Builder|Parser|Lexer|Binding)$/;

/** Why a use itself may be sound, whatever it refers to. */
export function doubtAboutUse({ file, facts, reference }: Use): string | undefined {
  const { line } = reference;
  if (facts.errors.some((error) => contains(error, { start: line, end: line })))
    return "the code there does not parse";
  const lines = file.text.split("\n");
  const lead = lines.slice(Math.max(0, line - 3), line).join("\n");
  const isChecked = file.language.dynamic
    ? EXPECTS_FAILURE.test(lead)
    : /ts-expect-error|ts-ignore/.test(lead);
  if (isChecked || /@ts-nocheck|^\/\/go:build ignore/m.test(file.text))
    return "the code there seems to expect a failure";
  const nearby = lines.slice(Math.max(0, line - 12), line + 6).join("\n");
  if (
    file.language.dynamic &&
    /\btry\b/.test(nearby) &&
    /except.*(Import|ModuleNotFound|Attribute|Type)Error/.test(nearby)
  )
    return "the code there allows for a failure";
  if (reference.role === "import" && /\btry\b/.test(lead)) return "the import is allowed to fail";
  const [receiver = ""] = reference.path;
  const isNarrowed =
    reference.path.length > 1 &&
    nearby.split("\n").some((text) => NARROWS.test(text) && mentions(text, receiver));
  if (isNarrowed && file.language.hoists) return "the object's type is narrowed there";
  if (/(^|\/)(testdata|_*fixtures?_*|__mocks__)\//i.test(file.path))
    return "the use is in test data";
  const conditions = lines.slice(0, line).filter((text) => /^\s*#\s*(if|endif)/.test(text));
  const isDisabled = /^\s*#\s*if (0|false)\b/.test(conditions.at(-1) ?? "");
  return isDisabled ? "the code there is switched off" : undefined;
}

/** Why a name that was not found may exist all the same. `was` is what it meant before the change. */
export async function doubtAboutAbsence(
  graph: ChangeGraph,
  use: Use,
  missing: Missing,
  was?: Sym,
): Promise<string | undefined> {
  const { language } = use.file;
  const name = nameOf(use.reference);
  if (missing.within === "repository")
    return changes(graph, /(^|\/)\.git(ignore|modules)$/)
      ? "the file may now be generated"
      : undefined;
  if (missing.open === DYNAMIC || language.builtins.has(name) || name === CONSTRUCTOR)
    return "it may be provided in a way that the source does not show";
  if (missing.open === UNSEEN && (!was || was.definition.overrides))
    return "it may come from a macro, a generator or a library";

  const isPolyfill =
    was &&
    [`function_exists('${name}'`, `function_exists("${name}"`, `HAVE_${name.toUpperCase()}`].some(
      (guard) => was.file.text.includes(guard),
    );
  if (isPolyfill) return "it may have stood in for a standard function";

  const touched = graph.change.snapshot.files.filter((file) =>
    changedLines(file, "RIGHT").some(({ text }) => mentions(text, name)),
  );
  const others = await Promise.all(touched.map(({ path }) => graph.head.file(path)));
  const related = [
    ...missing.searched,
    ...others.flatMap((file) => (file?.language.family === language.family ? file : [])),
  ];
  for (const file of new Set(related)) {
    if (await hasUnexplainedMention(file, name))
      return `${file.path} mentions it in a way that may define it`;
  }
  if (!was && (await mayBeGenerated(graph, name, missing))) return "it may be generated";
  const isFoundByName =
    missing.within === "namespace" || (missing.within === "scope" && language.homeOf !== undefined);
  if (
    was &&
    isFoundByName &&
    !was.definition.isMember &&
    !graph.head.has(was.file.path) &&
    changes(graph, BUILD_FILE)
  ) {
    return "it may have moved to a dependency";
  }
  return doubtFromNamesakes(graph, use, missing);
}

/** Where lookup rests on conventions, another definition of the name may be the one that is meant. */
async function doubtFromNamesakes(
  graph: ChangeGraph,
  use: Use,
  missing: Missing,
): Promise<string | undefined> {
  const { language } = use.file;
  const name = nameOf(use.reference);
  const paths = (await graph.head.filesMentioning([name], language.family)).get(name) ?? [];
  const [first] = use.reference.path;
  const isOnSelf =
    first === SELF || first === SELF_TYPE || (missing.within === "scope" && language.implicitSelf);
  const isSuspect = ({ definition, file, facts }: Sym): boolean => {
    const isNew = graph.change
      .file(file.path)
      ?.hunks.some((hunk) =>
        hunk.some((row) => row.mark === "+" && row.newLine === definition.nameLine),
      );
    // `declare global` and `declare module` add names to other modules.
    if (
      /^["']/.test(definition.container[0] ?? "") ||
      /\.d\.ts$/.test(file.path) ||
      file.text.includes("declare global")
    )
      return true;
    if (missing.within === "type" || definition.isMember) {
      // A subclass, a mixin's host, an extension method or a trait may supply a member.
      return (
        definition.isMember &&
        (language.dynamic
          ? isOnSelf === true || definition.container.includes("ClassMethods")
          : isNew === true && !language.overloads && isInInterface(definition, facts))
      );
    }
    // An exported macro is at its crate's root, wherever it is written.
    if (file.text.includes(`macro_rules! ${name}`)) return true;
    return (
      missing.within === "scope" &&
      ((language.family === "c" && !definition.static) || language.family === "csharp")
    );
  };
  const namesakes = await definitionsNamed(graph.head, name, paths.slice(0, 200));
  const extension = namesakes.find(({ file }) =>
    new RegExp(`\\b${name.replace(/\W/g, ".")}(<[^(]*>)?\\(\\s*(\\[\\w+\\] )?this `).test(
      file.text,
    ),
  );
  const namesake = extension ?? namesakes.find(isSuspect);
  return namesake && `${namesake.file.path} defines something of that name`;
}

function isInInterface({ container }: Definition, facts: Facts): boolean {
  return definitionsIn(facts, container.at(-1) ?? "").some(({ kind }) => kind === "interface");
}

/** A name in a string, a macro or a broken piece of a file may be a definition that we cannot read. */
async function hasUnexplainedMention(file: SourceFile, name: string): Promise<boolean> {
  for (const chunk of file.chunksMentioning(name)) {
    const { definitions, references, errors } = await file.factsOf(chunk);
    const explained = new Set([
      ...references
        .filter(({ path }) => path.includes(name) || path[0]?.startsWith("@"))
        .map(({ line }) => line),
      ...definitions
        .filter((definition) => definition.name === name)
        .map(({ nameLine }) => nameLine),
    ]);
    const isUnexplained = (text: string, index: number): boolean => {
      const line = { start: chunk.firstLine + index, end: chunk.firstLine + index };
      if (!mentions(text, name) || COMMENT.test(text)) return false;
      if (errors.some((error) => contains(error, line))) return true;
      return !explained.has(line.start) && mentions(withoutProse(text, file), name);
    };
    if (
      chunk.code
        .replace(EXPORT_LIST, (list) => list.replace(/./g, ""))
        .split("\n")
        .some(isUnexplained)
    )
      return true;
  }
  return false;
}

/** A string that is more than a name is a message. Only dynamic languages define by strings at all. */
function withoutProse(text: string, { language }: SourceFile): string {
  const isName = (literal: string): boolean => (language.dynamic ?? false) && !/\s/.test(literal);
  return text
    .replace(/"(?:[^"\\]|\\.)*"/g, (literal) => (isName(literal) ? literal : ""))
    .replace(/\s\/\/.*/, "");
}

async function mayBeGenerated(
  { head }: ChangeGraph,
  name: string,
  { searched }: Missing,
): Promise<boolean> {
  if (searched.some(({ text }) => /^\/\/go:generate|^import "C"|\binclude!\(/m.test(text)))
    return true;
  if (GENERATED_NAME.test(name) && !searched[0]?.language.split) return true;
  // A package's submodule may be compiled, or written by the build and ignored by git.
  const isPackage = searched.some(({ path }) => path.endsWith("__init__.py"));
  const ignores = isPackage
    ? await Promise.all(head.named(".gitignore").map((path) => head.text(path)))
    : [];
  const isBuilt =
    isPackage &&
    ["pyx", "c", "cpp", "rs", "py.in"].some((ending) => head.named(`${name}.${ending}`).length > 0);
  return isBuilt || ignores.some((text = "") => mentions(text, name));
}

function changes({ change }: ChangeGraph, pattern: RegExp): boolean {
  return change.snapshot.files.some(({ path }) => pattern.test(path));
}

/** Why a new call that fits no overload in sight may reach another function. */
export async function doubtAboutCallee(
  graph: ChangeGraph,
  use: Use,
  { overloads }: Callee,
): Promise<string | undefined> {
  const { language } = use.file;
  const name = nameOf(use.reference);
  const [target] = overloads;
  if (target?.definition.isMember && language.builtins.has(name))
    return "every object has a member of that name";
  const count = use.reference.arguments?.count ?? 0;
  const isImplied = { c: count <= 1, csharp: count === 0 }[language.family];
  if (target?.definition.name === CONSTRUCTOR && isImplied)
    return "the compiler may supply such a constructor";
  if (
    use.file.path.endsWith(".c") &&
    target &&
    /\(\s*\)/.test(target.file.text.split("\n")[target.definition.nameLine - 1] ?? "")
  )
    return "empty brackets leave the parameters open in C";
  for (const file of new Set(overloads.map((overload) => overload.file))) {
    const isBroken = (await file.symbols(file.chunksMentioning(name))).some(
      ({ facts }) => facts.errors.length > 0,
    );
    if (isBroken && (await hasUnexplainedMention(file, name)))
      return `a part of ${file.path} does not parse`;
  }
  // Only where calls are bound late, or by their arguments' types, can a namesake take this one.
  if (
    !language.overloads &&
    !(target?.definition.isMember && (language.dynamic || !language.hoists))
  )
    return undefined;
  const paths = (await graph.head.filesMentioning([name], language.family)).get(name) ?? [];
  const { arguments: given } = use.reference;
  const fits = (symbol: Sym): boolean =>
    [0, 1].some(
      (receiver) =>
        given &&
        !misfitOf(
          { overloads: [symbol], open: CLOSED, passesSelf: false },
          { ...given, count: given.count + receiver },
          language,
        ),
    );
  const namesakes = await definitionsNamed(graph.head, name, paths.slice(0, 200));
  const taker = namesakes.find(
    (symbol) =>
      symbol.definition.kind !== "class" &&
      !overloads.some((o) => o.definition === symbol.definition) &&
      (!symbol.definition.parameters || fits(symbol)),
  );
  return taker && `${taker.file.path} defines something of that name which may take it`;
}
