import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { exists, makeFolder, readText, writeFiles } from "../support/folders.ts";
import { openEditor } from "./session.ts";
import { click } from "./workbench.ts";

const SCRIPT = `import csv
from snorkel.labeling import LFApplier, labeling_function
ABSTAIN, HAM, SPAM = -1, 0, 1
rows = [{"text": row["Says"].lower()} for row in csv.DictReader(open("comments.csv"))]

@labeling_function()
def free(x):
    return SPAM if "free" in x["text"] else ABSTAIN

L = LFApplier([free]).apply(rows)
`;

test("a Snorkel script becomes a project, whose rows load on a click", async () => {
  const root = makeFolder({ "spam.py": SCRIPT, "comments.csv": "Says\nFREE gift\nnice song\n" });
  const editor = await openEditor(root);
  await editor.run("LF Lens: New Project");
  await editor.answer("which file holds the rows");
  await editor.quickInput.getByText("may download, write and start programs").waitFor();
  expect(exists(root, ".lflens")).toBe(false);
  for (const question of ["run the statements", "which column is the text", "which column has true labels"])
    await editor.answer(question);
  await expect.poll(editor.lenses).toContainEqual(expect.stringMatching(/^coverage 50\.0%/));
  expect(JSON.parse(readText(root, "lflens.json"))).toMatchObject({ corpus: "spam.py#rows", classes: ["HAM", "SPAM"] });

  writeFiles(root, { "comments.csv": "Says\nFREE gift\nnice song\nhello\nbye\n" });
  await click(editor.statusItem.locator("a", { hasText: "the rows are out of date" }));
  await expect.poll(editor.status).toBe("4 rows · coverage 25.0%");
});

test("where the script lacks a package, New Project says so in full, and takes another Python", async () => {
  const environment = makeFolder();
  execFileSync("python3", ["-m", "venv", "--without-pip", environment]);
  const ask = ["-c", "import site; print(site.getsitepackages()[0], end='')"];
  writeFiles(String(execFileSync(`${environment}/bin/python`, ask)), { "only_here.py": 'FILE = "comments.csv"' });
  const script = `import only_here\n${SCRIPT.replace('"comments.csv"', "only_here.FILE")}`;
  const root = makeFolder({ "spam.py": script, "comments.csv": "Says\nFREE gift\nnice song\n" });
  const editor = await openEditor(root);
  await editor.run("LF Lens: New Project");
  for (const question of ["which file holds the rows", "run the statements"]) await editor.answer(question);
  await expect.poll(() => editor.textOf(".quick-input-list")).toMatch(/No module named "only_here".* pip install/);
  await editor.pick("another Python");
  await editor.answer("which Python", environment);
  for (const question of ["which column is the text", "which column has true labels"]) await editor.answer(question);
  await expect.poll(editor.lenses).toContainEqual(expect.stringMatching(/^coverage 50\.0%/));
  expect(JSON.parse(readText(root, "lflens.json")).python).toBe(environment);
});
