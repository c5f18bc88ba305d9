// npm run smoke -- BASE_URL [MODEL_ID]: reviews one planted bug with a real model.
// It passes if Assay can work with the model. Whether the model finds the bug is only reported.

import { assay } from "../bench/measure.ts";
import { cleanUp } from "../test/support/cleanup.ts";
import { changed } from "../test/support/repo.ts";

const [url, id = "local"] = process.argv.slice(2);
if (!url) {
  console.error(
    "Name an OpenAI-compatible endpoint: npm run smoke -- http://127.0.0.1:8080/v1 [MODEL_ID]",
  );
  process.exit(2);
}

const BEFORE = `def average(values):
    if not values:
        return 0.0
    return sum(values) / len(values)
`;
const AFTER = `def average(values):
    if not values:
        return 0.0
    total = 0
    for i in range(len(values) + 1):
        total += values[i]
    return total / len(values)
`;

try {
  const repo = changed({ "stats.py": BEFORE }, { "stats.py": AFTER });
  const { result, seconds } = await assay(repo.path, ["review", "--model", `compatible/${id}`], {
    env: { ASSAY_BASE_URL: url },
  });
  const { status, reason, findings, dropped, usage } = result;
  console.log(
    `${status}${reason ? `: ${reason}` : ""}, in ${Math.round(seconds)} s and ${usage.calls} requests`,
  );
  for (const { line, proof, message } of findings)
    console.log(`line ${line}, ${proof}: ${JSON.stringify(message)}`);
  for (const item of dropped) console.log(`dropped: ${JSON.stringify(item)}`);
  const isAtBug = findings.some(({ line, end_line }) => line <= 6 && end_line >= 5);
  console.log(
    isAtBug
      ? "A finding is on the planted bug's lines."
      : "No finding is on the planted bug's lines.",
  );
  process.exitCode = status === "complete" ? 0 : 1;
} finally {
  await cleanUp();
}
