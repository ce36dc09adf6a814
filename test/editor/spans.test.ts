import { expect, test } from "vitest";
import { makeFolder, readJsonLines, writeFiles } from "../support/folders.ts";
import { spanned } from "../support/lists.ts";
import { faultsOf } from "./readable.ts";
import { openEditor } from "./session.ts";

test("spans are fixed from the keyboard and marked with the mouse, and new figures leave them as they are", async () => {
  const root = makeFolder(spanned());
  const editor = await openEditor(root, { viewport: { width: 1366, height: 768 } });
  await editor.openSidebar();
  const rows = editor.tree("Rows");
  await rows.click("Least certain");
  await rows.click("aspirin");
  const row = await editor.panel(".span-text");
  const marked = () => row.locator(".span.marked").evaluateAll((all) => all.map(({ title }) => title));
  const press = async (...keys) => {
    for (const key of keys) await editor.pressIn(row, key);
  };
  expect(await row.locator(".lane .name").allTextContents()).toEqual(["label", "drugs", "tagger"]);
  const [words, bar] = [row.locator(".words mark").first(), row.locator(".vote .span").first()];
  expect((await bar.boundingBox()).x).toBeCloseTo((await words.boundingBox()).x, 0);

  // Whichever of the two boundaries the label model prefers, its span is rejected, and "headache" is marked anew.
  await press("2", "ArrowDown", "Delete", "ArrowRight", "ArrowLeft", "2", "ControlOrMeta+ArrowLeft");
  await expect.poll(marked).toEqual(["Disease “aspirin”", "Disease “bad headache”"]);
  await press("ArrowUp", "1", "Shift+ArrowRight", "u");
  await expect.poll(marked).toEqual(["Drug “aspirin”", "Disease “bad headache”"]);

  // A drag over "lu" selects the whole word.
  const [from, to] = await row.locator(".words").evaluate((line) => {
    const [last, range] = [line.lastChild, new Range()];
    range.setStart(last, last.textContent.indexOf("lu"));
    range.setEnd(last, last.textContent.indexOf("</b>"));
    const [{ left, right }, { x }] = [range.getBoundingClientRect(), line.getBoundingClientRect()];
    return [left, right].map((edge) => ({ x: edge - x, y: 10 }));
  });
  await row.locator(".words").hover({ position: from });
  await editor.page.mouse.down();
  await row.locator(".words").hover({ position: to });
  await editor.page.mouse.up();
  await row.locator("main").getByText("“flu” is not marked").waitFor();
  expect(await faultsOf(row)).toEqual([]);
  await press("2");

  writeFiles(root, { "lflens.json": { ...spanned()["lflens.json"], voteColumns: ["drugs"] } });
  await expect.poll(() => row.locator(".lane .name").allTextContents()).toEqual(["label", "drugs"]);
  await press("Enter");
  await row.locator("main").getByText("Saved 3 spans").waitFor();
  await press("u");
  await row.locator("main").getByText("Undid the label").waitFor();
  await press("n");
  await row.locator("main").getByText('Saved "no spans"').waitFor();
  expect(readJsonLines(root, "gold.jsonl").map(({ spans }) => spans)).toEqual([
    [
      { start: 2, end: 9, label: "Drug" },
      { start: 16, end: 28, label: "Disease" },
      { start: 35, end: 38, label: "Disease" },
    ],
    null,
    [],
  ]);
});
