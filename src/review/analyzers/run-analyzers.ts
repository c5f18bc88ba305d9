// Runs the policy's analyzers in the sandbox: on the change, and on its base where that can tell what is new.

import type { Change } from "../../core/change/change.ts";
import type { Tree, Trees } from "../../core/change/tree.ts";
import type { ToolRun } from "../../core/formats/tool-runs.ts";
import type { Progress } from "../../core/ports/progress.ts";
import type { Sandbox } from "../../core/ports/sandbox.ts";
import { hasFolder } from "../../core/text/paths.ts";
import { shellCommand } from "../build/commands.ts";
import { runSetup } from "../build/run-builds.ts";
import { type Analyzer, filesFor } from "./analyzers.ts";
import { ChangedLines } from "./changed-lines.ts";
import { newResults } from "./compare-with-base.ts";
import { failureOf, type Outcome, outcomeOf } from "./outcome.ts";

/** Returns a run for each analyzer, in their order. One that fails has a gap, and the others still run. */
export async function runAnalyzers(
  analyzers: readonly Analyzer[],
  change: Change,
  trees: Trees,
  sandbox: Sandbox,
  progress: Progress,
): Promise<ToolRun[]> {
  const runOn = (
    tree: Tree,
    due: readonly Analyzer[],
    where = "",
  ): Promise<Map<Analyzer, Outcome>> =>
    sandbox.withCheckout(tree, async (checkout) => {
      const files = new Set((await tree.list()).keys());
      // The change may remove the folder whose file names an analyzer, or its base may lack it.
      const present = due.filter(({ scope }) => hasFolder(files, scope));
      const folders = present.map(({ folder }) => folder);
      const paths = present.flatMap((analyzer) => filesFor(analyzer, change));
      const setup = await runSetup(checkout, change.snapshot.policy, paths, folders);
      const failure = setup && (await failureOf(setup.name, setup, change.scanner));
      const outcomes = new Map<Analyzer, Outcome>(due.map((one) => [one, { results: [] }]));
      const writesCode = ({ known }: Analyzer): number => Number(known?.writesCode ?? false);
      for (const analyzer of present.toSorted((a, b) => writesCode(a) - writesCode(b))) {
        progress.status(`Running ${analyzer.name}${where}`);
        const command = {
          ...shellCommand(analyzer.run),
          folder: analyzer.folder,
          keepsStdout: true,
        };
        outcomes.set(
          analyzer,
          failure
            ? { results: [], failure }
            : await outcomeOf(analyzer, await checkout.run(command), files, change),
        );
      }
      return outcomes;
    });

  const onHead = await runOn(trees.head, analyzers);
  const lines = new ChangedLines(change);
  const isInDoubt = (analyzer: Analyzer): boolean | undefined =>
    onHead
      .get(analyzer)
      ?.results.some((result) => !change.isExcused(result.path) && !lines.beginsInNewCode(result));
  const inDoubt = analyzers.filter(isInDoubt);
  const onBase = inDoubt.length > 0 ? await runOn(trees.base, inDoubt, " on the base") : undefined;
  return [...onHead].map(([analyzer, head]) =>
    toRun(analyzer, change, head, onBase?.get(analyzer)),
  );
}

function toRun(
  { name }: Analyzer,
  change: Change,
  head: Outcome,
  base: Outcome | undefined,
): ToolRun {
  // A base that was read only in part would make old results look new.
  const isComparable = base !== undefined && (!base.failure || base.isWhole === true);
  const reason =
    head.failure ??
    (base && !isComparable && `only changed lines count, since on the base ${base.failure}`);
  return {
    tool: name,
    results: isComparable ? newResults(change, head.results, base.results) : head.results,
    ...(reason && { shortfall: { reason, gap: true } }),
  };
}
