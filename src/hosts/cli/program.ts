import { resolve } from "node:path";
import { Command, CommanderError, Option } from "commander";
import { VERSION } from "../../core/version.ts";
import { printable } from "../../render/escape.ts";
import { EXIT, type Host } from "./host.ts";
import { withChangeOptions, withModelOptions, withOutputOptions } from "./options.ts";
import type { Session } from "./session.ts";

type Commands = typeof import("./commands.ts");

const SYMBOL = ["<symbol>", "a name, Class.method, or path#Class.method"] as const;
const GRAPH_QUESTIONS = [
  ["definition", SYMBOL, "where a symbol is defined"],
  ["callers", SYMBOL, "where it is used"],
  ["related", SYMBOL, "its implementations, callees and tests"],
  ["search", ["<query...>", "identifiers or plain words"], "the lines that match best"],
] as const;

const EXAMPLES = `
Examples:
  assay review                          this branch and its uncommitted work
  assay review --staged --fail-on major as a pre-commit hook
  assay review main..feature -- src/    a range, within some paths
  assay review --model ollama/ID        with a model on this machine`;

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

  async function run(
    options: { format?: string },
    command: (commands: Commands, session: Session) => Promise<number>,
  ): Promise<void> {
    const [commands, { inSession }] = await Promise.all([
      import("./commands.ts"),
      import("./session.ts"),
    ]);
    const cwd = resolve(host.cwd, program.opts<{ C?: string }>().C ?? "");
    exitCode = await inSession({ ...host, cwd }, options.format === "json", (session) =>
      command(commands, session),
    );
  }

  withOutputOptions(withModelOptions(withChangeOptions(program.command("review"))))
    .description("review a change")
    .usage("[range] [options] [-- path...]")
    .option("--preview", "show the units, tokens and cost, and send nothing")
    .addHelpText("after", EXAMPLES)
    .action((range, options) =>
      run(options, (c, session) => c.review(session, { ...options, range, paths })),
    );

  withChangeOptions(program.command("prepare"))
    .description("step 1 of a review: pin a change into a folder")
    .usage("[range] --out <dir> [options] [-- path...]")
    .optionsGroup("Output:")
    .requiredOption("--out <dir>", "a new or empty folder")
    .action((range, options) =>
      run(options, (c, session) => c.prepare(session, { ...options, range, paths })),
    );

  withModelOptions(program.command("analyze"))
    .description("step 2: review a prepared change, and write report.json beside it")
    .argument("<dir>", "the folder that prepare wrote")
    .action((folder, options) => run(options, (c, session) => c.analyze(session, folder, options)));

  withOutputOptions(program.command("publish"))
    .description("step 3: check a report against the code, and print what stands")
    .argument("<report>", "the report.json that analyze wrote")
    .action((report, options) => run(options, (c, session) => c.publish(session, report, options)));

  const graph = program.command("graph").description("ask the code graph");
  const format = (): Option =>
    new Option("--format <format>", "what to print").choices(["text", "json"]).default("text");
  for (const [question, argument, description] of GRAPH_QUESTIONS) {
    graph
      .command(question)
      .description(description)
      .argument(argument[0], argument[1])
      .addOption(format())
      .action((subject, options) =>
        run(options, (c, session) =>
          c.askGraph(session, question, [subject].flat().join(" "), { ...options, paths: [] }),
        ),
      );
  }
  withChangeOptions(graph.command("impact"))
    .description("changed and removed signatures, with the uses left behind")
    .optionsGroup("Output:")
    .addOption(format())
    .action((range, options) =>
      run(options, (c, session) => c.askGraph(session, "impact", "", { ...options, range, paths })),
    );

  try {
    await program.parseAsync(argv.slice(0, dashes), { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
    throw error;
  }
}
