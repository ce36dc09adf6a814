import { publicEncrypt } from "node:crypto";
import { expect, test } from "vitest";
import { llmProject, startChatServer } from "../../support/lfs/chat-server.ts";
import { startExploring } from "../../support/lsp-client.ts";

test("a stored key goes only to the server that it was granted for", async () => {
  const chat = await startChatServer();
  const client = await startExploring(llmProject(chat, 4));
  expect(await client.lensTitles("lflens.json")).toEqual([expect.stringMatching(/^7: answered 0 of 4/), "7: Ask…"]);
  const { origin, publicKey } = await client.ask("llmServer");
  const encryptedKey = ["sk-sec", "ret"].map((part) => publicEncrypt(publicKey, Buffer.from(part)).toString("base64"));

  await client.ask("ask", { sample: 1, grant: { origin: "https://llm.invalid", encryptedKey } });
  const { summary } = await client.ask("ask", { sample: 1, grant: { origin, encryptedKey } });
  expect(chat.calls.map(({ headers }) => headers.authorization)).toEqual([undefined, "Bearer sk-secret"]);
  expect(summary).toBe("Got 1 new answer. The LLM took 1 call and 100 tokens.");
  await expect.poll(() => client.lensTitles("lflens.json")).toContainEqual(expect.stringContaining("answered 2 of 4"));
});

test("a host that has not been granted gets nothing", async () => {
  const client = await startExploring(llmProject({ url: "https://llm.invalid/v1" }, 4));
  await expect(client.ask("ask", { grant: { origin: "https://other.invalid" } })).rejects.toThrow("haven't confirmed");
});
