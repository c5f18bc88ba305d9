// Finds reasons why a name that the graph cannot find may exist all the same.

import { posix } from "node:path";
import type { ChangeGraph } from "../../change-graph.ts";
import { CONSTRUCTOR, DYNAMIC, FOREIGN, referencedName, UNSEEN } from "../../facts.ts";
import { type CodeSymbol, mentions, type Use } from "../../source-file.ts";
import type { Missing } from "../../value.ts";
import { filesEditing } from "../change-index.ts";
import { isForOtherBuilds, linesOf } from "./lines.ts";
import { hasUnexplainedMention } from "./mention.ts";
import { BUILD_FILE, changesFileMatching, GENERATOR_INPUT } from "./moved.ts";
import { doubtFromNamesakes } from "./namesakes.ts";
import { isRemovedQuietly, isRetiredQuietly } from "./quiet-removal.ts";
import { doubtAboutRemoval, mayBeInherited, mayBeMisread } from "./removal.ts";
import { doubtAboutBuiltExport, doubtAboutScriptMember } from "./script.ts";
import { mayBeStandardMember } from "./standard-member.ts";

/** Matches a test that Ruby or Python lacks a name, with that name. */
const ASKS_IF_ABSENT =
  /(?:\bunless |!|\bnot )[\w:.]*(?:defined\?|respond_to\?|hasattr\([\w.]+,)[( :"']+(?:\w+::)*(\w+[?!]?)/;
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

  if (was && isPolyfill(was, name)) return "it may have stood in for a standard one";
  if (was && isForOtherBuilds(was, use))
    return "only some builds had it, so the others get it from elsewhere";

  const touched = filesEditing(graph, "RIGHT", name);
  const others = await Promise.all(touched.map(({ path }) => graph.head.file(path)));
  const related = [
    ...missing.searched,
    ...others.flatMap((file) => (file?.language.family === language.family ? file : [])),
  ];
  for (const file of new Set(related)) {
    if (await hasUnexplainedMention(file, name, others.includes(file)))
      return `${file.path} mentions it in a way that may define it`;
  }
  if (!was && (await mayMeanItsClass(use, missing)))
    return "the package may give the class in its module's place";
  if (!was && (await mayBeGenerated(graph, name, missing))) return "it may be generated";
  return (
    (await (was
      ? doubtAboutRemoval(graph, use, missing, was)
      : doubtAboutBuiltExport(graph, use, missing))) ?? doubtFromNamesakes(graph, use, missing)
  );
}

/** Whether a definition's file made it only where the platform lacked it. */
function isPolyfill({ file, definition }: CodeSymbol, name: string): boolean {
  const guards = [
    `function_exists('${name}'`,
    `function_exists("${name}"`,
    `HAVE_${name.toUpperCase()}`,
  ];
  const lead = linesOf(file).slice(Math.max(0, definition.nameLine - 4), definition.lines.end);
  return (
    guards.some((guard) => file.text.includes(guard)) ||
    lead.some((line) => ASKS_IF_ABSENT.exec(line)?.[1] === name)
  );
}

/** Whether a Python module has a class of its own name, which a package often puts in the module's place. */
async function mayMeanItsClass(
  { file, reference }: Use,
  { within, searched: [module] }: Missing,
): Promise<boolean> {
  if (file.language.family !== "python" || within !== "module" || reference.role === "import")
    return false;
  const namesakes = (await module?.declared(reference.path.at(-2) ?? "")) ?? [];
  return namesakes.some(({ definition }) => definition.kind === "class");
}

async function mayBeGenerated(
  { head }: ChangeGraph,
  name: string,
  { searched }: Missing,
): Promise<boolean> {
  if (searched.some(({ text }) => /^\/\/go:generate|^import "C"|\binclude!\(/m.test(text)))
    return true;
  if (searched.some(({ text }) => isNamedAfterDerivingType(name, text))) return true;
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

/** Whether Rust has a type with attributes whose name begins this one. A derive may make `CartKind` beside `Cart`. */
function isNamedAfterDerivingType(name: string, text: string): boolean {
  const types = text.matchAll(/\]\s{1,80}(?:pub\S* )?(?:struct|enum|trait) (\w+)/g);
  return [...types].some(([, type = name]) => name.startsWith(type));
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
