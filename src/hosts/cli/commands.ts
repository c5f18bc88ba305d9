import { dirname, resolve } from "node:path";
import { parseModelNames } from "../../adapters/models/choice.ts";
import { planModels, proxiesIn } from "../../adapters/models/connect.ts";
import { profileOf } from "../../adapters/models/profile.ts";
import { readReport, WorkFolder } from "../../adapters/work-folder.ts";
import type { OperatorSettings } from "../../config/operator.ts";
import type { Change } from "../../core/change.ts";
import { AssayError } from "../../core/errors.ts";
import type { Report } from "../../core/report.ts";
import { isAtLeast } from "../../core/severity.ts";
import * as steps from "../../pipeline/steps.ts";
import { terminalPublisher } from "../../publish/terminal.ts";
import { toJson } from "../../render/escape.ts";
import { renderPreview } from "../../render/preview.ts";
import { headline } from "../../render/wording.ts";
import { terminalOf } from "./console.ts";
import { EXIT } from "./host.ts";
import { prepareChange, prepareForNow, reopenChange } from "./open-change.ts";
import type { ModelOptions, OutputOptions } from "./options.ts";
import type { Session } from "./session.ts";
import { operatorSettings } from "./settings.ts";
import type { TargetOptions } from "./target.ts";

export async function review(
  session: Session,
  options: TargetOptions & ModelOptions & OutputOptions & { preview?: boolean },
): Promise<number> {
  const settings = await operatorSettings(session, options);
  // A preview sends nothing, so it needs no key.
  const analyzeChange = options.preview ? undefined : await analyzer(session, settings);
  const change = await prepareForNow(session, options);
  if (!analyzeChange) return printPreview(session, change, settings, options);
  return printResult(session, await analyzeChange(change), change, options);
}

export async function prepare(
  session: Session,
  options: TargetOptions & { out: string },
): Promise<number> {
  const folder = await WorkFolder.claim(resolve(session.host.cwd, options.out));
  await folder.writeSnapshot((await prepareChange(session, folder, options)).snapshot);
  session.progress.endStatus();
  session.host.stdout.write(`${folder.path}\n`);
  return EXIT.done;
}

export async function analyze(
  session: Session,
  path: string,
  options: ModelOptions,
): Promise<number> {
  const analyzeChange = await analyzer(session, await operatorSettings(session, options));
  const folder = new WorkFolder(resolve(session.host.cwd, path));
  const report = await analyzeChange(await reopenChange(session, folder));
  await folder.writeReport(report);
  const problem = report.failure ?? report.missed[0]?.reason;
  if (problem) session.progress.notice(`The review is incomplete: ${problem}.`);
  session.progress.endStatus();
  session.host.stdout.write(`${folder.reportPath}\n`);
  return problem ? EXIT.incomplete : EXIT.done;
}

export async function publish(
  session: Session,
  name: string,
  options: OutputOptions,
): Promise<number> {
  const path = resolve(session.host.cwd, name);
  const report = await readReport(path, name);
  return printResult(
    session,
    report,
    await reopenChange(session, new WorkFolder(dirname(path))),
    options,
  );
}

/** Checks the models' settings at once, and connects to them only when there is a change to review. */
async function analyzer(
  session: Session,
  settings: OperatorSettings,
): Promise<(change: Change) => Promise<Report>> {
  if (settings.models.length === 0) return (change) => steps.analyze(change, [], settings, session);
  const { env } = session.host;
  const connect = await planModels(settings, env);
  return async (change) => {
    const { policy, runId } = change.snapshot;
    const { openTransport } = await import("../../adapters/models/transport.ts");
    const transport = openTransport(policy.requests.proxy ? proxiesIn(env) : undefined);
    session.defer(() => transport.close());
    return steps.analyze(change, await connect(transport, runId), settings, session);
  };
}

async function printPreview(
  session: Session,
  change: Change,
  settings: OperatorSettings,
  { format }: OutputOptions,
): Promise<number> {
  if (format !== "text" && format !== "json") {
    throw new AssayError("usage", `A preview has no ${format} form.`, "Use --format text or json.");
  }
  const { host, progress } = session;
  const [choice] = parseModelNames(settings.models);
  const model = choice && (await profileOf(choice, settings, host.env));
  if (model?.windowWarning) progress.notice(model.windowWarning);
  const preview = await steps.previewAnalysis(change, model, settings, session);
  progress.endStatus();
  host.stdout.write(
    format === "json" ? toJson(preview) : renderPreview(preview, terminalOf(host.stdout, host.env)),
  );
  return EXIT.done;
}

async function printResult(
  session: Session,
  report: Report,
  change: Change,
  { format, failOn }: OutputOptions,
): Promise<number> {
  const { host, progress } = session;
  progress.endStatus();
  const terminal = {
    ...terminalOf(host.stdout, host.env),
    write: (text: string) => host.stdout.write(text),
  };
  const result = await steps.publish(report, change, terminalPublisher(format, terminal), session);
  // Other formats go to files and programs, so the person at the terminal is told here.
  if (format !== "text" && result.status !== "complete") progress.notice(headline(result));
  if (result.status === "failed" || result.status === "partial") return EXIT.incomplete;
  const fails = failOn && result.findings.some((finding) => isAtLeast(finding.severity, failOn));
  return fails ? EXIT.findings : EXIT.done;
}

export { askGraph } from "./graph-command.ts";
