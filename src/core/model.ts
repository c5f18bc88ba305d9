export type JsonSchema = Record<string, unknown>;

export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON, as the model wrote it. */
  input: string;
}

export type Message =
  | { role: "user"; text: string }
  | { role: "assistant"; reply: Reply }
  | { role: "tool"; results: { call: ToolCall; text: string }[] };

export interface ModelRequest {
  system: string;
  messages: Message[];
  tools: ToolSpec[];
  /** The reply must call one of the tools. */
  forceTool: boolean;
  /** The reply's text must be JSON of this shape. */
  schema?: JsonSchema;
  maxOutputTokens?: number;
}

/** A count that the provider did not report is null. `input` includes both cache counts. */
export interface TokenUsage {
  input: number | null;
  output: number | null;
  cacheRead: number | null;
  cacheWrite: number | null;
  reasoning: number | null;
}

export interface Reply {
  text: string;
  reasoning: string;
  toolCalls: ToolCall[];
  finish: "stop" | "tool_calls" | "length" | "content_filter" | "unknown";
  /** Whether the response held exactly one choice, in the assistant's role. */
  singleChoice: boolean;
  usage: TokenUsage;
  /** The reply in the adapter's own form. Some providers must get their reasoning back. */
  native: unknown;
}

/** Parts of a request that some models reject. */
export type Feature = "tools" | "forceTool" | "schema";

export type FailureKind =
  /** Worth another try. */
  | "transient"
  /** Too long for the model's window. */
  | "overflow"
  /** Worth another try without the feature named. */
  | "unsupported"
  /** No request to this model will work in this run: a bad key, no quota, no such model. */
  | "unavailable"
  /** This request will not work, but others may. */
  | "rejected";

interface FailureDetails {
  status?: number;
  /** Set when there is no usable HTTP response. */
  category?: "timeout" | "transport" | "malformed_json" | "response_too_large";
  retryAfterMs?: number;
  feature?: Feature;
  /** The model's real window, if an overflow reveals it. */
  window?: number;
  outputLimit?: number;
  /** The provider's or the network's own words. Untrusted. */
  remoteText?: string;
}

/** `message` is always Assay's own wording, so it is safe in a fixed diagnostic. */
export class ModelFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super(message);
    this.name = "ModelFailure";
  }
}

export interface ModelProfile {
  /** `provider/id` */
  name: string;
  contextWindow: number;
  /** If the window is a guess, this tells the user so, and how to set it. */
  windowWarning?: string;
  /** The server cuts an overlong prompt without saying so, so none may be sent. */
  truncatesSilently: boolean;
  maxOutputTokens: number;
  callsTools: boolean;
  /** In US dollars. Absent if the price is unknown. */
  costOf?: (usage: Partial<TokenUsage>) => number;
}

export interface Model extends ModelProfile {
  /** Sends exactly one request. Rejects with a `ModelFailure`, or the signal's reason. */
  complete(request: ModelRequest, signal: AbortSignal): Promise<Reply>;
}

/** Code runs at three to four and a half bytes a token, so this errs on the high side. */
export const BYTES_PER_TOKEN = 3;

export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** Assumed for a model that neither the operator nor the price list describes. */
export const CAUTIOUS_WINDOW = 32_768;

export function defaultOutputLimit(contextWindow: number): number {
  return Math.min(16_000, Math.floor(contextWindow / 4));
}
