import type { Agent } from "../agent/agent.ts";
import type { Change } from "../core/change.ts";
import type { Report } from "../core/report.ts";
import { NO_USAGE } from "../core/result.ts";
import type { ChangeGraph } from "../graph/change-graph.ts";
import { checkUses } from "./checks/broken-uses.ts";
import { runChecks } from "./checks/run-checks.ts";
import { reviewWithModel } from "./model-review.ts";

/** Runs the checks and, if there is an agent, the model's review. A model's failure is a value. */
export async function review(
  change: Change,
  graph: ChangeGraph | undefined,
  agent: Agent | undefined,
): Promise<Report> {
  const checks = [...(await runChecks(change)), ...(graph ? await checkUses(graph) : [])];
  const report: Report = {
    schema: 1,
    run_id: change.snapshot.runId,
    with_model: agent !== undefined,
    failure: null,
    summary: "",
    reviewed: [],
    missed: [],
    candidates: checks,
    dropped: [],
    models: [],
    fallbacks: [],
    usage: NO_USAGE,
    warnings: [],
  };
  if (!agent || change.reviewable.length === 0) return report;
  const byModel = await reviewWithModel(change, graph, agent, checks);
  const { answeredBy: models, fallbacks } = agent;
  return { ...report, ...byModel, models, fallbacks, usage: agent.context.budget.usage };
}
