import {
  BYTES_PER_TOKEN,
  type Message,
  ModelFailure,
  type ModelRequest,
  type Reply,
} from "../core/model.ts";
import { SMALLEST_ANSWER } from "./budget.ts";
import type { Channel } from "./channel.ts";
import type { RunContext } from "./context.ts";
import { recordAttempt } from "./diagnostics.ts";
import { type Call, type Intent, intentOf } from "./intent.ts";
import { type Job, RunStopped } from "./job.ts";
import { buildRequest, textOf } from "./request.ts";

const MOST_CALLS_A_TURN = 8;
const LARGEST_RESULT_BYTES = 12_000;
/** With fewer tokens to spare, one more round of reading would not fit. */
const READING_ROOM = 1000;

type Step<T> = Exclude<Intent, { answer: unknown }> | { value: T };

/** One job with one model: it may read for a bounded number of turns, and then must answer. */
export class Conversation<T> {
  private turns: Message[] = [];
  private replies = 0;
  private repairsLeft: number;
  private mustAnswer = false;

  constructor(
    private readonly job: Job<T>,
    private readonly channel: Channel,
    private readonly context: RunContext,
  ) {
    this.repairsLeft = Math.min(1, context.policy.requests.retries);
  }

  /** Throws `ModelFailure`, `BudgetSpent` or `RunStopped` if there is no answer. */
  async run(): Promise<T> {
    for (;;) {
      const request = this.nextRequest();
      const reply = await this.channel.send(request, this.job.budgetShare);
      if (!reply) continue;
      this.replies++;
      const step = await this.judge(reply, request);
      if ("value" in step) return step.value;
      if ("calls" in step) await this.answerCalls(reply, step.calls);
      else this.askAgain(step);
    }
  }

  private nextRequest(): ModelRequest {
    const { channel, job, context } = this;
    if (!channel.features.has("tools"))
      this.turns = this.turns.filter(({ role }) => role === "user");
    if (context.maxTurns === 1) this.mustAnswer = true;
    const request = this.request();
    const isFirst = this.turns.length === 0;
    // Where splitting is no option, the model has the last word: the estimate errs on the high side.
    if (
      channel.room(request) < 0 &&
      ((isFirst && job.splittable) || channel.model.truncatesSilently)
    ) {
      throw new ModelFailure("overflow", "the request is too long for its window");
    }
    return request;
  }

  private request(): ModelRequest {
    return buildRequest(this.job, this.turns, this.channel.features, this.mustAnswer);
  }

  private async judge(reply: Reply, request: ModelRequest): Promise<Step<T>> {
    const { context, job } = this;
    const { name } = this.channel.model;
    try {
      await this.stopOnSecret(textOf({ role: "assistant", reply }));
      const intent = intentOf(reply, job.submit, context.policy.replies.lenient);
      let step: Step<T>;
      if ("answer" in intent) {
        // Decoded, since a secret can hide behind JSON escapes.
        await this.stopOnSecret(JSON.stringify(intent.answer));
        step = await job.read(intent.answer);
      } else {
        const mayRead = request.tools.length > 1;
        step =
          "calls" in intent && !mayRead
            ? { problem: "it calls a tool that is not offered" }
            : intent;
      }
      const outcome =
        "value" in step ? "accepted" : "calls" in step ? "tool_calls" : "invalid_completion";
      recordAttempt(context, name, outcome, reply);
      return step;
    } catch (error) {
      if (error instanceof RunStopped) recordAttempt(context, name, "security_rejection");
      throw error;
    }
  }

  private async stopOnSecret(text: string): Promise<void> {
    const { policy, scanner } = this.context;
    if (policy.replies.on_secret === "stop" && (await scanner.holdsSecret(text))) {
      throw new RunStopped("a model's reply holds a secret");
    }
  }

  private async answerCalls(reply: Reply, calls: Call[]): Promise<void> {
    const { channel, context, job } = this;
    this.turns.push({ role: "assistant", reply });
    const spare = channel.room(this.request()) - READING_ROOM / 2;
    const each = (spare * BYTES_PER_TOKEN) / Math.min(calls.length, MOST_CALLS_A_TURN);
    const maxBytes = Math.max(200, Math.min(LARGEST_RESULT_BYTES, Math.floor(each)));
    const texts = await Promise.all(
      calls.map((call, index) => this.runTool(call, index, maxBytes)),
    );
    const results = reply.toolCalls.map((call, index) => ({ call, text: texts[index] ?? "" }));
    this.turns.push(
      results.length > 0 ? { role: "tool", results } : { role: "user", text: texts.join("\n\n") },
    );

    const next = this.request();
    const twoMore = channel.inputTokens(next) * 2 + READING_ROOM;
    if (
      this.replies + 1 >= context.maxTurns ||
      channel.room(next) < READING_ROOM ||
      !context.budget.affords(channel.model, twoMore, SMALLEST_ANSWER, job.budgetShare)
    ) {
      this.mustAnswer = true;
      this.turns.push({ role: "user", text: `Stop reading, and call \`${job.submit.name}\` now.` });
    }
  }

  private async runTool({ name, input }: Call, index: number, maxBytes: number): Promise<string> {
    if (index >= MOST_CALLS_A_TURN) return `Not run: at most ${MOST_CALLS_A_TURN} calls a turn.`;
    const tool = this.job.tools.find((offered) => offered.name === name);
    if (!tool) return `There is no such tool. Use ${this.job.tools.map((t) => t.name).join(", ")}.`;
    return this.context.scanner.mask(await tool.run(input, maxBytes));
  }

  /** The bad reply is not sent back: it may be long, and a model tends to repeat what it sees. */
  private askAgain({ problem, final }: { problem: string; final?: true }): void {
    if (final || this.repairsLeft-- === 0) {
      throw new ModelFailure("rejected", `its reply is unusable: ${problem}`);
    }
    this.mustAnswer = true;
    const text = `Your last reply was discarded: ${problem}. Answer again, briefly, in the required form.`;
    this.turns.push({ role: "user", text });
  }
}
