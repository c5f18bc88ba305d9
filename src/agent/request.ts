import readingPrompt from "../../prompts/reading.md?raw";
import { sum } from "../core/collections.ts";
import { estimateTokens, type Feature, type Message, type ModelRequest } from "../core/model.ts";
import type { Job } from "./job.ts";

export type JobOutline = Pick<Job<unknown>, "system" | "prompt" | "tools" | "submit">;

/** In a smaller window, the tools' descriptions would crowd out the code. */
export const SMALLEST_WINDOW_FOR_TOOLS = 8192;
const TOKENS_A_MESSAGE = 10;

/** The request for one turn. `mustAnswer` takes the reading tools away. */
export function buildRequest(
  job: JobOutline,
  turns: readonly Message[],
  features: ReadonlySet<Feature>,
  mustAnswer: boolean,
): ModelRequest {
  const { submit } = job;
  const messages: Message[] = [{ role: "user", text: job.prompt }, ...turns];
  if (!features.has("tools")) {
    const howToAnswer = `Reply with one JSON object and nothing else:\n${submit.template}`;
    return {
      system: `${job.system}\n\n${howToAnswer}`,
      messages,
      tools: [],
      forceTool: false,
      schema: features.has("schema") ? submit.parameters : undefined,
    };
  }
  // Some servers drop tools without a word, so the prompt always gives the shape too.
  const howToAnswer = `Answer by calling \`${submit.name}\` once. If you cannot call tools, reply with its arguments as JSON:\n${submit.template}`;
  const parts = [job.system, ...(job.tools.length > 0 ? [readingPrompt.trim()] : []), howToAnswer];
  return {
    system: parts.join("\n\n"),
    messages,
    tools: mustAnswer ? [submit] : [...job.tools, submit],
    forceTool: mustAnswer && features.has("forceTool"),
  };
}

export function estimateRequest({ system, messages, tools }: ModelRequest): number {
  const specs = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parameters,
  }));
  const texts = [system, JSON.stringify(specs), ...messages.map(textOf)];
  return sum(texts, (text) => estimateTokens(text) + TOKENS_A_MESSAGE);
}

export function textOf(message: Message): string {
  if (message.role === "user") return message.text;
  if (message.role === "tool") return message.results.map((result) => result.text).join("\n");
  const { reasoning, text, toolCalls } = message.reply;
  return [reasoning, text, ...toolCalls.map((call) => call.input)].join("\n");
}

/** What a model is first asked to do, until it turns something down. */
export function initialFeatures(
  model: { callsTools: boolean; contextWindow: number },
  policy: { requests: { tools: boolean }; replies: { lenient: boolean } },
): Set<Feature> {
  if (!policy.replies.lenient) return new Set();
  const hasRoom = model.contextWindow >= SMALLEST_WINDOW_FOR_TOOLS;
  const callsTools = policy.requests.tools && model.callsTools && hasRoom;
  return new Set<Feature>(callsTools ? ["tools", "forceTool", "schema"] : ["schema"]);
}
