import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/paths.ts";
import { comments, IMPORT } from "../support/comments.ts";
import { exists, makeFolder, readJsonLines, readText } from "../support/folders.ts";
import { openEditor } from "./session.ts";
import { actUntil, click } from "./workbench.ts";

const rowsIn = (text) => Number(/([\d,]+) rows?/.exec(text)[1].replace(",", ""));

test("on the example: open the top conflict, read a row, label it, edit the LF, and see the conflict shrink", async () => {
  const root = makeFolder();
  fs.cpSync(path.join(ROOT, "examples/mail"), root, { recursive: true, filter: (name) => !name.endsWith(".lflens") });
  const editor = await openEditor(root, { viewport: { width: 2200, height: 1000 } });
  await editor.openSidebar();
  const conflicts = editor.tree("Conflicts");
  await expect.poll(async () => (await conflicts.texts())[1]).toMatch(/↔.* rows · .* is right on/);
  const [, top] = await conflicts.texts();
  const [, a, b] = /^(\w+) ↔ (\w+?) ?\d/.exec(top);

  await conflicts.click(`${a} ↔ ${b}`);
  await conflicts.click(/gold (HAM|SPAM)/);
  const row = await editor.panel(".parts");
  expect(await row.locator(".parts .link").allInnerTexts()).toEqual(expect.arrayContaining([a, b]));
  await row.locator("mark").first().waitFor();
  const idShown = () => row.locator("dd").first().innerText();
  const id = await idShown();

  await editor.pressIn(row, "2");
  await expect.poll(idShown).not.toBe(id);
  expect(readJsonLines(root, "gold.jsonl")).toEqual([{ id, label: "SPAM" }]);
  await editor.pressIn(row, "u");
  await expect.poll(idShown).toBe(id);
  expect(readJsonLines(root, "gold.jsonl")).toHaveLength(2);

  // The LF learns to pass over every other row.
  await click(row.locator(".parts .link", { hasText: a }));
  const lines = readText(root, "lfs/mail.ts").split("\n");
  const line = lines.findIndex((text) => text.startsWith(`export const ${a} `)) + 1;
  await editor.waitForCursor(line, 1);
  await editor.waitForEditor("mail.ts");
  await editor.keyboard.press("End");
  await editor.keyboard.insertText(" row.text.length % 2 ? null :");
  const conflictRows = async () =>
    rowsIn((await conflicts.texts()).find((text) => text.startsWith(`${a} ↔ ${b}`)) ?? "0 rows");
  await expect.poll(conflictRows).toBeLessThan(rowsIn(top));

  const effect = /^−[\d,]+ rows · \d+ labels changed · gold \d+ fixed, \d+ broken$/;
  const changed = await editor.clickLens(effect, () => editor.findPanel("li .content"));
  await changed.locator("h1", { hasText: `Changed by the edits to ${a}` }).waitFor();
});

const MARKUP = "<b>x</b> [go](command:workbench.action.closeWindow) $(zap) **y**";
const NAME = "$(bug) <i>z</i>";

test("search, new LFs, muting, the heat map, the queue and runs, with markup that stays text", async () => {
  const root = makeFolder(
    comments({
      "rows.csv": `id,text\na,${MARKUP} buy song\nb,buy now\nc,nice song\nd,hello there\n`,
      "lfs/rules.ts": `${IMPORT}export const buy = lf("${NAME}", (row) => (/buy/.test(row.text) ? "SPAM" : null));
export const song = lf((row) => (/song/.test(row.text) ? "HAM" : null));\n`,
    }),
  );
  const editor = await openEditor(root);
  await editor.openSidebar();
  const [conflicts, lfs, rows, runs] = ["Conflicts", "LFs", "Rows", "Runs"].map((name) => editor.tree(name));
  await conflicts.click(`${NAME} ↔ song`);
  await expect.poll(conflicts.texts).toContainEqual(expect.stringContaining(MARKUP));
  const pointAtRow = () => editor.page.mouse.move(700, 500).then(() => conflicts.row(MARKUP).hover());
  await editor.showHover(pointAtRow, MARKUP);
  await editor.page.mouse.move(700, 500);

  await editor.run("LF Lens: Show Conflict Heat Map");
  const map = await editor.panel(".matrix .count");
  expect(await map.locator(".matrix").textContent()).toContain(NAME);
  await click(map.locator(".matrix .count"));
  expect(await (await editor.panel("li .content")).locator("li .content").allInnerTexts()).toEqual([
    `${MARKUP} buy song`,
  ]);

  await editor.run("LF Lens: Label Rows by Hand");
  const row = await editor.panel(".parts");
  const textShown = () => row.locator(".text").innerText();
  expect(await textShown()).toBe(`${MARKUP} buy song`);
  await expect.poll(() => row.locator("mark").allInnerTexts()).toEqual(["buy", "song"]);
  await editor.pressIn(row, "s");
  await expect.poll(textShown).not.toContain(MARKUP);
  expect(exists(root, "gold.jsonl")).toBe(false);
  await editor.pressIn(row, "u");
  await expect.poll(textShown).toContain(MARKUP);
  await editor.pressIn(row, "1");
  await expect.poll(conflicts.texts).toContainEqual(expect.stringContaining("song is right on 1 of 1 gold row"));
  expect(readJsonLines(root, "gold.jsonl")).toEqual([{ id: "a", label: "HAM", picked: "uncertainty" }]);

  const mute = () => click(lfs.row(/^song/).locator(".monaco-checkbox.checked"));
  await actUntil(mute, async () => (await editor.status()).includes("muted"));
  await expect.poll(editor.status).toBe("4 rows · coverage 50.0% · 1 muted");
  await editor.run("LF Lens: Unmute All LFs");
  await expect.poll(editor.status).toBe("4 rows · coverage 75.0%");
  await editor.run("LF Lens: Train");
  await expect.poll(editor.notifications).toContain("on 3 labelled rows");

  await editor.run("LF Lens: Search Rows");
  await editor.waitForQuestion("Search Rows");
  await editor.quickInputBox.fill("hello");
  await expect.poll(() => editor.textOf(".quick-input-message")).toContain("1 row. Labels: none 1.");
  await editor.keyboard.press("Enter");
  await rows.click("New LF that votes HAM");
  await expect.poll(editor.lenses).toContainEqual(expect.stringContaining("| +1 row · "));

  await editor.run("LF Lens: Train");
  // The run's report opens where the comparison will, so it must come first.
  await editor.panel("h1:text('Run 2')");
  await runs.expand();
  await expect.poll(runs.texts).toHaveLength(2);
  await editor.run("LF Lens: Compare Runs");
  expect(await (await editor.panel("th:text('Run 2')")).locator("table").innerText()).toMatch(/saysHello[^a-z]*added/);
});
