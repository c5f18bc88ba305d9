#!/usr/bin/env node
import { VERSION } from "../../core/version.ts";
import { EXIT } from "./host.ts";

const args = process.argv.slice(2);

// Answered before anything else loads, since editors and hooks ask it at every start.
if (args.length === 1 && args[0] === "--version") {
  process.stdout.write(`${VERSION}\n`);
} else {
  const interrupt = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () =>
      interrupt.signal.aborted ? process.exit(EXIT.interrupted) : interrupt.abort(),
    );
  }
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      // A reader such as `head` may stop early.
      if (error.code !== "EPIPE") process.exit(EXIT.incomplete);
    });
  }
  const { runCli } = await import("./program.ts");
  process.exitCode = await runCli(args, {
    cwd: process.cwd(),
    env: process.env,
    stdin: () => process.stdin,
    stdout: process.stdout,
    stderr: process.stderr,
    signal: interrupt.signal,
  });
}
