// The commands and their flags. The code of each is loaded only when it is run.

import { type Command, Option } from "commander";
import { BOARDS, FORGES, PRESETS } from "../../core/choices.ts";
import {
  STEPS,
  textOrJson,
  wholeNumber,
  withChangeOptions,
  withModelNames,
  withModelOptions,
  withOutputOptions,
  withPolicyOptions,
  withTargetOptions,
} from "./options.ts";
import type { Session } from "./session.ts";

export type Runner = <Module>(
  loading: Promise<Module>,
  options: { format?: string },
  command: (module: Module, session: Session) => Promise<number>,
) => Promise<void>;

const SYMBOL = ["<symbol>", "a name, Class.method, or path#Class.method"] as const;
const GRAPH_QUESTIONS = [
  ["definition", SYMBOL, "where a symbol is defined"],
  ["callers", SYMBOL, "where it is used"],
  ["related", SYMBOL, "its implementations, callees and tests"],
  ["search", ["<query...>", "identifiers or plain words"], "the lines that match best"],
] as const;
const REPO = ["[repo-url]", "if unset, this clone's remote"] as const;

const EXAMPLES = `
Examples:
  assay review                          this branch and its uncommitted work
  assay review --staged --fail-on major as a pre-commit hook
  assay review main..feature -- src/    a range, within some paths
  assay review --model ollama/ID        with a model on this machine
  assay review --pr 12 --post           a pull request, with comments on it`;

export function addReviewCommands(program: Command, run: Runner, paths: string[]): void {
  const load = (): Promise<typeof import("./commands.ts")> => import("./commands.ts");
  withOutputOptions(withModelOptions(withTargetOptions(program.command("review"))))
    .description("review a change")
    .usage("[target] [options] [-- path...]")
    .option("--preview", "show the units, tokens and cost, and send nothing")
    .addOption(new Option("--post", "publish the review on the pull request").conflicts("preview"))
    .addHelpText("after", EXAMPLES)
    .action((range, options) =>
      run(load(), options, (c, session) => c.review(session, { ...options, range, paths })),
    );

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

  addFixCommands(program, run, paths);
  addEvalCommands(program.command("eval").description("score a model on labelled changes"), run);
}

export function addGraphCommands(graph: Command, run: Runner, paths: string[]): void {
  const load = (): Promise<typeof import("./graph-command.ts")> => import("./graph-command.ts");
  for (const [question, argument, description] of GRAPH_QUESTIONS) {
    graph
      .command(question)
      .description(description)
      .argument(argument[0], argument[1])
      .addOption(textOrJson())
      .action((subject, options) =>
        run(load(), options, (c, session) =>
          c.askGraph(session, question, [subject].flat().join(" "), { ...options, paths: [] }),
        ),
      );
  }
  withChangeOptions(graph.command("impact"))
    .description("changed and removed signatures, with the uses left behind")
    .optionsGroup("Output:")
    .addOption(textOrJson())
    .action((range, options) =>
      run(load(), options, (c, session) =>
        c.askGraph(session, "impact", "", { ...options, range, paths }),
      ),
    );
}

function addEvalCommands(parent: Command, run: Runner): void {
  const load = (): Promise<typeof import("../eval/commands.ts")> => import("../eval/commands.ts");
  withModelOptions(withPolicyOptions(parent.command("run", { isDefault: true })))
    .description("review each case, and score the findings; it goes on where it stopped")
    .argument("<cases>", "a file of labelled changes")
    .optionsGroup("Evaluation:")
    .option("--out <dir>", "where the run is kept", "assay-eval")
    .option("--repos <dir>", "clones, as owner/name; if unset, commits are fetched")
    .option("--first <n>", "only so many cases", wholeNumber)
    .option("--findings <file>", "score these, made elsewhere, and review nothing")
    .option("--judge <provider/id>", "a model that matches findings to labels")
    .option("--name <text>", "what to call this run")
    .addOption(textOrJson())
    .action((file, options) =>
      run(load(), options, (c, session) => c.evaluate(session, file, options)),
    );
  parent
    .command("compare")
    .description("set two runs side by side")
    .argument("<first>")
    .argument("<second>")
    .option("--page <file>", "also write a page with charts")
    .addOption(textOrJson())
    .action((first, second, options) =>
      run(load(), options, (c, session) => c.compareRuns(session, [first, second], options)),
    );
  parent
    .command("cases")
    .description("print cases made from this repository's bug fixes, turned backwards")
    .option("--last <n>", "how many", wholeNumber, 30)
    .action((options) =>
      run(import("../eval/history-cases.ts"), options, (c, session) =>
        c.casesFromHistory(session, options),
      ),
    );
}

function addFixCommands(program: Command, run: Runner, paths: string[]): void {
  const load = (): Promise<typeof import("./fix-commands.ts")> => import("./fix-commands.ts");
  const withPush = (command: Command): Command =>
    withModelOptions(command)
      .optionsGroup("Output:")
      .option("--push", "push the edits, and reply")
      .addOption(textOrJson());
  withPush(withTargetOptions(program.command("fix")))
    .description("act on a pull request's feedback, or on the findings in local work")
    .usage("[target] [options] [-- path...]")
    .action((range, options) =>
      run(load(), options, (c, session) => c.fix(session, { ...options, range, paths })),
    );
  withPush(withPolicyOptions(program.command("sweep")))
    .description("a fix round on each labelled pull request, five at most")
    .argument(...REPO)
    .action((url, options) => run(load(), options, (c, session) => c.sweep(session, url, options)));
}

export function addTaskCommands(tasks: Command, run: Runner): void {
  const load = (): Promise<typeof import("./task-commands.ts")> => import("./task-commands.ts");
  const command = (name: string, description: string): Command =>
    tasks
      .command(name)
      .description(description)
      .option("--project <name>", "owner/name, or the key of a project or team")
      .addOption(textOrJson());
  command("sync", "store what has changed on the board")
    .argument(...REPO)
    .addOption(new Option("--board <type>", "if not that of .review.yml").choices(BOARDS))
    .option("--purge", "also remove what is gone from the board")
    .action((url, options) => run(load(), options, (c, session) => c.sync(session, url, options)));
  command("search", "find similar tasks")
    .argument("<query...>")
    .action((words, options) =>
      run(load(), options, (c, session) => c.search(session, words.join(" "), options)),
    );
  command("show", "a task, its criteria, and what is linked to it")
    .argument("<key>")
    .action((key, options) => run(load(), options, (c, session) => c.show(session, key, options)));
}

export function addForgeCommands(program: Command, run: Runner): void {
  withOutputOptions(withModelOptions(withPolicyOptions(program.command("event"))))
    .description("handle the CI event in the environment")
    .optionsGroup("Steps:")
    .addOption(new Option("--step <step>", "do only this, with only its credential").choices(STEPS))
    .option("--dir <dir>", "where the steps hand over")
    .action((options) =>
      run(import("./event-command.ts"), options, (c, session) => c.handleEvent(session, options)),
    );

  withModelOptions(withPolicyOptions(program.command("triage")))
    .description("assess a new issue: does it fit the product, and does the code bear it out?")
    .argument("<issue-url>")
    .optionsGroup("Output:")
    .option("--post", "comment on the issue")
    .addOption(textOrJson())
    .action((url, options) =>
      run(import("./triage.ts"), options, (c, session) => c.triage(session, url, options)),
    );

  program
    .command("mcp")
    .description("let a coding agent be the reviewer: an MCP server on standard input and output")
    .option("--read-only", "never post")
    .action((options) =>
      run(import("../mcp/server.ts"), options, (c, session) => c.serveMcp(session, options)),
    );

  withModelNames(program.command("init"))
    .description("set this repository up for reviews in CI")
    .addOption(new Option("--forge <name>", "if the remote does not tell").choices(FORGES))
    .addOption(new Option("--preset <name>", "how it reviews").choices(PRESETS))
    .option("--action <owner/repo@commit>", "use this release of the Action, and not a copy")
    .option("--fix", "add the jobs that let /rework build and push edits")
    .option("--forks", "also review forks by itself, up to a daily cap")
    .option(
      "--required-check",
      "make the check a condition of merging; needs an administrator's token",
    )
    .option("--skill", "install the review-pr skill for coding agents, and nothing else")
    .option("--force", "replace the CI files and the copy of Assay")
    .option("-y, --yes", "ask nothing")
    .action((options) =>
      run(import("../init/init.ts"), options, (c, session) => c.init(session, options)),
    );

  withModelNames(program.command("doctor"))
    .description("check git, the configuration, the model and the token")
    .argument(...REPO)
    .addOption(textOrJson())
    .action((url, options) =>
      run(import("./doctor.ts"), options, (c, session) => c.doctor(session, url, options)),
    );

  const survey = (name: "stats" | "learn"): Command =>
    program
      .command(name)
      .argument(...REPO)
      .option("--last <n>", "how many of the newest pull requests to read", wholeNumber, 50)
      .addOption(textOrJson())
      .action((url, options) =>
        run(import("./survey-commands.ts"), options, (c, session) =>
          c[name](session, url, options),
        ),
      );
  survey("stats").description("count the findings that were fixed, dismissed or ignored");
  survey("learn")
    .description("propose rules from what was dismissed")
    .option("--write", "add them to .review-rules.md");
}
