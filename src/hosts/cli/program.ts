import { resolve } from "node:path";
import { Command, CommanderError } from "commander";
import { VERSION } from "../../core/version.ts";
import { printable } from "../../render/escape.ts";
import {
  addForgeCommands,
  addGraphCommands,
  addReviewCommands,
  addTaskCommands,
  type Runner,
} from "./command-line.ts";
import { EXIT, type Host } from "./host.ts";
import { addServeCommand } from "./serve-command.ts";

/** Runs one command line, and returns its exit code. */
export async function runCli(argv: readonly string[], host: Host): Promise<number> {
  // Commander would take the paths after `--` for the range.
  const dashes = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const paths = argv.slice(dashes + 1);
  let exitCode: number = EXIT.done;

  const program = new Command("assay")
    .description("An AI code reviewer that checks each comment before anyone has to read it.")
    .version(VERSION, "--version")
    .option("-C <dir>", "run as if started in this folder")
    .showHelpAfterError("Add --help to see what is accepted.")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride()
    .configureOutput({
      writeOut: (text) => host.stdout.write(text),
      writeErr: (text) => host.stderr.write(printable(text)),
    });

  const run: Runner = async (loading, options, command) => {
    const [module, { inSession }] = await Promise.all([loading, import("./session.ts")]);
    const cwd = resolve(host.cwd, program.opts<{ C?: string }>().C ?? "");
    exitCode = await inSession({ ...host, cwd }, options.format === "json", (session) =>
      command(module, session),
    );
  };
  addReviewCommands(program, run, paths);
  addGraphCommands(program.command("graph").description("ask the code graph"), run, paths);
  addForgeCommands(program, run);
  addServeCommand(program, run);
  addTaskCommands(
    program.command("tasks").description("keep a board's tasks at hand, and search them"),
    run,
  );

  try {
    await program.parseAsync(argv.slice(0, dashes), { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
    throw error;
  }
}
