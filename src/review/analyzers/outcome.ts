// Reads what an analyzer has printed, and decides whether it has looked at all of the code.

import type { Change } from "../../core/change/change.ts";
import { commandsFor } from "../../core/config/folder-settings.ts";
import { messageOf } from "../../core/errors.ts";
import type { ToolResult } from "../../core/formats/tool-runs.ts";
import type { CommandResult } from "../../core/ports/sandbox.ts";
import type { SecretScanner } from "../../core/text/secrets.ts";
import { errorLines } from "../build/excerpt.ts";
import { type Analyzer, usualTool } from "./analyzers.ts";
import { readLines } from "./formats/lines.ts";
import { readOutput } from "./formats/read-output.ts";
import type { ToolOutput } from "./formats/tool-output.ts";
import { says, stopIn } from "./known-tools.ts";
import { inRepository } from "./repository-paths.ts";

export interface Outcome {
  results: ToolResult[];
  /** Why it may have missed something. */
  failure?: string;
  /** Set if it has read every file in spite of that. */
  isWhole?: boolean;
}

/** A shell ends with this code, or a higher one, if a command could not start or was killed. */
const COULD_NOT_RUN = 126;
const MAX_QUOTED_LINES = 3;

export async function outcomeOf(
  analyzer: Analyzer,
  execution: CommandResult,
  files: ReadonlySet<string>,
  { scanner, snapshot }: Change,
): Promise<Outcome> {
  const { known, folder } = analyzer;
  const { end, code } = execution;
  const failed = (): Promise<string> => failureOf("it", execution, scanner);
  if (end === "missing" || end === "stopped") return { results: [], failure: await failed() };

  let outputs: ToolOutput[];
  try {
    outputs = outputsOf(analyzer, execution);
  } catch (error) {
    const unreadable = `its output cannot be read: ${messageOf(error)}`;
    return { results: [], failure: end === "failed" ? await failed() : unreadable };
  }
  const all = outputs.flatMap(({ results }) => results);
  // After a set-up, a package that is missing is a defect like any other.
  const [setup] = commandsFor("setup", snapshot.policy, [analyzer.folder]);
  const lacksDependency = setup?.script ? undefined : known?.lacksDependency;
  const results = inRepository(
    all.filter((result) => !says(lacksDependency, result)),
    files,
    { root: undefined, folders: [folder, ""], mayGuess: true },
  );
  const stop = stopIn(known, all);
  const lack = all.find((result) => says(lacksDependency, result));
  const isUsualEnd =
    code !== undefined && (usualTool(analyzer)?.exitCodes.includes(code) ?? code < COULD_NOT_RUN);
  if (lack) {
    const failure = `a dependency may not be installed, which \`fix.setup\` is for: ${lack.message}`;
    return { results, failure, isWhole: isUsualEnd && !stop };
  }
  const own = outputs.find(({ failure }) => failure)?.failure;
  // What it printed on standard error mostly says more than its own account does.
  if (own && !execution.output.trim()) return { results, failure: `it failed: ${own}` };
  if (own || !isUsualEnd) return { results, failure: await failed() };
  // Most tools fail if they have found something. One that fails with nothing to show has not run.
  if (end === "failed" && results.length === 0)
    return {
      results,
      failure: await failureOf("it printed no result that Assay can read, and", execution, scanner),
    };
  return { results, ...(stop && { failure: stop }) };
}

/** Says how a command failed, with the first lines of its complaint. */
export async function failureOf(
  subject: string,
  { end, output, stdout = "", note }: CommandResult,
  scanner: SecretScanner,
): Promise<string> {
  const lines = await errorLines(
    output.trim() || stdout.slice(0, stdout.lastIndexOf("\n", 10_000) + 1),
    scanner,
  );
  const complaint = lines.slice(0, MAX_QUOTED_LINES).join(" ");
  return [`${subject} failed.`, end !== "stopped" && complaint, note].filter(Boolean).join(" ");
}

function outputsOf(analyzer: Analyzer, { stdout = "", output }: CommandResult): ToolOutput[] {
  const outputs = (usualTool(analyzer)?.read ?? readOutput)(stdout);
  // Compilers print their errors on standard error.
  return outputs.length > 0 ? outputs : [{ results: readLines(output) }];
}
