import type { DataFolder } from "../../adapters/server/data-folder.ts";
import type { Intake } from "../../adapters/server/intake.ts";
import type { Store } from "../../adapters/server/store.ts";
import type { OperatorSettings } from "../../config/operator.ts";
import type { PolicyOptions } from "../cli/options.ts";
import type { Session } from "../cli/session.ts";
import type { Log } from "./log.ts";
import type { Metrics } from "./metrics.ts";
import type { Served } from "./served.ts";

/** What the parts of one server share. The session's signal says that it is to stop. */
export interface Context {
  session: Session;
  settings: OperatorSettings;
  options: PolicyOptions;
  served: Served;
  store: Store;
  intake: Intake;
  data: DataFolder;
  log: Log;
  metrics: Metrics;
}
