import { expect, test } from "vitest";
import { comments } from "../support/comments.ts";
import { makeFolder, toJsonLines } from "../support/folders.ts";
import { openEditor } from "./session.ts";

test("VS Code lists the project's MCP server and starts it, and an agent's labels have a lens", async () => {
  const root = makeFolder(comments({ "agent-labels.jsonl": toJsonLines([{ id: "e", label: "HAM" }]) }));
  const editor = await openEditor(root, { settings: { "chat.disableAIFeatures": false } });
  await editor.open("agent-labels.jsonl");
  await expect.poll(async () => (await editor.lenses())[0]).toMatch(/^coverage 20\.0%/);

  await editor.run("MCP: List Servers");
  await editor.pick("LF Lens");
  await editor.pick("Start Server");
  await expect.poll(() => editor.textOf(".output-view .view-line")).toMatch(/Discovered \d+ tools/);
});
