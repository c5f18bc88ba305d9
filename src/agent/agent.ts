import pLimit, { type LimitFunction } from "p-limit";
import { type Model, ModelFailure } from "../core/model.ts";
import type { Report } from "../core/report.ts";
import { Channel } from "./channel.ts";
import type { RunContext } from "./context.ts";
import { Conversation } from "./conversation.ts";
import { explainFailure } from "./diagnostics.ts";
import { BudgetSpent, type Job, type Outcome, RunStopped } from "./job.ts";

interface Link {
  channel: Channel;
  answered: boolean;
  failuresInARow: number;
  /** Why the model is not tried any more. */
  down?: string;
}

/** Jobs that a model may fail in a row before the rest of the run passes it over. */
const PATIENCE = { untried: 4, proven: 12 };

/** Runs jobs, a few at a time, on the first model of the chain that answers. */
export class Agent {
  readonly fallbacks: Report["fallbacks"] = [];
  readonly context: RunContext;
  private readonly links: Link[];
  private readonly limit: LimitFunction;
  private readonly stopper = new AbortController();

  constructor(
    readonly models: readonly [Model, ...Model[]],
    context: RunContext,
    concurrency: number,
  ) {
    this.context = { ...context, signal: AbortSignal.any([context.signal, this.stopper.signal]) };
    this.links = models.map((model) => ({
      channel: new Channel(model, this.context),
      answered: false,
      failuresInARow: 0,
    }));
    this.limit = pLimit(concurrency);
  }

  get answeredBy(): string[] {
    return this.links.filter((link) => link.answered).map((link) => link.channel.model.name);
  }

  /** Why a rule of the policy ended the run, if one did. */
  get stopReason(): string | undefined {
    return (this.stopper.signal.reason as RunStopped | undefined)?.message;
  }

  run<T>(job: Job<T>): Promise<Outcome<T>> {
    return this.limit(async (): Promise<Outcome<T>> => {
      try {
        this.context.signal.throwIfAborted();
        // The last guard: whatever a job was built from, no secret in it reaches a model.
        const { scanner } = this.context;
        const [system, prompt] = [await scanner.mask(job.system), await scanner.mask(job.prompt)];
        return await this.runChain({ ...job, system, prompt });
      } catch (error) {
        if (error instanceof BudgetSpent) return { failure: "budget", reason: error.message };
        if (error instanceof RunStopped) this.stopper.abort(error);
        if (!this.context.signal.aborted) throw error;
        return { failure: "stopped", reason: this.stopReason ?? "the run was interrupted" };
      }
    });
  }

  private async runChain<T>(job: Job<T>): Promise<Outcome<T>> {
    const reasons: string[] = [];
    for (const link of this.links) {
      let reason = link.down;
      if (reason === undefined) {
        try {
          const value = await new Conversation(job, link.channel, this.context).run();
          link.answered = true;
          link.failuresInARow = 0;
          return { value };
        } catch (error) {
          if (!(error instanceof ModelFailure)) throw error;
          if (error.kind === "overflow" && job.splittable) {
            return { failure: "overflow", reason: error.message };
          }
          reason = await this.noteFailure(link, error);
        }
      }
      reasons.push(`${link.channel.model.name}: ${reason}`);
    }
    return { failure: "models", reason: reasons.join("; ") };
  }

  private async noteFailure(link: Link, failure: ModelFailure): Promise<string> {
    const model = link.channel.model.name;
    const reason = await explainFailure(this.context, failure);
    const patience = link.answered ? PATIENCE.proven : PATIENCE.untried;
    if (++link.failuresInARow >= patience || failure.kind === "unavailable") link.down = reason;

    if (!this.fallbacks.some((known) => known.model === model && known.reason === reason)) {
      this.fallbacks.push({ model, reason });
      const next = this.links[this.links.indexOf(link) + 1]?.channel.model.name;
      if (next) this.context.progress.notice(`${model} failed: ${reason}. Trying ${next}.`);
    }
    return reason;
  }
}
