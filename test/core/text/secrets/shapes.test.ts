// A value of a vendor's shape counts as a secret, unless it is plainly made up.

import { expect, test } from "vitest";
import { MASK, SecretScanner } from "../../../../src/core/text/secrets.ts";
import { ALPHANUMERIC, LETTERS, randomText } from "../../../support/assignments.ts";
import { AWS_KEY_ID, AWS_SECRET, GITHUB_TOKEN } from "../../../support/secrets.ts";

const scanner = new SecretScanner([]);
const DIGITS = "0123456789";

test.each([
  ["xoxb-", "test-token"],
  ["xoxb-", "not-a-real-token"],
  ["xoxp-", "1234-5678-abcdef"],
  ["xapp-", "1-A123-456-secret"],
  ["xoxb-", "123456789012-1234567890123-abcdefghijklmnopqrstuvwx"],
  ["ghp_", "1234567890abcdefghijklmnopqrstuvwxyz"],
  ["ghp_", "aBcDeFgHiJkLmNoPqRsTuVwXyZ0123456789"],
  ["ghp_", "a".repeat(36)],
  ["ghp_", "abc123".repeat(6)],
  ["ghp_", "ThisIsNotARealTokenJustForUnitTests1"],
  ["glpat-", "test-token-for-the-suite"],
  ["sk_live_", "testtesttesttesttesttest"],
  ["AKIA", "FAKEFAKEFAKEFAKE"],
  ["AKIA", "1234567890ABCDEF"],
  ["AKIA", "TESTTESTTESTTEST"],
  ["AIza", "SyDummyKeyForTestingPurposesOnly123"],
  ["https://hooks.slack.com/services/", "T123/B456/secret"],
  ["postgres://till:", "[PASSWORD]@db.acme.com/till"],
  ["postgres://till:", "testpass123@db.acme.com/till"],
  ["https://token:", "MY_FORGE_TOKEN@git.acme.com"],
  ["https://x-access-token:", "ghp_secrettoken@git.acme.com"],
  ["https://oauth2:", "glpat-not-a-real-one-for-tests@git.acme.com"],
  ["http://ann:", "1234@shop.acme.com"],
  ["xoxb-", "7301-88"],
  ["xoxp-", "2-qqq"],
  ["aws_secret_access_key = ", "kq8Zr2Lm9Xv4Tb7Nc1Hs6Jd3Fg5Wy0Pa8example"],
  ["postgres://<till-user>:", "<till-pw>@<till-host>/till"],
  ["postgres://till:", "[TILL-PW]@db.acme.com/till"],
  ["postgres://till:", "&lt;pw&gt;@db.acme.com/till"],
  ["postgres://till:", "__TILL_PW__@db.acme.com/till"],
  ["postgres://till:", "TILL_PASS@db.acme.com/till"],
  ["postgres://till:", "YourPassword@db.acme.com/till"],
  ["postgres://till:", "%2$s@db.acme.com/till"],
  ["postgres://till:", "\\(login.pw)@db.acme.com/till"],
  ["postgres://till:", '"+login.pw+"@db.acme.com/till'],
  ["mysql://till:", "'.$pw.'@db.acme.com/till"],
  ["mongodb://till:", "Summer2031@%2Frun%2Ftill.sock/till"],
  ["https://shop-user:", "shop-pass@shop.acme.com"],
  ["https://user2:", "secret7@shop.acme.com"],
  ["https://deploy-token:", "x-oauth-basic@github.com/acme/till"],
  [`https://ghp_${"a".repeat(36)}:`, "x-oauth-basic@github.com/acme/till"],
])("%s%s is masked, but is no secret", async (prefix, rest) => {
  const text = `use("${prefix}${rest}")`;
  expect(await scanner.mask(text)).toContain(MASK);
  expect(await scanner.holdsSecret(text)).toBe(false);
});

test.each([
  ["AKIA", (seed) => randomText(seed, 16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")],
  ["ghp_", (seed) => randomText(seed, 36)],
  ["glpat-", (seed) => randomText(seed, 20, `${ALPHANUMERIC}-_`)],
  ["hf_", (seed) => randomText(seed, 34, LETTERS)],
  ["dapi", (seed) => randomText(seed, 32, `${DIGITS}abcdef`)],
  ["sk_test_", (seed) => randomText(seed, 24)],
  ["xoxb-", (seed) => `${randomText(seed, 12, DIGITS)}-${randomText(-seed, 24)}`],
  ["xoxb-", (seed) => `123456789012-1234567890123-${randomText(seed, 24)}`],
  ["https://ann:npm_", (seed) => `${randomText(seed, 20)}@npm.acme.com`],
  ["postgres://till:", (seed) => `Summer${2000 + seed}@db.acme.com/till`],
])("every random key that begins with %s is a secret", async (prefix, rest) => {
  const keys = Array.from({ length: 2000 }, (_, seed) => prefix + rest(seed + 1));
  const found = await scanner.find(keys.join("\n"));
  expect(found.filter(({ certain }) => certain)).toHaveLength(keys.length);
});

test.each([
  ["xoxb-", `41872093-${randomText(1, 18)}`],
  ["xoxp-", "4187209365-4187209377-5290318846-c41f9e"],
  ["aws_secret_access_key = ", `${AWS_SECRET} # as in the example`],
  ["postgres://till:", "<k7Rw-2pQz>@db.acme.com/till"],
  ["postgres://till:", "TILL_2031_PASS@db.acme.com/till"],
  ["postgres://till:", "YourTill9@db.acme.com/till"],
  ["postgres://till:", "Summer2031@%s/till"],
  ["https://ann:", "shop-pass@shop.acme.com"],
  ["https://shop-user:", "shop-pass-7Kq@shop.acme.com"],
  ["https://ann:", "secret7@shop.acme.com"],
  [`https://${randomText(1, 40, `${DIGITS}abcdef`)}:`, "x-oauth-basic@github.com/acme/till"],
])("%s%s resembles a stand-in, but is a secret", async (prefix, rest) => {
  expect(await scanner.holdsSecret(`use("${prefix}${rest}")`)).toBe(true);
});

test("a key in the user's place is a secret, though the password is only a word", async () => {
  expect(await scanner.holdsSecret(`https://${GITHUB_TOKEN}:x-oauth-token@git.acme.com`)).toBe(
    true,
  );
});

test("a key is found after a line end that is escaped", async () => {
  const text = JSON.stringify(`Use:\n${GITHUB_TOKEN}\t${AWS_KEY_ID}`);
  expect(await scanner.mask(text)).toBe(JSON.stringify(`Use:\n${MASK}\t${MASK}`));
});
