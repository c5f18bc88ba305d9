// Runs secretlint's recommended rules on a text.
// They are called directly. The library's own runner indexes every line of the text, and compares
// each report with every other, which takes longer than the rules do.

import type { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { mayHoldVendorSecret } from "./vendor-signs.ts";

/** What a rule has found. `data` holds the values that its message would name. */
export interface RuleReport {
  ruleId: string;
  range: readonly [number, number];
  data?: object;
}

type Rule = (typeof rules)[number];
type Context = Parameters<Rule["create"]>[0];
type Source = Parameters<NonNullable<ReturnType<Rule["create"]>["file"]>>[0];

/** Most texts have no sign of a vendor's secret, and then the rules are not even loaded. */
export async function runSecretlint(text: string, path: string): Promise<RuleReport[]> {
  return mayHoldVendorSecret(text) ? runEveryRule(text, path) : [];
}

export async function runEveryRule(text: string, path: string): Promise<RuleReport[]> {
  const preset = await import("@secretlint/secretlint-rule-preset-recommend");
  const reports: RuleReport[] = [];
  // Only what the rules read is given. With no `ext`, none opens the file by itself.
  const source = { content: text, filePath: path, ext: "" } as Source;
  // With the rule that is left out, a comment in the change could hide a secret.
  for (const rule of preset.rules.filter(({ meta }) => !meta.id.endsWith("filter-comments"))) {
    const context: Context = {
      sharedOptions: {},
      createTranslator: () => (id, data) => ({ message: "", messageId: String(id), data }),
      report: ({ range, message }) =>
        reports.push({ ruleId: rule.meta.id, range, data: message.data }),
      ignore: () => {},
    };
    await rule.create(context, {}).file?.(source);
  }
  return reports;
}
