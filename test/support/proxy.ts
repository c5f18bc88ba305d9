import { once } from "node:events";
import { createServer } from "node:http";
import { onCleanUp } from "./cleanup.ts";

/** A proxy that notes each tunnel and refuses it, with the environment of a model behind it. */
export async function startProxy() {
  const tunnels = [];
  const proxy = createServer().on("connect", (request, socket) => {
    tunnels.push(request.url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => proxy.close());
  // Assay never proxies an address that it knows for loopback. This one is loopback in another form.
  const env = {
    ASSAY_MODEL: "compatible/scripted",
    ASSAY_BASE_URL: `https://[::ffff:127.0.0.1]:${proxy.address().port}`,
    HTTPS_PROXY: `127.0.0.1:${proxy.address().port}`,
  };
  return { tunnels, env };
}
