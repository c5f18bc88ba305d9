// `assay event`: the CI event in the environment, whole or one step at a time.

import { appendFile } from "node:fs/promises";
import { resolve } from "node:path";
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
import { readCiEvent } from "../ci/event.ts";
import { analyzer } from "./analyzer.ts";
import { analyze } from "./commands.ts";
import { type CliOutlet, openOutlet } from "./forge.ts";
import { EXIT } from "./host.ts";
import { temporaryFolder } from "./open-change.ts";
import type { EventOptions } from "./options.ts";
import { printResult } from "./print.ts";
import { reviewAndPost } from "./pull-request.ts";
import type { Session } from "./session.ts";
import { operatorSettings } from "./settings.ts";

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
  const folder = await (step === "prepare" ? WorkFolder.claim(path) : temporaryFolder(session));
  const isInert = trigger.kind === "ignored" || ("trusted" in trigger && !trigger.trusted);
  const outlet = openOutlet(session, {
    address,
    settings,
    options,
    folder,
    runUrl,
    writes: step !== "prepare" && !isInert,
  });
  if (step === "prepare") return prepareStep(session, trigger, outlet, folder);
  if (step === "publish")
    return printResult(
      session,
      await concludeAfresh(trigger, await analysisIn(path, trigger), outlet),
      options,
    );

  const opened = await open(trigger, outlet);
  if (step === undefined)
    return printResult(
      session,
      await reviewAndPost(trigger, opened, outlet, () => analyzer(session, settings)),
      options,
    );
  await announceReview(opened, outlet);
  return EXIT.done;
}

async function prepareStep(
  { host, progress }: Session,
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
    progress.notice(`Skipped: ${result.reason}.`);
  }
  const outputs = `analyze=${needsAnalysis(opened)}\npublish=${hasAnythingToPost(opened.admission, outlet)}\nnumber=${result.target?.number ?? ""}\n`;
  if (host.env.GITHUB_OUTPUT) await appendFile(host.env.GITHUB_OUTPUT, outputs);
  progress.endStatus();
  host.stdout.write(outputs);
  return EXIT.done;
}

async function analysisIn(path: string, trigger: Trigger): Promise<Analysis> {
  try {
    return await readReport(new WorkFolder(path).reportPath, "report.json");
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    return {
      lost: "the run failed, timed out or was cancelled before it had a report",
      head: "head" in trigger ? trigger.head : undefined,
    };
  }
}
