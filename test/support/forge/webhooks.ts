// What each forge sends to a webhook.

import { createHmac, randomUUID } from "node:crypto";
import { hubEvent } from "./events.ts";

export const SECRET = "secret-of-the-webhook-5f3a";

/** `name` is the event's. */
export function signed(kind, name, payload, secret = SECRET) {
  const body = typeof payload === "string" ? payload : JSON.stringify(payload);
  const hex = createHmac("sha256", secret).update(body).digest("hex");
  const id = randomUUID();
  const headers = {
    github: {
      "x-github-event": name,
      "x-github-delivery": id,
      "x-hub-signature-256": `sha256=${hex}`,
    },
    gitea: { "x-gitea-event": name, "x-gitea-delivery": id, "x-gitea-signature": hex },
    gitlab: { "x-gitlab-event": name, "idempotency-key": id, "x-gitlab-token": secret },
  }[kind];
  return { kind, body, headers: { "content-type": "application/json", ...headers } };
}

/** `event` is as for `eventEnvironment`. `more` is laid over the payload's repository. */
export function webhookOf({ kind, slug }, event, more = {}) {
  // Real payloads carry times, so no two are alike.
  const repository = { updated_at: randomUUID(), ...more };
  if (kind === "gitlab") {
    const project = { path_with_namespace: slug, ...repository };
    return signed(kind, "Hook", {
      user: { username: event.actor },
      project,
      ...gitlabEvent(event),
    });
  }
  const [name, payload] = hubEvent({ kind, slug }, event);
  return signed(kind, name, { ...payload, repository: { full_name: slug, ...repository } });
}

function gitlabEvent({ type, number: iid, head, isFork, id, body }) {
  if (type === "comment")
    return { object_kind: "note", object_attributes: { id, note: body }, merge_request: { iid } };
  return {
    object_kind: "merge_request",
    object_attributes: {
      iid,
      last_commit: { id: head },
      target_project_id: 1,
      source_project_id: isFork ? 2 : 1,
      ...(type === "opened" ? { action: "open" } : { action: "update", oldrev: "0".repeat(40) }),
    },
  };
}
