import type {
  LanguageModelV4CallOptions,
  LanguageModelV4Content,
  LanguageModelV4GenerateResult,
  LanguageModelV4Message,
} from "@ai-sdk/provider";
import { isRecord } from "../../core/collections.ts";
import type { Message, ModelRequest, Reply } from "../../core/model.ts";
import { parseJson } from "../../core/text.ts";

type AssistantPart = Extract<LanguageModelV4Message, { role: "assistant" }>["content"][number];

// Other providers cache a repeated prefix without being asked.
const CACHE_POINT = { anthropic: { cacheControl: { type: "ephemeral" } } };

const PROVIDER_OPTIONS = {
  compatible: { strictJsonSchema: false },
  openai: { store: false },
};

/** No temperature is sent: current reasoning models reject one. */
export function toCallOptions(request: ModelRequest): LanguageModelV4CallOptions {
  const messages = request.messages.map(toMessage);
  const last = messages.at(-1);
  // Writing to the cache costs extra, which pays only in a conversation that goes on.
  if (last?.role === "tool") last.providerOptions = CACHE_POINT;
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: "function" as const,
    name,
    description,
    inputSchema: parameters,
  }));
  return {
    prompt: [
      { role: "system", content: request.system, providerOptions: CACHE_POINT },
      ...messages,
    ],
    maxOutputTokens: request.maxOutputTokens,
    providerOptions: PROVIDER_OPTIONS,
    ...(tools.length > 0 && { tools }),
    ...(request.forceTool && { toolChoice: { type: "required" } }),
    ...(request.schema && { responseFormat: { type: "json", schema: request.schema } }),
  };
}

function toMessage(message: Message): LanguageModelV4Message {
  switch (message.role) {
    case "user":
      return { role: "user", content: [{ type: "text", text: message.text }] };
    case "assistant":
      return {
        role: "assistant",
        content: (message.reply.native as LanguageModelV4Content[]).flatMap(toAssistantPart),
      };
    case "tool":
      return {
        role: "tool",
        content: message.results.map(({ call, text }) => ({
          type: "tool-result",
          toolCallId: call.id,
          toolName: call.name,
          output: { type: "text", value: text },
        })),
      };
  }
}

/** The metadata holds signatures of the reasoning, without which providers refuse the turn. */
function toAssistantPart(part: LanguageModelV4Content): AssistantPart[] {
  const providerOptions = part.providerMetadata;
  if (part.type === "reasoning" || (part.type === "text" && part.text !== "")) {
    return [{ type: part.type, text: part.text, providerOptions }];
  }
  if (part.type !== "tool-call") return [];
  const { toolCallId, toolName } = part;
  const input = parseRecord(part.input) ?? {};
  return [{ type: "tool-call", toolCallId, toolName, input, providerOptions }];
}

export function parseRecord(json: string): Record<string, unknown> | undefined {
  const value = parseJson(json);
  return isRecord(value) ? value : undefined;
}

const FINISHES: Record<string, Reply["finish"]> = {
  stop: "stop",
  "tool-calls": "tool_calls",
  length: "length",
  "content-filter": "content_filter",
};

export function toReply(result: LanguageModelV4GenerateResult): Reply {
  const { content, usage } = result;
  const textOf = (type: "text" | "reasoning"): string =>
    content.map((part) => (part.type === type ? part.text : "")).join("");
  const body = isRecord(result.response?.body) ? result.response.body : {};
  const choices = body.choices ?? body.candidates;
  return {
    text: textOf("text"),
    reasoning: textOf("reasoning"),
    toolCalls: content.flatMap((part) =>
      part.type === "tool-call"
        ? { id: part.toolCallId, name: part.toolName, input: part.input }
        : [],
    ),
    finish: FINISHES[result.finishReason.unified] ?? "unknown",
    singleChoice: !Array.isArray(choices) || choices.length === 1,
    // No request has no input, so a zero there is a count that is missing.
    usage: {
      input: count(usage.inputTokens.total) || null,
      output: usage.inputTokens.total ? count(usage.outputTokens.total) : null,
      cacheRead: reported(usage.raw, /cache/i, usage.inputTokens.cacheRead),
      cacheWrite: count(usage.inputTokens.cacheWrite),
      reasoning: reported(usage.raw, /reasoning|thought/i, usage.outputTokens.reasoning),
    },
    native: content,
  };
}

/** The libraries fill in 0 for details that a provider did not give. */
function reported(raw: unknown, field: RegExp, value: number | undefined): number | null {
  return field.test(JSON.stringify(raw ?? {})) ? count(value) : null;
}

function count(value: number | undefined): number | null {
  return value !== undefined && Number.isInteger(value) && value >= 0 && value < 1e9 ? value : null;
}
