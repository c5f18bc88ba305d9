// Stands between Assay and any forge. It records the API's requests, and makes chosen ones fail.

import { request as forward } from "node:http";
import { buffer } from "node:stream/consumers";
import { listen } from "../listen.ts";

export async function startFront(behind) {
  const requests = [];
  const faults = [];
  const origin = await listen(async (incoming, response) => {
    const body = await buffer(incoming);
    const { method, url, headers } = incoming;
    const isApi = url.startsWith("/api/");
    const isWrite = isApi && method !== "GET" && !/^\{"query":"query/.test(body);
    const request = {
      method,
      url,
      headers,
      isApi,
      isWrite,
      body: String(body),
      line: `${method} ${url}`,
    };
    requests.push(request);
    const fault = faults.find(
      ({ when, times }) => times > 0 && (when.test?.(request.line) ?? when(request)),
    );
    if (fault) fault.times--;
    await fault?.before?.(request);
    const passes = !fault || fault.lands || (!fault.status && !fault.hangs);
    const answer =
      passes &&
      (await new Promise((resolve, reject) =>
        forward(behind + url, { method, headers }, resolve)
          .on("error", reject)
          .end(body),
      ));
    const content = answer && (await buffer(answer));
    if (fault?.hangs) return;
    if (fault?.status)
      response
        .writeHead(fault.status, fault.headers)
        .end(JSON.stringify({ message: fault.message ?? "A fault" }));
    else response.writeHead(answer.statusCode, answer.headers).end(content);
  });
  return {
    origin,
    requests,
    writes: () => requests.filter(({ isWrite }) => isWrite),
    /** `when` is a pattern for "METHOD path", or a test. With `lands`, the forge does it all the same. */
    fail: (when, how) => faults.push({ when, times: 1, ...how }),
    reset() {
      requests.length = 0;
      faults.length = 0;
    },
  };
}
