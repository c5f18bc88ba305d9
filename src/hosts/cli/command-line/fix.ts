import type { Command } from "commander";
import {
  REPO,
  textOrJson,
  withModelOptions,
  withPolicyOptions,
  withTargetOptions,
} from "../options.ts";
import type { Runner } from "./runner.ts";

export function addFixCommands(program: Command, run: Runner, paths: string[]): void {
  const load = (): Promise<typeof import("../fix-commands.ts")> => import("../fix-commands.ts");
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
