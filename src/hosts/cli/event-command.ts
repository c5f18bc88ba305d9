// `assay event`: the CI event in the environment, whole or one step at a time.

import { appendFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { AnyReport } from "../../adapters/work-folder.ts";
import { readReport, WorkFolder } from "../../adapters/work-folder.ts";
import { AssayError } from "../../core/errors.ts";
import type { Trigger } from "../../core/trigger.ts";
import {
  announceReview,
  concludeAfresh,
  concludeDryRun,
  hasAnythingToPost,
} from "../../pipeline/conclude.ts";
import type { Analysis } from "../../pipeline/conclude-review.ts";
import { needsAnalysis, open } from "../../pipeline/pull-request.ts";
import { concludeIssue, openIssue } from "../../pipeline/triage.ts";
import { readCiEvent } from "../ci/event.ts";
import { analyze } from "./commands.ts";
import { type CliOutlet, openOutlet } from "./forge.ts";
import { EXIT } from "./host.ts";
import type { EventOptions } from "./options.ts";
import { printResult } from "./print.ts";
import { isInert, respond } from "./respond.ts";
import { temporaryFolder } from "./scratch.ts";
import type { Session } from "./session.ts";
import { operatorSettings } from "./settings.ts";
import { prepareIntake, printTriage } from "./triage.ts";

export async function handleEvent(outer: Session, options: EventOptions): Promise<number> {
  const { step, dir } = options;
  const settings = await operatorSettings(outer, options);
  if (
    (step ?? "analyze") === "analyze" &&
    settings.models.length === 0 &&
    options.model !== false
  ) {
    throw new AssayError(
      "config",
      "No model is named, so nothing would really be reviewed.",
      "Set ASSAY_MODEL or --model; or pass --no-model to run only the checks.",
    );
  }
  if (step && step !== "announce" && dir === undefined)
    throw new AssayError(
      "usage",
      `--step ${step} needs --dir.`,
      "Name the folder in which the steps hand over.",
    );
  const path = resolve(outer.host.cwd, dir ?? "");
  if (step === "analyze") return analyze(outer, path, options);

  const { address, trigger, runId, runUrl } = await readCiEvent(outer.host.env);
  if (step && !runId)
    throw new AssayError(
      "usage",
      "The steps cannot tell that they belong to one run.",
      "The runner sets GITHUB_RUN_ID or CI_PIPELINE_ID.",
    );
  const session = { ...outer, id: runId ?? outer.id };
  if (!step) {
    const handled = await respond(session, { address, trigger, runUrl }, settings, options);
    return handled.kind === "triage"
      ? printTriage(session, handled.result, options)
      : printResult(session, handled, options);
  }
  const folder = await (step === "prepare" ? WorkFolder.claim(path) : temporaryFolder(session));
  const writes = step !== "prepare" && !isInert(trigger);
  const outlet = openOutlet(session, { address, settings, options, folder, runUrl, writes });
  if (trigger.kind === "issue") {
    if (step === "announce") return EXIT.done;
    if (step === "prepare") {
      const isDue = await prepareIntake(trigger, outlet, folder);
      return handOver(session, {
        analyze: isDue,
        publish: isDue,
        number: `issue-${trigger.number}`,
      });
    }
    const report = await reportIn(path);
    const analysis = report && "kind" in report ? report : LOST;
    return printTriage(
      session,
      await concludeIssue(trigger.number, await openIssue(trigger, outlet), analysis, outlet, true),
      options,
    );
  }
  if (step === "prepare") return prepareStep(session, trigger, outlet, folder);
  if (step === "publish")
    return printResult(
      session,
      await concludeAfresh(trigger, await analysisIn(path, trigger), outlet),
      options,
    );
  await announceReview(await open(trigger, outlet), outlet);
  return EXIT.done;
}

async function prepareStep(
  session: Session,
  trigger: Trigger,
  outlet: CliOutlet,
  folder: WorkFolder,
): Promise<number> {
  const opened = await open(trigger, outlet);
  const { result } = await concludeDryRun(opened, undefined, outlet);
  if (needsAnalysis(opened)) {
    await folder.writeSnapshot(opened.change.snapshot);
  } else {
    await folder.writeSkip(result);
    session.progress.notice(`Skipped: ${result.reason}.`);
  }
  return handOver(session, {
    analyze: needsAnalysis(opened),
    publish: hasAnythingToPost(opened.admission, outlet),
    number: result.target?.number ?? "",
  });
}

/** Tells the workflow which steps are to follow. */
async function handOver(
  { host, progress }: Session,
  values: Record<string, string | number | boolean>,
): Promise<number> {
  const outputs = Object.entries(values)
    .map(([name, value]) => `${name}=${value}\n`)
    .join("");
  if (host.env.GITHUB_OUTPUT) await appendFile(host.env.GITHUB_OUTPUT, outputs);
  progress.endStatus();
  host.stdout.write(outputs);
  return EXIT.done;
}

const LOST = "the run failed, timed out or was cancelled before it had a report";

function reportIn(path: string): Promise<AnyReport | undefined> {
  return readReport(new WorkFolder(path).reportPath, "report.json").catch((error: unknown) => {
    if (!(error instanceof AssayError)) throw error;
    return undefined;
  });
}

async function analysisIn(path: string, trigger: Trigger): Promise<Analysis> {
  const report = await reportIn(path);
  return report && !("kind" in report)
    ? report
    : { lost: LOST, head: "head" in trigger ? trigger.head : undefined };
}
