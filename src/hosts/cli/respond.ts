// One event, from admission to the last write, in one process.

import type { OperatorSettings } from "../../config/operator.ts";
import type { RepoAddress } from "../../core/forge.ts";
import type { Printout } from "../../core/plan.ts";
import type { TriageResult } from "../../core/triage.ts";
import type { ForgeEvent } from "../../core/trigger.ts";
import { open } from "../../pipeline/pull-request.ts";
import { analyzer } from "./analyzer.ts";
import { openOutlet } from "./forge.ts";
import type { PolicyOptions } from "./options.ts";
import { reviewAndPost } from "./pull-request.ts";
import { temporaryFolder } from "./scratch.ts";
import type { Session } from "./session.ts";
import { triageIssue } from "./triage.ts";

export interface Occasion {
  address: RepoAddress;
  trigger: ForgeEvent;
  /** The page of this run, for links. */
  runUrl?: string;
}

/** Every result has `run_id`, `status`, `reason`, `target` and `usage`. */
export type Handled = ({ kind: "review" } & Printout) | { kind: "triage"; result: TriageResult };

export async function respond(
  session: Session,
  { address, trigger, runUrl }: Occasion,
  settings: OperatorSettings,
  options: PolicyOptions,
): Promise<Handled> {
  const folder = await temporaryFolder(session);
  const outlet = openOutlet(session, {
    address,
    settings,
    options,
    folder,
    runUrl,
    writes: !isInert(trigger),
  });
  if (trigger.kind === "issue")
    return { kind: "triage", result: await triageIssue(session, trigger, outlet, settings, true) };
  const opened = await open(trigger, outlet);
  return {
    kind: "review",
    ...(await reviewAndPost(trigger, opened, outlet, () => analyzer(session, settings))),
  };
}

/** It is skipped before the forge is asked anything, so it needs no token. */
export function isInert(trigger: ForgeEvent): boolean {
  return trigger.kind === "ignored" || ("trusted" in trigger && !trigger.trusted);
}
