// Finds reasons why a use of a removed field, constant or enum member may work all the same.

import { changedLines, type DiffLine } from "../../../core/change/diff.ts";
import { groupBy } from "../../../core/collections.ts";
import type { ChangeGraph } from "../../change-graph.ts";
import { CLOSED } from "../../facts.ts";
import type { Language } from "../../language.ts";
import { findSupertypes } from "../../lookup/hierarchy.ts";
import { Resolver } from "../../resolver.ts";
import type { CodeSymbol, SourceFile, Use } from "../../source-file.ts";
import type { Missing } from "../../value.ts";
import { linesMentioning } from "../change-index.ts";
import { loadChangesByPath } from "../changed-symbols.ts";
import { isSurelyCalled } from "./called.ts";
import { linesOf } from "./lines.ts";

/** Matches an annotation or an attribute that is not known to write no fields. */
const ANNOTATION =
  /^\s*(@|#?\[)(?!Override|Deprecated|Suppress|Test|Nullable|Obsolete|Fact|property|staticmethod|classmethod|derive|cfg|test|inline|allow|doc|serde|must_use)[A-Za-z]/;
const MACRO = /^\s*([A-Z][A-Z_\d]+\s*(\(|;|$)|#\s*include)/;
/** Matches the code with which an object gets fields that it does not declare. */
const REFLECTION = /\b(__get|setattr|__slots__|const_missing|const_set|Struct\.new)\b/;
const MAX_FILES = 200;

/** Returns why the use may work. It adds to the doubts that hold for any removed name. */
export async function doubtAboutField(
  graph: ChangeGraph,
  use: Use,
  missing: Missing,
  field: CodeSymbol,
): Promise<string | undefined> {
  const { language } = use.file;
  const { name } = field.definition;
  if (language.allowsMissingArguments && !isSurelyCalled(use))
    return "the code may allow for a field that is undefined";
  const line = linesOf(use.file)[use.reference.line - 1] ?? "";
  // In an initializer, a pattern or a `case`, a bare name belongs to another type.
  const isLabel = new RegExp(`\\b${name.replace(/\W/g, ".")}\\s*(=(?!=)|:(?!:)|->)|\\bcase\\b`);
  if (use.reference.path.length === 1 && isLabel.test(line))
    return "the name may belong to another type there";
  // C# often names a property after its type, and lets the name stand for both.
  if (use.reference.path.length === 1 && field.definition.value?.at(-2) === name)
    return "the name may be its type's there";
  if (language.dynamic && /\b(isset|empty)\(|\?\?/.test(line))
    return "the code there only asks whether it exists";
  for (const type of missing.types ?? [])
    if (await hasUnreadBase(graph, type, name)) return "it may be inherited from a library";
  const supplier = missing.searched.find((file) => maySupplyFields(graph, file, language));
  if (supplier) return `${supplier.path} may supply it in a way that the source does not show`;
  const heir = await findHeir(graph, field);
  if (heir) return `it may have moved to ${heir}`;
  return language.dynamic ? doubtFromSetters(graph, use, name) : undefined;
}

/** Whether a file uses reflection, or gains an annotation or a macro that may write a field. */
function maySupplyFields(
  { change, head }: ChangeGraph,
  file: SourceFile,
  language: Language,
): boolean {
  return head.memo(`supplies fields ${language.family} ${file.path}`, () => {
    const changed = change.file(file.path);
    const mayWrite = ({ text }: DiffLine): boolean =>
      ANNOTATION.test(text) || (language.mergesFiles === true && MACRO.test(text));
    const added = changed ? changedLines(changed, "RIGHT") : [];
    return REFLECTION.test(file.text) || added.some(mayWrite);
  });
}

/** Whether a type extends one that cannot be read, and that may have a member of this name. */
async function hasUnreadBase(
  { head }: ChangeGraph,
  type: CodeSymbol,
  name: string,
): Promise<boolean> {
  const { definition, file } = type;
  const supertypes = definition.supertypes?.filter(
    ({ path }) => !file.language.standardBaseLacks?.(path, name),
  );
  const rest = { ...type, definition: { ...definition, supertypes } };
  return (await findSupertypes(new Resolver(head), rest)).open !== CLOSED;
}

/**
 * Finds a file that gains a member of this name. The object may be narrowed to that type, in a way
 * that the graph does not follow.
 */
async function findHeir(graph: ChangeGraph, field: CodeSymbol): Promise<string | undefined> {
  const { name } = field.definition;
  const changes = await loadChangesByPath(graph);
  for (const [{ path }, added] of groupBy(
    linesMentioning(graph, "RIGHT", name),
    ({ file }) => file,
  )) {
    const after = changes.get(path)?.after;
    const isGained = (await after?.source.symbols(after.chunks))?.some(
      ({ definition }) =>
        definition.name === name &&
        !definition.scope &&
        added.some(({ row }) => row.newLine === definition.nameLine),
    );
    if (isGained) return path;
  }
  return undefined;
}

/** Looks for code that sets the field from outside its class, or names it in a string. */
async function doubtFromSetters(
  { head }: ChangeGraph,
  { file }: Use,
  name: string,
): Promise<string | undefined> {
  const paths = await head.filesWith(name, file.language.family);
  if (paths.length > MAX_FILES) return "too many files mention it to rule out that one sets it";
  const word = name.replace(/\W/g, ".");
  const sets = new RegExp(`(\\.|->|::)${word}\\s*(:[^=\\n]{1,80})?=[^=]|["']${word}["']`);
  for (const path of paths)
    if (sets.test((await head.text(path)) ?? "")) return `${path} may set it`;
  return undefined;
}
