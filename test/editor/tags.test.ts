import { expect, test } from "vitest";
import { exists, makeFolder, readJsonLines } from "../support/folders.ts";
import { TAGS, tagged } from "../support/lists.ts";
import { faultsOf } from "./readable.ts";
import { openEditor } from "./session.ts";

test("tags start as proposed, are found among hundreds and toggled, and an empty list is a label", async () => {
  const root = makeFolder(tagged({ classes: [...TAGS, ...Array.from({ length: 200 }, (_, at) => `topic_${at}`)] }));
  const editor = await openEditor(root, { viewport: { width: 1366, height: 768 } });
  await editor.openSidebar();
  const rows = editor.tree("Rows");
  await rows.click("Least certain");
  await rows.click("a cake");
  const row = await editor.panel(".picker");
  const chosen = () => row.locator("nav.tags button").allInnerTexts();
  const standing = () => row.locator(".standing").innerText();
  const press = async (...keys) => {
    for (const key of keys) await editor.pressIn(row, key);
  };
  expect(await chosen()).toEqual(["cake"]);
  expect(await standing()).toContain("Not labelled yet");

  await press(..."egg", "Enter", ..."topic 17", "Enter");
  await expect.poll(chosen).toEqual(["cake", "eggs", "topic_17"]);
  expect(await faultsOf(row)).toEqual([]);
  await press("ControlOrMeta+z");
  await expect.poll(chosen).toEqual(["cake", "eggs"]);
  await row.locator("nav.tags button", { hasText: "cake" }).click();
  await expect.poll(chosen).toEqual(["eggs"]);
  expect(exists(root, "gold.jsonl")).toBe(false);
  await press("Enter");
  await row.locator("main").getByText("Saved 1 tag").waitFor();

  // Undo comes back to the tags as they were left.
  await press("ControlOrMeta+z");
  await row.locator("main").getByText("Undid the label").waitFor();
  await expect.poll(chosen).toEqual(["eggs"]);
  await press("Shift+Enter");
  await row.locator("main").getByText('Saved "none of these"').waitFor();
  expect(readJsonLines(root, "gold.jsonl").map(({ labels }) => labels)).toEqual([["eggs"], null, []]);
});
