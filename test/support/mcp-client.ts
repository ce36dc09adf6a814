import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished } from "vitest";
import { CLI } from "../../scripts/paths.ts";

/**
 * The SDK's client on the built `lflens mcp`. It checks each result against its tool's schema. `heard()` is all that
 * the server has said, on standard error too.
 */
export async function connectAgent(root, ...flags) {
  const args = [CLI, "mcp", root, ...flags];
  const transport = new StdioClientTransport({ command: process.execPath, args, env: process.env, stderr: "pipe" });
  const client = new Client({ name: "test", version: "1" });
  let heard = "";
  const faults = [];
  transport.stderr.on("data", (text) => {
    heard += text;
  });
  // A line of standard output that is not a message ends up here.
  client.onerror = (error) => faults.push(error);
  await client.connect(transport);
  onTestFinished(async () => {
    await client.close();
    expect(faults.filter((error) => error instanceof SyntaxError)).toEqual([]);
  });
  const { tools } = await client.listTools();
  const send = async (name, input = {}, options = {}) => {
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: 600_000, ...options });
    heard += JSON.stringify(result);
    return result;
  };
  return {
    ...{ client, tools, send, heard: () => heard },
    async call(...request) {
      const { isError, content, structuredContent } = await send(...request);
      if (isError) throw new Error(content[0].text);
      return structuredContent;
    },
  };
}
