// Waits for steps that run at the same time.

/**
 * Like `Promise.all`, but lets every step end, and then throws the failure that is first in the
 * list. So the error does not depend on timing, and nothing still writes when a run is cleaned up.
 */
export async function allInOrder<T extends readonly unknown[] | []>(
  steps: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  for (const outcome of await Promise.allSettled(steps))
    if (outcome.status === "rejected") throw outcome.reason;
  return Promise.all(steps);
}
