import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// Node 20 optimises much code that runs too little here to repay it. Later versions lack this flag.
const OPTIMISE_LATE = process.version.startsWith("v20.") ? ["--interrupt-budget=1500000"] : [];

export default defineConfig({
  test: {
    include: [
      "test/{hosts,app,adapters,pull-request,fix,issues,review,agent,graph,core}/**/*.test.ts",
    ],
    globalSetup: ["test/support/run-folder.ts"],
    setupFiles: ["test/support/setup.ts"],
    // Tests share no state, so a worker need not load the source again for each file.
    isolate: false,
    // Some tests only wait for a time limit, and the spare worker then keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
    // Each start of git copies the worker's memory map, and V8's compiler threads make that large.
    // A grammar parses too little here for its optimised code to pay.
    execArgv: ["--single-threaded", "--sparkplug", "--liftoff-only", ...OPTIMISE_LATE],
    // With glibc, one heap in huge pages makes that map smaller still. Other systems ignore this.
    env: { GLIBC_TUNABLES: "glibc.malloc.arena_max=1:glibc.malloc.hugetlb=1" },
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
