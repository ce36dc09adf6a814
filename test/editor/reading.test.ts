import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { lflens } from "../support/cli.ts";
import { manyClasses } from "../support/data/many-classes.ts";
import { makeFolder, readJsonLines, writeFiles } from "../support/folders.ts";
import { faultsOf } from "./readable.ts";
import { openEditor } from "./session.ts";
import { actUntil } from "./workbench.ts";

const LAPTOP = { width: 1366, height: 768 };
/** Each theme, and the name that VS Code gives its kind in a page. */
const THEMES = {
  "Default Light Modern": "vscode-light",
  "Default High Contrast": "vscode-high-contrast",
  "Default High Contrast Light": "vscode-high-contrast-light",
  "Default Dark Modern": "vscode-dark",
};

/** Whether the cell that the keyboard is on shows, and the names of its line and its column too. */
const isCellInSight = (frame) =>
  frame.locator(".matrix .pointed").evaluateAll(
    (parts) =>
      parts.length === 3 &&
      parts.every((part) => {
        const { x, y, width, height } = part.getBoundingClientRect();
        return width >= 24 && part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      }),
  );

test.each([
  [77, 200, THEMES],
  [12, 36, { "Default Light Modern": "vscode-light" }],
])(
  "on a laptop, every page can be read and worked by keys with %i classes and %i LFs",
  async (classes, lfs, themes) => {
    const files = manyClasses(classes, lfs);
    const root = makeFolder(files);
    // The first run has only half of the rules, so that the two differ.
    for (const count of [lfs / 2, lfs]) {
      writeFiles(root, { "lfs/rules.lfr": files["lfs/rules.lfr"].split("\n").slice(0, count).join("\n") });
      expect(await lflens(root, "train")).toMatchObject({ status: 0 });
    }
    const editor = await openEditor(root, { viewport: LAPTOP });
    const { keyboard } = editor;
    await editor.openSidebar();
    await editor.open("rules.lfr");
    const partlyRight = editor.page.locator(".codelens-decoration a", { hasText: /gold [1-9]\d% of/ }).first();
    // VS Code stops asking for lenses once their editor loses the focus.
    await partlyRight.waitFor();
    const expectReadable = async (frame) => {
      for (const [theme, kind] of Object.entries(themes)) {
        writeFiles(root, { ".vscode/settings.json": { "workbench.colorTheme": theme } });
        await frame.locator(`body[data-vscode-theme-kind="${kind}"]`).waitFor();
        expect.soft(await faultsOf(frame), `${await frame.title()}, in ${theme}`).toEqual([]);
      }
    };

    await editor.run("LF Lens: Show Conflict Heat Map");
    const map = await editor.panel(".matrix");
    expect(await map.locator("tbody th").count()).toBe(lfs);
    await editor.pressIn(map, "Tab");
    for (const key of ["PageDown", "PageDown", "ArrowDown", "End", "ArrowLeft"]) {
      const before = await map.getByRole("grid").getAttribute("aria-activedescendant");
      await keyboard.press(key);
      expect(await map.getByRole("grid").getAttribute("aria-activedescendant"), key).not.toBe(before);
      expect(await isCellInSight(map), key).toBe(true);
    }
    const pair = await map.locator("th.pointed").evaluateAll((names) => names.map(({ title }) => title));
    const description = await map.locator("td.pointed").getAttribute("aria-label");
    expect(/^(\w+) and (\w+) disagree/.exec(description).slice(1).sort()).toEqual(pair.toSorted());
    await expectReadable(map);
    await keyboard.press("Enter");
    const rows = await editor.panel("li .content");
    for (const name of pair) expect(await rows.locator("h1").textContent()).toContain(name);
    await editor.pressIn(rows, "ArrowDown");
    expect(await rows.locator(".content:focus").count()).toBe(1);

    await actUntil(
      () => partlyRight.click(),
      () => editor.findPanel("main:has(.right):has(.wrong)"),
    );
    await expectReadable(rows);
    await keyboard.press("ControlOrMeta+2");
    await editor.pressIn(rows, "ArrowDown");
    await keyboard.press("ArrowDown");
    await keyboard.press("ArrowDown");
    const third = await rows.locator("li .content").nth(2).innerText();
    await keyboard.press("Enter");

    const row = await editor.panel(".parts");
    expect(await row.locator(".text").innerText()).toBe(third);
    expect(await row.locator("dd").last().innerText()).toBe("title, subject, sender");
    await row.locator("mark").first().waitFor();
    await expectReadable(row);
    const spoken = () => row.getByRole("status").textContent();
    expect(await spoken()).toContain(third);
    await editor.pressIn(row, "ArrowDown");
    const second = (await row.locator(".offers .grows").nth(1).innerText()).replace(" ✓", "");
    expect(await spoken()).toBe(`${second}, 2 of ${classes}`);
    await keyboard.press("Enter");
    await expect.poll(() => row.locator(".text").innerText()).not.toBe(third);
    expect(await spoken()).toContain(await row.locator(".text").innerText());
    expect(readJsonLines(root, "gold.jsonl")).toMatchObject([{ label: second }]);

    await editor.run("LF Lens: Compare Runs");
    await expectReadable(await editor.panel("th:text('Run 2')"));

    const runs = editor.tree("Runs");
    await runs.expand();
    expect(await runs.row("Run 2").getAttribute("aria-label")).toMatch(/^Run 2/);
    await runs.click("Run 2");
    const run = await editor.panel(".confusions");
    expect(await run.locator(".matrix tbody th").count()).toBe(classes);
    await run.getByRole("grid").focus();
    await keyboard.press("PageDown");
    expect(await isCellInSight(run)).toBe(true);
    await expectReadable(run);

    // The check itself must notice a pale digit, a control without a name, and a name in scraps.
    await run.locator("h1").evaluate((title) => {
      title.style.width = "1em";
      const digit = Object.assign(document.createElement("p"), { textContent: "1" });
      digit.style.opacity = "0.3";
      title.after(digit, document.createElement("button"));
    });
    expect((await faultsOf(run)).join("\n")).toMatch(/button-name.*color-contrast.*"Run" is broken/s);

    const { page } = editor;
    expect(await lflens(root, "report", "--out", "report.html")).toMatchObject({ status: 0 });
    await page.goto(pathToFileURL(path.join(root, "report.html")).href);
    for (const colorScheme of ["light", "dark"])
      for (const forcedColors of ["none", "active"]) {
        await page.emulateMedia({ colorScheme, forcedColors });
        expect.soft(await faultsOf(page), `The report, ${colorScheme}, forced colours: ${forcedColors}`).toEqual([]);
      }
  },
);
