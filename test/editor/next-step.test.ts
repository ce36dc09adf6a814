import { expect, test } from "vitest";
import { makeFolder, readText, toJsonLines } from "../support/folders.ts";
import { openEditor } from "./session.ts";
import { actUntil, click } from "./workbench.ts";

const rowsOf = (words, count) => Array.from({ length: count }, (_, at) => ({ text: `${words} number ${at}` }));

test("the line at the top of the sidebar leads from uncovered rows to a model with a test set", async () => {
  const root = makeFolder({
    "lflens.json": { corpus: "rows.jsonl", classes: ["HAM", "SPAM"] },
    "rows.jsonl": toJsonLines([
      ...rowsOf("buy my channel", 30),
      ...rowsOf("nice song", 25),
      ...rowsOf("see my channel", 45),
    ]),
    "test.jsonl": toJsonLines([{ text: "buy it", label: "SPAM" }]),
    "lfs/a.lfr": 'rule buy: SPAM if text includes "buy"\nrule song: HAM if text has "song" or "tune"\n',
  });
  const editor = await openEditor(root);
  await editor.open("a.lfr");
  await editor.openSidebar();
  const [top, rows] = [editor.tree("Conflicts"), editor.tree("Rows")];
  const expectLine = (text) => expect.poll(async () => (await top.texts())[0]).toBe(`Next: ${text}`);
  const press = async (row, title) => {
    await row.hover();
    await click(row.locator(`.action-label[aria-label="${title}"]`));
  };
  const skip = async (text) => {
    await expectLine(text);
    await actUntil(
      async () => (await top.row(text).isVisible()) && press(top.row(text), "Skip This Step"),
      () => top.row(text).isHidden(),
    );
  };

  await editor.run("LF Lens: Predict File");
  await expect.poll(editor.notifications).toContain("There is no trained model to classify rows with.");
  await editor.goTo(3, 1);
  expect(await editor.showCompletions("rule-like")).not.toContain("span-names");
  await editor.keyboard.press("Escape");

  await expectLine("Cover 45 rows without a vote");
  await press(rows.row("Uncovered"), "Search These Rows");
  await editor.waitForQuestion("Search Rows in Uncovered");
  await editor.quickInputBox.fill("channel");
  await expect.poll(() => editor.textOf(".quick-input-message")).toContain("45 rows in this list, and 75 in the whole");
  await editor.keyboard.press("Enter");
  await expect.poll(() => rows.row("see my").locator(".highlight").allInnerTexts()).toEqual(["channel"]);
  await press(rows.row("in Uncovered"), "Read These Rows");
  const found = await editor.panel("li .content");
  expect(await found.locator("li mark").allInnerTexts()).toEqual(Array(45).fill("channel"));

  await top.click("Next:");
  await editor.panel("h1:text-is('Uncovered')");
  await skip("Cover 45 rows without a vote");
  await expectLine("Label 20 to settle buy");
  await top.click("Next:");
  await editor.pressIn(await editor.panel(".parts"), "2");
  await expectLine("Label 19 to settle buy");
  await skip("Label 19 to settle buy");
  await expectLine("Train a model");
  await top.click("Next:");
  await expectLine("Add a test set");
  await editor.panel("h1:text('Run 1')");
  await top.click("Next:");
  await editor.pick("Choose a file");
  await editor.chooseFile("Add a Test Set", `${root}/test.jsonl`);
  await expectLine("Train again");
  expect(JSON.parse(readText(root, "lflens.json")).test).toBe("test.jsonl");
});
