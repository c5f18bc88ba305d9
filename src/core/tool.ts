import * as z from "zod";
import type { JsonSchema, ToolSpec } from "./model.ts";

/** A way for a model to read. Its answer is text, and says so when the request was wrong. */
export interface Tool extends ToolSpec {
  /** The answer stays within about `maxBytes`, and says how to get the rest. */
  run(input: unknown, maxBytes: number): Promise<string>;
}

/**
 * A schema in the small dialect that all providers accept. Bounds are checked locally. A server that
 * enforces it writes the required fields first, so whatever is to come before a ruling must be required.
 */
export function toParameters(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, {
    io: "input",
    override: ({ jsonSchema }) => {
      for (const key of ["minimum", "maximum", "minLength", "maxLength", "additionalProperties"]) {
        delete jsonSchema[key];
      }
    },
  });
  return parameters;
}

/** What is wrong with a value, in one line that a model or a user can act on. */
export function describeIssues(error: z.ZodError): string {
  const issues = error.issues.slice(0, 3);
  return issues.map((issue) => `${issue.path.join(".") || "value"}: ${issue.message}`).join("; ");
}
