import { expect, test } from "vitest";
import { png } from "../support/data/pictures.ts";
import { makeFolder, readJsonLines } from "../support/folders.ts";
import { faultsOf } from "./readable.ts";
import { openEditor } from "./session.ts";
import { click } from "./workbench.ts";

const widthsIn = (frame) => frame.locator("img").evaluateAll((all) => all.map((image) => image.naturalWidth));

test("New Project leads from a folder of pictures to a grid, whose keys open a picture to label", async () => {
  const root = makeFolder({
    "photos/a.png": await png("black", 640, 480),
    "photos/b.png": await png("white", 30, 20),
    "photos/c.png": "not a picture",
  });
  const editor = await openEditor(undefined, { env: { HF_HOME: makeFolder(), HF_HUB_CACHE: "" } });
  await editor.run("LF Lens: New Project");
  await editor.chooseFile("which file holds the rows", `${root}/photos/a.png`);
  await editor.answer("Which pictures?", "All 3");
  await editor.answer("what is a label");
  await editor.answer("what are the classes", "night, day");
  await editor.answer("which language", "Rules");
  // Nothing below needs the encoder.
  await expect.poll(editor.status).toBe("LF Lens: download the encoder");

  const uncovered = editor.tree("Rows").row("Uncovered");
  await uncovered.hover();
  await click(uncovered.locator('[aria-label="Read These Rows"]'));
  const grid = await editor.panel(".grid");
  await expect.poll(() => widthsIn(grid)).toEqual([320, 30]);
  expect(await grid.locator(".unreadable").count()).toBe(1);
  expect(await faultsOf(grid)).toEqual([]);

  await grid.locator("h1").click();
  await grid.getByRole("button", { name: "a.png", exact: true }).focus();
  for (const key of ["ArrowRight", "Enter"]) await editor.pressIn(grid, key);
  const row = await editor.panel("main > img[alt='b.png']");
  await expect.poll(() => widthsIn(row)).toEqual([30]);
  expect(await faultsOf(row)).toEqual([]);
  await editor.pressIn(row, "2");
  await row.locator(".unreadable").waitFor();
  expect(readJsonLines(root, "photos/gold.jsonl")).toMatchObject([{ id: "b.png", label: "day" }]);
});
