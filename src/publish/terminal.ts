import type { Format } from "../core/choices.ts";
import { RENDERERS } from "../render/formats.ts";
import type { Terminal } from "../render/style.ts";
import type { Publisher } from "./publisher.ts";

export function terminalPublisher(
  format: Format,
  terminal: Terminal & { write(text: string): void },
): Publisher {
  return {
    async publish(plan): Promise<void> {
      terminal.write(RENDERERS[format](plan, terminal));
    },
  };
}
