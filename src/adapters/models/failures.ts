import { type Feature, ModelFailure } from "../../core/model.ts";
import { clip } from "../../core/text.ts";

// Providers share no code for this, so each one's wording is matched.
const OVERFLOW =
  /max_new_tokens` must be|context[ _](length|window|size|limit)|exceed_context|prompt is too long|input (is )?too long|input token count.*exceeds|exceeds? the (maximum|max) (number of tokens|prompt)|too many (input )?tokens|maximum (model|prompt) length|request_too_large|tokens? (in|to keep from) the .*prompt/i;
const WINDOW =
  /(?:"n_ctx":|must be <=)\s*(\d+)|context (?:length|window|size)(?: is| of)?(?: only)? \(?(\d+)|> (\d+) maximum|tokens allowed \((\d+)/i;
const OUTPUT_LIMIT =
  /max_(?:completion_|output_)?tokens.{0,80}?(?:at most|less than or equal to|\[1,) `?(\d+)/i;
const OUT_OF_CREDIT =
  /insufficient_quota|PerDay|credit balance is too low|(usage|spend(ing)?) limits?|insufficient (balance|credits)|API_KEY_INVALID/i;
const NOT_SUPPORTED =
  /support|requires?|invalid|unknown|unrecognized|not (allowed|permitted|available)|unavailable|extra/i;
const FEATURES: [Feature, RegExp][] = [
  ["tools", /enable-auto-tool-choice/],
  ["forceTool", /tool[_ ]choice/i],
  ["schema", /response_format|json_schema|structured output/i],
  ["tools", /\btools?\b|function[_ ]call/i],
];

/** Sorts an HTTP error by what can be done about it. `used` holds the features of the request. */
export function failureFromResponse(
  status: number,
  headers: Headers,
  body: string,
  used: ReadonlySet<Feature>,
): ModelFailure {
  const details = { status, remoteText: remoteTextOf(body) };
  const said = `HTTP ${status}`;
  if (status >= 300 && status < 400) {
    return new ModelFailure("unavailable", `${said}, a redirect, which is never followed`, {
      status,
    });
  }
  const outputLimit = Number(OUTPUT_LIMIT.exec(body)?.[1]);
  if (status === 400 && outputLimit > 0 && !OVERFLOW.test(body)) {
    return new ModelFailure("overflow", `its replies are limited to ${outputLimit} tokens`, {
      ...details,
      outputLimit,
    });
  }
  // A rate limit can speak of too many tokens, too.
  if (status === 413 || (status !== 429 && OVERFLOW.test(body))) {
    const window = Number(WINDOW.exec(body)?.slice(1).find(Boolean)) || undefined;
    return new ModelFailure("overflow", "the request is too long for its window", {
      ...details,
      window,
    });
  }
  const feature = FEATURES.find(([name, pattern]) => used.has(name) && pattern.test(body))?.[0];
  if (feature && [400, 404, 422, 500, 501].includes(status) && NOT_SUPPORTED.test(body)) {
    return new ModelFailure("unsupported", said, { ...details, feature });
  }
  if ([401, 403, 404].includes(status)) return new ModelFailure("unavailable", said, details);
  if (status === 402 || OUT_OF_CREDIT.test(body)) {
    return new ModelFailure("unavailable", `${said}, check the key and its quota`, details);
  }
  if ([408, 409, 429].includes(status) || status >= 500) {
    return new ModelFailure("transient", said, {
      ...details,
      retryAfterMs: retryHint(headers, body),
    });
  }
  return new ModelFailure("rejected", said, details);
}

function retryHint(headers: Headers, body: string): number | undefined {
  const after = headers.get("retry-after") ?? "";
  const hints = [
    Number.parseFloat(headers.get("retry-after-ms") ?? ""),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  const hint = hints.find(Number.isFinite);
  return hint === undefined ? undefined : Math.max(0, hint);
}

function remoteTextOf(body: string): string {
  const message = /"(?:message|error|detail)":\s*"((?:[^"\\]|\\.)*)"/.exec(body.slice(0, 20_000));
  // Long enough that no key is cut in two before it is masked.
  return clip(
    (message?.[1] ?? body)
      .replace(/\\n|\s+/g, " ")
      .replaceAll('\\"', '"')
      .trim(),
    2000,
  );
}
