import type * as z from "zod";
import type { Policy, policySchema } from "../core/policy.ts";

/** A preset is only these values. No code asks which preset is in use. */
export const PRESET_VALUES: Record<Policy["preset"], z.input<typeof policySchema>> = {
  standard: {},
  strict: {
    effort: "low",
    context: { lines: 12, graph: false, instructions: false },
    input: { split: false, set_aside: false, on_gap: "fail", on_secret: "stop" },
    requests: { tools: false, retries: 0, limit_output: false, proxy: false, diagnostics: "fixed" },
    replies: { lenient: false, max_findings: 5, on_bad_reference: "stop", on_secret: "stop" },
  },
  // It differs from `standard` only in what it does on a forge.
  gate: {},
};
