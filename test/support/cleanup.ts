import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const pending = [];

export function onCleanUp(release) {
  pending.unshift(release);
}

export async function cleanUp() {
  for (const release of pending.splice(0)) await release();
}

export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "assay-test-")));
  onCleanUp(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
