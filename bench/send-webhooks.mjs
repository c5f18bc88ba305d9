// Sends the deliveries on standard input at a steady rate, whatever the answers, and prints how long
// each took from when it was due. It is a process of its own, so the stand-ins cannot hold it up.

import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const { url, hooks, perSecond } = await json(process.stdin);
const agent = new Agent({ keepAlive: true });
const started = performance.now();
const answers = [];
for (const [index, { kind, headers, body }] of hooks.entries()) {
  const due = started + (index * 1000) / perSecond;
  if (due > performance.now()) await sleep(due - performance.now());
  const from = Math.min(due, performance.now());
  const status = new Promise((resolve) =>
    request(`${url}/webhooks/${kind}`, { method: "POST", headers, agent }, (response) =>
      response.resume().on("end", () => resolve(response.statusCode)),
    )
      .on("error", () => resolve(0))
      .end(body),
  );
  answers.push(status.then((code) => ({ code, ms: performance.now() - from })));
}
console.log(JSON.stringify(await Promise.all(answers)));
agent.destroy();
