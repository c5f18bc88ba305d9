import { Agent, EnvHttpProxyAgent, request } from "undici";
import { messageOf } from "../../core/errors.ts";
import { LIMITS, mebibytes } from "../../core/limits.ts";
import { ModelFailure } from "../../core/model.ts";

export interface HttpRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  headers: Headers;
  body: string;
}

/** Sends one POST. It follows no redirect, so a key goes only to the host that it is meant for. */
export interface Transport {
  post(request: HttpRequest): Promise<HttpResponse>;
  close(): Promise<void>;
}

export interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

export function openTransport(proxies: Proxies | undefined): Transport {
  // Node's own fetch gives up after 300 s without headers, which a slow local model can exceed.
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const direct = new Agent(patient);
  const proxied = proxies && new EnvHttpProxyAgent({ ...patient, ...proxies });

  return {
    async post({ url, headers, body, signal }): Promise<HttpResponse> {
      const dispatcher = proxied && !isLoopback(url) ? proxied : direct;
      try {
        const response = await request(url, { method: "POST", headers, body, signal, dispatcher });
        const pairs = Object.entries(response.headers).map(([name, value]) => [
          name,
          String(value),
        ]);
        const text = await readCapped(response.body, response.statusCode);
        return {
          status: response.statusCode,
          headers: new Headers(Object.fromEntries(pairs)),
          body: text,
        };
      } catch (error) {
        if (error instanceof ModelFailure || signal.aborted) throw error;
        throw new ModelFailure("transient", `no answer from ${new URL(url).origin}`, {
          category: "transport",
          remoteText: messageOf(error),
        });
      }
    },
    async close(): Promise<void> {
      await Promise.all([direct.destroy(), proxied?.destroy()]);
    },
  };
}

function isLoopback(url: string): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname);
}

async function readCapped(body: AsyncIterable<Buffer>, status: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > LIMITS.replyBytes) {
      throw new ModelFailure("rejected", `its reply is over ${mebibytes(LIMITS.replyBytes)}`, {
        status,
        category: "response_too_large",
      });
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString("utf8");
}
