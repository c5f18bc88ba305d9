// The quick test that spares most texts secretlint's rules must pass all that those rules find.

import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { runEveryRule } from "../../../../src/core/text/secrets/secretlint.ts";
import { mayHoldVendorSecret } from "../../../../src/core/text/secrets/vendor-signs.ts";

/** Some rules apply only in files of these names. */
const PATHS = ["package.json", ".npmrc"];
/** A rule reports a match of these only if it has a password, which the pattern leaves optional. */
const WITH_OPTIONAL_PASSWORD = /\(\?<password>.*@\)\?/;

/** Returns the patterns that the installed rules search a text for. */
async function patternsOfRules() {
  await runEveryRule("", "text");
  const spy = vi.spyOn(String.prototype, "matchAll");
  for (const path of PATHS) await runEveryRule("", path);
  const patterns = new Map(spy.mock.calls.map(([pattern]) => [pattern.source, pattern]));
  spy.mockRestore();
  return [...patterns.values()];
}

/** Returns texts that match as a whole. The generator knows no assertions about a match's neighbours. */
function matchesOf({ source, ignoreCase }) {
  const plain = (WITH_OPTIONAL_PASSWORD.test(source) ? source.replace("@)?", "@)") : source)
    .replace(/\(\?<?!(?:\[[^\]]*\]|[^)])*\)|\\b/g, "")
    .replace(/\(\?<\w+>/g, "(");
  const texts = fc.sample(fc.stringMatching(new RegExp(`^(?:${plain})$`)), {
    numRuns: 20,
    seed: 1,
  });
  return ignoreCase ? [...texts, ...texts.map((text) => text.toUpperCase())] : texts;
}

test("every pattern of the rules has its sign", async () => {
  const patterns = await patternsOfRules();
  expect(patterns.length).toBeGreaterThan(35);
  const lacking = patterns.filter((pattern) => !matchesOf(pattern).every(mayHoldVendorSecret));
  expect(lacking).toEqual([]);
});

test("ordinary code has none", () => {
  const code = 'const api_key_from_the_environment = load("https://example.com/a@1", opts.key);';
  expect(mayHoldVendorSecret(code)).toBe(false);
});
