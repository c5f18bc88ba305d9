// Tells a value that only has a credential's shape, such as `xoxb-test-token`, from a real one.

import { randomness } from "./randomness.ts";

/** What documentation and tests put in a secret's place. */
const PLACEHOLDER =
  /[xX]{12}|0{16}|\byour[-_]|<\w+>|fake|Fake|FAKE|[dD]ummy|DUMMY|EXAMPLE|[pP]laceholder|PLACEHOLDER|REDACTED/;
/** A prefix, and then one short piece that is repeated to fill the length. */
const FILLER = /^[\w-]{0,16}?([A-Za-z\d]{3,7})\1{3,}[A-Za-z\d]{0,6}$/;
const VENDOR_PREFIX = /^(?:AKIA|ASIA|AIza|[a-z]{2,5}[_-])/;
const PASSWORD_IN_URL = /:\/\/[^\s:/]*:([^\s@]+)@/;
/** How the tokens of forges and registries begin, which stand in a URL in a password's place. */
const TOKEN_PREFIX = /^(?:gh[oprsu]_|github_pat_|glpat-|npm_|pypi-|hf_)/;
const ALPHABET = /^.{0,40}abcdefgh/i;
/** Only words such as `test` and `pass`, or else a blank to fill in. */
const STAND_IN_PASSWORD =
  /^(?:pass(?:word|wd)?|pwd?|secret|token|test|user|my|the|some|fake|mock|dummy|example|sample|change-?me|foo|bar|baz|1234?5?6?7?8?9?|[x*._-])+$|^\[\w+\]$|^%(?:\(\w+\))?s$|^(?:[a-z]+[_-]){1,3}(?:secret|password|token)$/i;

/**
 * Whether a value of a vendor's shape is plainly made up. A real key is random, so it takes strong
 * evidence of words or runs, in the whole and in each long part. Doubt leaves the value a secret.
 */
export function isMadeUp(value: string): boolean {
  const password = PASSWORD_IN_URL.exec(value)?.[1];
  if (password) {
    if (TOKEN_PREFIX.test(password) && isMadeUp(password)) return true;
    // People choose passwords, so words in one prove nothing.
    const own = password.replace(TOKEN_PREFIX, "");
    return STAND_IN_PASSWORD.test(own) || PLACEHOLDER.test(own);
  }
  if (!value.includes("PRIVATE KEY") && PLACEHOLDER.test(value)) return true;
  if (FILLER.test(value) || ALPHABET.test(value)) return true;
  const own = value.replace(VENDOR_PREFIX, "");
  const longParts = [/[A-Za-z\d]{12,}/g, /[\da-f]{16,}/gi].flatMap((part) => own.match(part) ?? []);
  return longParts.every((part) => randomness(part) <= -16) && randomness(own) <= -10;
}
