// Finds the definitions that a user or a model means by a symbol's name.

import { isSource, isTest } from "../core/change/file-kinds.ts";
import { groupBy } from "../core/collections.ts";
import type { ChangeGraph } from "./change-graph.ts";
import { CONSTRUCTOR, type Definition, qualifiedName, RESULT } from "./facts.ts";
import { type CodeSymbol, mentions } from "./source-file.ts";
import { definitionsNamed } from "./uses.ts";
import { symbolKey } from "./value.ts";

const MAX_DEFINING_FILES = 150;

interface SymbolMatches {
  name: string;
  /** The parts and overloads of each thing that has the name. */
  things: CodeSymbol[][];
  /** Files that mention it, in languages that the graph cannot read. */
  textual: string[];
  cut: boolean;
}

/** Finds a symbol that is written as `path#qualified.name`, `Class.method` or a bare name. */
export async function findSymbol(
  { change, head }: ChangeGraph,
  symbol: string,
): Promise<SymbolMatches> {
  const hash = symbol.lastIndexOf("#");
  const path = hash > 0 ? await change.resolve(symbol.slice(0, hash)) : undefined;
  const names = (path ? symbol.slice(hash + 1) : symbol)
    .replaceAll(`.${RESULT}`, "")
    .replaceAll("().", ".")
    .replace(/\(.*/s, "")
    .split(/\.|::|->|#|\\/)
    .filter(Boolean);
  const name = names.at(-1) ?? "";
  const word = name === CONSTRUCTOR ? (names.at(-2) ?? "") : name;
  const all = path
    ? [path]
    : ((await head.filesMentioning([word.replace(/[?!]$/, "")])).values().next().value ?? []);
  const paths = all.filter((file) => !change.isIgnored(file));
  const owner = names.at(-2);
  const isLikely = async (file: string): Promise<boolean> =>
    !owner || mentions((await head.file(file))?.text ?? "", owner);
  const readable: string[] = [];
  for (const file of paths.filter((file) => head.languageOf(file)))
    if (await isLikely(file)) readable.push(file);
  const found = await definitionsNamed(
    head,
    name,
    readable.sort((a, b) => Number(isTest(a)) - Number(isTest(b))).slice(0, MAX_DEFINING_FILES),
  );
  const suffixed = found.filter(({ definition }) =>
    `.${writtenName(definition)}`.endsWith(`.${names.join(".")}`),
  );
  const exact = suffixed.filter(({ definition }) => writtenName(definition) === names.join("."));
  const things = [...groupBy(path && exact.length > 0 ? exact : suffixed, symbolKey).values()];
  return {
    name: word,
    things: things.sort(
      (a, b) => Number(a[0]?.definition.isMember) - Number(b[0]?.definition.isMember),
    ),
    textual: paths.filter(
      (file) => (head.languageOf(file)?.hasMarkup ?? !head.languageOf(file)) && isSource(file),
    ),
    cut: readable.length > MAX_DEFINING_FILES,
  };
}

/** A member of what a function returns is asked for by the function's name, as in `openCart.add`. */
function writtenName(definition: Definition): string {
  return qualifiedName(definition).replaceAll(`.${RESULT}`, "");
}
