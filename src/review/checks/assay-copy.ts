// The check `assay-copy`: a change to the repository's copy of Assay, which CI runs with its secrets.

import { createHash } from "node:crypto";
import { COPY_AT, copiesChangedBy } from "../../core/change/assay-copy.ts";
import type { Change } from "../../core/change/change.ts";
import type { ChangedFile } from "../../core/change/snapshot.ts";
import type { Candidate } from "../../core/findings/finding.ts";
import { plural } from "../../core/text/text.ts";
import { ALL_CLEAR, type CheckResult, FOUND_BY_CHECK } from "./check.ts";

const SUGGESTION =
  "If this is an install or an upgrade, get that release from a source that you trust, and run `assay init` with it on this branch. If it shows no difference in the copy, dismiss this finding. Otherwise, take the change back.";

export function changesUnknownCopy(file: ChangedFile): boolean {
  return !file.isKnownCopy && copiesChangedBy(file).length > 0;
}

/** Makes one finding for each copy, however many of its files are changed. */
export async function checkCopies(change: Change): Promise<CheckResult> {
  const changed = change.snapshot.files.filter(changesUnknownCopy);
  const findings: Candidate[] = [];
  for (const folder of Object.values(COPY_AT)) {
    const files = changed.filter((file) => copiesChangedBy(file).includes(folder));
    const [first] = files;
    if (!first) continue;
    findings.push({
      ...FOUND_BY_CHECK,
      // It is about whole files, which may be binary, or gone.
      path: first.path,
      line: null,
      side: null,
      quote: "",
      severity: "major",
      category: "security",
      title: `The copy of Assay is changed (digest ${await digestOfEdits(change, files)})`,
      message: `This change alters ${plural(files.length, "file")} of ${folder}, and the outcome is not known to be the Assay that made this review. Once it is merged, CI runs that code with the model's key and a token that can write.`,
      suggestion: SUGGESTION,
    });
  }
  return { ...ALL_CLEAR, findings };
}

/** It goes in the title, so that a further edit makes a new finding, which no earlier dismissal covers. */
async function digestOfEdits({ trees, raw }: Change, files: ChangedFile[]): Promise<string> {
  const listing = await trees?.head.list();
  const edits = files.map(({ path }) => [
    path,
    listing ? listing.get(path) : raw.file(path)?.hunks,
  ]);
  return createHash("sha256").update(JSON.stringify(edits)).digest("hex").slice(0, 32);
}
