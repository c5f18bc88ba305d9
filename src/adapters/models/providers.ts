import type { LanguageModelV4 } from "@ai-sdk/provider";

export interface Connection {
  baseURL: string;
  apiKey: string | undefined;
  fetch: typeof fetch;
}

type CreateModel = (id: string, connection: Connection) => LanguageModelV4;

export interface Provider {
  /** The first that is set is used. */
  keyVariables: string[];
  keyOptional?: true;
  urlVariable?: string;
  defaultUrl?: string;
  /** Its name in the price list, if the list can be trusted for it. */
  priceList?: string;
  /** Often a slow machine of the user's own. */
  selfHosted?: true;
  /** Used when the provider is named without an id. */
  defaultModels?: string[];
  /** The provider is not used until this variable is `true`. */
  confirmation?: { variable: string; remedy: string };
  sessionHeader?: string;
  /** Whether a reply's text can be held to a schema whose fields are optional. */
  takesSchema?: true;
  /** Loads the provider's library, which only a run that uses it should pay for. */
  load(): Promise<CreateModel>;
}

const OPENAI_URL = "https://api.openai.com/v1";

const chatCompletions: Pick<Provider, "takesSchema" | "load"> = {
  takesSchema: true,
  async load(): Promise<CreateModel> {
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    return (id, connection) =>
      createOpenAICompatible({
        name: "compatible",
        supportsStructuredOutputs: true,
        ...connection,
      })(id);
  },
};

export const PROVIDERS: Readonly<Record<string, Provider>> = {
  anthropic: {
    keyVariables: ["ANTHROPIC_API_KEY"],
    urlVariable: "ANTHROPIC_BASE_URL",
    defaultUrl: "https://api.anthropic.com/v1",
    priceList: "anthropic",
    async load(): Promise<CreateModel> {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      // Anthropic's own tools take this variable without the version.
      return (id, { baseURL, ...rest }) =>
        createAnthropic({ ...rest, baseURL: baseURL.replace(/(\/v1)?$/, "/v1") })(id);
    },
  },
  openai: {
    keyVariables: ["OPENAI_API_KEY"],
    urlVariable: "OPENAI_BASE_URL",
    defaultUrl: OPENAI_URL,
    priceList: "openai",
    async load(): Promise<CreateModel> {
      const { createOpenAI } = await import("@ai-sdk/openai");
      // Some models exist only in the Responses API, which many gateways lack.
      return (id, connection) =>
        createOpenAI(connection)[connection.baseURL === OPENAI_URL ? "responses" : "chat"](id);
    },
  },
  google: {
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
    urlVariable: "GOOGLE_GEMINI_BASE_URL",
    defaultUrl: "https://generativelanguage.googleapis.com/v1beta",
    priceList: "google",
    async load(): Promise<CreateModel> {
      const { createGoogle } = await import("@ai-sdk/google");
      return (id, { baseURL, ...rest }) =>
        createGoogle({
          ...rest,
          baseURL: /\/v1\w*$/.test(baseURL) ? baseURL : `${baseURL}/v1beta`,
        })(id);
    },
  },
  openrouter: {
    keyVariables: ["OPENROUTER_API_KEY"],
    urlVariable: "OPENROUTER_BASE_URL",
    defaultUrl: "https://openrouter.ai/api/v1",
    priceList: "openrouter",
    ...chatCompletions,
  },
  "opencode-go": {
    keyVariables: ["OPENCODE_API_KEY"],
    // No variable can move it: any other route is billed by use.
    defaultUrl: "https://opencode.ai/inference/go/openai/v1",
    defaultModels: ["deepseek-v4.1-flash", "glm-5.3-flash"],
    confirmation: {
      variable: "OPENCODE_GO_NO_OVERAGE_CONFIRMED",
      remedy:
        'Check in the OpenCode Console that "Use balance" is off, since it bills past the plan',
    },
    sessionHeader: "x-opencode-session",
    ...chatCompletions,
  },
  ollama: {
    keyVariables: ["OLLAMA_API_KEY"],
    keyOptional: true,
    urlVariable: "OLLAMA_HOST",
    defaultUrl: "http://127.0.0.1:11434",
    selfHosted: true,
    ...chatCompletions,
  },
  compatible: {
    keyVariables: ["ASSAY_API_KEY"],
    keyOptional: true,
    urlVariable: "ASSAY_BASE_URL",
    selfHosted: true,
    ...chatCompletions,
  },
};
