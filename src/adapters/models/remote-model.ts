import { isRecord } from "../../core/collections.ts";
import {
  type Feature,
  type Model,
  ModelFailure,
  type ModelProfile,
  type ModelRequest,
  type Reply,
} from "../../core/model.ts";
import type { HttpResponse } from "../http.ts";
import type { ModelChoice } from "./choice.ts";
import type { Endpoint } from "./endpoint.ts";
import { failureFromResponse } from "./failures.ts";
import { withRemedy } from "./remedies.ts";
import type { Transport } from "./transport.ts";
import { parseRecord, toCallOptions, toReply } from "./wire.ts";

export interface Session {
  id: string;
  userAgent: string;
  transport: Transport;
  timeoutSeconds: number | null;
}

/** A provider's library shapes requests and replies; sending them and judging errors is ours. */
export async function remoteModel(
  { provider, id }: ModelChoice,
  profile: ModelProfile,
  endpoint: Endpoint,
  session: Session,
): Promise<Model> {
  const create = await provider.load();
  const timeout = session.timeoutSeconds ?? (provider.selfHosted ? 3600 : 900);
  const ownHeaders = {
    "user-agent": session.userAgent,
    ...(provider.sessionHeader && { [provider.sessionHeader]: session.id }),
  };
  let renamesOutputLimit = false;

  function fetchFor(request: ModelRequest, signal: AbortSignal): typeof fetch {
    return async (url, init) => {
      const headers = { ...Object.fromEntries(new Headers(init?.headers)), ...ownHeaders };
      const renamed = renamesOutputLimit;
      const written = String(init?.body);
      const body = renamed ? written.replace('"max_tokens":', '"max_completion_tokens":') : written;
      const response = await session.transport({ url: String(url), headers, body, signal });
      // OpenAI's reasoning models, behind a gateway, know the limit by its newer name only.
      if (
        !renamed &&
        response.status === 400 &&
        /use .?max_completion_tokens/i.test(response.body)
      ) {
        renamesOutputLimit = true;
        throw new ModelFailure("transient", "HTTP 400", { status: 400, retryAfterMs: 0 });
      }
      throwIfFailed(withoutKey(response, endpoint.apiKey), request);
      return new Response(response.body, { headers: { "content-type": "application/json" } });
    };
  }

  async function complete(asked: ModelRequest, signal: AbortSignal): Promise<Reply> {
    const request = provider.takesSchema ? asked : { ...asked, schema: undefined };
    const deadline = AbortSignal.timeout(Math.ceil(timeout * 1000));
    const fetch = fetchFor(request, AbortSignal.any([signal, deadline]));
    try {
      return toReply(await create(id, { ...endpoint, fetch }).doGenerate(toCallOptions(request)));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof ModelFailure) throw withRemedy(error, provider, endpoint);
      if (deadline.aborted) {
        const message = `no answer within ${timeout} s; request_timeout sets that`;
        throw new ModelFailure("rejected", message, { category: "timeout" });
      }
      throw new ModelFailure("rejected", "its response is not a completion", { status: 200 });
    }
  }

  return { ...profile, complete };
}

function throwIfFailed({ status, headers, body }: HttpResponse, request: ModelRequest): void {
  const used = new Set<Feature>();
  if (request.tools.length > 0) used.add("tools");
  if (request.forceTool) used.add("forceTool");
  if (request.schema) used.add("schema");
  if (status >= 300) throw failureFromResponse(status, headers, body, used);

  const json = parseRecord(body);
  if (!json) {
    const details = { status, category: "malformed_json" as const };
    throw new ModelFailure("transient", "its response is not JSON; check the URL", details);
  }
  // Gateways send 200 early, and report a later failure in the body.
  if (json.error && !json.choices) {
    const code = isRecord(json.error) ? Number(json.error.code) : 0;
    throw failureFromResponse(code >= 400 && code < 600 ? code : 502, headers, body, used);
  }
}

/** Some servers repeat the key in their complaint about it, however short it is. */
function withoutKey(response: HttpResponse, key: string | undefined): HttpResponse {
  if (!key || response.status !== 401) return response;
  return { ...response, body: response.body.replaceAll(key, "[key]") };
}
