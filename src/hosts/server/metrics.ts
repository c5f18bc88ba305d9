import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { queueCounts } from "../../adapters/server/overview.ts";
import type { Store } from "../../adapters/server/store.ts";
import type { RunRecord } from "../../core/work.ts";

/** No label names a repository or a person, so these need no token. */
export class Metrics {
  readonly registry = new Registry();
  private readonly registers = [this.registry];
  private readonly deliveries = new Counter({
    name: "assay_deliveries_total",
    help: "Webhook deliveries, by what became of them.",
    labelNames: ["forge", "outcome"],
    registers: this.registers,
  });
  private readonly deliverySeconds = new Histogram({
    name: "assay_delivery_seconds",
    help: "Time to answer a delivery.",
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
    registers: this.registers,
  });
  private readonly runs = new Counter({
    name: "assay_runs_total",
    help: "Runs that this process ended.",
    labelNames: ["kind", "status"],
    registers: this.registers,
  });
  private readonly runSeconds = new Histogram({
    name: "assay_run_seconds",
    help: "Time for one run.",
    buckets: [1, 5, 15, 30, 60, 120, 300, 900, 3600],
    registers: this.registers,
  });
  private readonly tokens = new Counter({
    name: "assay_tokens_total",
    help: "Model tokens.",
    labelNames: ["direction"],
    registers: this.registers,
  });
  private readonly dollars = new Counter({
    name: "assay_cost_usd_total",
    help: "The cost of models whose price is known.",
    registers: this.registers,
  });
  private readonly jobs = new Gauge({
    name: "assay_jobs",
    help: "Jobs in the whole queue.",
    labelNames: ["state"],
    registers: this.registers,
  });
  private readonly overdue = new Gauge({
    name: "assay_queue_wait_seconds",
    help: "How long the most overdue job has waited.",
    registers: this.registers,
  });
  private readonly databaseUp = new Gauge({
    name: "assay_database_up",
    help: "1 if the database answers.",
    registers: this.registers,
  });

  constructor(private readonly store: Store) {
    collectDefaultMetrics({ register: this.registry });
  }

  countDelivery(forge: string, outcome: string, seconds: number): void {
    this.deliveries.inc({ forge, outcome });
    this.deliverySeconds.observe(seconds);
  }

  countRun({ kind, status, usage }: RunRecord, seconds: number): void {
    this.runs.inc({ kind, status });
    this.runSeconds.observe(seconds);
    this.tokens.inc({ direction: "input" }, usage.input_tokens ?? 0);
    this.tokens.inc({ direction: "output" }, usage.output_tokens ?? 0);
    this.dollars.inc(usage.cost_usd ?? 0);
  }

  async text(): Promise<string> {
    const counts = await queueCounts(this.store).catch(() => undefined);
    this.databaseUp.set(counts ? 1 : 0);
    this.jobs.reset();
    if (counts) {
      for (const state of ["waiting", "running", "dead"] as const)
        this.jobs.set({ state }, counts[state]);
      this.overdue.set(counts.overdueSeconds);
    }
    return this.registry.metrics();
  }
}
