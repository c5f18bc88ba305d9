import { type OperatorSettings, SMALLEST_WINDOW } from "../../config/operator.ts";
import type { Environment } from "../../core/environment.ts";
import { CAUTIOUS_WINDOW, defaultOutputLimit, type ModelProfile } from "../../core/model.ts";
import type { ModelChoice } from "./choice.ts";

type Price = NonNullable<OperatorSettings["model_settings"][string]["price"]>;
type Listing = { window?: number; costOf?: ModelProfile["costOf"] };

/** What is known of a model: from the operator first, then from the price list. Sends nothing. */
export async function profileOf(
  choice: ModelChoice,
  settings: OperatorSettings,
  env: Environment,
): Promise<ModelProfile> {
  const own = settings.model_settings[choice.name] ?? {};
  const isOllama = choice.providerName === "ollama";
  const listed = isOllama ? ollamaListing(env) : await lookUp(choice);
  const known = settings.context_window ?? own.context_window ?? listed.window;
  const contextWindow = known ?? (isOllama ? SMALLEST_WINDOW : CAUTIOUS_WINDOW);
  const remedy = isOllama
    ? "Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, and pass the same as --context-window."
    : "Set it with --context-window N.";
  const assumed = `so ${contextWindow.toLocaleString("en-US")} tokens are assumed`;
  return {
    name: choice.name,
    contextWindow,
    windowWarning: known
      ? undefined
      : `The context window of ${choice.name} is unknown, ${assumed}. ${remedy}`,
    truncatesSilently: isOllama,
    maxOutputTokens: own.max_output_tokens ?? defaultOutputLimit(contextWindow),
    callsTools: own.tools ?? true,
    costOf: own.price ? costAt(own.price) : listed.costOf,
  };
}

function ollamaListing(env: Environment): Listing {
  return { window: Number(env.OLLAMA_CONTEXT_LENGTH) || undefined, costOf: () => 0 };
}

async function lookUp({ provider, id }: ModelChoice): Promise<Listing> {
  if (!provider.priceList) return {};
  // Only the data bundled with the library is used; it is never asked to update itself.
  const { calcPrice } = await import("@pydantic/genai-prices");
  const options = { providerId: provider.priceList };
  const entry = calcPrice({ input_tokens: 0, output_tokens: 0 }, id, options);
  if (!entry) return {};
  return {
    window: entry.model.context_window,
    costOf: (usage) => {
      const cached = {
        cache_read_tokens: usage.cacheRead ?? 0,
        cache_write_tokens: usage.cacheWrite ?? 0,
      };
      const input = Math.max(
        usage.input ?? 0,
        cached.cache_read_tokens + cached.cache_write_tokens,
      );
      const counts = { input_tokens: input, output_tokens: usage.output ?? 0, ...cached };
      return calcPrice(counts, id, options)?.total_price ?? 0;
    },
  };
}

function costAt(price: Price): ModelProfile["costOf"] {
  return (usage) => {
    const cached = Math.min(usage.cacheRead ?? 0, usage.input ?? 0);
    const input =
      ((usage.input ?? 0) - cached) * price.input + cached * (price.cached_input ?? price.input);
    return (input + (usage.output ?? 0) * price.output) / 1e6;
  };
}
