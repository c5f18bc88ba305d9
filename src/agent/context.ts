import type { Policy } from "../core/policy.ts";
import type { Progress } from "../core/progress.ts";
import type { SecretScanner } from "../core/secrets.ts";
import type { Budget } from "./budget.ts";

/** What all jobs of one run share. */
export interface RunContext {
  policy: Pick<Policy, "requests" | "replies">;
  maxTurns: number;
  budget: Budget;
  scanner: SecretScanner;
  progress: Progress;
  signal: AbortSignal;
}
