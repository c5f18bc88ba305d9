import type { Environment } from "../../core/environment.ts";
import { AssayError } from "../../core/errors.ts";
import type { ModelChoice } from "./choice.ts";

export interface Endpoint {
  baseURL: string;
  apiKey: string | undefined;
}

/** Where a model is and how to sign in. Throws, before anything is sent, if either is amiss. */
export function endpointOf(
  choice: ModelChoice,
  env: Environment,
  configuredUrl: string | null,
): Endpoint {
  const { name, provider } = choice;
  const keyVariable = provider.keyVariables.find((variable) => env[variable]?.trim());
  const apiKey = keyVariable && env[keyVariable]?.trim();
  if (!apiKey && !provider.keyOptional) {
    throw new AssayError(
      "config",
      `${provider.keyVariables[0]} is missing; no review completed.`,
      `Set it to use ${name}, or pass --no-model to run only the checks.`,
    );
  }
  if (apiKey && /[^!-~]/.test(apiKey)) {
    throw new AssayError(
      "config",
      `${keyVariable} holds a space or a character that no key has.`,
      "Copy the key again, with nothing around it.",
    );
  }
  const { confirmation } = provider;
  if (confirmation && env[confirmation.variable] !== "true") {
    throw new AssayError(
      "config",
      `${name} is not used until ${confirmation.variable} is exactly \`true\`.`,
      `${confirmation.remedy}; then set ${confirmation.variable}=true.`,
    );
  }
  return { baseURL: baseUrlOf(choice, env, configuredUrl), apiKey };
}

function baseUrlOf(
  { name, provider, providerName }: ModelChoice,
  env: Environment,
  configuredUrl: string | null,
): string {
  const given = provider.urlVariable && env[provider.urlVariable]?.trim();
  const address = given || provider.defaultUrl || configuredUrl;
  const text = address && (providerName === "ollama" ? ollamaUrl(address) : address);
  const url = text && URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new AssayError(
      "config",
      `${name} needs ${provider.urlVariable} to be an http(s) URL, with no password or query.`,
      `For example: ${provider.urlVariable}=${provider.defaultUrl ?? "http://127.0.0.1:8080/v1"}`,
    );
  }
  return url.href.replace(/(\/chat\/completions)?\/*$/, "");
}

/** `OLLAMA_HOST` may be a bare host, or the address that the server listens on. */
function ollamaUrl(host: string): string {
  const url = /^\w+:\/\//.test(host) ? host : `http://${host.replace(/^([^:/]+)$/, "$1:11434")}`;
  return url.replace("//0.0.0.0", "//127.0.0.1").replace(/(\/v1)?\/*$/, "/v1");
}
