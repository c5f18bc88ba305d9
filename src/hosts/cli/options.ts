import { type Command, InvalidArgumentError, Option } from "commander";
import { EFFORTS, FORMATS, type Format, PRESETS } from "../../core/choices.ts";
import { SEVERITIES, type Severity, toSeverity } from "../../core/severity.ts";

export interface ChangeOptions {
  base?: string;
  staged?: boolean;
  commit?: string;
  patch?: string;
  preset?: (typeof PRESETS)[number];
  effort?: (typeof EFFORTS)[number];
  config?: string;
}

export interface ModelOptions {
  /** False for `--no-model`. */
  model?: string[] | false;
  tokenBudget?: number;
  maxCost?: number;
  contextWindow?: number;
  concurrency?: number;
}

export interface OutputOptions {
  format: Format;
  failOn?: Severity;
}

export function withChangeOptions(command: Command): Command {
  return command
    .argument("[range]", "A..B: what B adds since its merge base with A")
    .optionsGroup("What to review:")
    .addOption(
      new Option("--base <ref>", "the branch to compare with, if not the default one").conflicts([
        "commit",
        "patch",
      ]),
    )
    .addOption(new Option("--staged", "the index").conflicts(["commit", "patch"]))
    .addOption(new Option("--commit <rev>", "one commit").conflicts("patch"))
    .option("--patch <file>", "a diff, with no repository; - reads standard input")
    .optionsGroup("Policy:")
    .option("--config <file>", "read this instead of .review.yml")
    .addOption(new Option("--preset <name>", "a set of settings").choices(PRESETS))
    .addOption(
      new Option("--effort <level>", "how hard to look; medium, if unset").choices(EFFORTS),
    );
}

export function withModelOptions(command: Command): Command {
  const addModel = (name: string, earlier: ModelOptions["model"]): string[] => [
    ...(earlier || []),
    name,
  ];
  return command
    .optionsGroup("Model:")
    .option(
      "--model <provider/id>",
      "anthropic, openai, google, openrouter, opencode-go, ollama or compatible; repeat for a fallback order",
      addModel,
    )
    .option("--no-model", "run only the checks, whatever ASSAY_MODEL says")
    .option("--token-budget <n>", "tokens for the whole run; 2,000,000, if unset", wholeNumber)
    .option("--max-cost <usd>", "US dollars for the whole run", dollars)
    .option(
      "--context-window <n>",
      "the model's window in tokens, if Assay does not know it",
      wholeNumber,
    )
    .option("--concurrency <n>", "requests at a time; 4, if unset", wholeNumber);
}

export function withOutputOptions(command: Command): Command {
  return command
    .optionsGroup("Output:")
    .addOption(new Option("--format <format>", "what to print").choices(FORMATS).default("text"))
    .option(
      "--fail-on <severity>",
      `exit with 1 on a finding this severe: ${SEVERITIES.join(", ")}`,
      severity,
    );
}

function wholeNumber(text: string): number {
  const value = /^\d+([,_]\d{3})*$/.test(text) ? Number(text.replace(/[,_]/g, "")) : 0;
  if (value > 0 && Number.isSafeInteger(value)) return value;
  throw new InvalidArgumentError("Give a whole number above 0.");
}

function dollars(text: string): number {
  if (/^\$?\d*\.?\d+$/.test(text)) return Number(text.replace("$", ""));
  throw new InvalidArgumentError("Give an amount such as 0.50.");
}

function severity(text: string): Severity {
  const value = toSeverity(text);
  if (value) return value;
  throw new InvalidArgumentError(`Give one of ${SEVERITIES.join(", ")}.`);
}
