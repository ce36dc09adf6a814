import fs from "node:fs";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { comments, LFS, ROWS, WITH_AN_EXCEPTION } from "../support/comments.ts";
import { makeFolder, readText, writeFiles } from "../support/folders.ts";
import { openEditor } from "./session.ts";
import { actUntil } from "./workbench.ts";

const MARKUP = "buy <img src=x> [link](command:workbench.action.closeWindow) $(zap)";
const GROUP =
  'export const words = ["hello", "hugs"].map((word) => lf(word, (row) => (row.text.includes(word) ? 0 : null)));\n';

test("figures, types, hovers and rows, with nothing installed", async () => {
  const root = makeFolder(comments({ "rows.csv": ROWS.replace("buy now", MARKUP), "lfs/rules.ts": LFS + GROUP }));
  const profile = makeFolder();
  const editor = await openEditor(root, { profile });
  await editor.open("rules.ts");
  await expect.poll(editor.lenses).toHaveLength(4);
  const firstLens = async () => (await editor.lenses())[0];
  await expect.poll(firstLens).toBe("coverage 40.0% · conflict 20.0% · accuracy 100% (100–100) · gold 100% of 2");
  await expect.poll(editor.status).toBe("5 rows · coverage 100.0%");

  // Typing changes the figures, with nothing saved.
  await editor.goTo(3, LFS.split("\n")[2].indexOf("/.test") + 1);
  await editor.keyboard.type("|nice");
  await expect.poll(firstLens).toMatch(/^coverage 60\.0% · conflict 40\.0%/);
  expect(readText(root, "lfs/rules.ts")).toBe(LFS + GROUP);

  // Rows are text in the hover and in the panel.
  await editor.goTo(3, 15);
  // A hover doesn't wait long for its marks, so the first may lack them.
  const hover = await editor.showHover(() => editor.run("Show or Focus Hover"), MARKUP.replace("buy", "«buy»"));
  expect(hover).toContain("overlap 40.0%");
  await editor.keyboard.press("Escape");
  const listed = (await editor.clickLens("coverage 60.0%", () => editor.findPanel(".content"))).locator(".content");
  await expect.poll(() => listed.allInnerTexts()).toEqual([MARKUP, "buy this song for free", "nice song"]);
  await editor.clickLens("2 LFs", () => editor.quickPickItem("hugs").isVisible());
  await editor.pick("hugs");
  await expect.poll(() => listed.allInnerTexts()).toEqual(["free hugs"]);

  // Columns complete, and class names are checked.
  await editor.open("rules.ts");
  await editor.goTo(7, 1);
  await editor.keyboard.insertText('export const rated = lf((row) => (row.id ? "EGGS" : row');
  await editor.keyboard.type(".");
  expect(await editor.showCompletions("id\nstars\ntext")).toBe("id\nstars\ntext");
  await editor.keyboard.press("Escape");
  await editor.keyboard.insertText("stars));");
  await editor.run("View: Focus Problems");
  await expect.poll(editor.problems).toMatch(/"EGGS".*not assignable/);
  await expect.poll(editor.problems).toContain('"rated" gave no valid vote on 5 rows');
  expect(await editor.problems()).not.toContain("Cannot find module");

  // Data that changes on disk, and a restart.
  writeFiles(root, { "rows.csv": `${ROWS}f,more,1,\n` });
  await expect.poll(editor.status).toContain("6 rows");
  // The log is read from its file, since the Output view has only the lines that are in sight, and follows it loosely.
  const [log] = globSync("**/LF Lens.log", { cwd: profile, absolute: true });
  await actUntil(
    () => editor.run("LF Lens: Restart Server"),
    () => /process exited.*6 rows/s.test(fs.readFileSync(log, "utf8")),
  );
  await actUntil(
    () => editor.run("LF Lens: Show Log"),
    async () => (await editor.textOf(".output-view .view-line")).includes("6 rows"),
  );

  // The config completes its keys.
  await editor.open("lflens.json");
  await editor.goTo(1, 2);
  await editor.keyboard.type('\n"useG');
  await editor.showCompletions("useGold");
});

test("the quick fix of a hint declares the dependency, and it takes effect", async () => {
  const root = makeFolder(WITH_AN_EXCEPTION);
  const editor = await openEditor(root);
  await editor.open("rules.ts");
  const figures = [expect.stringMatching(/^coverage/), expect.stringMatching(/^coverage/)];
  await expect.poll(editor.lenses).toEqual(figures);
  const before = await editor.lenses();
  await editor.goTo(3, 15);
  const askForFixes = () => editor.keyboard.press("Control+.");
  await editor.showWidget(askForFixes, ".action-widget .monaco-list-row.focused", 'Declare that "free" fixes "buy"');
  await editor.keyboard.press("Enter");
  await expect.poll(() => readText(root, "lflens.json")).toMatch(/Kept.*"kind": "fixing"/s);
  await expect.poll(editor.lenses).not.toEqual(before);
});
