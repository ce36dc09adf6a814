import { expect, test } from "vitest";
import { makeFolder, readText, toJsonLines } from "../support/folders.ts";
import { openEditor } from "./session.ts";
import { click } from "./workbench.ts";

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
    await editor.takeStep(text, "Skip This Step");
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
  await expectLine("Train a model");
  await editor.run("LF Lens: Take the Next Step");
  await expectLine("Add a test set");
  await editor.panel("h1:text('Run 1')");
  await top.click("Next:");
  await editor.pick("Choose a file");
  await editor.chooseFile("Add a Test Set", `${root}/test.jsonl`);
  await expectLine("Train again");
  await top.click("Next:");
  await expectLine("Label 20 rows to settle buy");
  expect(JSON.parse(readText(root, "lflens.json")).test).toBe("test.jsonl");

  await top.click("Next:");
  const row = await editor.panel(".parts");
  for (let labels = 1; labels <= 20; labels++) {
    await editor.pressIn(row, "2");
    await row
      .getByText(new RegExp(`\\. ${labels} labels? so far`))
      .first()
      .waitFor();
  }
  await row.getByRole("button", { name: "Next: Label 20 rows to settle song" }).click();
  await row.getByRole("heading", { name: "Rows to settle song" }).waitFor();
  await skip("Label 20 rows to settle song");
  await expectLine("Train again");
  await top.click("Next:");
  await expectLine("Export the model of run 3");
  await editor.run("LF Lens: Export Model");
  await editor.answer("which run");
  await editor.answer("Export Model");
  await expectLine("Classify a file of new rows");
});

test("a slow double click on a suggestion's + adds one LF, though the list moves between the clicks", async () => {
  const words = ["alpha", "beta", "gamma", "delta"];
  const root = makeFolder({
    "lflens.json": { corpus: "rows.jsonl", classes: ["HAM", "SPAM"] },
    "rows.jsonl": toJsonLines(
      words.flatMap((word, at) => rowsOf(word, 30).map((row, n) => ({ ...row, label: n < 15 ? at % 2 : null }))),
    ),
    "lfs/a.lfr": "",
  });
  const editor = await openEditor(root);
  await editor.open("a.lfr");
  await editor.openSidebar();
  const suggestions = editor.tree("Suggestions");
  await suggestions.expand();
  for (const [at, pause] of [150, 300].entries()) {
    await expect.poll(async () => (await suggestions.texts()).length).toBe(words.length - at);
    await suggestions.row("→").hover();
    // The page makes both clicks, so that a busy machine can't stretch the pause between them.
    await suggestions.row("→").evaluate(async (row, pause) => {
      const list = row.parentElement;
      const press = () => list.querySelector('[data-index="0"] [aria-label="Add This LF"]')?.click();
      press();
      await new Promise((resolve) => setTimeout(resolve, pause));
      press();
    }, pause);
    await editor.page.waitForTimeout(2000);
    await expect.poll(editor.lenses).toHaveLength(at + 1);
  }
  expect(await editor.notifications()).not.toContain("Error");

  // The page of a search adds an LF too.
  await editor.run("LF Lens: Search Rows");
  await editor.waitForQuestion("Search Rows");
  await editor.quickInputBox.fill("number 7");
  await expect.poll(() => editor.textOf(".quick-input-message")).toContain("4 rows");
  await editor.keyboard.press("Enter");
  const search = editor.tree("Rows").row('"number 7"');
  await search.hover();
  await click(search.getByLabel("Read These Rows"));
  await (await editor.panel(".pager")).getByRole("button", { name: "New LF…" }).click();
  await editor.answer("Which class");
  await expect.poll(editor.lenses).toHaveLength(3);

  await editor.run("LF Lens: Train");
  await expect.poll(editor.notifications).toContain("Your changes to a.lfr are not saved yet.");
});
