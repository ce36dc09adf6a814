import { expect, test } from "vitest";
import { makeFolder, toJsonLines } from "../support/folders.ts";
import { MEANING_CONFIG, MEANING_PROJECT } from "../support/lfs/meaning.ts";
import { openEditor } from "./session.ts";
import { click } from "./workbench.ts";

const TEXTS = ["pills", "tablets", "buy song", "melody", "tune"].flatMap((text) => [1, 2].map((n) => `${text} ${n}`));

test("a group becomes an LF, and so does a search by meaning that starts from a row", async () => {
  const root = makeFolder({
    ...MEANING_PROJECT,
    "lflens.json": { ...MEANING_CONFIG, corpus: "rows.jsonl" },
    "rows.jsonl": toJsonLines(TEXTS.map((text) => ({ text }))),
    "lfs/rules.lfr": 'rule song: HAM if text contains "song"\n',
  });
  const editor = await openEditor(root, { viewport: { width: 1600, height: 1400 } });
  await editor.openSidebar();
  const [rows, groups] = ["Rows", "Uncovered Groups"].map((name) => editor.tree(name));

  await editor.run("LF Lens: Search Rows");
  await editor.waitForQuestion("Search Rows");
  await editor.quickInputBox.fill("~0.55 buy");
  await expect.poll(() => editor.textOf(".quick-input-message")).toContain("6 rows with a similarity of at least 0.55");
  await editor.keyboard.press("Enter");
  await expect.poll(rows.texts).toContainEqual(expect.stringContaining("1.00 · pills 1"));

  await rows.row("pills 1").hover();
  await click(rows.row("pills 1").locator('[aria-label="More Like This"]'));
  await expect.poll(rows.texts).toContainEqual(expect.stringContaining('text is like "pills 1"'));
  await rows.click("New LF that votes SPAM");
  await expect.poll(editor.lenses).toContainEqual(expect.stringContaining("coverage 60.0%"));

  await groups.expand();
  await groups.click("melody");
  await expect.poll(groups.texts).toContainEqual(expect.stringContaining("An LF would vote on 4 rows"));
  await groups.click("New LF that votes");
  await expect.poll(editor.status).toBe("10 rows · coverage 100.0%");
});
