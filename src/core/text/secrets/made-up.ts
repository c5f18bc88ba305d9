// Tells a value that only has a credential's shape, such as `xoxb-test-token`, from a real one.

import { randomness } from "./randomness.ts";
import { isStandInPassword } from "./stand-in-password.ts";

/** What documentation and tests put in a secret's place. */
const PLACEHOLDER =
  /[xX]{12}|0{16}|\byour[-_]|<\w+>|fake|Fake|FAKE|[dD]ummy|DUMMY|EXAMPLE|[pP]laceholder|PLACEHOLDER|REDACTED/;
/** A prefix, and then one short piece that is repeated to fill the length. */
const FILLER = /^[\w-]{0,16}?([A-Za-z\d]{3,7})\1{3,}[A-Za-z\d]{0,6}$/;
const VENDOR_PREFIX = /^(?:AKIA|ASIA|AIza|[a-z]{2,5}[_-])/;
const LOGIN_IN_URL = /:\/\/([^\s:/]*):([^\s@]+)@/;
/** The fixed password which says that the user's name is a token. */
const TOKEN_IS_USER = "x-oauth-basic";
const MIN_TOKEN_LENGTH = 20;
/** How the tokens of forges and registries begin, which stand in a URL in a password's place. */
const TOKEN_PREFIX = /^(?:gh[oprsu]_|github_pat_|glpat-|npm_|pypi-|hf_)/;
const ALPHABET = /^.{0,40}abcdefgh/i;
/** Some samples spell the word in small letters, within the key itself. */
const SAYS_EXAMPLE = /^[\w/+-]*example/i;
/** Slack's rule takes any length, but no real token is this short. */
const SHORT_SLACK_TOKEN = /^x(?:ox[a-z]|app)-[\w-]{1,19}$/;

/**
 * Whether a value of a vendor's shape is plainly made up. A real key is random, so it takes strong
 * evidence of words or runs, in the whole and in each long part. Doubt leaves the value a secret.
 */
export function isMadeUp(value: string): boolean {
  const [, user = "", password] = LOGIN_IN_URL.exec(value) ?? [];
  if (password) return isMadeUpLogin(user, password);
  if (!value.includes("PRIVATE KEY") && PLACEHOLDER.test(value)) return true;
  if ([FILLER, ALPHABET, SAYS_EXAMPLE, SHORT_SLACK_TOKEN].some((sign) => sign.test(value)))
    return true;
  const own = value.replace(VENDOR_PREFIX, "");
  const longParts = [/[A-Za-z\d]{12,}/g, /[\da-f]{16,}/gi].flatMap((part) => own.match(part) ?? []);
  return longParts.every((part) => randomness(part) <= -16) && randomness(own) <= -10;
}

function isMadeUpLogin(user: string, password: string): boolean {
  if (password === TOKEN_IS_USER) return user.length < MIN_TOKEN_LENGTH || isMadeUp(user);
  if (TOKEN_PREFIX.test(password) && isMadeUp(password)) return true;
  const own = password.replace(TOKEN_PREFIX, "");
  return isStandInPassword(user, own) || PLACEHOLDER.test(own);
}
