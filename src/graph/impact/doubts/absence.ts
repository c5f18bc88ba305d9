// Finds reasons why a name that the graph cannot find may exist all the same.

import { posix } from "node:path";
import type { ChangeGraph } from "../../change-graph.ts";
import {
  CALL,
  CONSTRUCTOR,
  type Definition,
  DYNAMIC,
  type Facts,
  FOREIGN,
  referencedName,
  SELF,
  SELF_TYPE,
  UNSEEN,
} from "../../facts.ts";
import { EXTENSION_BLOCK } from "../../languages/csharp-preprocessor.ts";
import { mayTake, withoutReceiver } from "../../signature.ts";
import {
  type CodeSymbol,
  definitionsIn,
  mentions,
  type SourceFile,
  type Use,
} from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import type { Missing } from "../../value.ts";
import { mayBeOfObject } from "../by-name/extension.ts";
import { filesEditing } from "../change-index.ts";
import { lineBefore } from "../changed-symbols.ts";
import { conditionsAround } from "./lines.ts";
import { hasUnexplainedMention } from "./mention.ts";
import { BUILD_FILE, changesFileMatching, GENERATOR_INPUT } from "./moved.ts";
import { isRemovedQuietly, isRetiredQuietly } from "./quiet-removal.ts";
import { doubtAboutRemoval, mayBeInherited, mayBeMisread } from "./removal.ts";
import { doubtAboutScriptMember } from "./script.ts";
import { mayBeStandardMember } from "./standard-member.ts";

/** Matches Rust's `impl<T> Trait for T`. */
const IMPLEMENTED_FOR_ALL = /^impl<(\w+)\b[^{\n]* for \1\b/m;
const OPENS_NAMESPACE = /^(?=\w*BEGIN)\w*NAMESPACE\w*\s*$/m;
const CONDITIONAL_NAMESPACE = /^#el.*\r?\nnamespace /m;
const GENERATED_NAME =
  /^(_|R$|BuildConfig$|Q[A-Z]|Immutable|AutoValue|Dagger|Mock)|(_|_pb2|_pb2_grpc|Grpc|Protos?|OuterClass|Builder|Parser|Lexer|Binding)$/;

/**
 * Returns why a name that was not found may exist, or undefined if it surely does not. `was` is
 * what it meant before the change.
 */
export async function doubtAboutAbsence(
  graph: ChangeGraph,
  use: Use,
  missing: Missing,
  was?: CodeSymbol,
): Promise<string | undefined> {
  const { language } = use.file;
  const name = referencedName(use.reference);
  const isQuiet =
    was && missing.open >= FOREIGN && (await isRemovedQuietly(graph, use, was, missing));
  const isOpen =
    missing.open === DYNAMIC && !isQuiet && !(was && (await isRetiredQuietly(graph, was, missing)));
  // Python's built-in functions are no members of a module or a class.
  const isOwn =
    language.family === "python" && missing.within !== "scope" && !name.startsWith("__");
  const isStandard =
    missing.within === "type"
      ? await mayBeStandardMember(graph.head, use)
      : language.builtins.has(name);
  if (isOpen || (isStandard && !isOwn) || name === CONSTRUCTOR)
    return "it may be provided in a way that the source does not show";
  if (
    missing.open === FOREIGN &&
    !isQuiet &&
    (!was || (await mayBeInherited(graph, use, was, missing)))
  )
    return "it may be inherited from a library";
  if (missing.open === UNSEEN && !was) return "it may come from a macro, a generator or a library";

  const inScript = doubtAboutScriptMember(graph, use, missing);
  if (inScript) return inScript;
  if (missing.searched.some((file) => file.language.generates?.(name, file.text, language)))
    return "an annotation may generate it";
  if (/^\w+$/.test(name) && language.forwardDeclares?.(name, use.file.text))
    return "the file declares it ahead";
  if (was && (await mayBeMisread(graph, was))) return `a part of ${was.file.path} does not parse`;

  const isPolyfill =
    was &&
    [`function_exists('${name}'`, `function_exists("${name}"`, `HAVE_${name.toUpperCase()}`].some(
      (guard) => was.file.text.includes(guard),
    );
  if (isPolyfill) return "it may have stood in for a standard function";
  const wasForSomeBuilds =
    was?.file.language.family === "csharp" &&
    conditionsAround(was.file, was.definition.nameLine).length > 0 &&
    conditionsAround(use.file, use.reference.line).length === 0;
  if (wasForSomeBuilds) return "only some builds had it, so the others get it from elsewhere";

  const touched = filesEditing(graph, "RIGHT", name);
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
  return (
    (was && (await doubtAboutRemoval(graph, use, missing, was))) ??
    doubtFromNamesakes(graph, use, missing)
  );
}

/**
 * Looks for another definition of the same name. Where lookup rests on conventions, that may be the
 * one that is meant.
 */
async function doubtFromNamesakes(
  graph: ChangeGraph,
  use: Use,
  missing: Missing,
): Promise<string | undefined> {
  const { language } = use.file;
  const name = referencedName(use.reference);
  const [first] = use.reference.path;
  const isOnSelf =
    first === SELF || first === SELF_TYPE || (missing.within === "scope" && language.implicitSelf);
  const isSuspect = ({ definition, file, facts }: CodeSymbol): boolean => {
    const isNew = lineBefore(graph.change.file(file.path), definition.nameLine) === undefined;
    // `declare global` and `declare module` add names to other modules.
    if (
      /^["']/.test(definition.container[0] ?? "") ||
      /\.d\.ts$/.test(file.path) ||
      file.text.includes("declare global")
    )
      return true;
    // Each build may put the file in another namespace.
    if (missing.within !== "type" && CONDITIONAL_NAMESPACE.test(file.text)) return true;
    if (missing.within === "type" || definition.isMember) {
      // A subclass, a mixin's host, an extension method or a trait may supply a member.
      return (
        definition.isMember &&
        (language.dynamic
          ? isOnSelf === true ||
            use.reference.path.includes(CALL) ||
            (isNew && isInSubtype(definition, facts, missing)) ||
            definition.container.includes("ClassMethods")
          : (isNew || IMPLEMENTED_FOR_ALL.test(file.text)) &&
            !language.overloads &&
            isInInterface(definition, facts))
      );
    }
    // A namespace that a macro opens is not seen, so the definition may be in any.
    if (language.mergesFiles && OPENS_NAMESPACE.test(file.text)) return true;
    // An exported macro is at its crate's root, wherever it is written.
    if (file.text.includes(`macro_rules! ${name}`)) return true;
    return (
      missing.within === "scope" && language.isSeenUnimported?.(definition, file.text) === true
    );
  };
  const namesakes = await findNamesakes(graph.head, name, language.family);
  const namesake = (await findExtension(graph, use, namesakes)) ?? namesakes.find(isSuspect);
  return namesake && `${namesake.file.path} defines something of that name`;
}

/** Finds, among the definitions of a use's name, one that may be an extension which takes it. */
async function findExtension(
  { head }: ChangeGraph,
  use: Use,
  namesakes: readonly CodeSymbol[],
): Promise<CodeSymbol | undefined> {
  for (const other of namesakes) {
    const { file, facts, definition } = other;
    const isRead = definition.isExtension && facts.errors.length === 0;
    const mayServe = isRead
      ? mayTake(withoutReceiver(other), use) && (await mayBeOfObject(head, use, other))
      : declaresExtension(file, definition.name);
    if (mayServe) return other;
  }
  return undefined;
}

/** Whether a file declares an extension method of this name, as C# or Kotlin writes one. */
export function declaresExtension({ text, language }: SourceFile, name: string): boolean {
  if (language.grammar === "kotlin")
    return new RegExp(`\\b(fun|va[lr]) [^\\n(=]{0,200}\\.${name.replace(/\W/g, ".")}\\b`).test(
      text,
    );
  if (text.search(EXTENSION_BLOCK) >= 0 && language.family === "csharp") return true;
  return new RegExp(`\\b${name.replace(/\W/g, ".")}(<[^(]*>)?\\(\\s*(\\[\\w+\\] )?this `).test(
    text,
  );
}

/** Whether a member's class extends one of the types that lack it. */
function isInSubtype({ container }: Definition, facts: Facts, { types = [] }: Missing): boolean {
  return definitionsIn(facts, container.at(-1) ?? "")
    .flatMap(({ supertypes = [] }) => supertypes)
    .some(({ path }) => types.some(({ definition }) => definition.name === path.at(-1)));
}

function isInInterface({ container }: Definition, facts: Facts): boolean {
  return definitionsIn(facts, container.at(-1) ?? "").some(({ kind }) => kind === "interface");
}

async function mayBeGenerated(
  { head }: ChangeGraph,
  name: string,
  { searched }: Missing,
): Promise<boolean> {
  if (searched.some(({ text }) => /^\/\/go:generate|^import "C"|\binclude!\(/m.test(text)))
    return true;
  const [first] = searched;
  const beside = first?.language.importsFolders ? head.inFolder(posix.dirname(first.path)) : [];
  if (beside.some((path) => GENERATOR_INPUT.test(path))) return true;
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

/** Returns why a class that a namespace of this repository lacks may come from elsewhere. */
export async function doubtAboutOwnNamespace(
  graph: ChangeGraph,
  { file, facts, reference }: Use,
): Promise<string | undefined> {
  if (file.language.grammar === "kotlin") return "a compiler plugin may generate it";
  const name = referencedName(reference);
  const own = facts.definitions.find(({ kind }) => kind === "module");
  const [vendor, product] = own ? [...own.container, own.name] : [];
  const isReversedDomain = /^[a-z]{2,3}$/.test(vendor ?? "");
  if (reference.path[1] !== vendor || (isReversedDomain && reference.path[2] !== product))
    return "a library may share the namespace";
  if (GENERATED_NAME.test(name) || changesFileMatching(graph, BUILD_FILE))
    return "it may be generated, or come from a new dependency";
  const before = await graph.base.filesWith(name);
  return before.length > 0
    ? "other files knew the name before, so a library or a generator may supply it"
    : undefined;
}
