// Reduces the ranges of Python and Ruby to what a lock file's copy of one is sure to keep.

const CONDITION = /^(~[>=]|[<>!=]?=|[<>])?(\d+(?:\.\d+)*)$/;

/**
 * A list of conditions in one spelling, since uv and Bundler sort and respell those that they record.
 * It is undefined unless all of their versions are plain numbers.
 */
export function plainConditions(range: string): string | undefined {
  const conditions = new Set<string>();
  for (const written of range.replace(/\s/g, "").split(",").filter(Boolean)) {
    const [, operator = "=", version] = CONDITION.exec(written) ?? [];
    if (version === undefined) return undefined;
    const numbers = version.split(".").map(Number);
    // After `~>` and `~=`, a zero at the end narrows the range.
    while (!operator.startsWith("~") && numbers.length > 1 && numbers.at(-1) === 0) numbers.pop();
    conditions.add(operator.replace("==", "=") + numbers.join("."));
  }
  conditions.delete(">=0");
  return [...conditions].sort().join(",");
}

/** The oldest Python that a range allows, as in `3.11`. It is undefined unless the range has one lower bound. */
export function oldestPythonIn(range = ""): string | undefined {
  const bounds = [...range.matchAll(/(?:>=|\^|~=?) *(\d+\.\d+)/g)];
  return bounds.length === 1 && !/[|!]|==/.test(range) ? bounds[0]?.[1] : undefined;
}
