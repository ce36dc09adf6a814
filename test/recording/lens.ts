import path from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { exampleData } from "../../scripts/example-data.ts";
import { ROOT } from "../../scripts/paths.ts";
import { openEditor } from "../editor/session.ts";
import { makeFolder } from "../support/folders.ts";

const RULES = `rule pitch: SPAM if text has any of "mortgage"

rule reply: HAM if subject starts with "re:"

rule click: SPAM if text has "click here"

rule tools: HAM if text has any of "linux", "perl"
`;
const SETTINGS = {
  "editor.fontSize": 16,
  "editor.occurrencesHighlight": "off",
  "editor.quickSuggestions": false,
  "editor.suggestOnTriggerCharacters": false,
  "editor.lightbulb.enabled": "off",
};
const MILLISECONDS = { key: 70, pause: 2200 };

test("a lens follows an edit", async () => {
  const root = makeFolder({
    "lflens.json": { corpus: "mail.csv", classes: ["HAM", "SPAM"], useGold: false },
    "mail.csv": (await exampleData()).corpus,
    "lfs/mail.lfr": RULES,
  });
  const editor = await openEditor(root, { settings: SETTINGS, viewport: { width: 1500, height: 900 } });
  const { page } = editor;
  await editor.open("mail.lfr");
  await expect.poll(async () => (await editor.lenses()).filter((lens) => lens.includes("accuracy"))).toHaveLength(4);
  await editor.goTo(1, RULES.indexOf("\n") + 1);
  const { x, y } = await page.locator(".editor-instance .monaco-editor").boundingBox();
  const [frames, delay] = [[], []];
  const shoot = async (milliseconds) => {
    frames.push(await page.screenshot({ clip: { x, y, width: 1090, height: 250 } }));
    delay.push(milliseconds);
  };
  await shoot(MILLISECONDS.pause);
  for (const addition of [', "guarantee"', ', "free"']) {
    const [before] = await editor.lenses();
    for (const key of addition) {
      await editor.keyboard.type(key);
      await shoot(MILLISECONDS.key);
    }
    // The figures of a half-typed word may come first.
    await page.waitForTimeout(5000);
    expect((await editor.lenses())[0]).not.toBe(before);
    await shoot(MILLISECONDS.pause);
  }
  const animation = sharp(frames, { join: { animated: true } }).gif({ delay, dither: 0 });
  await animation.toFile(path.join(ROOT, "docs/images/lens.gif"));
});
