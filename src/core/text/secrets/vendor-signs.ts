// Tells in one pass whether secretlint's rules, which take forty, can find anything in a text.
// A test holds these signs to the rules' own patterns, and fails if an upgrade brings a new one.

/** What stands before the underscore in vendors' keys, as in `ghp_…`. */
const PREFIXES =
  "npm|gsk|hf|lin_api|ntn|shp[a-z]{2}|[rs]k_(?:live|test)|gh[a-z]|github_pat|glc|glsa|ops|vc[a-z]|dckr_pat|figd|cf[a-z]{1,2}";

/** Where it can, a sign begins at a mark and looks back from there, since marks are rarer than letters. */
const SIGNS = [
  `_(?<=(?<![A-Za-z])(?:${PREFIXES})_)`,
  "-(?<=(?:xox[a-z]|xapp|sk-ant|glpat|tskey)-)",
  String.raw`\.(?<=(?:SG|hv[bsr])\.)`,
  String.raw`:\/\/(?:[^\s/]{1,520}@|[hH][oO][oO][kK][sS]\.)`,
  "dapi[A-Fa-f0-9]{32}",
  "(?:SECRET|[sS]ecret)_?(?:ACCESS|[aA]ccess)",
  "_authToken=|x-oauth-basic@|T3BlbkFJ|PRIVATE KEY",
];
const ANY_SIGN = new RegExp(SIGNS.join("|"));

export function mayHoldVendorSecret(text: string): boolean {
  return ANY_SIGN.test(text);
}
