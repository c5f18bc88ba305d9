// The check `removed-secrets`: a credential that the change's commits still hold, though its files do not.

import type { Change } from "../../core/change/change.ts";
import type { Candidate } from "../../core/findings/finding.ts";
import { MASK } from "../../core/text/secrets.ts";
import { ALL_CLEAR, type CheckResult, FOUND_BY_CHECK } from "./check.ts";

export async function checkRemovedSecrets({ snapshot }: Change): Promise<CheckResult> {
  const findings = snapshot.removedSecrets.map(
    ({ commit, path, line, kind }): Candidate => ({
      ...FOUND_BY_CHECK,
      path,
      line,
      side: "LEFT",
      quote: MASK,
      severity: "blocker",
      category: "security",
      title: `Secret in a commit: ${kind}`,
      message: `${commit} adds a credential on this line. It is removed later, but anyone who gets the commits can still read it. Amend or squash them before you push, and revoke the key if it was ever pushed.`,
    }),
  );
  return { ...ALL_CLEAR, findings };
}
