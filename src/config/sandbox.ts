import * as z from "zod";

/** Builds and tests are a change's own code, so only the operator says how they are confined. */
export const sandboxSettings = z
  .object({
    network: z.boolean().default(false).describe("Let builds and tests reach the network."),
    disposable: z
      .boolean()
      .default(false)
      .describe(
        "This machine holds no secrets and is thrown away, so builds may run unconfined where no sandbox works.",
      ),
    timeout: z.number().min(1).max(86_400).default(600).describe("Seconds for one command."),
  })
  .prefault({});

export type SandboxSettings = z.output<typeof sandboxSettings>;
