import { once } from "node:events";
import { createServer } from "node:http";
import { onCleanUp } from "./cleanup.ts";

/** Serves on loopback until the test ends, and returns the origin. */
export async function listen(handle) {
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}
