import * as z from "zod";
import type { ForgeEvent, Trigger } from "../../../core/trigger.ts";
import { id, text } from "../shapes.ts";
import { account } from "./shapes.ts";

const numbered = z.object({ iid: z.int() }).nullish();

const noteEvent = z.object({
  object_kind: z.literal("note"),
  user: account,
  object_attributes: z.object({
    id,
    note: text,
    action: z.string().default("create"),
    position: z.unknown().optional(),
  }),
  merge_request: numbered,
  issue: numbered,
});

// A confidential issue is not sent to a model by itself.
const issueOpened = z.object({
  object_kind: z.literal("issue"),
  object_attributes: z.object({
    iid: z.int(),
    action: z.literal("open"),
    confidential: z.literal(false).nullish(),
  }),
});

/** The payload of a webhook. */
export function gitlabHookTrigger(payload: unknown): ForgeEvent {
  const opened = issueOpened.safeParse(payload).data;
  return opened
    ? { kind: "issue", number: opened.object_attributes.iid, isCall: false }
    : noteTrigger(payload);
}

function noteTrigger(payload: unknown): Trigger {
  const { data } = noteEvent.safeParse(payload);
  const number = (data?.merge_request ?? data?.issue)?.iid;
  if (!data || !number || data.object_attributes.action !== "create")
    return { kind: "ignored", reason: "only a new comment is a command" };
  const { user: actor, object_attributes: note } = data;
  return note.position
    ? { kind: "thread", number, actor, id: note.id }
    : {
        kind: "comment",
        subject: { kind: data.merge_request ? "pull" : "issue", number },
        id: note.id,
        body: note.note,
        actor,
      };
}
