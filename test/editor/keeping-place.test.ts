import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { exists, makeFolder, readJsonLines, readText } from "../support/folders.ts";
import { llmProject, startChatServer } from "../support/lfs/chat-server.ts";
import { openEditor } from "./session.ts";
import { actUntil, click } from "./workbench.ts";

const RULE = 'rule buy: SPAM if text has "buy"\n';

test("lists, pages and tabs keep the user's place, and a double click adds one LF", async () => {
  const rows = Array.from({ length: 250 }, (_, row) => `r${row},buy ${row}\n`).join("");
  const root = makeFolder({
    "lflens.json": { corpus: "rows.csv", classes: ["HAM", "SPAM"] },
    "rows.csv": `id,text\n${rows}x,hello\ny,nice song\n`,
    "lfs/rules.lfr": `${RULE}rule song: HAM if text has "song"\n`,
  });
  const editor = await openEditor(root);
  await editor.openSidebar();
  const tree = editor.tree("Rows");
  const listLeastCertain = async () => {
    await tree.row("Least certain").hover();
    await click(tree.row("Least certain").locator(".codicon-list-flat"));
  };
  let list = await actUntil(listLeastCertain, () => editor.findPanel(".pager"));
  const focused = () => list.evaluate(() => document.activeElement.textContent);

  await list.getByText("Next", { exact: true }).click();
  await list.locator("main").getByText("Rows 101 to 200").waitFor();
  await editor.pressIn(list, "Enter");
  await list.locator("main").getByText("Rows 201 to").waitFor();
  expect(await focused()).toBe("Previous");
  await editor.pressIn(list, "Enter");
  await list.locator("main").getByText("Rows 101 to 200").waitFor();

  const [id, below] = (await list.locator("li .id").allInnerTexts()).slice(40);
  await list.locator("li .content").nth(40).click();
  let row = await editor.panel(".parts");
  const idShown = () => row.locator("dd").first().innerText();
  expect(await idShown()).toBe(id);
  const spam = row.locator('button[data-key="2"]');
  await spam.dispatchEvent("click", { detail: 1 });
  await expect.poll(idShown).toBe(below);
  await spam.dispatchEvent("click", { detail: 2 });

  const undo = () => row.locator("button", { hasText: "Undo" });
  expect(await undo().isEnabled()).toBe(true);
  await editor.run("View: Close Editor");
  list = await editor.panel(".pager");
  await expect.poll(() => list.evaluate(() => window.scrollY)).toBeGreaterThan(1000);
  await list.locator("li .content").nth(40).click();
  row = await editor.panel(".parts");
  expect(await undo().isEnabled()).toBe(false);
  expect(readJsonLines(root, "gold.jsonl")).toMatchObject([{ id, label: "SPAM" }]);

  await editor.run("LF Lens: Train");
  await editor.panel("h1:text('Run 1')");
  await Promise.all([editor.page.waitForEvent("load"), editor.run("Developer: Reload Window")]);
  await editor.panel("h1:text('Run 1')");
  await editor.page.locator(".tab", { hasText: "Least certain" }).click();
  await (await editor.panel(".pager")).locator("main").getByText("Rows 101 to 200").waitFor();

  await editor.run("LF Lens: Search Rows");
  await editor.waitForQuestion("Search Rows");
  await editor.quickInputBox.fill("hello");
  await expect.poll(() => editor.textOf(".quick-input-message")).toContain("1 row");
  await editor.keyboard.press("Enter");
  await tree.row("New LF that votes HAM").dblclick();
  await expect.poll(editor.lenses).toHaveLength(3);
  await editor.run("File: Save All Files");
  await expect.poll(() => readText(root, "lfs/rules.lfr").match(/has "hello"/g)).toHaveLength(1);
});

test("a second project, with a refused answer and Back; new LF files; a hanging service; the example", async () => {
  const chat = await startChatServer(undefined, { delay: 3_600_000 });
  const root = makeFolder({
    ...llmProject(chat, 4, {}, { timeout: 3600 }),
    "mine.lfr": RULE,
    "orders/orders.csv": "price,weight,label\n1,2,0\n3,4,1\n5,6,2\n7,8,2\n",
  });
  fs.mkdirSync(path.join(root, "lflens-example"));
  const editor = await openEditor(root);
  await editor.open("mine.lfr");
  await expect.poll(editor.lenses).toEqual([expect.stringContaining("don't run yet")]);
  await editor.clickLens("Add this file", () => readText(root, "lflens.json").includes("mine.lfr"));
  await expect.poll(editor.lenses).toEqual([expect.stringMatching(/^coverage 50\.0%/)]);

  await editor.run("LF Lens: New Rules File");
  await editor.answer("New Rules File", "mine");
  await expect.poll(() => editor.textOf(".quick-input-message")).toContain("exists already");
  await editor.answer("New Rules File", "more");
  await editor.waitForEditor("more.lfr");
  await expect.poll(() => JSON.parse(readText(root, "lflens.json")).lfs.slice(1)).toEqual(["mine.lfr", "more.lfr"]);

  await editor.run("LF Lens: Ask");
  await editor.answer("Ask");
  await expect.poll(() => chat.calls.length).toBe(1);
  const cancel = (text) =>
    click(
      editor.page
        .locator(".notification-list-item", { hasText: text })
        .getByRole("button", { name: "Cancel", exact: true }),
    );
  await cancel("On demand");
  await expect.poll(editor.notifications).toContain("waiting for the calls");
  await cancel("waiting for the calls");
  await expect.poll(editor.notifications).toContain("Got 0 new answers");

  await editor.run("LF Lens: New Project");
  await editor.answer("which file holds the rows", "orders.csv");
  await editor.waitForQuestion("which folder");
  expect(await editor.quickInputBox.inputValue()).toBe("orders");
  await editor.answer("which folder", ".");
  await expect.poll(() => editor.textOf(".quick-input-message")).toContain("has a project already. Name another");
  await editor.answer("which folder", "orders");
  await editor.answer("which column is the text", "No text");
  await editor.answer("which column has true labels");
  await editor.answer("what are the classes", "low, low");
  await expect.poll(() => editor.textOf(".quick-input-message")).toContain("is there twice");
  await editor.answer("what are the classes", "low, high");
  await editor.quickInput.locator(".monaco-inputbox.error").waitFor();
  await expect.poll(() => editor.textOf(".quick-input-message")).toContain("orders.csv");
  expect(await editor.quickInputBox.inputValue()).toBe("low, high");
  await editor.answer("what are the classes", "low, middle, high");
  await editor.waitForQuestion("which language");
  await click(editor.quickInput.locator(".codicon-quick-input-back"));
  await editor.waitForQuestion("what are the classes");
  await expect.poll(() => editor.quickInputBox.inputValue()).toBe("low, middle, high");
  await editor.answer("what are the classes");
  await editor.answer("which language", "Rules");
  await editor.waitForEditor("starter.lfr");
  expect(JSON.parse(readText(root, "orders/lflens.json"))).toMatchObject({
    corpus: "orders.csv",
    classes: ["low", "middle", "high"],
  });

  await editor.run("LF Lens: Open Example");
  await editor.answer("Open Example", "Ham or spam");
  await editor.chooseFile("Where should the folder", `${root}/`);
  await editor.waitForEditor("mail.ts");
  expect(exists(root, "lflens-example/lflens.json")).toBe(true);
});
