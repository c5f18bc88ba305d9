import { Agent } from "../agent/agent.ts";
import { Budget } from "../agent/budget.ts";
import type { OperatorSettings } from "../config/operator.ts";
import type { Model } from "../core/model.ts";
import { policySchema } from "../core/policy.ts";
import type { SecretScanner } from "../core/secrets.ts";
import { byJudge } from "../eval/judge.ts";
import type { Matcher } from "../eval/match.ts";
import type { Run } from "./steps.ts";
import { limitsOf } from "./steps.ts";

export function judgeWith(
  models: readonly [Model, ...Model[]],
  settings: OperatorSettings,
  run: Run,
  scanner: SecretScanner,
): Matcher {
  const context = {
    ...run,
    policy: policySchema.parse({}),
    maxTurns: 1,
    budget: new Budget(limitsOf(settings)),
    scanner,
  };
  return byJudge(new Agent(models, context, settings.concurrency));
}
