// Tells a password that only fills its place in a URL from one that a person chose.

const WORD =
  "pass(?:word|wd)?|p%40ssword|pwd?|secret|token|test|user|my|your|the|some|fake|mock|dummy|example|sample|change-?me|foo|bar|baz";
/** Only words such as `test` and `pass`. */
const STOCK_WORDS = new RegExp(`^(?:${WORD}|1234?5?6?7?8?9?|[x*._-])+$`, "i");
const NUMBERED_WORD = new RegExp(`^(?:${WORD}){1,2}[_-]?\\d{1,3}$`, "i");
/** The name of a secret, as in `forge-token` or `DB_PASS`. */
const NAMES = [
  /^(?:[a-z]+[_-]){1,3}(?:secret|password|token)$/i,
  /^(?:[A-Z]+_){1,3}(?:PASS|PWD?)$/,
];
/** What a reader or a program fills in. */
const BLANKS = [
  /^\[\w+\]$|^(?:\[|<|&lt;)[a-z]+(?:[_-][a-z]+)*(?:\]|>|&gt;)$/i,
  /^__[A-Z][A-Z_]*__$/,
  // A format's field, and Swift's interpolation.
  /^%(?:\(\w+\)|\d\$)?s$|^\\\([\w.]+\)$/,
  // The string ends here, and a variable is joined to it.
  /^(["'])([+.])\$?[a-z_][\w.]*\2\1$/i,
];

/** Whether a password stands in for a real one. People choose passwords, so other words in one prove nothing. */
export function isStandInPassword(user: string, password: string): boolean {
  if ([STOCK_WORDS, ...NAMES, ...BLANKS].some((pattern) => pattern.test(password))) return true;
  // Somebody may well choose `secret7` or `shop-pass`, so it takes a user who is made up in the same way.
  return (NUMBERED_WORD.test(user) && NUMBERED_WORD.test(password)) || arePair(user, password);
}

/** Whether the two only say what they are, as `shop-user` and `shop-pass` do. */
function arePair(user: string, password: string): boolean {
  const stem = /^([a-z]{1,12}[_-]?)user(?:name)?$/i.exec(user)?.[1];
  if (!stem || !password.startsWith(stem)) return false;
  return /^(?:pass(?:word|wd)?|pwd?)$/i.test(password.slice(stem.length));
}
