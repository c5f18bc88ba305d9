// Feedback that becomes an issue: for later, or for the team's own coding agent.

import type { Case, Origin } from "../admit/admission.ts";
import type { Agenda } from "../core/agenda.ts";
import { appliedKey, doneKey } from "../core/agenda.ts";
import type { Issue } from "../core/forge.ts";
import { issueUrl } from "../core/forge.ts";
import { plural } from "../core/text.ts";
import { reply } from "../publish/forge/comments.ts";
import { ensure } from "../publish/forge/deliver.ts";
import type { Desk } from "../publish/forge/desk.ts";
import { keepFixMemory, say } from "../publish/forge/fix-replies.ts";
import { putFollowUp } from "../publish/forge/follow-up.ts";
import { blocks } from "../render/forge/page.ts";
import type { Rework } from "./fix-open.ts";
import { gatherFeedback } from "./fix-open.ts";
import type { Outlet } from "./outlet.ts";
import { deskOf } from "./outlet.ts";

export async function defer(found: Case & { origin: Origin }, outlet: Outlet): Promise<string> {
  const desk = deskOf(outlet, found);
  const { concerns, agenda } = await gatherFeedback(found, true, outlet);
  const isSettled = (id: string): boolean =>
    agenda.memory.ignored.includes(id) ||
    [...found.memory.answered].some((key) => key.startsWith(appliedKey(id, "")));
  const feedback = concerns
    .filter((concern) => concern.finding || !isSettled(concern.feedback.id))
    .map((concern) => concern.feedback);
  const issue = await putFollowUp(desk, "defer", feedback);
  const text =
    issue && feedback.length > 0
      ? `${plural(feedback.length, "comment")} deferred to ${issueUrl(outlet.reader.address, issue.number)}`
      : "There is no unresolved feedback to defer.";
  await reply(desk, found.origin, blocks(found.policy.fix.prefix, text));
  return text;
}

/** A dispatch cannot be read back, so it comes after all that a second run could repeat. */
export async function handToAgent(
  desk: Desk,
  { by, case: { origin } }: Rework,
  agenda: Agenda,
): Promise<string> {
  const { reader, writer, pull, policy } = desk;
  const feedback = agenda.due.map((concern) => concern.feedback);
  const issue = (await putFollowUp(desk, "rework", feedback)) as Issue;
  if (!pull.isDraft)
    await ensure(
      desk,
      () => writer.markDraft(pull),
      async () => (await reader.pullRequest(pull.number))?.isDraft === true,
    );
  const { workflow } = policy.fix;
  if (workflow)
    await writer.dispatch(workflow, await reader.defaultBranch(), {
      pr_number: String(pull.number),
      issue_number: String(issue.number),
    });
  const isBotDriven = by !== "person" && feedback.some(({ source }) => source !== "human");
  const people = feedback.filter(({ source }) => source !== "assay").map(({ id }) => id);
  await keepFixMemory(desk, agenda, {
    rounds: agenda.memory.rounds + Number(isBotDriven),
    passed: [...agenda.memory.passed, ...people],
  });
  const text = `The feedback is in ${issueUrl(reader.address, issue.number)}, and this is a draft again.`;
  await say(desk, origin ? doneKey(origin.id) : `task ${pull.head}`, text);
  return text;
}
