// Reads the files of other tools' results that `--import` names.

import { basename, dirname, relative, resolve } from "node:path";
import { Git } from "../../adapters/git/git.ts";
import { findRepository } from "../../adapters/git/repository.ts";
import { readRequired } from "../../adapters/storage/files.ts";
import type { Change } from "../../core/change/change.ts";
import { LIMITS } from "../../core/config/limits.ts";
import { AssayError, messageOf } from "../../core/errors.ts";
import type { ToolRun } from "../../core/formats/tool-runs.ts";
import { decodeText } from "../../core/text/encoding.ts";
import { readOutput } from "../../review/analyzers/formats/read-output.ts";
import type { ToolOutput } from "../../review/analyzers/formats/tool-output.ts";
import { KNOWN_TOOLS, stopIn } from "../../review/analyzers/known-tools.ts";
import { inRepository } from "../../review/analyzers/repository-paths.ts";
import { knownToolIn, toToolName } from "../../review/analyzers/tool-names.ts";
import type { Session } from "../wiring/session.ts";
import type { Imports } from "./other-tools.ts";

export async function readImports(
  session: Session,
  change: Change,
  { files, isInCi }: Imports,
): Promise<ToolRun[]> {
  if (files.length === 0) return [];
  const { cwd, env } = session.host;
  // A patch, or a prepared change, needs no repository.
  const repo = await findRepository(new Git(cwd, env, session.signal)).catch(() => undefined);
  const listing = await change.trees?.head.list();
  const paths = new Set(listing?.keys() ?? change.snapshot.files.map(({ path }) => path));
  const runs: ToolRun[] = [];
  for (const file of files) {
    const outputs = await readImport(session, file).catch((error: unknown): ToolOutput[] => {
      if (!isInCi || !(error instanceof AssayError)) throw error;
      return [{ results: [], failure: error.message }];
    });
    const beside = repo?.root ? `${relative(repo.root, dirname(resolve(cwd, file)))}/` : "";
    const where = {
      root: `${repo?.root ?? cwd}/`,
      folders: [repo?.prefix ?? "", "", beside],
      mayGuess: listing !== undefined,
    };
    for (const { name, results: all, failure } of outputs) {
      const results = inRepository(all, paths, where);
      const [stray] = listing && results.length === 0 ? all : [];
      const given = name || basename(file).replace(/(?<=.)\..*/, "");
      const tool = knownToolIn(given) ?? toToolName(given);
      const reason =
        failure ??
        stopIn(KNOWN_TOOLS.get(tool), results) ??
        (stray &&
          `none of its results is on a file of the repository; the first is on "${stray.path}"`);
      runs.push({
        tool,
        results,
        ...(reason && { shortfall: { reason, gap: true } }),
      });
    }
  }
  return runs;
}

async function readImport({ host, signal }: Session, file: string): Promise<ToolOutput[]> {
  const text = decodeText(
    await readRequired(resolve(host.cwd, file), file, LIMITS.changeBytes, signal),
  );
  try {
    const outputs = readOutput(text);
    if (outputs.length > 0) return outputs;
    throw new Error(text.trim() ? "it has no format that Assay knows" : "it is empty");
  } catch (error) {
    throw new AssayError(
      "input",
      `Cannot import ${file}: ${messageOf(error).split("\n")[0]}.`,
      "Check that the tool has finished, and have it write SARIF, rdjson, Checkstyle or GitLab's code quality format.",
    );
  }
}
