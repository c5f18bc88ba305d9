import type { Format } from "../core/choices.ts";
import { standing } from "../core/finding.ts";
import type { Printout } from "../core/plan.ts";
import { RENDERERS } from "../render/formats.ts";
import type { Terminal } from "../render/style.ts";

/** Only JSON has a place for a finding that is fixed or dismissed. */
export function printed(printout: Printout, format: Format, terminal: Terminal): string {
  const { result } = printout;
  const findings = format === "json" ? result.findings : standing(result.findings);
  return RENDERERS[format]({ ...printout, result: { ...result, findings } }, terminal);
}
