import { setTimeout as sleep } from "node:timers/promises";
import {
  defaultOutputLimit,
  estimateTokens,
  type Feature,
  type Model,
  ModelFailure,
  type ModelRequest,
  type Reply,
} from "../core/model.ts";
import type { RunContext } from "./context.ts";
import { recordAttempt } from "./diagnostics.ts";
import { estimateRequest, initialFeatures, SMALLEST_WINDOW_FOR_TOOLS, textOf } from "./request.ts";

const FIRST_BACKOFF_MS = 500;
const LONGEST_WAIT_MS = 90_000;

/** Sends requests to one model, within the budget, and learns what that model cannot do. */
export class Channel {
  readonly features: Set<Feature>;
  private window: number;
  private outputLimit: number;
  /** Above 1 once the model has counted more tokens than were estimated. */
  private tokenScale = 1;

  constructor(
    readonly model: Model,
    private readonly context: RunContext,
  ) {
    this.features = initialFeatures(model, context.policy);
    this.window = model.contextWindow;
    this.outputLimit = model.maxOutputTokens;
  }

  inputTokens(request: ModelRequest): number {
    return Math.ceil(estimateRequest(request) * this.tokenScale);
  }

  /** Tokens that the window has left after this request and its reply. */
  room(request: ModelRequest): number {
    return this.window - this.outputLimit - this.inputTokens(request);
  }

  /** Retries passing errors. Undefined means that something was learned: build it again. */
  async send(request: ModelRequest, budgetShare: number): Promise<Reply | undefined> {
    const { policy, progress, signal } = this.context;
    for (let attempt = 0; ; attempt++) {
      const outputLimit = this.outputLimit;
      try {
        return await this.sendOnce(request, budgetShare);
      } catch (error) {
        if (!(error instanceof ModelFailure)) throw error;
        recordAttempt(this.context, this.model.name, "request_failed", error);
        this.learnFrom(error);
        const askedTooMuch = error.kind === "overflow" && this.outputLimit < outputLimit;
        if (error.kind === "unsupported" || (askedTooMuch && policy.requests.limit_output)) {
          return undefined;
        }
        if (error.kind !== "transient" || attempt >= policy.requests.retries) throw error;

        const backoff = FIRST_BACKOFF_MS * 2 ** attempt * (0.75 + Math.random() / 2);
        const wait = error.details.retryAfterMs ?? backoff;
        const seconds = Math.ceil(wait / 1000);
        if (wait > LONGEST_WAIT_MS) {
          const message = `${error.message}, and it asks for a wait of ${seconds} s`;
          throw new ModelFailure("unavailable", message, error.details);
        }
        progress.status(`${this.model.name}: ${error.message}; trying again in ${seconds} s`);
        await sleep(wait, undefined, { signal });
      }
    }
  }

  private async sendOnce(request: ModelRequest, budgetShare: number): Promise<Reply> {
    const { budget, policy, signal } = this.context;
    const input = this.inputTokens(request);
    const reservation = await budget.reserve(this.model, input, this.outputLimit, budgetShare);
    const maxOutputTokens = policy.requests.limit_output ? reservation.outputTokens : undefined;
    try {
      const reply = await this.model.complete({ ...request, maxOutputTokens }, signal);
      const output = estimateTokens(textOf({ role: "assistant", reply }));
      reservation.settle(reply.usage, { input, output });
      // Some servers take tools and ignore them. Without tools, they can be held to a schema.
      if (request.forceTool && reply.finish === "stop" && reply.toolCalls.length === 0)
        this.dropTools();
      this.tokenScale = Math.min(
        2,
        Math.max(this.tokenScale, (reply.usage.input ?? 0) / estimateRequest(request)),
      );
      return reply;
    } catch (error) {
      // A refusal costs nothing, but a reply that was lost or unreadable has been paid for.
      const { category, status } = error instanceof ModelFailure ? error.details : {};
      const paid = category === "timeout" || status === 200;
      reservation.settle(null, { input: paid ? input : 0, output: 0 });
      throw error;
    }
  }

  private dropTools(): void {
    if (this.features.delete("tools"))
      this.context.progress.notice(`${this.model.name} cannot call tools, so it reviews without.`);
  }

  private learnFrom({ kind, details }: ModelFailure): void {
    if (details.feature === "tools") this.dropTools();
    if (details.feature) this.features.delete(details.feature);
    this.outputLimit = Math.min(this.outputLimit, details.outputLimit ?? Infinity);
    if (kind !== "overflow" || !details.window || details.window >= this.window) return;
    this.window = details.window;
    this.outputLimit = Math.min(this.outputLimit, defaultOutputLimit(this.window));
    if (this.window < SMALLEST_WINDOW_FOR_TOOLS) this.features.delete("tools");
  }
}
