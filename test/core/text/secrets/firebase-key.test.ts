// The key in a Firebase app's settings is public. Any other Google key is a secret.

import { expect, test } from "vitest";
import { SecretScanner } from "../../../../src/core/text/secrets.ts";
import { GITHUB_TOKEN, GOOGLE_KEY as KEY } from "../../../support/secrets.ts";

const scanner = new SecretScanner([]);
const DOMAIN = 'authDomain: "till.firebaseapp.com"';
const entry = (name: string, value: string) => `<key>${name}</key>\n<string>${value}</string>\n`;

test.each([
  ["Android", `"api_key": [\n  {\n    "current_key": "${KEY}"\n  }\n]`],
  ["Apple", entry("API_KEY", KEY) + entry("GOOGLE_APP_ID", "1:42:ios:c0ffee")],
  ["the web", `start({\n  apiKey: "${KEY}",\n  ${DOMAIN},\n});`],
  ["the web, as JSON", `SETTINGS='{"appId":"1:42:web:c0ffee","apiKey":"${KEY}"}'`],
  ["Flutter", `FirebaseOptions(\n  apiKey: '${KEY}',\n  appId: '1:42:android:c0ffee',\n);`],
])("the key in the settings for %s is masked, but is no secret", async (_, text) => {
  expect(await scanner.mask(text)).not.toContain(KEY);
  expect(await scanner.holdsSecret(text)).toBe(false);
});

test.each([
  ["in another object", `start({ ${DOMAIN} });\nconnect({ apiKey: "${KEY}" });`],
  ["in an inner object", `{ ${DOMAIN}, model: { apiKey: "${KEY}" } }`],
  ["under another name", `{ ${DOMAIN}, mapsApiKey: "${KEY}" }`],
  ["in another section", `model:\n  apiKey: "${KEY}"\napp:\n  ${DOMAIN}\n`],
  ["in another property list", entry("API_KEY", KEY)],
  ["of another vendor", `{ apiKey: "${GITHUB_TOKEN}", ${DOMAIN} }`],
])("a key %s is a secret", async (_, text) => {
  expect(await scanner.holdsSecret(text)).toBe(true);
});
