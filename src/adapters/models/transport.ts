import { LIMITS, mebibytes } from "../../core/limits.ts";
import { ModelFailure } from "../../core/model.ts";
import { type Http, HttpFailure, type HttpRequest, type HttpResponse } from "../http.ts";

export type Transport = (request: Omit<HttpRequest, "method">) => Promise<HttpResponse>;

/** Posts to a model, and says what a missing answer means for the chain. */
export function modelTransport(http: Http): Transport {
  return (request) =>
    http.send({ ...request, method: "POST" }).catch((error: unknown) => {
      if (!(error instanceof HttpFailure)) throw error;
      throw error.status === undefined
        ? new ModelFailure("transient", `no answer from ${new URL(request.url).origin}`, {
            category: "transport",
            remoteText: error.message,
          })
        : new ModelFailure("rejected", `its reply is over ${mebibytes(LIMITS.replyBytes)}`, {
            status: error.status,
            category: "response_too_large",
          });
    });
}
