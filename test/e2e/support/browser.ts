import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { onCleanUp } from "../../support/cleanup.ts";

export async function launchBrowser() {
  const executablePath =
    process.env.CHROMIUM ?? String(execFileSync("sh", ["-c", "command -v chromium"])).trim();
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic"],
  });
  onCleanUp(() => browser.close());
  return browser;
}
