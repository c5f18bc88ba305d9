// Finds credentials that have a known shape: vendors' keys, private keys and passwords in URLs.

import { isFirebaseAppKey } from "./firebase-key.ts";
import { isMadeUp } from "./made-up.ts";
import { runSecretlint } from "./secretlint.ts";
import type { Span } from "./values.ts";

export interface Secret extends Span {
  kind: string;
  /** False for what merely could be a secret: it is masked, but not reported. */
  certain: boolean;
}

/** What the recommended rules miss. The group `value`, if there is one, is the secret. */
const PATTERNS: { kind: string; certain: boolean; pattern: RegExp; onlyWith?: string }[] = [
  {
    kind: "AWS access key id",
    certain: true,
    pattern: /\b(?:AKIA|ASIA)(?![A-Z0-9]{9}EXAMPLE)[A-Z0-9]{16}\b/dg,
  },
  { kind: "Google API key", certain: true, pattern: /\bAIza[\w-]{35}(?![\w-])/dg },
  {
    // Also keys that are encrypted, cut short, commented out or joined from string literals.
    kind: "private key",
    certain: true,
    pattern:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:(?:Proc-Type|DEK-Info): [\w,-]+|[^\w-]){0,80}[A-Za-z0-9+/]{40}(?:[\s\S]{0,12000}?-----END [A-Z ]{0,40}-----|[A-Za-z0-9+/=]*(?:\W{1,40}[A-Za-z0-9+/=]{40,})*)/dg,
  },
  {
    kind: "JSON web token",
    certain: false,
    pattern: /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/dg,
  },
  {
    // The end of a key, in a patch whose hunk begins within it.
    kind: "private key",
    certain: false,
    pattern:
      /(?<![\w+/=])(?:[A-Za-z0-9+/=]{60,80}[^\w+/=-]{1,40}){1,100}(?:[A-Za-z0-9+/=]{1,59}[^\w+/=-]{1,40})?(?=-----END [A-Z ]{0,20}PRIVATE KEY)/dg,
    onlyWith: "PRIVATE KEY",
  },
  {
    kind: "password in a URL",
    certain: false,
    pattern:
      /:\/\/[^\s:/@]{0,80}:(?!\d{2,5}[/?,]|\$[A-Z_]+@|\$[a-z_]+@)(?<value>[^\s"'`{}<>]{6,200}?)@(?![^\s"'/@]{0,40}@)/dg,
  },
  {
    // An address with no scheme, as Go's driver for MySQL takes it.
    kind: "password in a URL",
    certain: false,
    pattern: /(?<=\w):(?<value>[^\s:"'`${%][^\s"'`]{5,100})@tcp\(/dg,
    onlyWith: "@tcp(",
  },
  {
    kind: "password in a URL",
    certain: false,
    pattern: /jdbc:oracle:\w{1,10}:\w{1,80}\/(?<value>[^\s"'`{}]{6,100})@/dg,
    onlyWith: "jdbc:oracle:",
  },
];

/** Matches a host that nobody else can reach. `%2F` begins the path of a socket. */
const LOCAL_ADDRESS =
  /@(%2[Ff]|localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|host\.docker\.internal|[\w.-]*example\.\w+|[\w.-]+\.(?:test|invalid|example|localhost)(?![\w.-])|[\w-]+(?![\w.-]))/;

/** Matches an escape that ends in a letter or a digit, right before what may be a key: a terminal's colour, `%3D`, `\u0022` or `\x22`. */
const ESCAPE_BEFORE_KEY =
  /(?:\[[\d;]{0,20}[mK]|%(?:25)?[\dA-Fa-f]{2}|\\u[\dA-Fa-f]{4}|\\x[\dA-Fa-f]{2})(?=[\w.-]{20})/g;

export async function findByShape(text: string, path: string): Promise<Secret[]> {
  // After an escaped line end, a key would seem to go on from the letter `n`, and be passed over.
  const plain = text.replace(/\\[nrt]/g, " \n");
  // Other escapes hide a key in the same way. They may also be part of a password, so both forms are scanned.
  const parted = plain.replace(ESCAPE_BEFORE_KEY, ({ length }) => " ".repeat(length));
  const found: Secret[][] = [];
  for (const form of new Set([plain, parted]))
    found.push(byPattern(form), await bySecretlint(form, path));
  return found.flat().map((secret) => ({
    ...secret,
    certain:
      secret.certain &&
      !isMadeUp(plain.slice(secret.start, secret.end)) &&
      !isFirebaseAppKey(plain, secret),
  }));
}

function byPattern(text: string): Secret[] {
  const applicable = PATTERNS.filter(({ onlyWith = "" }) => text.includes(onlyWith));
  return applicable.flatMap(({ kind, certain, pattern }) =>
    [...text.matchAll(pattern)].map((match) => {
      const [start, end] = match.indices?.groups?.value ?? match.indices?.[0] ?? [0, 0];
      return { start, end, kind, certain };
    }),
  );
}

async function bySecretlint(text: string, path: string): Promise<Secret[]> {
  return (await runSecretlint(text, path)).map(({ range, ruleId, data }) => {
    const kind = `${ruleId.replace(/^.*rule-/, "").replaceAll("-", " ")} credential`;
    // Some rules report the value's length at the offset of the name before it.
    const nearby = text.slice(range[0], range[1] + 200);
    const value = Object.values(data ?? {}).find(
      (field): field is string =>
        typeof field === "string" && field.length === range[1] - range[0] && nearby.includes(field),
    );
    const shift = value ? nearby.indexOf(value) : 0;
    const certain = !LOCAL_ADDRESS.test(text.slice(...range));
    return { start: range[0] + shift, end: range[1] + shift, kind, certain };
  });
}
