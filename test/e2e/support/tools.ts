import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const JEST = "jest@29.7.0";

/** Installs Jest once, beside the other end-to-end tools, and gives its `node_modules`. */
export function installJest() {
  const tools = process.env.E2E_TOOLS ?? join(tmpdir(), `assay-e2e-tools-${process.getuid()}`);
  const prefix = join(tools, "jest");
  const options = [`--prefix=${prefix}`, "--ignore-scripts", "--loglevel=error"];
  if (!existsSync(join(prefix, "node_modules/.bin/jest")))
    execFileSync("npm", ["install", ...options, JEST]);
  return join(prefix, "node_modules");
}
