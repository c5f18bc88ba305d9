import { text } from "node:stream/consumers";
import { listen } from "./listen.ts";

/** A word that only that job's answer has. */
const JOBS = {
  verify: "is_real",
  requirements: "not_judgeable",
  product: "needs_information",
  code: "plausible_unverified",
  fix: "already_addressed",
};

/** `script(request)` returns `{status?, headers?, body}`, or a promise of it. */
export async function startEndpoint(script) {
  const requests = [];
  const origin = await listen(async (incoming, response) => {
    const raw = await text(incoming);
    const body = JSON.parse(raw);
    const messages = body.messages ?? [];
    const request = {
      url: incoming.url,
      headers: incoming.headers,
      raw,
      body,
      system: messages.find(({ role }) => role === "system")?.content ?? "",
      prompt: messages.find(({ role }) => role === "user")?.content ?? "",
      toolResults: messages.filter(({ role }) => role === "tool").map(({ content }) => content),
      tools: (body.tools ?? []).map((tool) => tool.function?.name ?? tool.name),
      job: Object.keys(JOBS).find((name) => raw.includes(JOBS[name])) ?? "find",
      // The longest chain of answered requests that this one had to wait for.
      depth: 1 + Math.max(0, ...requests.filter((r) => r.answered).map((r) => r.depth)),
      answered: false,
    };
    requests.push(request);
    const reply = await script(request, requests.length - 1);
    request.answered = true;
    if (reply === HANG_UP) return incoming.socket.destroy();
    response.writeHead(reply.status ?? 200, {
      "content-type": "application/json",
      ...reply.headers,
    });
    response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  });
  return {
    origin,
    requests,
    env: { ASSAY_BASE_URL: `${origin}/v1`, ASSAY_MODEL: "compatible/scripted" },
  };
}

export const HANG_UP = Symbol("hang up");

export function completion(
  message,
  finish = "stop",
  usage = { prompt_tokens: 100, completion_tokens: 10 },
) {
  const choice = { index: 0, message: { role: "assistant", ...message }, finish_reason: finish };
  return { body: { id: "reply", object: "chat.completion", choices: [choice], usage } };
}

export function says(content, finish = "stop") {
  return completion(
    { content: typeof content === "string" ? content : JSON.stringify(content) },
    finish,
  );
}

/** Each call is `[name, arguments]`. */
export function calls(...list) {
  const tool_calls = list.map(([name, input], index) => ({
    id: `call_${index}`,
    type: "function",
    function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
  }));
  return completion({ content: null, tool_calls }, "tool_calls");
}

export function fails(status, message, headers = { "retry-after-ms": "1" }) {
  return { status, headers, body: { error: { message } } };
}

export function claimsIn(request) {
  return request.prompt
    .split("\n")
    .filter((line) => line.startsWith('{"id":"f'))
    .map((line) => JSON.parse(line));
}

export function filesIn(request) {
  return [...request.prompt.matchAll(/^<file path=("(?:[^"\\]|\\.)*")/gm)].map(([, path]) =>
    JSON.parse(path),
  );
}

/** Reports each finding to the unit that shows its file, and upholds what `isReal` accepts. */
export function reviewer(findings = [], isReal = (_claim) => true) {
  return (request) => {
    const answer = (name, input) =>
      request.tools.includes(name) ? calls([name, input]) : says(input);
    if (request.job === "verify") {
      const verdicts = claimsIn(request).map((claim) => ({ id: claim.id, is_real: isReal(claim) }));
      return answer("submit_verdicts", { verdicts });
    }
    const shown = filesIn(request);
    const own = findings.filter(({ file }) => shown.includes(file));
    return answer("submit_findings", { summary: "Changes the code.", findings: own });
  };
}
