// Loaded only where a proxy is set, since this agent needs the whole of undici.

export { EnvHttpProxyAgent } from "undici";
