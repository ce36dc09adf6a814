import { expect, test } from "vitest";
import { makeFolder, readJsonLines, readText, toJsonLines } from "../support/folders.ts";
import { openEditor } from "./session.ts";

const ROWS = Array.from({ length: 150 }, (_, at) => ({
  id: `r${at}`,
  text: `${at % 2 ? "buy" : "song"} number ${at}`,
}));

test("Add a Test Set refuses files that can't serve, and sets aside rows that were labelled at random", async () => {
  const gold = ROWS.slice(0, 49).map(({ id }, at) => ({ id, label: at % 2 ? "SPAM" : "HAM", picked: "random" }));
  const root = makeFolder({
    "lflens.json": { corpus: "rows.jsonl", classes: ["HAM", "SPAM"] },
    "rows.jsonl": toJsonLines(ROWS),
    "gold.jsonl": toJsonLines(gold),
    "held.csv": "text,topic\nbuy it,SPAM\na song,HAM\nhello,EGGS\n",
    "lfs/a.lfr": 'rule buy: SPAM if text has "buy"\nrule song: HAM if text has "song"\n',
  });
  const config = readText(root, "lflens.json");
  const editor = await openEditor(root);
  await editor.openSidebar();
  const expectInBox = (text) => expect.poll(() => editor.quickInput.innerText()).toContain(text);
  await editor.takeStep("Train a model");
  await editor.panel("h1:text('Run 1')");
  await editor.takeStep("Add a test set");

  await editor.pick("Choose a file");
  await editor.chooseFile("Add a Test Set: which file", `${root}/rows.jsonl`);
  await expectInBox("That is the corpus itself.");
  await editor.pick("Choose a file");
  await editor.chooseFile("Add a Test Set: which file", `${root}/held.csv`);
  await editor.answer("which column has the labels");
  await expectInBox("EGGS");
  expect(readText(root, "lflens.json")).toBe(config);

  await editor.quickInput.getByLabel(/^Back/).click();
  await editor.pick("Label 1 more random row");
  await editor.pressIn(await editor.panel(".parts"), "1");
  await expect.poll(() => readJsonLines(root, "gold.jsonl").length).toBe(50);
  await editor.takeStep("Add a test set");
  await editor.pick("Set aside labelled rows");
  await editor.takeStep("Train again");
  await expect.poll(editor.notifications).toContain("On 50 test rows");
  expect(JSON.parse(readText(root, "lflens.json")).test).toBe("test.jsonl");
});
