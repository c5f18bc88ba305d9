// Finds what a change adds that may give a Ruby class its removed method back.

import type { ChangeGraph } from "../../change-graph.ts";
import type { CodeSymbol, SourceFile } from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import { symbolKey } from "../../value.ts";
import { gainsDeclaration } from "./declarations.ts";
import { linesOf } from "./lines.ts";
import { isRetired } from "./retirement.ts";

/** Matches the symbols, keys and lists of words from which a macro makes names. */
const MACRO_WORDS = /(?<!:):\w+|\b[a-z]\w*:(?!:)|%[wi][[(].*|^\s*[a-z_]\w*,?\s*$/g;
/** Matches code that gives a class a method for each of its objects' methods. */
const FORWARDS_TO_OBJECT = /\bmethod_added\b|instance_methods\b.*\.each\b/;
const MIXES_IN = "(include|prepend|extend)[(, ]+(::)?[A-Z][A-Za-z0-9_:]*";

/** Returns why the method may live on. `searched` are the files of the type that lacks it. */
export async function doubtAboutRubyHeir(
  graph: ChangeGraph,
  was: CodeSymbol,
  searched: readonly SourceFile[],
): Promise<string | undefined> {
  const { name } = was.definition;
  const heir = await graph.head.memo(`heir ${symbolKey(was)}`, () => findHeir(graph, was));
  if (heir) return `${heir.file.path} may add it to the class`;
  const isStatic = was.definition.static === true;
  if (isStatic && searched.some(({ text }) => FORWARDS_TO_OBJECT.test(text)))
    return "the class may pass the call on to an object";
  const isMade = await gainsDeclaration(graph, searched, (line) => givesPartOf(line, name));
  return isMade && !(await isRetired(graph, was)) ? "a macro may make it now" : undefined;
}

/** Whether a line hands over a word with which the name begins or ends, as `flag :quiet` does for `quiet?`. */
function givesPartOf(line: string, name: string): boolean {
  const whole = `_${name.replace(/[?!=]$/, "")}_`;
  const words = line.match(MACRO_WORDS)?.join(" ").match(/\w+/g) ?? [];
  return words.some((word) => whole.startsWith(`_${word}_`) || whole.endsWith(`_${word}_`));
}

/** Finds a method of the same name, in a place from which it may reach the class. */
async function findHeir(graph: ChangeGraph, was: CodeSymbol): Promise<CodeSymbol | undefined> {
  const { change, head } = graph;
  const { name } = was.definition;
  const { family } = was.file.language;
  const namesakes = [...(await findNamesakes(head, name, family))];
  // A method in a block is no namesake, and counts only in a changed file.
  for (const path of await head.filesWith(name, family)) {
    const symbols = (change.file(path) && (await (await head.file(path))?.symbols())) || [];
    namesakes.push(...symbols.filter(({ definition: d }) => d.scope && d.name === name));
  }
  for (const symbol of namesakes)
    if (symbol.definition.kind === "function" && (await mayJoin(graph, symbol, was))) return symbol;
  return undefined;
}

/**
 * Whether a method may belong to the class of another, although it stands elsewhere: in a block such
 * as `class_eval`'s, after `def Cart.`, in a module that is mixed in somewhere, or under an alias.
 */
async function mayJoin(
  { head }: ChangeGraph,
  method: CodeSymbol,
  was: CodeSymbol,
): Promise<boolean> {
  const { container, scope, nameLine } = method.definition;
  if (scope || /\bdef [A-Z]/.test(linesOf(method.file)[nameLine - 1] ?? "")) return true;
  const [home = "", old = ""] = [container.at(-1), was.definition.container.at(-1)];
  const { family } = was.file.language;
  const isMixedIn = (await head.filesDeclaring(home, MIXES_IN, family)).length > 0;
  const isForHost = !method.definition.static || /^\s*class_methods\b/m.test(method.file.text);
  if (isMixedIn && isForHost) return true;
  const isAlias = async (name: string, of: string): Promise<boolean> =>
    name !== "" &&
    (await findNamesakes(head, name, family)).some(
      ({ definition: { kind, value } }) => kind === "variable" && value?.at(-1) === of,
    );
  return (await isAlias(home, old)) || isAlias(old, home);
}
