import { dirname, resolve } from "node:path";
import { ObjectStore } from "../../adapters/git/object-store.ts";
import { parseModelNames } from "../../adapters/models/choice.ts";
import { planModels, proxiesIn } from "../../adapters/models/connect.ts";
import { profileOf } from "../../adapters/models/profile.ts";
import { readReport, WorkFolder } from "../../adapters/work-folder.ts";
import type { OperatorSettings } from "../../config/operator.ts";
import { Change } from "../../core/change.ts";
import { AssayError } from "../../core/errors.ts";
import type { Report } from "../../core/report.ts";
import { isAtLeast } from "../../core/severity.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { plural } from "../../core/text.ts";
import * as steps from "../../pipeline/steps.ts";
import { terminalPublisher } from "../../publish/terminal.ts";
import { toJson } from "../../render/escape.ts";
import { renderPreview } from "../../render/preview.ts";
import { headline } from "../../render/wording.ts";
import { terminalOf } from "./console.ts";
import { EXIT } from "./host.ts";
import type { ModelOptions, OutputOptions } from "./options.ts";
import type { Session } from "./session.ts";
import { operatorSettings, readPolicy } from "./settings.ts";
import { pinTarget, type TargetOptions } from "./target.ts";

export async function review(
  session: Session,
  options: TargetOptions & ModelOptions & OutputOptions & { preview?: boolean },
): Promise<number> {
  const settings = await operatorSettings(session, options);
  // A preview sends nothing, so it needs no key.
  const analyzeChange = options.preview ? undefined : await analyzer(session, settings);
  const folder = await WorkFolder.temporary();
  session.defer(() => folder.remove());
  const change = await prepareChange(session, folder, options);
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

async function prepareChange(
  session: Session,
  folder: WorkFolder,
  options: TargetOptions,
): Promise<Change> {
  const store = openStore(session, folder);
  const { pinned, policyHome } = await pinTarget(session, store, options);
  const { policy, warnings } = await readPolicy(session.host, options, policyHome);
  session.progress.status(`Read ${pinned.description}: ${plural(pinned.files.length, "file")}`);
  const snapshot = await steps.prepare(
    { ...pinned, warnings: [...warnings, ...pinned.warnings] },
    policy,
    session,
  );
  return changeOf(session, snapshot, store);
}

async function reopenChange(session: Session, folder: WorkFolder): Promise<Change> {
  return changeOf(session, await folder.readSnapshot(), openStore(session, folder));
}

function openStore(session: Session, folder: WorkFolder): ObjectStore {
  const store = new ObjectStore(folder.objects, session.host.env, session.signal);
  session.defer(() => store.close());
  return store;
}

function changeOf(session: Session, snapshot: Snapshot, store: ObjectStore): Change {
  const ids = snapshot.trees;
  return new Change(
    snapshot,
    ids && { base: store.tree(ids.base), head: store.tree(ids.head) },
    session.scanner,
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
  { host, progress }: Session,
  change: Change,
  settings: OperatorSettings,
  { format }: OutputOptions,
): Promise<number> {
  if (format !== "text" && format !== "json") {
    throw new AssayError("usage", `A preview has no ${format} form.`, "Use --format text or json.");
  }
  const [choice] = parseModelNames(settings.models);
  const model = choice && (await profileOf(choice, settings, host.env));
  if (model?.windowWarning) progress.notice(model.windowWarning);
  const preview = await steps.previewAnalysis(change, model, settings);
  progress.endStatus();
  host.stdout.write(
    format === "json" ? toJson(preview) : renderPreview(preview, terminalOf(host.stdout, host.env)),
  );
  return EXIT.done;
}

async function printResult(
  { host, progress }: Session,
  report: Report,
  change: Change,
  { format, failOn }: OutputOptions,
): Promise<number> {
  progress.endStatus();
  const terminal = {
    ...terminalOf(host.stdout, host.env),
    write: (text: string) => host.stdout.write(text),
  };
  const result = await steps.publish(report, change, terminalPublisher(format, terminal));
  // Other formats go to files and programs, so the person at the terminal is told here.
  if (format !== "text" && result.status !== "complete") progress.notice(headline(result));
  if (result.status === "failed" || result.status === "partial") return EXIT.incomplete;
  const fails = failOn && result.findings.some((finding) => isAtLeast(finding.severity, failOn));
  return fails ? EXIT.findings : EXIT.done;
}
