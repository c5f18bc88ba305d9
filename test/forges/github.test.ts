// Pull requests, against the stand-in for GitHub. What holds on every forge is in e2e/.

import { generateKeyPairSync } from "node:crypto";
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../support/cleanup.ts";
import { assay, finding } from "../support/cli.ts";
import { fails, filesIn, reviewer } from "../support/endpoint.ts";
import { hubEnvironment } from "../support/forge/events.ts";
import { github } from "../support/forge/github.ts";
import { pullRequestOn } from "../support/forge/world.ts";
import { numberedLines } from "../support/repo.ts";
import { GITHUB_TOKEN } from "../support/secrets.ts";

const GATE = { preset: "gate" };
const open = (options?) => pullRequestOn(github, options);
const manyFiles = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`src/file${i}.txt`, `run(${i});\n`]));
const onEvent = (pr, name, payload, env = {}) =>
  pr.run(["event", "--format", "json"], {
    ...pr.env,
    ...pr.model.env,
    ...hubEnvironment(pr.forge, pr.front.origin, name, { sender: { login: "writer" }, ...payload }),
    ...env,
  });

describe("admission", () => {
  test.each([
    [{ skip: { authors: ["Writer"] } }, {}, /author writer/, "success"],
    [{ skip: { labels: ["no-review"] } }, { labels: ["no-review"] }, /label no-review/, "success"],
    [{ branches: ["release/*"] }, {}, /main is not covered/, undefined],
  ])("%j skips a push, but not a command", async (policy, fields, reason, check) => {
    const pr = await open({ policy: { ...GATE, ...policy }, ...fields });
    expect([
      (await pr.event({ type: "push" })).result.reason,
      await pr.forge.check(pr.head()),
    ]).toEqual([expect.stringMatching(reason), check]);
    expect((await pr.command("/review")).result.status).toBe("complete");
  });

  test("REVIEW_BRANCHES wins over the file, even for a call", async () => {
    const pr = await open({ policy: { branches: ["main"] } });
    expect((await pr.review([], { REVIEW_BRANCHES: "dev, release" })).result.reason).toMatch(
      /not covered/,
    );
  });

  test("pause holds until resume", async () => {
    const pr = await open();
    const paused = await pr.command("/assay pause");
    expect((await pr.event({ type: "push" })).result.reason).toBe("reviews are paused");
    await pr.command("/assay resume");
    await pr.event({ type: "comment", id: paused.id, body: "/assay pause" });
    expect((await pr.event({ type: "push" })).result.status).toBe("complete");
  });

  test("an app that is no user gets nothing, unless it is listed (claude-code-action#1018)", async () => {
    const pr = await open({ policy: { triggers: { apps: ["Helper"] } } });
    expect(await pr.event({ type: "push", actor: "Copilot" })).toMatchObject({
      code: 0,
      result: { reason: "Copilot has no write access" },
      requests: [],
    });
    expect((await pr.event({ type: "push", actor: "Helper" })).result.status).toBe("complete");
  });

  test("edited and bots' comments cost no request", async () => {
    const pr = await open();
    for (const event of [{ action: "edited" }, { actor: "other[bot]" }, { body: "Looks good." }]) {
      expect(
        (await pr.event({ type: "comment", id: 1, body: "/review", ...event })).result.status,
      ).toBe("skipped");
    }
    expect(pr.front.requests).toEqual([]);
  });

  test("a failed look-up stops the run, and access is looked up again before posting", async () => {
    const pr = await open({ policy: GATE });
    pr.front.fail(/permission/, { status: 500, times: 3 });
    expect(await pr.command("/review")).toMatchObject({ code: 3, requests: [] });
    expect([pr.waits, pr.front.writes()]).toEqual([[1000, 2000], []]);
    pr.script = (request) => {
      pr.forge.state.roles.writer = "read";
      return reviewer([finding()])(request);
    };
    expect((await pr.command("/review")).result.reason).toBe("writer has no write access");
    expect([await pr.threads(), await pr.gate()]).toEqual([[], ["failure"]]);
  });

  test.each([
    [{ pr_number: "01" }, "main"],
    [{ pr_number: "1 " }, "main"],
    [{ pr_number: "-1" }, "main"],
    [{ pr_number: "1", issue_number: "2" }, "main"],
    [{ pr_number: "1" }, "feature"],
  ])("a dispatch of %j from %s is refused", async (inputs, branch) => {
    const pr = await open();
    expect(
      await onEvent(pr, "workflow_dispatch", { inputs, ref: `refs/heads/${branch}` }),
    ).toMatchObject({ code: 2, requests: [] });
  });

  test("overrides keep within what the operator allows, and a chain is handed on once", async () => {
    const pr = await open({ policy: { triggers: { chain: { execute: "build.yml" } } } });
    const env = {
      ASSAY_SETTINGS: "overrides: {models: [compatible/big-opus], effort: medium, turns: 10}",
    };
    const body =
      "/review model:opus effort:max turns:40 mind the rounding #auto:review+execute+review";
    const { id, result, requests } = await pr.command(body, { env });
    expect([result.models, requests.length, requests[0].prompt]).toEqual([
      ["compatible/big-opus"],
      2,
      expect.stringContaining('"mind the rounding"'),
    ]);
    expect(result.warnings.join()).toMatch(/no more effort than medium.*no more than 10 turns/);
    await pr.event({ type: "comment", id, body }, env);
    expect(pr.forge.state.other).toMatchObject([
      { workflow: "build.yml", ref: "main", inputs: { pr_number: "1", chain: "review" } },
    ]);

    const other = await pr.command("/review full model:openai/costly", { env });
    expect([other.result.models, await pr.summary()]).toEqual([
      ["compatible/scripted"],
      expect.stringContaining("is passed over"),
    ]);
    expect((await pr.command("/review #auto:rework")).requests).toEqual([]);
    expect(await pr.replies()).toEqual([expect.stringContaining("`rework` cannot be chained")]);
  });

  test("a merge queue is answered, and an issue with no pull request is told so", async () => {
    const pr = await open({ policy: GATE });
    const queued = "a".repeat(40);
    await onEvent(pr, "merge_group", {
      merge_group: { head_sha: queued, base_ref: "refs/heads/main" },
    });
    expect(await pr.forge.check(queued)).toBe("success");
    const issue = await pr.forge.openIssue("Other");
    expect((await pr.command("/review", { issue })).code).toBe(0);
    expect((await pr.forge.comments(issue)).at(-1).body).toContain("Nothing to review");
  });

  test.each([
    [{}, 1, "skipped"],
    [{ authors: ["outsider"] }, 99, "complete"],
    [{ daily_cap: 2 }, 2, "complete"],
    [{ daily_cap: 2 }, 3, "skipped"],
  ])("the relay with %j, in the day's run %i: %s", async (forks, runsToday, status) => {
    const pr = await open({ policy: { forks }, isFork: true });
    pr.forge.state.runsToday = runsToday;
    expect(
      (
        await onEvent(pr, "workflow_run", {
          workflow_run: { event: "pull_request", head_sha: pr.head() },
        })
      ).result.status,
    ).toBe(status);
  });

  test("an event needs a model or --no-model", async () => {
    const pr = await open();
    expect((await pr.run(["event"], pr.environment({ type: "opened" }))).code).toBe(2);
    await pr.run(["event", "--no-model"], pr.environment({ type: "opened" }));
    expect(await pr.summary()).toContain("Only the checks ran");
  });
});

describe("in steps", () => {
  async function analyzed(options?) {
    const pr = await open(options);
    const folder = temporaryFolder();
    const cache = { XDG_CACHE_HOME: temporaryFolder() };
    await pr.run(["prepare", pr.url, "--out", folder], { ...pr.env, ...cache });
    const asked = pr.front.requests.length;
    expect((await pr.run(["analyze", folder], pr.model.env)).code).toBe(0);
    expect([pr.front.requests.length, pr.front.writes()]).toEqual([asked, []]);
    const path = join(folder, "report.json");
    const made = JSON.parse(readFileSync(path, "utf8"));
    const publish = (edit = (report) => report, at = path) => {
      writeFileSync(at, JSON.stringify(edit(made)));
      return pr.run(["publish", at, "--format", "json"], { ...pr.env, ...cache });
    };
    return { pr, folder, cache, publish };
  }

  test("analyze needs no token and no remote, publish no key and only the report, and no file holds the token", async () => {
    const { pr, folder, cache, publish } = await analyzed();
    expect(
      (await publish(undefined, join(temporaryFolder(), "report.json"))).result.published,
    ).not.toBeNull();
    expect(await pr.threads()).toHaveLength(1);
    const token = pr.env.GITHUB_TOKEN;
    const stored = [folder, cache.XDG_CACHE_HOME].flatMap((top) =>
      readdirSync(top, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1")),
    );
    expect([...stored, ...pr.front.requests.map(({ url }) => url)].join()).not.toMatch(
      new RegExp(`${token}|${btoa(`x-access-token:${token}`)}`),
    );
  });

  test("publish distrusts the report", async () => {
    const { pr, publish } = await analyzed();
    const aimedAt = (url) => (report) => ({ ...report, target: { ...report.target, url } });
    expect((await publish(aimedAt(pr.url.replace(/1$/, "2")))).code).toBe(2);
    expect(
      (
        await publish((report) => ({
          ...report,
          target: { ...report.target, head: "0".repeat(40) },
        }))
      ).result.reason,
    ).toMatch(/stale/);
    expect(pr.front.writes()).toEqual([]);
    const { result } = await publish(({ candidates: [real], ...report }) => ({
      ...report,
      candidates: [
        { ...real, line: 900, message: `Use ${GITHUB_TOKEN}` },
        { ...real, quote: "made up" },
      ],
    }));
    expect([result.counters.invalid, await pr.threads()]).toMatchObject([
      1,
      [{ line: 3, body: expect.stringContaining("secret masked") }],
    ]);
  });

  test("in CI, publish takes only this run's report, and says so if there is none", async () => {
    const pr = await open({ policy: GATE });
    const [folder, elsewhere] = [temporaryFolder(), temporaryFolder()];
    const env = { ...pr.environment({ type: "opened" }), GITHUB_TOKEN: pr.forge.workflowToken };
    const step = (name, dir, more = {}) =>
      pr.run(["event", "--step", name, "--dir", dir], { ...env, ...more });
    await step("announce", folder);
    expect((await step("prepare", folder)).stdout).toBe("analyze=true\npublish=true\nnumber=1\n");
    await pr.run(["event", "--step", "analyze", "--dir", folder], pr.model.env);
    expect([(await step("publish", elsewhere)).code, await pr.gate(), await pr.summary()]).toEqual([
      3,
      ["failure"],
      expect.stringContaining("cancelled"),
    ]);

    copyFileSync(join(folder, "report.json"), join(elsewhere, "report.json"));
    expect([
      (await step("publish", elsewhere, { GITHUB_RUN_ID: "1" })).code,
      await pr.threads(),
    ]).toEqual([2, []]);
    expect([(await step("publish", elsewhere)).code, await pr.gate()]).toEqual([
      0,
      ["Review:changes", "failure", "blocks"],
    ]);

    // A workflow's token cannot resolve a thread.
    await pr.push({ "cart.js": "export const total = 0;\n" });
    pr.script = reviewer();
    await pr.event({ type: "push" }, { GITHUB_TOKEN: pr.forge.workflowToken });
    expect([await pr.threads(), await pr.gate()]).toMatchObject([
      [{ author: "github-actions[bot]", body: expect.stringContaining("**Fixed**") }],
      ["Review:done", "success"],
    ]);
  });

  test("an interrupt leaves nothing in progress", async () => {
    const pr = await open({ policy: GATE });
    const interrupt = new AbortController();
    pr.script = () => new Promise(() => interrupt.abort());
    expect((await pr.event({ type: "opened" }, {}, { signal: interrupt.signal })).code).toBe(130);
    expect([await pr.gate(), await pr.summary()]).toEqual([
      ["failure"],
      expect.stringContaining("the run was cancelled"),
    ]);
  });
});

describe("credentials", () => {
  test("a token goes only to its own host", async () => {
    const [pr, other] = [await open(), await github()];
    const env = other.envFor(other.origin);
    expect((await pr.review(["--post"], env)).result.reason).toContain(
      `GITHUB_API_URL=${pr.front.origin}/api/v3`,
    );
    expect((await pr.review([], env)).code).toBe(2);
    expect(pr.front.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test("an App makes a check run, and reads with a token that cannot write", async () => {
    const pr = await open({ policy: GATE, found: [] });
    const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    pr.forge.state.appKey = publicKey;
    const env = {
      GITHUB_TOKEN: "",
      ASSAY_GITHUB_APP_ID: "7",
      ASSAY_GITHUB_APP_KEY: privateKey
        .export({ type: "pkcs1", format: "pem" })
        .replaceAll("\n", "\\n"),
    };
    await pr.review([], env);
    await pr.review(["--post"], env);
    const { statuses, other } = pr.forge.state;
    expect([statuses, await pr.summaries()]).toMatchObject([
      [{ isRun: true, name: "Assay", state: "success" }],
      [{ author: "assay[bot]" }],
    ]);
    expect(
      other.map(({ repositories, permissions }) => [repositories, permissions?.pull_requests]),
    ).toEqual([
      [["shop"], "read"],
      [["shop"], undefined],
    ]);
  });

  test("--pr finds the repository by the clone's remote; doctor and init use it too", async () => {
    const pr = await open();
    pr.repo.git("remote", "add", "origin", "git@127.0.0.1:acme/shop.git");
    const run = (args, env = pr.env) => assay(pr.repo, args, { env });
    expect((await run(["review", "--pr", "1"])).stdout).toContain("1 of 1 file checked");

    pr.forge.state.scopes = "gist";
    const doctor = await run(["doctor"], {
      ...pr.env,
      ...pr.model.env,
      ASSAY_CONTEXT_WINDOW: "32000",
    });
    expect([doctor.code, doctor.stdout]).toEqual([
      3,
      expect.stringMatching(
        /✓ git.*\n✓ configuration.*\n! model.*tools.*\n.*\n✓ model.*\n✗ token: bot on acme\/shop lacks the scope repo.\n +Grant/,
      ),
    ]);

    const init = ["init", "--required-check", "--action", `acme/assay@${"a".repeat(40)}`];
    expect((await run(init)).code).toBe(3);
    for (const _ of [1, 2])
      expect((await run(init, pr.forge.envFor(pr.front.origin, "owner"))).code).toBe(0);
    expect(pr.forge.state.other).toMatchObject([
      { rules: [{ parameters: { required_status_checks: [{ context: "Assay" }] } }] },
    ]);
    expect(existsSync(join(pr.repo.path, ".github/workflows/assay.yml"))).toBe(true);
  });
});

describe("posting", () => {
  test("a fix over several lines is one click, and a finding outside the diff is in the summary (pr-agent#592)", async () => {
    const lines = numberedLines(200);
    const fix = { start_line: 10, end_line: 12, replacement: "// ```\nconst a = 1;" };
    const found = [
      finding({ file: "a.js", line: 11, code_quote: "value11 = -11", fix }),
      finding({ file: "a.js", line: 108, code_quote: "value108 = 108", message: "Far away." }),
    ];
    const pr = await open({
      before: { "a.js": lines },
      after: { "a.js": lines.replace(/= (1[012]);/g, "= -$1;") },
      found,
    });
    await pr.review();
    expect(await pr.threads()).toMatchObject([
      {
        start_line: 10,
        line: 12,
        body: expect.stringContaining("````suggestion\n// ```\nconst a = 1;\n````"),
      },
    ]);
    expect(await pr.summary()).toMatch(/a\.js#L108.*\n +Far away\./);
  });

  test("a refused review moves to the summary, and a leftover draft is cleared", async () => {
    const pr = await open({ policy: GATE });
    const { state } = pr.forge;
    state.add("reviews", { number: 1, author: "bot", body: "", state: "PENDING" });
    pr.front.fail(/POST .*reviews$/, { status: 422 });
    const { code, result } = await pr.review();
    expect([
      code,
      result.findings[0].placement,
      state.reviews.map((review) => review.state),
    ]).toEqual([0, "summary", ["CHANGES_REQUESTED"]]);
    expect(await pr.summary()).toContain("The last turn reads");
  });

  test("the bot's own pull request gets comments and a failing check", async () => {
    const pr = await open({ policy: GATE, author: "bot" });
    await pr.review();
    expect([(await pr.threads()).length, await pr.gate()]).toEqual([
      1,
      ["Review:changes", "failure"],
    ]);
  });

  test("a secondary rate limit is waited out twice, then fails clearly; `strict` fails at once (ChatGPT-CodeReview#201)", async () => {
    const pr = await open();
    pr.front.fail(/POST .*reviews$/, {
      status: 403,
      message: "You have exceeded a secondary rate limit",
      times: 4,
    });
    expect(await pr.review()).toMatchObject({
      code: 3,
      result: { status: "failed", reason: expect.stringMatching(/rate limit/) },
    });
    expect([pr.waits.splice(0).filter(Boolean), await pr.summary()]).toEqual([
      [60_000, 60_000],
      expect.stringContaining("could not be posted"),
    ]);
    expect([(await pr.review(["--post", "--preset", "strict"])).code, pr.waits]).toEqual([3, []]);
  });

  test("a summary that would be too long is shortened, and keeps its ledger (danger#424)", async () => {
    const noise = (seed) =>
      Array.from({ length: 200 }, (_, i) =>
        (((seed + 7) * 2654435761 * (i + 3)) % 1e11).toString(36),
      ).join(" ");
    const found = Array.from({ length: 120 }, (_, i) =>
      finding({
        file: "a.js",
        line: i + 1,
        code_quote: `const value${i + 1} = ${i + 1};`,
        title: `Fault ${i}`,
        message: noise(i),
      }),
    );
    const pr = await open({
      after: { "a.js": numberedLines(120) },
      found,
      policy: { effort: "low" },
    });
    expect((await pr.review()).result.findings).toHaveLength(120);
    expect(await pr.summary()).toMatch(/and \d+ more, left out to fit/);
    expect((await pr.review()).result.findings).toHaveLength(120);
  });

  test("a removed review is made again, and too long a history fails closed", async () => {
    const pr = await open();
    const { state } = pr.forge;
    await pr.review();
    Object.assign(state, { reviews: [], comments: state.comments.filter(({ path }) => !path) });
    expect([(await pr.review()).result.status, (await pr.threads()).length]).toEqual([
      "complete",
      1,
    ]);
    for (let i = 0; i < 1000; i++)
      state.add("reviews", { number: 1, author: "outsider", body: "", state: "COMMENTED" });
    expect(await pr.review(["--post", "--full"])).toMatchObject({ code: 3, requests: [] });
  });

  test("100 files take at most 15 requests, in steps too, and never the diff (reviewdog#2150)", async () => {
    const pr = await open({
      after: manyFiles(100),
      found: [finding({ file: "src/file7.txt", line: 1, code_quote: "run(7);" })],
    });
    const folder = temporaryFolder();
    const env = {
      ...pr.environment({ type: "opened" }),
      ...pr.model.env,
      GITHUB_TOKEN: pr.forge.workflowToken,
    };
    for (const step of ["prepare", "analyze", "publish"])
      await pr.run(["event", "--step", step, "--dir", folder], env);
    const calls = pr.front.requests.filter(({ isApi }) => isApi).map(({ line }) => line);
    expect([(await pr.threads()).length, await pr.summary()]).toEqual([
      1,
      expect.stringContaining("100 of 100 files"),
    ]);
    expect(calls.length).toBeLessThanOrEqual(15);
  });

  test("3,500 files are all accounted for, and a partial run goes on where it stopped", async () => {
    const pr = await open({ after: manyFiles(3500), found: [] });
    pr.script = (request, index) => (index < 2 ? reviewer()(request) : fails(400, "No."));
    const first = await pr.review();
    const gaps = first.result.files.filter(({ gap }) => gap).map(({ path }) => path);
    expect([first.code, first.result.files.length, gaps.length > 0 && gaps.length < 3500]).toEqual([
      3,
      3500,
      true,
    ]);
    expect(await pr.summary()).toContain(
      `Not reviewed (${gaps.length.toLocaleString("en-US")} files)`,
    );
    pr.script = reviewer();
    const second = await pr.review();
    expect([second.result.status, second.requests.flatMap(filesIn).sort()]).toEqual([
      "complete",
      gaps.sort(),
    ]);
  });
});
