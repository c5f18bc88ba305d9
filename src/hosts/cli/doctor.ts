// `assay doctor`: each part of the set-up, tried for real.

import * as z from "zod";
import { accessTo, requireToken } from "../../adapters/forges/access.ts";
import { Git } from "../../adapters/git/git.ts";
import { findRepository } from "../../adapters/git/repository.ts";
import type { OperatorSettings } from "../../config/operator.ts";
import { AssayError, messageOf } from "../../core/errors.ts";
import { type Model, ModelFailure } from "../../core/model.ts";
import { toParameters } from "../../core/tool.ts";
import { oneLine, withoutLogCommands } from "../../render/escape.ts";
import { connectModels } from "./analyzer.ts";
import { connect, repoAddressOf } from "./forge.ts";
import { EXIT } from "./host.ts";
import type { ModelOptions } from "./options.ts";
import { printAnswer } from "./print-answer.ts";
import type { Session } from "./session.ts";
import { operatorSettings, readPolicy } from "./settings.ts";

interface Verdict {
  status: "ok" | "warning" | "failed";
  detail: string;
  remedy: string | null;
}

const OLDEST_GIT = [2, 31] as const;
const SIGNS = { ok: "✓", warning: "!", failed: "✗" };

const ok = (detail: string): Verdict => ({ status: "ok", detail, remedy: null });
const warning = (detail: string, remedy: string): Verdict => ({
  status: "warning",
  detail,
  remedy,
});
const failed = (detail: string, remedy: string): Verdict => ({ status: "failed", detail, remedy });

export async function doctor(
  session: Session,
  url: string | undefined,
  options: ModelOptions & { format: string },
): Promise<number> {
  const { host, scanner } = session;
  const checks: (Verdict & { name: string })[] = [];
  async function check(name: string, run: () => Promise<Verdict | Verdict[]>): Promise<void> {
    const verdicts = await run().catch((error: unknown) => {
      session.signal.throwIfAborted();
      return failed(
        messageOf(error),
        error instanceof AssayError ? error.remedy : "Mend that, and run this again.",
      );
    });
    for (const verdict of [verdicts].flat())
      checks.push({ name, ...verdict, detail: await scanner.mask(verdict.detail) });
  }
  const git = new Git(host.cwd, host.env, session.signal);
  await check("git", () => checkGit(git));
  await check("configuration", async () => {
    const { policy, warnings } = await readPolicy(
      host,
      {},
      (await findRepository(git).catch(() => undefined))?.root ?? host.cwd,
    );
    return [
      ok(`The preset is ${policy.preset}.`),
      ...warnings.map((text) => warning(text, "Correct the key, or remove it.")),
    ];
  });
  await check("model", async () => checkModels(session, await operatorSettings(session, options)));
  await check("token", () => checkToken(session, url));

  const lines = checks.map(
    ({ name, status, detail, remedy }) =>
      `${SIGNS[status]} ${name}: ${oneLine(detail)}\n${remedy ? `    ${oneLine(remedy)}\n` : ""}`,
  );
  printAnswer(session, options, { schema: 1, checks }, () => withoutLogCommands(lines.join("")));
  return checks.some(({ status }) => status === "failed") ? EXIT.incomplete : EXIT.done;
}

async function checkGit(git: Git): Promise<Verdict> {
  const version = await git.text(["--version"]);
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  const isNewEnough = major > OLDEST_GIT[0] || (major === OLDEST_GIT[0] && minor >= OLDEST_GIT[1]);
  return isNewEnough
    ? ok(version)
    : failed(
        `${version} cannot be handed a token safely.`,
        `Install git ${OLDEST_GIT.join(".")} or newer.`,
      );
}

/** Sends each model a few words, and no code. */
async function checkModels(
  session: Session,
  settings: OperatorSettings,
): Promise<Verdict | Verdict[]> {
  if (settings.models.length === 0)
    return warning(
      "None is named, so only the checks run.",
      "Set ASSAY_MODEL=PROVIDER/ID, and that provider's key.",
    );
  const verdicts: Verdict[] = [];
  for (const model of await connectModels(session, settings, session.id, true)) {
    try {
      const ignoresTools = await probe(model, session.signal);
      if (ignoresTools)
        verdicts.push(
          warning(
            `${model.name} does not call tools, so it cannot read the repository.`,
            "Set `tools: false` for it under model_settings. Its replies are then held to a schema.",
          ),
        );
      verdicts.push(
        model.windowWarning
          ? warning(`${model.name} answers, but its window is a guess.`, model.windowWarning)
          : ok(`${model.name} answers.`),
      );
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      verdicts.push(
        failed(
          `${model.name}: ${[error.message, error.details.remoteText].filter(Boolean).join(": ")}`,
          "Mend that, or name another model.",
        ),
      );
    }
  }
  return verdicts;
}

/** True if the model answers in words although a tool is demanded. Throws if it does not answer. */
async function probe(model: Model, signal: AbortSignal): Promise<boolean> {
  const request = {
    system: "Answer briefly.",
    messages: [{ role: "user" as const, text: "Are you there?" }],
    tools: [],
    forceTool: false,
    maxOutputTokens: 64,
  };
  await model.complete(request, signal);
  if (!model.callsTools) return false;
  const tool = {
    name: "answer",
    description: "Say yes.",
    parameters: toParameters(z.object({ text: z.string() })),
  };
  // A refusal is no cause for a warning: a review learns from that at once.
  const reply = await model
    .complete({ ...request, tools: [tool], forceTool: true }, signal)
    .catch(() => undefined);
  return reply?.finish === "stop" && reply.toolCalls.length === 0;
}

async function checkToken(session: Session, url: string | undefined): Promise<Verdict> {
  let address: Awaited<ReturnType<typeof repoAddressOf>>;
  try {
    address = await repoAddressOf(session, url);
    requireToken(accessTo(address, session.host.env));
  } catch (error) {
    if (error instanceof AssayError && url === undefined)
      return warning(`${error.message} Local reviews need none.`, error.remedy);
    throw error;
  }
  const { reader } = connect(session, address, await operatorSettings(session, {}), false);
  const who = `${await reader.self()} on ${address.repo}`;
  await reader.defaultBranch();
  const gaps = await reader.tokenGaps();
  if (gaps === undefined)
    return warning(
      `${who}. The forge does not list what this kind of token may do.`,
      "Compare it with the table in Assay's docs/pull-requests.md.",
    );
  return gaps.length === 0
    ? ok(`${who} can post.`)
    : failed(`${who} lacks ${gaps.join(", ")}.`, "Grant that, or make a new token.");
}
