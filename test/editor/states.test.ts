import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeFolder, writeFiles } from "../support/folders.ts";
import { openEditor } from "./session.ts";
import { click } from "./workbench.ts";

const WORDS = ["buy", "song", "free", "hugs"];
const lfs = (...votes) =>
  `import { lf } from "lflens";\n${WORDS.map((word, at) => `export const ${word} = lf((row) => (/${word}/.test(row.text) ? "${votes[at]}" : null));\n`).join("")}`;
const FIRST = lfs("SPAM", "HAM", "HAM", "HAM");

test("the views say when LFs are broken or running, and runs are trained and compared as the editor has them", async () => {
  const root = makeFolder({
    "lflens.json": '{\n"corpus": "rows.csv", "classes": ["HAM", "SPAM"], "labelModel": "majority", "timeout": 600 }',
    "rows.csv": `id,text\n${Array.from({ length: 80 }, (_, row) => `${row},${WORDS[row % 4]}\n`).join("")}`,
    "test.csv": "text,label\nbuy it,SPAM\na song,HAM\nfree stuff,SPAM\nbig hugs,HAM\n",
    "lfs/rules.ts": `${FIRST}export const = 1;`,
  });
  const editor = await openEditor(root, { viewport: { width: 1366, height: 900 } });
  const sidebar = () => editor.textOf(".sidebar");
  const saying = (text) => editor.panel(`main p:has-text("${text}")`);
  await editor.openSidebar();
  await editor.run("LF Lens: Show Conflict Heat Map");
  await saying("No LF votes until the error at lfs/rules.ts:6 is fixed.");
  await expect.poll(sidebar).toContain("No LF votes until the error at lfs/rules.ts:6 is fixed.");
  expect(await sidebar()).not.toMatch(/No two LFs disagree|No LF votes yet|0\.0%|80 rows/);
  expect(await editor.status()).not.toContain("coverage");

  writeFiles(root, { "lfs/rules.ts": FIRST.replaceAll("(row) =>", "async (row) => (await new Promise(() => {})) ??") });
  await saying("The LFs are running…");
  await expect.poll(sidebar).toContain("The LFs are running…");

  writeFiles(root, { "lfs/rules.ts": FIRST });
  await expect.poll(sidebar).toContain("No two LFs disagree");
  writeFiles(root, { "lfs/rules.ts": `${FIRST}export const = 1;` });
  await saying("Some votes are old or missing");
  writeFiles(root, { "lfs/rules.ts": FIRST });
  await expect.poll(sidebar).toContain("No two LFs disagree");

  await editor.open("lflens.json");
  await editor.goTo(2, 1);
  await editor.keyboard.insertText('"test": "test.csv", ');
  await editor.run("LF Lens: Train");
  await expect.poll(editor.notifications).toContain("On 4 test rows");
  await editor.panel("h1:text('Run 1')");
  writeFiles(root, { "lfs/rules.ts": lfs("SPAM", "HAM", "SPAM", "SPAM") });
  await editor.run("LF Lens: Train");
  await editor.panel("h1:text('Run 2')");
  await editor.run("LF Lens: Compare Runs");
  const comparison = await editor.panel("h2:text('Fixed: 1')");
  expect(await comparison.locator("main").innerText()).toMatch(
    /free.*votes "SPAM" instead of "HAM".*Fixed: 1.*free stuff.*Broken: 1.*big hugs/s,
  );
  fs.rmSync(path.join(root, ".lflens/runs/0001"), { recursive: true });
  writeFiles(root, { "lfs/rules.ts": FIRST });
  await saying("Run 1 has been deleted.");

  writeFiles(root, { "gold.jsonl": '{"id": "0", "label": "HAM"}\n' });
  const rows = editor.tree("Rows");
  await expect.poll(rows.texts).toContainEqual(expect.stringContaining("1 of 1 gold row"));
  await rows.click("Wrong by gold");
  await rows.click("gold HAM");
  await click((await editor.panel(".parts")).locator("button", { hasText: "No label" }));
  await saying("Took back the label in gold.jsonl. 0 labels so far");
});
