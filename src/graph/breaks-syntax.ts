// Checks that an edit leaves a file parsable.

import type { GraphResources } from "../core/ports/graph-resources.ts";
import { extensionOf } from "../core/text/paths.ts";
import { findSyntaxProblem } from "../core/text/syntax.ts";
import { LANGUAGES } from "./languages/all.ts";
import { parseChunk } from "./parser.ts";
import { chunksNotIn } from "./source-file.ts";

/**
 * Whether an edit brings a syntax error into source code. Errors that the grammar saw before it do
 * not count.
 */
async function breaksParse(
  path: string,
  before: string,
  after: string,
  resources: GraphResources,
): Promise<boolean> {
  const language = LANGUAGES.find(({ extensions }) => extensions.includes(extensionOf(path)));
  if (!language) return false;
  const [old = [], now = []] = [before, after].map(
    (code) => language.split?.(code) ?? [{ firstLine: 1, code }],
  );
  const errorsIn = async (chunks: typeof old, others: typeof old): Promise<number> => {
    const facts = await Promise.all(
      chunksNotIn(chunks, others).map((chunk) => parseChunk(language, chunk, resources)),
    );
    return facts.flatMap(({ errors }) => errors).length;
  };
  return (await errorsIn(now, old)) > (await errorsIn(old, now));
}

/** Whether a grammar reads all of a file with this name. */
export function canParse(path: string): boolean {
  return LANGUAGES.some(
    ({ extensions, hasMarkup }) => !hasMarkup && extensions.includes(extensionOf(path)),
  );
}

/** Whether an edit brings a syntax error into source code, JSON, YAML or TOML. */
export async function breaksSyntax(
  path: string,
  before: string,
  after: string,
  resources: GraphResources,
): Promise<boolean> {
  const breaksData =
    findSyntaxProblem(path, after) !== undefined && findSyntaxProblem(path, before) === undefined;
  return breaksData || breaksParse(path, before, after, resources);
}
