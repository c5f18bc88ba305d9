import { type Command, Option } from "commander";
import {
  withModelOptions,
  withOutputOptions,
  withPolicyOptions,
  withTargetOptions,
} from "../options.ts";
import type { Runner } from "./runner.ts";

const EXAMPLES = `
Examples:
  assay review                          this branch and its uncommitted work
  assay review --staged --fail-on major as a pre-commit hook
  assay review main..feature -- src/    a range, within some paths
  assay review --model ollama/ID        with a model on this machine
  assay review --pr 12 --post           a pull request, with comments on it`;

const load = (): Promise<typeof import("../commands.ts")> => import("../commands.ts");

export function addReviewCommand(program: Command, run: Runner, paths: string[]): void {
  withOutputOptions(withModelOptions(withTargetOptions(program.command("review"))))
    .description("review a change")
    .usage("[target] [options] [-- path...]")
    .option("--preview", "show the units, tokens and cost, and send nothing")
    .addOption(new Option("--post", "publish the review on the pull request").conflicts("preview"))
    .addHelpText("after", EXAMPLES)
    .action((range, options) =>
      run(load(), options, (c, session) => c.review(session, { ...options, range, paths })),
    );
}

export function addStepCommands(program: Command, run: Runner, paths: string[]): void {
  withTargetOptions(program.command("prepare"))
    .description("step 1 of a review: pin a change into a folder")
    .usage("[target] --out <dir> [options] [-- path...]")
    .optionsGroup("Output:")
    .requiredOption("--out <dir>", "a new or empty folder")
    .action((range, options) =>
      run(load(), options, (c, session) => c.prepare(session, { ...options, range, paths })),
    );

  withModelOptions(program.command("analyze"))
    .description("step 2: review a prepared change, and write report.json beside it")
    .argument("<dir>", "the folder that prepare wrote")
    .action((folder, options) =>
      run(load(), options, (c, session) => c.analyze(session, folder, options)),
    );

  withOutputOptions(withPolicyOptions(program.command("publish")))
    .description(
      "step 3: check a report against the code, print what stands, and post it if it is about a pull request",
    )
    .argument("<report>", "the report.json that analyze wrote")
    .option("--dry-run", "print, and post nothing")
    .addOption(new Option("--post").conflicts("dryRun").hideHelp())
    .action((report, options) =>
      run(load(), options, (c, session) => c.publish(session, report, options)),
    );
}
