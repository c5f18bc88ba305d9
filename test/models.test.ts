import { describe, expect, test } from "vitest";
import { planModels } from "../src/adapters/models/connect.ts";
import { failureFromResponse } from "../src/adapters/models/failures.ts";
import { operatorSchema } from "../src/config/operator.ts";
import { cartRepo, finding, operator, review, reviewWith } from "./support/cli.ts";
import {
  calls,
  completion,
  fails,
  HANG_UP,
  reviewer,
  says,
  startEndpoint,
} from "./support/endpoint.ts";
import { changed, numberedLines } from "./support/repo.ts";

const CHAIN = ["--model", "compatible/first", "--model", "compatible/second"];
const modelsAsked = (requests) => requests.map(({ body }) => body.model);

describe("providers, against stand-ins of their protocols", () => {
  const READ = { path: "cart.js", end_line: 1 };
  const ANSWER = { findings: [finding({ severity: "nit" })] };

  async function run(model, env, script) {
    const { origin, requests } = await startEndpoint(script);
    return { ...(await review(cartRepo(), ["--model", model], { env: env(origin) })), requests };
  }

  test("anthropic", async () => {
    const usage = { input_tokens: 100, cache_read_input_tokens: 900, output_tokens: 10 };
    const use = (name, input) => ({
      body: {
        type: "message",
        id: "m",
        role: "assistant",
        stop_reason: "tool_use",
        usage,
        content: [
          { type: "thinking", thinking: "Hm.", signature: "SIGNED" },
          { type: "tool_use", id: "t1", name, input },
        ],
      },
    });
    const { result, requests } = await run(
      "anthropic/claude-sonnet-4-5",
      (origin) => ({ ANTHROPIC_BASE_URL: origin, ANTHROPIC_API_KEY: "key" }),
      (_, index) => (index === 0 ? use("read_file", READ) : use("submit_findings", ANSWER)),
    );
    expect(requests[0]).toMatchObject({
      url: "/v1/messages",
      headers: { "x-api-key": "key" },
      body: { max_tokens: 16_000, system: [{ cache_control: { type: "ephemeral" } }] },
    });
    expect(requests[1].raw).toMatch(/SIGNED.*export function total/);
    expect(result).toMatchObject({
      status: "complete",
      warnings: [],
      dropped: [{ reason: "dropped_by_gate" }],
      usage: { input_tokens: 2000, cached_tokens: 1800 },
    });
    expect(result.usage.cost_usd).toBeCloseTo((200 * 3 + 1800 * 0.3 + 20 * 15) / 1e6, 8);
  });

  test("google", async () => {
    const call = (name, args) => ({
      body: {
        candidates: [
          {
            finishReason: "STOP",
            content: {
              role: "model",
              parts: [{ functionCall: { name, args }, thoughtSignature: "SIGNED" }],
            },
          },
        ],
        usageMetadata: { promptTokenCount: 50, candidatesTokenCount: 5 },
      },
    });
    const env = (origin) => ({ GOOGLE_GEMINI_BASE_URL: origin, GEMINI_API_KEY: "key" });
    const { result, requests } = await run("google/gemini-2.5-pro", env, (_, index) =>
      index === 0 ? call("read_file", READ) : call("submit_findings", ANSWER),
    );
    expect(requests[0]).toMatchObject({
      url: "/v1beta/models/gemini-2.5-pro:generateContent",
      headers: { "x-goog-api-key": "key" },
    });
    expect(requests[1].raw).toMatch(/SIGNED.*export function total/);
    expect(result).toMatchObject({
      status: "complete",
      dropped: [{ reason: "dropped_by_gate" }],
      usage: { input_tokens: 100 },
    });

    const blocked = await run("google/gemini-2.5-pro", env, () => ({
      body: { promptFeedback: { blockReason: "SAFETY" } },
    }));
    expect(blocked.result).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("refused"),
    });
  });

  test.each([
    [
      "openai/gpt-5",
      (origin) => ({ OPENAI_BASE_URL: `${origin}/v1`, OPENAI_API_KEY: "key" }),
      { model: "gpt-5", max_completion_tokens: 16_000 },
    ],
    [
      "openrouter/maker/name:free",
      (origin) => ({ OPENROUTER_BASE_URL: `${origin}/v1/`, OPENROUTER_API_KEY: " key\n" }),
      { model: "maker/name:free" },
    ],
    [
      "ollama/coder:7b",
      (origin) => ({ OLLAMA_HOST: origin.replace("http://", ""), OLLAMA_API_KEY: "key" }),
      { model: "coder:7b", max_tokens: 1024 },
    ],
    [
      "compatible/x",
      (origin) => ({ ASSAY_BASE_URL: `${origin}/v1/chat/completions`, ASSAY_API_KEY: "key" }),
      { model: "x" },
    ],
  ])("%s", async (model, env, body) => {
    const { result, requests } = await run(model, env, reviewer());
    expect(requests).toMatchObject([
      { url: "/v1/chat/completions", headers: { authorization: "Bearer key" }, body },
    ]);
    expect(result).toMatchObject({ verdict: "clean", models: [model] });
  });

  test("reasoning is handed back within a tool loop", async () => {
    const read = calls(["read_file", READ]);
    read.body.choices[0].message.reasoning_content = "I should look.";
    const { requests } = await reviewWith(
      (request, index) => (index === 0 ? read : reviewer()(request)),
      cartRepo(),
    );
    expect(requests[1].body.messages[2].reasoning_content).toBe("I should look.");
  });

  /** For providers whose address is fixed: the transport records the request and sends nothing. */
  async function askEach(models, env, reply) {
    const posts = [];
    const post = async (request) => {
      posts.push(request);
      return { status: 200, headers: new Headers(), body: JSON.stringify(reply) };
    };
    const connect = await planModels(operatorSchema.parse({ models }), env);
    const request = {
      system: "s",
      messages: [{ role: "user", text: "u" }],
      tools: [],
      forceTool: false,
    };
    const replies = [];
    for (const model of await connect(post, "run-1"))
      replies.push(await model.complete(request, new AbortController().signal));
    return { posts, replies };
  }

  test("opencode-go has one route, its own headers, and two default models", async () => {
    const env = {
      OPENCODE_API_KEY: "key",
      OPENCODE_GO_NO_OVERAGE_CONFIRMED: "true",
      ASSAY_BASE_URL: "http://127.0.0.1:1",
    };
    const { posts } = await askEach(["opencode-go"], env, says("hi").body);
    expect(posts.map(({ body }) => JSON.parse(body).model)).toEqual([
      "deepseek-v4.1-flash",
      "glm-5.3-flash",
    ]);
    for (const post of posts) {
      expect(post).toMatchObject({
        url: "https://opencode.ai/inference/go/openai/v1/chat/completions",
        headers: {
          authorization: "Bearer key",
          "x-opencode-session": "run-1",
          "user-agent": expect.stringMatching(/^assay-review\//),
        },
      });
    }
  });

  test("openai's own host gets the Responses API, and stores nothing", async () => {
    const output = [
      {
        type: "message",
        role: "assistant",
        id: "m",
        content: [{ type: "output_text", text: "hi", annotations: [] }],
      },
    ];
    const { posts, replies } = await askEach(
      ["openai/gpt-5"],
      { OPENAI_API_KEY: "key" },
      { id: "r", status: "completed", output, usage: { input_tokens: 5, output_tokens: 1 } },
    );
    expect([posts[0].url, JSON.parse(posts[0].body).store]).toEqual([
      "https://api.openai.com/v1/responses",
      false,
    ]);
    expect(replies).toMatchObject([{ text: "hi", finish: "stop", usage: { input: 5 } }]);
  });

  test.each([
    [["--model", "compatible/x", "--model", "anthropic/y"], {}, "ANTHROPIC_API_KEY is missing"],
    [["--model", "opencode-go/x"], { OPENCODE_API_KEY: "key" }, "OPENCODE_GO_NO_OVERAGE_CONFIRMED"],
    [
      ["--model", "opencode-go/x"],
      { OPENCODE_API_KEY: "key", OPENCODE_GO_NO_OVERAGE_CONFIRMED: "yes" },
      "exactly `true`",
    ],
    [[], { ASSAY_BASE_URL: "" }, "needs ASSAY_BASE_URL"],
    [[], { ASSAY_API_KEY: "“key”" }, "ASSAY_API_KEY holds"],
    [["--max-cost", "1"], {}, "price of compatible/scripted is unknown"],
  ])("%j with %j sends nothing", async (args, env, message) => {
    const { code, stderr, requests } = await reviewWith(
      reviewer(),
      cartRepo(),
      ["--preset", "gate", ...args],
      env,
    );
    expect([code, stderr, requests]).toEqual([2, expect.stringContaining(message), []]);
  });
});

describe("retries and fallback", () => {
  test.each([
    ["a rate limit", fails(429, "slow down")],
    ["overload", fails(529, "overloaded")],
    [
      "an error inside a 200",
      { headers: { "retry-after": "0" }, body: { error: { code: 502, message: "upstream" } } },
    ],
    ["a dropped connection", HANG_UP],
  ])("%s is tried again", async (_, failure) => {
    const { result } = await reviewWith(
      (request, index) => (index === 0 ? failure : reviewer()(request)),
      cartRepo(),
    );
    expect(result).toMatchObject({ verdict: "clean", fallbacks: [], usage: { calls: 2 } });
  });

  test.each([
    [{ "retry-after-ms": "250", "retry-after": "9" }, "", 250],
    [{ "retry-after": "2" }, "", 2000],
    [{ "retry-after": "Thu, 01 Jan 2015 00:00:00 GMT" }, "", 0],
    [{}, '{"details": [{"retryDelay": "1.5s"}]}', 1500],
    [{}, "", undefined],
  ])("the hint in %j %s", (headers, body, wait) => {
    expect(
      failureFromResponse(429, new Headers(headers), body, new Set()).details.retryAfterMs,
    ).toBe(wait);
  });

  test.each([
    ["HTTP 503", fails(503, "busy"), 4],
    ["check the key: ASSAY_API_KEY is not set", fails(401, "who?"), 1],
    ["check the model's id and ASSAY_BASE_URL", fails(404, "what?"), 1],
    ["quota", { status: 429, body: { error: { code: "insufficient_quota" } } }, 1],
    ["asks for a wait of 3600 s", fails(429, "later", { "retry-after": "3600" }), 1],
    ["a redirect", { status: 307, headers: { location: "/elsewhere" }, body: "" }, 1],
    ["over 16 MiB", says("x".repeat(17 * 2 ** 20)), 1],
    ["unusable", says("Fine."), 2],
  ])("the next model answers, and the result says why: %s", async (reason, failure, tries) => {
    const script = (request) => (request.body.model === "first" ? failure : reviewer()(request));
    const { result, requests, stderr } = await reviewWith(script, cartRepo(), CHAIN);
    expect(modelsAsked(requests)).toEqual([...Array(tries).fill("first"), "second"]);
    expect(result).toMatchObject({
      verdict: "clean",
      models: ["compatible/second"],
      fallbacks: [{ model: "compatible/first", reason: expect.stringContaining(reason) }],
    });
    expect(stderr).toContain("Trying compatible/second");
  });

  test("a model that is down is not asked again for every unit", async () => {
    const script = (request) =>
      request.body.model === "first" ? fails(404, "no such model") : reviewer()(request);
    const { requests } = await reviewWith(
      script,
      changed({ seed: "" }, { "a.js": numberedLines(4000) }),
      [...CHAIN, "--concurrency", "1"],
    );
    expect(modelsAsked(requests).join()).toMatch(/^first(,second){2,}$/);
  });

  test("a request that is never answered ends at request_timeout", async () => {
    const { result } = await reviewWith(
      () => new Promise(() => {}),
      cartRepo(),
      [],
      operator({ request_timeout: 0.2 }),
    );
    expect(result).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("no answer within 0.2 s"),
    });
  });

  test("usage that is not reported is unknown, not zero", async () => {
    const { result } = await reviewWith(
      () => completion({ content: '{"findings": []}' }, "stop", null),
      cartRepo(),
    );
    expect(result.usage).toEqual({
      calls: 1,
      input_tokens: null,
      output_tokens: null,
      cached_tokens: null,
      cost_usd: null,
    });
  });
});
