import { expect, test } from "vitest";
import { makeFolder, writeFiles } from "../support/folders.ts";
import { llmProject, startChatServer, startProxy } from "../support/lfs/chat-server.ts";
import { openEditor } from "./session.ts";
import { click } from "./workbench.ts";

test("an LLM is asked from its lens, with its own stored key, and on another host only once that is confirmed", async () => {
  const chat = await startChatServer();
  const proxy = await startProxy(chat);
  const root = makeFolder(llmProject(chat, 160));
  const editor = await openEditor(root, { settings: { "http.proxy": proxy.origin } });
  const showChoices = () => editor.clickLens("Ask…", () => editor.textOf(".quick-input-list:visible"));
  const askSample = () => showChoices().then(() => editor.answer("Ask"));
  const answered = (count) => expect.poll(editor.lenses).toEqual([expect.stringContaining(`answered ${count} of`)]);
  const dialog = editor.page.locator(".monaco-dialog-box");
  const press = (button) => click(dialog.locator(".monaco-button", { hasText: button }));
  await editor.open("lflens.json");
  await answered(0);

  await editor.run("LF Lens: Set LLM Key…");
  await editor.answer(`Key for ${chat.origin}`, "sk-secret-0123456789");
  await expect.poll(editor.notifications).toContain("is stored");
  expect(await showChoices()).toMatch(/sample of 50 rows.*50 calls · about [\d,]+ tokens/);
  await editor.answer("Ask");
  await answered(50);
  expect([chat.calls[0].headers.authorization, proxy.hosts]).toEqual(["Bearer sk-secret-0123456789", []]);

  writeFiles(root, llmProject({ url: "http://llm.invalid/v1" }, 161));
  await expect.poll(editor.lenses).toEqual([expect.stringContaining("answered 50 of 161")]);
  await askSample();
  expect(await dialog.innerText()).toMatch(/Send rows to http:\/\/llm.invalid\?.*not encrypted/s);
  await press("Cancel");
  expect(chat.calls).toHaveLength(50);
  await askSample();
  await press("Send Rows");
  await answered(100);
  await askSample();
  await answered(150);
  expect(chat.calls.at(-1).headers).toMatchObject({ host: "llm.invalid" });
  expect(chat.calls.slice(50).filter(({ headers }) => headers.authorization)).toEqual([]);

  await editor.run("LF Lens: Clear LLM Key…");
  await editor.pick("http://llm.invalid");
  await askSample();
  await press("Cancel");
  expect(chat.calls).toHaveLength(150);
});

test("no LLM is asked in a workspace that is not trusted", async () => {
  const chat = await startChatServer();
  const editor = await openEditor(makeFolder(llmProject(chat, 4)), { asksForTrust: true });
  await editor.open("lflens.json");
  await editor.clickLens("Ask…", async () => (await editor.notifications()).includes("sends none of its rows"));
  expect(chat.calls).toEqual([]);
});
