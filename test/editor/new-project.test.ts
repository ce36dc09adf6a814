import { expect, test } from "vitest";
import { exists, makeFolder, readText } from "../support/folders.ts";
import { emptyHubCache, FILES, serve } from "../support/models/hub.ts";
import { openEditor } from "./session.ts";
import { click } from "./workbench.ts";

/** Answers New Project up to its offer of meaning, beside a hub that has `files`. */
async function reachOffer(files, options = {}) {
  emptyHubCache();
  const requests = [];
  const { host } = await serve(({ url }, response) => {
    requests.push(url);
    const file = files[url.split("/resolve/main/")[1]];
    response.writeHead(file ? 200 : 404).end(file);
  });
  const root = makeFolder({
    "empty.csv": "text\n",
    "rows.csv": "text\nbuy tablets\ncheap pills\na tune\nwhat a song\n",
  });
  const env = { HF_HOME: process.env.HF_HOME, HF_ENDPOINT: `http://${host}`, HF_HUB_CACHE: "" };
  const editor = await openEditor(root, { env, ...options });
  await editor.run("LF Lens: New Project");
  await editor.answer("which file holds the rows", "empty.csv");
  await editor.quickPickItem("The file is empty").waitFor();
  await editor.answer("which file holds the rows", "rows.csv");
  for (const question of ["which column is the text", "which column has true labels", "what is a label"])
    await editor.answer(question);
  await editor.answer("what are the classes", "pills, song");
  await editor.waitForQuestion("meaning of the class names");
  await expect.poll(() => editor.quickInput.innerText()).toContain(`(91 MB) from ${host}`);
  return { editor, root, requests };
}

test("New Project asks for the encoder, and leads from class names to a model", async () => {
  const { editor, root, requests } = await reachOffer(FILES);
  expect(await editor.quickInput.innerText()).toContain("all-MiniLM-L6-v2");
  expect(requests).toEqual([]);
  await editor.answer("meaning of the class names");
  await editor.answer("which language", "Rules");

  await expect.poll(editor.lenses).toEqual([expect.stringMatching(/^coverage 100\.0%/)]);
  expect(JSON.parse(readText(root, "lflens.json"))).toMatchObject({ meaning: true, classes: ["pills", "song"] });
  expect(exists(root, "lfs/starter.lfr")).toBe(true);
  await click(editor.page.locator(".notification-list-item .monaco-button", { hasText: "Train" }));
  await expect.poll(() => exists(root, ".lflens/runs/0001/model.json")).toBe(true);
  await editor.page.waitForTimeout(2500);
});

test("if the download fails, the project starts from LFs instead", async () => {
  const { editor, root } = await reachOffer({});
  await editor.answer("meaning of the class names");
  await editor.answer("which language", "Rules");
  await expect.poll(editor.status).toBe("4 rows · coverage 50.0%");
  await expect.poll(editor.notifications).toContain("meaning is off");
  expect(JSON.parse(readText(root, "lflens.json")).meaning).toBeUndefined();
});

test("nothing is downloaded in an untrusted workspace", async () => {
  const { editor, root, requests } = await reachOffer(FILES, { asksForTrust: true });
  expect(await editor.quickInput.innerText()).toContain("once I trust this workspace");
  await editor.answer("meaning of the class names");
  await editor.answer("which language", "Rules");
  await expect.poll(editor.status).toBe("LF Lens: needs workspace trust");
  expect([JSON.parse(readText(root, "lflens.json")).meaning, requests]).toEqual([true, []]);
});
