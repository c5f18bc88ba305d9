// What a check is, what it is given, and how it reports a finding.

import type { Change } from "../../core/change/change.ts";
import type { MaskedFile } from "../../core/change/masked-file.ts";
import type { ChangedFile } from "../../core/change/snapshot.ts";
import type { CheckId } from "../../core/config/choices.ts";
import type { Candidate } from "../../core/findings/finding.ts";
import type { MissedFile } from "../../core/formats/check-coverage.ts";
import type { ChangeGraph } from "../../graph/change-graph.ts";
import type { Step } from "./show-progress.ts";

/** An entry in the list of checks. It looks at one changed file at a time, at the whole change, or at the code graph. */
export type CodeCheck = {
  /** The changed files that it must cover. One that cannot be read is a gap. */
  appliesTo(file: ChangedFile): boolean;
  /** For a check that needs a setting of the operator's. Without that, it is off. */
  isSetUp?(graph: ChangeGraph | undefined): boolean;
} & (
  | {
      scope: "file";
      run(subject: FileToCheck): CheckResult | Promise<CheckResult>;
      /** Further files that it runs on, where it can. Another check names those that cannot be read. */
      alsoTries?(file: ChangedFile): boolean;
      /** It is left out on a file in which that check, listed earlier, has found something. */
      unlessFoundBy?: CheckId;
    }
  | { scope: "change"; run(change: Change): Promise<CheckResult> }
  | {
      scope: "graph";
      run(graph: ChangeGraph, reach: (step: Step) => void): Promise<CheckResult>;
      /** A model's first requests do not wait for it, and so are not told of its findings. */
      isSlow?: boolean;
    }
);

/** All that a check has to say. Every part is required, so that no check can stay silent on what it left out. */
export interface CheckResult {
  /** What it is sure of. */
  findings: Candidate[];
  doubts: Doubt[];
  missed: MissedFile[];
}

/** Something that looks wrong, but may be meant. It is handed to the model, and is no finding. */
export interface Doubt {
  path: string;
  line: number;
  /** What looks wrong, and what would make it right, in one sentence. */
  text: string;
}

/** The result of a check that covered all that it was given, and found nothing. */
export const ALL_CLEAR: CheckResult = { findings: [], doubts: [], missed: [] };

/** Why a check leaves a file out in a patch. That is no gap, since the user chose to give no more. */
export const ONLY_A_PATCH = "a patch shows only its hunks";

/** A changed file that exists after the change. */
export interface FileToCheck {
  change: Change;
  /** A patch has no graph. */
  graph: ChangeGraph | undefined;
  file: ChangedFile;
  source: MaskedFile;
  addedLines: ReadonlySet<number>;
}

/** What every finding of a check begins with. */
export const FOUND_BY_CHECK = {
  source: "check",
  proof: "checked",
  confidence: 1,
  suggestion: null,
  evidence: [],
  fix: null,
} satisfies Partial<Candidate>;

type Details = Pick<Candidate, "severity" | "category" | "title" | "message"> & Partial<Candidate>;

/** A check's finding on a line of the file as it is after the change. */
export function findingAt(
  { file, source }: FileToCheck,
  line: number,
  details: Details,
): Candidate {
  return {
    ...FOUND_BY_CHECK,
    path: file.path,
    line,
    side: "RIGHT",
    quote: source.lines[line - 1] ?? "",
    ...details,
  };
}
