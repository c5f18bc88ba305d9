import type { OperatorSettings } from "../../config/operator.ts";
import type { Environment } from "../../core/environment.ts";
import { AssayError } from "../../core/errors.ts";
import type { Model } from "../../core/model.ts";
import { VERSION } from "../../core/version.ts";
import { parseModelNames } from "./choice.ts";
import { endpointOf } from "./endpoint.ts";
import { profileOf } from "./profile.ts";
import { remoteModel } from "./remote-model.ts";
import type { Transport } from "./transport.ts";

/** Checks the whole chain now, so that a fault in a fallback is not first seen on the day it is needed. */
export async function planModels(
  settings: OperatorSettings,
  env: Environment,
): Promise<(transport: Transport, runId: string) => Promise<Model[]>> {
  const chain = await Promise.all(
    parseModelNames(settings.models).map(async (choice) => {
      const endpoint = endpointOf(choice, env, settings.base_url);
      const profile = await profileOf(choice, settings, env);
      if (settings.max_cost !== null && !profile.costOf) {
        throw new AssayError(
          "config",
          `A cost limit cannot be kept, since the price of ${choice.name} is unknown.`,
          "Give its price under model_settings in assay/config.yml, or use --token-budget.",
        );
      }
      return { choice, endpoint, profile };
    }),
  );
  return (transport, runId) => {
    const userAgent = `assay-review/${VERSION}`;
    const session = { id: runId, userAgent, transport, timeoutSeconds: settings.request_timeout };
    return Promise.all(
      chain.map(({ choice, profile, endpoint }) => remoteModel(choice, profile, endpoint, session)),
    );
  };
}
