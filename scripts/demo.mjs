// Makes a small git repository with a faulty change, and reviews it. Arguments go to `assay review`.

import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const BEFORE = {
  "config/shop.json": '{\n  "currency": "EUR",\n  "freeShippingFrom": 50\n}\n',
  "src/release.js": "export const releaseToken = process.env.RELEASE_TOKEN;\n",
  "src/cart.ts": `export function total(items: { price: number }[]) {
  return items.reduce((sum, item) => sum + item.price, 0);
}
`,
  // The change does not touch this file, and breaks it.
  "src/checkout.ts": `import { total } from "./cart.js";

export const amountDue = (order: Order) => total(order.items) + order.shipping;
`,
  "package-lock.json": '{ "lockfileVersion": 2 }\n',
};

const AFTER = {
  "config/shop.json": '{\n  "currency": "EUR"\n  "vatRate": 0.19,\n  "freeShippingFrom": 50\n}\n',
  "src/release.js": `export const releaseToken = "ghp_${randomBytes(18).toString("hex")}";\n`,
  "src/cart.ts": `export function total(items: { price: number }[], vatRate: number) {
  return items.reduce((sum, item) => sum + item.price, 0) * (1 + vatRate);
}
`,
  "package-lock.json": '{ "lockfileVersion": 3 }\n',
};

const folder = mkdtempSync(join(tmpdir(), "assay-demo-"));
const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
const git = (...args) => execFileSync("git", args, { cwd: folder, env });

function write(files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

try {
  git("init", "--initial-branch=main");
  write(BEFORE);
  git("add", "--all");
  git("-c", "user.name=Demo", "-c", "user.email=demo@example.com", "commit", "-m", "Open the shop");
  write(AFTER);

  const given = process.argv.slice(2);
  const args = [
    "review",
    ...(given.some((arg) => arg.startsWith("--model")) ? [] : ["--no-model"]),
    ...given,
  ];
  console.error(`$ assay ${args.join(" ")}\n`);
  const bin = fileURLToPath(new URL("../dist/assay.js", import.meta.url));
  process.exitCode =
    spawnSync(process.execPath, [bin, "-C", folder, ...args], { stdio: "inherit" }).status ?? 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
