import { expect, test } from "vitest";
import { exists, makeFolder, readJsonLines, toJsonLines } from "../support/folders.ts";
import { openEditor } from "./session.ts";

test("with many classes, a digit takes an offer, and typing finds any class without setting off a shortcut", async () => {
  const classes = [...Array.from({ length: 200 }, (_, index) => `topic_${index}`), "stolen_card", "unused_card"];
  const root = makeFolder({
    "lflens.json": { corpus: "rows.jsonl", classes },
    "rows.jsonl": toJsonLines(["a", "b", "c", "d"].map((id) => ({ id, text: `lost ${id}` }))),
    "lfs/rules.lfr": 'rule lost: topic_150 if text contains "lost"\n',
  });
  const editor = await openEditor(root, { viewport: { width: 1366, height: 768 } });
  await editor.waitForFigures();
  await editor.run("LF Lens: Label Rows by Hand");
  const row = await editor.panel(".picker");
  const offers = () => row.locator(".offers .grows").allInnerTexts();
  const idShown = () => row.locator("dd").first().innerText();
  const labels = () => readJsonLines(root, "gold.jsonl").map(({ label }) => label);
  const moveOnBy = async (key) => {
    const id = await idShown();
    await editor.pressIn(row, key);
    await expect.poll(idShown).not.toBe(id);
  };
  expect((await offers())[0]).toBe("topic_150");

  for (const key of "used") await editor.pressIn(row, key);
  await expect.poll(offers).toEqual(["unused_card"]);
  await editor.pressIn(row, "Escape");
  for (const key of "card") await editor.pressIn(row, key);
  await expect.poll(offers).toEqual(["stolen_card", "unused_card"]);
  expect(exists(root, "gold.jsonl")).toBe(false);
  await editor.pressIn(row, "ArrowDown");
  await moveOnBy("Enter");
  expect(labels()).toEqual(["unused_card"]);
  await expect.poll(() => row.locator(".gains").innerText()).toContain("from 0 to 1 of 202");

  await moveOnBy("ArrowRight");
  const [first] = await offers();
  await moveOnBy("1");
  expect(labels()).toEqual(["unused_card", first]);
  await moveOnBy("ControlOrMeta+z");
  expect(labels()).toEqual(["unused_card", first, null]);
});
