import * as z from "zod";
import { candidateSchema, droppedSchema, LONGEST } from "./finding.ts";
import { resultSchema, usageSchema } from "./result.ts";
import type { SecretScanner } from "./secrets.ts";
import { clip } from "./text.ts";

/** What analyze hands to publish, which checks all of it again. Stored as `report.json`. */
export const reportSchema = z.object({
  schema: z.literal(1),
  run_id: z.string(),
  /** False if no model was named. */
  with_model: z.boolean(),
  /** Set if the run stopped, or no model answered at all. */
  failure: z.string().nullable(),
  summary: z.string(),
  /** The files that a model saw in full. The gate takes every other file for a gap. */
  reviewed: z.array(z.string()),
  missed: z.array(z.object({ path: z.string(), reason: z.string() })),
  candidates: z.array(candidateSchema),
  dropped: z.array(droppedSchema),
  models: resultSchema.shape.models,
  fallbacks: resultSchema.shape.fallbacks,
  usage: usageSchema,
  warnings: z.array(z.string()),
});
export type Report = z.infer<typeof reportSchema>;

/** Masks secrets in all the text that a model or a provider wrote, and bounds its length. */
export async function maskReport(report: Report, scanner: SecretScanner): Promise<Report> {
  const safe = async (text: string, longest: number = LONGEST.message): Promise<string> =>
    clip(await scanner.mask(text), longest);
  const each = <T>(items: T[], mask: (item: T) => Promise<T>): Promise<T[]> =>
    Promise.all(items.map(mask));
  const named = async <T extends { path: string; title: string }>(item: T): Promise<T> => ({
    ...item,
    path: await safe(item.path),
    title: await safe(item.title, LONGEST.title),
  });
  return {
    ...report,
    failure: report.failure && (await safe(report.failure)),
    summary: await safe(report.summary),
    missed: await each(report.missed, async (file) => ({
      ...file,
      reason: await safe(file.reason),
    })),
    candidates: await each(report.candidates, async (candidate) => ({
      ...(await named(candidate)),
      quote: await scanner.mask(candidate.quote),
      message: await safe(candidate.message),
      suggestion: candidate.suggestion && (await safe(candidate.suggestion)),
      evidence: await each(candidate.evidence, async (item) => ({
        ...item,
        quote: await scanner.mask(item.quote),
      })),
      fix: candidate.fix && {
        ...candidate.fix,
        replacement: await scanner.mask(candidate.fix.replacement),
      },
    })),
    dropped: await each(report.dropped, async (item) => ({
      ...(await named(item)),
      detail: await safe(item.detail),
    })),
    fallbacks: await each(report.fallbacks, async (item) => ({
      ...item,
      reason: await safe(item.reason),
    })),
    warnings: await each(report.warnings, (warning) => safe(warning)),
  };
}
