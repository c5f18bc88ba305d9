// Chooses, among the files that mention what a change alters, those that are likely to use it.

import { posix } from "node:path";
import { groupBy, unique } from "../../core/collections.ts";
import type { CodeSymbol } from "../source-file.ts";
import { moduleWord, nameInCode, searchTermsOf } from "../uses.ts";
import type { Workspace } from "../workspace.ts";

type FilesByWord = ReadonlyMap<string, string[]>;

/** A name that more files hold is a common one. */
export const FEW_FILES = 12;

/**
 * Returns the likely files, term by term. `mentions` has the files that hold each term, and
 * `symbols` are the changed ones. All files are likely for a term that few hold.
 */
export async function findLikelyFiles(
  head: Workspace,
  terms: readonly string[],
  mentions: FilesByWord,
  symbols: readonly CodeSymbol[],
): Promise<string[]> {
  const common = symbols.filter(
    ({ definition }) => (mentions.get(nameInCode(definition))?.length ?? 0) > FEW_FILES,
  );
  const hints = await head.filesMentioning(common.filter(isNarrowed).flatMap(hintsOf));
  const byName = groupBy(common, ({ definition }) => nameInCode(definition));
  return terms.flatMap((term) => {
    const [paths = [], namesakes] = [mentions.get(term), byName.get(term)];
    return namesakes ? narrow(paths, namesakes, hints) : paths;
  });
}

/** Whether a user most likely names the symbol's type or module too: for a member, or where imports name the package. */
function isNarrowed({ file, definition }: CodeSymbol): boolean {
  return definition.isMember || file.language.importsFolders === true;
}

function hintsOf(symbol: CodeSymbol): string[] {
  return [searchTermsOf(symbol)[1], moduleWord(symbol.file.path)];
}

/**
 * Narrows the files that mention a common name, which mostly means something else. The likely files
 * are those beside a symbol of that name, and those that also name its type or module.
 */
function narrow(paths: string[], namesakes: CodeSymbol[], hints: FilesByWord): string[] {
  const ranks = new Map(paths.map((path, index) => [path, index]));
  const byFolder = groupBy(paths, (path) => posix.dirname(path));
  // Many symbols share a folder or a hint, whose files are then gone through once.
  const seen = new Set<string[]>();
  return namesakes.flatMap((symbol) => {
    const lists = isNarrowed(symbol)
      ? [byFolder.get(posix.dirname(symbol.file.path)), ...hintsOf(symbol).map((h) => hints.get(h))]
      : [paths];
    const fresh = lists.flatMap((list) => (list && !seen.has(list) && seen.add(list) ? list : []));
    return unique(fresh)
      .filter((path) => ranks.has(path))
      .sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
  });
}
