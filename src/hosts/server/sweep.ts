import type { OperatorSettings } from "../../config/operator.ts";
import { AssayError } from "../../core/errors.ts";
import type { RepoAddress } from "../../core/forge.ts";
import type { ForgeEvent } from "../../core/trigger.ts";
import type { Session } from "../cli/session.ts";

/** What a scheduled sweep of one repository is to queue: a trigger for each pull request. */
export async function sweepTriggers(
  _session: Session,
  _address: RepoAddress,
  _settings: OperatorSettings,
): Promise<ForgeEvent[]> {
  throw new AssayError("config", "This build cannot sweep.", "Unset `server.sweep`.");
}
