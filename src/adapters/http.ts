import type { Dispatcher, EnvHttpProxyAgent } from "undici";
import request from "undici/lib/api/api-request.js";
import Agent from "undici/lib/dispatcher/agent.js";
import type { Environment } from "../core/environment.ts";
import { messageOf } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";

export interface HttpRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  headers: Headers;
  body: string;
}

/** No whole answer came. With a status, one began, but was too large. */
export class HttpFailure extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** Sends each request once. It follows no redirect, so a credential goes only to the host that it is meant for. */
export class Http {
  private readonly direct: Agent;
  private readonly proxies: EnvHttpProxyAgent.Options | undefined;
  private proxied?: Promise<Dispatcher>;

  /** `env` names the proxies. */
  constructor(env: Environment) {
    const read = (name: string): string => env[name.toLowerCase()] ?? env[name] ?? "";
    const withScheme = (url: string): string =>
      url && !url.includes("://") ? `http://${url}` : url;
    const [httpProxy, httpsProxy] = [
      withScheme(read("HTTP_PROXY")),
      withScheme(read("HTTPS_PROXY")),
    ];
    // Node's own fetch gives up after 300 s without headers, which a slow local model can exceed.
    const patient = { headersTimeout: 0, bodyTimeout: 0 };
    this.direct = new Agent(patient);
    this.proxies =
      httpProxy || httpsProxy
        ? { ...patient, httpProxy, httpsProxy, noProxy: read("NO_PROXY") }
        : undefined;
  }

  async send({ url, ...options }: HttpRequest): Promise<HttpResponse> {
    try {
      const dispatcher = await this.dispatcherFor(url);
      const { origin, pathname, search } = new URL(url);
      const response = await request.call(dispatcher, {
        ...options,
        origin,
        path: pathname + search,
      });
      const pairs = Object.entries(response.headers).map(([name, value]) => [name, String(value)]);
      const body = await readCapped(response.body, response.statusCode);
      return { status: response.statusCode, headers: new Headers(Object.fromEntries(pairs)), body };
    } catch (error) {
      throw error instanceof HttpFailure || options.signal.aborted
        ? error
        : new HttpFailure(messageOf(error));
    }
  }

  async close(): Promise<void> {
    const proxied = await this.proxied?.catch(() => undefined);
    await Promise.all([this.direct.destroy(), proxied?.destroy()]);
  }

  private async dispatcherFor(url: string): Promise<Dispatcher> {
    if (!this.proxies || isLoopback(url)) return this.direct;
    this.proxied ??= import("./proxy.ts")
      .then(({ EnvHttpProxyAgent }) => new EnvHttpProxyAgent(this.proxies))
      .catch(() => {
        // The address is not repeated, since it may hold a password.
        throw new HttpFailure("HTTPS_PROXY or HTTP_PROXY is not the address of a proxy");
      });
    return this.proxied;
  }
}

function isLoopback(url: string): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname);
}

async function readCapped(body: AsyncIterable<Buffer>, status: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > LIMITS.replyBytes) throw new HttpFailure("the answer is too large", status);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString("utf8");
}
