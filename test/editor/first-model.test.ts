import path from "node:path";
import { expect, test } from "vitest";
import { comments, IMPORT } from "../support/comments.ts";
import { pubTator } from "../support/data/documents.ts";
import { exists, makeFolder, readJsonLines, readText, writeFiles } from "../support/folders.ts";
import { openEditor } from "./session.ts";
import { actUntil, click } from "./workbench.ts";

const REVIEWS = "Says,Sentiment\ngreat food,good\nawful food,bad\ngreat place,good\nawful wait,bad\nlovely staff,\n";

test("from an empty window, through the walkthrough, to predictions", async () => {
  const root = makeFolder({
    "reviews.csv": Buffer.from(REVIEWS.replace("staff", "café"), "latin1"),
    "new.jsonl": '{"id":"n","Says":"a great night"}\n',
  });
  const editor = await openEditor(undefined);
  const newProject = editor.page.locator(".getting-started-step .monaco-button", { hasText: "New Project" });
  await actUntil(
    () => editor.run("LF Lens: Get Started"),
    () => newProject.isVisible(),
  );
  await editor.panel("h1:has-text('A project is a folder')");
  await click(newProject);
  await editor.chooseFile("which file holds the rows", path.join(root, "reviews.csv"));
  // A walkthrough that is still opening takes the keyboard's focus from a question, which a click doesn't need.
  await editor.pick("windows-1252");
  for (const question of ["which column is the text", "which column has true labels", "what are the classes"])
    await editor.answer(question);
  await editor.answer("meaning of the class names", "No: start");
  await editor.answer("which language");

  await expect.poll(editor.lenses).toContainEqual(expect.stringMatching(/^coverage 40\.0%/));
  const config = JSON.parse(readText(root, "lflens.json"));
  expect(config).toMatchObject({
    corpus: "reviews.csv",
    encoding: "windows-1252",
    classes: ["bad", "good"],
    fields: { text: "Says", label: "Sentiment" },
  });

  await editor.run("LF Lens: Export Model");
  await expect.poll(editor.notifications).toContain("There is no trained model to export.");

  writeFiles(root, {
    "test.csv": "Says,Sentiment\ngreat!,good\nawful!,bad\n",
    "lflens.json": { ...config, test: "test.csv" },
  });
  await editor.run("LF Lens: Train");
  await expect.poll(editor.notifications).toContain("On 2 test rows: accuracy 100.0%");

  await editor.run("LF Lens: Export Labels");
  await editor.pick(/^Labels$/);
  await editor.chooseFile("Export Labels", path.join(root, "labels.jsonl"));
  await expect.poll(editor.notifications).toContain("Wrote 5 rows");
  expect(readJsonLines(root, "labels.jsonl")[1]).toMatchObject({ label: "bad", source: "gold" });

  await editor.run("LF Lens: Predict File");
  await editor.chooseFile("Rows to Classify", path.join(root, "new.jsonl"));
  await editor.chooseFile("Save Predictions", path.join(root, "out.jsonl"));
  await expect.poll(editor.notifications).toContain("Wrote 1 row");
  expect(readJsonLines(root, "out.jsonl")).toMatchObject([{ id: "n", label: "good", source: "model" }]);

  await editor.run("LF Lens: Export Model");
  await editor.answer("Export Model");
  await expect.poll(editor.notifications).toContain("Exported the logistic model of run 1 to model.");
  expect(JSON.parse(readText(root, "model/card.json"))).toMatchObject({
    inputs: [{ name: "Says" }],
    test: { rows: 2 },
  });

  writeFiles(root, { ".lflens/runs/0001/run.json": "{" });
  await editor.run("LF Lens: Export Model");
  await editor.answer("Export Model");
  await expect.poll(editor.notifications).toContain("run.json");
});

test("the example opens and trains, and a run can be cancelled", async () => {
  const root = makeFolder();
  const editor = await openEditor(root);
  await editor.run("LF Lens: Open Example");
  await editor.answer("which one", "Ham or spam");
  await editor.chooseFile("lflens-example", `${root}${path.sep}`);
  await expect.poll(editor.status).toMatch(/^4,837 rows · coverage \d/);

  writeFiles(root, {
    "lflens-example/lfs/slow.ts": `${IMPORT}export const slow = lf(() => new Promise((done) => setTimeout(done, 1000, null)));`,
  });
  await editor.run("LF Lens: Train");
  await click(editor.page.locator(".notification-list-item .monaco-button", { hasText: "Cancel" }));
  await expect.poll(editor.notifications).toBe("");
  expect(exists(root, "lflens-example/.lflens/runs")).toBe(false);

  writeFiles(root, { "lflens-example/lfs/slow.ts": "" });
  await editor.run("LF Lens: Train");
  await expect
    .poll(editor.notifications, { timeout: 300_000 })
    .toMatch(/from votes alone.*On 1,209 test rows: accuracy 9\d\.\d%/);
  const report = await editor.panel("details");
  expect(await report.locator("h2").allInnerTexts()).toEqual(
    expect.arrayContaining(["Test scores", "Learning curve", "Strongest features"]),
  );
  await click(report.locator("summary"));
  await report.locator("details[open] dt", { hasText: "subject" }).waitFor();
});

test("LFs run only once the workspace is trusted", async () => {
  const editor = await openEditor(makeFolder(comments()), { asksForTrust: true });
  await expect.poll(editor.notifications).toContain("this workspace is not trusted");
  await editor.open("rules.ts");
  await expect.poll(editor.status).toBe("LF Lens: needs workspace trust");
  expect(await editor.lenses()).toEqual([]);

  await editor.run("Workspaces: Manage Workspace Trust");
  await click(editor.page.locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust/ }));
  await expect.poll(editor.status).toBe("5 rows · coverage 80.0%");
});

test("New Project asks what to pair, and which class is the relation", async () => {
  const title = "[zorbin|Chemical|C1] gave [rash|Disease|D1] and spared [gout|Disease|D2] in [ABC|Gene|G1].";
  const root = makeFolder({
    "a.pubtator": pubTator(1, title, "More.", [
      ["C1", "D1"],
      ["D1", "G1"],
    ]),
  });
  const editor = await openEditor(root);
  await editor.run("LF Lens: New Project");
  await editor.answer("which file holds the rows");
  await editor.answer("what is a label");
  await editor.answer("which types of entity make a pair", "Chemical and Disease");
  await editor.answer("what are the classes", "HELPS, HARMS");
  // Enter alone chooses nothing here.
  await editor.waitForQuestion("which class says that a pair is related");
  await editor.quickInput.locator(".monaco-list-row.focused").waitFor({ state: "hidden" });
  await editor.keyboard.press("Enter");
  await editor.answer("which class says that a pair is related", "HARMS");
  await editor.answer("which language");

  await expect
    .poll(() => JSON.parse(readText(root, "lflens.json")))
    .toMatchObject({
      classes: ["HELPS", "HARMS"],
      positive: "HARMS",
      candidates: { pair: ["Chemical", "Disease"] },
    });
});
