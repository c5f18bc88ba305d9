import type { ForgeKind } from "../../core/forge.ts";
import type { Policy } from "../../core/policy.ts";

/** What the generated CI files are made from. */
export interface SetUp {
  forge: ForgeKind;
  policy: Policy;
  /** `none` runs only the checks. */
  model: string;
  /** What the models need, by the name of the variable. */
  secrets: string[];
  variables: string[];
  /** `OWNER/REPO@COMMIT` of a release. Without it, the repository holds its own copy. */
  action: string | undefined;
}

export const COPY_AT: Record<ForgeKind, string> = {
  github: ".github/actions/assay",
  gitea: ".gitea/actions/assay",
  gitlab: ".gitlab/assay",
};

export function indent(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, " ".repeat(spaces));
}

export function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter((part) => typeof part === "string").join("\n");
}
