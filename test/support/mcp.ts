import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onCleanUp, temporaryFolder } from "./cleanup.ts";
import { EMPTY_ENV } from "./repo.ts";

/** The official client, on the built server in a process of its own. */
export async function startMcp(bin, env = {}, flags = []) {
  const client = new Client({ name: "test", version: "1" });
  const home = temporaryFolder();
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [bin, "mcp", ...flags],
      env: { ...EMPTY_ENV, HOME: home, ...env },
      cwd: home,
      stderr: "ignore",
    }),
  );
  onCleanUp(() => client.close());
  return {
    client,
    /** Gives a function that calls tools about one change. An error comes back as `{error}`. */
    about:
      (repo, pr?) =>
      async (name, input = {}) => {
        const { isError, structuredContent, content } = await client.callTool({
          name,
          arguments: { repo, pr, ...input },
        });
        return isError ? { error: content[0].text } : (structuredContent ?? content[0].text);
      },
  };
}
