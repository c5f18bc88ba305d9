import type { Plan } from "../core/plan.ts";

/** Performs a plan somewhere. Every decision has been made by then. */
export interface Publisher {
  publish(plan: Plan): Promise<void>;
}
