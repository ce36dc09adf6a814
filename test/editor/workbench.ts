// Drives VS Code's window. Steps wait for a state of the window, and never count on being done within a time, so a
// slow machine only makes a test slower.
import fs from "node:fs";
import path from "node:path";
import { vi } from "vitest";

export const WAIT = { timeout: 120_000, interval: 200 };
/** How long an action gets to take effect before `actUntil` takes it to be lost. */
const ATTEMPT = { ...WAIT, timeout: 10_000 };
/** VS Code shows no more than three notifications within this many milliseconds, and a command may show two. */
const NOTIFICATION_INTERVAL = 800;

const plain = (texts) => texts.map((text) => text.replace(/\s+/g, " ").trim());

/**
 * Clicks the first visible match. It is found and clicked in one step, since a list that redraws between the two would
 * hand the element, or its place on the screen, to another row.
 */
export const click = (locator) => locator.filter({ visible: true }).first().dispatchEvent("click");

/**
 * Does `act` until `outcome` gives something, and returns that. This is for what VS Code drops without a sign, such as
 * a click on a lens that is being replaced, or a request for completions while TypeScript starts. `act` must be safe
 * to do twice.
 */
export const actUntil = (act, outcome) =>
  vi.waitFor(async () => {
    await act();
    return vi.waitUntil(outcome, ATTEMPT);
  }, WAIT);

/** What a user does and sees in VS Code's window. */
export class Workbench {
  constructor(page) {
    this.page = page;
    this.keyboard = page.keyboard;
    this.quickInput = page.locator(".quick-input-widget");
    this.quickInputBox = this.quickInput.locator(".quick-input-box input");
    this.statusItem = page.locator('.statusbar-item[id*="lflens.status"]');
  }

  waitUntilReady() {
    return this.page.locator(".monaco-workbench .statusbar-item").first().waitFor();
  }

  /** Waits until the figures are in, and no more are being worked out. */
  waitForFigures() {
    return this.statusItem.locator(".codicon-beaker").waitFor();
  }

  /** Waits until keys go to a text editor or, with `name`, to that file's. */
  waitForEditor(name = "") {
    return this.page.locator(`.monaco-editor.focused${name && `[data-uri$="${name}"]`}`).waitFor();
  }

  waitForCursor(line, column) {
    return this.page
      .locator("#status\\.editor\\.selection")
      .getByText(`Ln ${line}, Col ${column}`, { exact: true })
      .waitFor();
  }

  quickPickItem(label) {
    return this.quickInput.locator(".monaco-list-row .label-name", { hasText: label }).first();
  }

  /** Picks from a quick pick, once it shows. */
  pick(label) {
    return click(this.quickPickItem(label));
  }

  /** The palette lists what it knows when the text is typed, so it may lack the commands of an extension that is loading. */
  async pickInPalette(typed, label) {
    const type = async () => {
      await this.keyboard.press("F1");
      await this.quickInputBox.fill("", ATTEMPT);
      await this.quickInputBox.fill(typed, ATTEMPT);
    };
    await actUntil(type, () => this.quickPickItem(label).isVisible());
    await this.pick(label);
  }

  async run(command) {
    await this.page.waitForTimeout(NOTIFICATION_INTERVAL);
    await this.pickInPalette(`>${command}`, command);
  }

  async open(name) {
    await this.pickInPalette(name, name);
    await this.waitForEditor(name);
  }

  async goTo(line, column) {
    await this.pickInPalette(`:${line}:${column}`, `line ${line}`);
    await this.waitForCursor(line, column);
    await this.waitForEditor();
  }

  /** Waits until the question with this title shows, and has the keyboard's focus. */
  async waitForQuestion(title) {
    await this.quickInput.locator(".quick-input-title", { hasText: title }).waitFor();
    await this.quickInputBox.and(this.page.locator(":focus")).waitFor();
  }

  /** Accepts what the question with this title proposes, or types `answer` first. */
  async answer(title, answer?) {
    await this.waitForQuestion(title);
    if (answer !== undefined) await this.quickInputBox.fill(answer);
    await this.keyboard.press("Enter");
  }

  /** Answers a file dialog. A new file must be in the folder that the dialog starts in. */
  async chooseFile(title, file) {
    const dialog = this.quickInput.filter({ has: this.page.locator(".quick-input-title", { hasText: title }) });
    await dialog.waitFor();
    // The dialog writes over its box once it has listed its first folder.
    await this.quickPickItem("..").waitFor();
    await this.quickInputBox.fill(file);
    // Until it has followed the path to the file's folder, Enter only makes it go there.
    if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) await this.quickPickItem(path.basename(file)).waitFor();
    // The dialog drops Enter while it is busy, and an editor that is still opening can take the focus from it.
    const accept = async () => {
      if (await dialog.isVisible()) await dialog.locator(".quick-input-box input").press("Enter", ATTEMPT);
    };
    await actUntil(accept, () => dialog.isHidden());
  }

  /** Clicks a lens until `outcome` gives something, and returns that. */
  clickLens(text, outcome) {
    return actUntil(() => this.page.locator(".codelens-decoration a", { hasText: text }).click(), outcome);
  }

  /** The titles of the lenses, from top to bottom. */
  lenses = async () => {
    const found = await this.page
      .locator(".codelens-decoration:visible")
      .evaluateAll((all) => all.map((lens) => [lens.getBoundingClientRect().top, lens.textContent]));
    return plain(found.sort(([a], [b]) => a - b).map(([, text]) => text));
  };

  async textOf(selector) {
    return plain(await this.page.locator(selector).allInnerTexts()).join("\n");
  }

  status = async () => plain(await this.statusItem.allInnerTexts()).join("\n");
  notifications = () => this.textOf(".notification-list-item-message");
  problems = () => this.textOf(".markers-panel .monaco-list-row");

  /** Does `act` until the widget at `selector` shows `expected`, and returns its text. Escape closes an earlier one. */
  showWidget(act, selector, expected) {
    const reopen = () => this.keyboard.press("Escape").then(act);
    return actUntil(reopen, () => this.textOf(selector).then((text) => text.includes(expected) && text));
  }

  showHover(act, expected) {
    return this.showWidget(act, ".monaco-hover:visible", expected);
  }

  showCompletions(expected) {
    const labels = ".suggest-widget.visible .monaco-list-row .label-name";
    return this.showWidget(() => this.keyboard.press("Control+Space"), labels, expected);
  }

  /** The frame of the panel that shows `selector` now, if there is one. */
  async findPanel(selector) {
    for (const frame of this.page.frames().slice(1)) {
      const shown = frame.locator(selector).first();
      // The frame of a panel that has just been hidden is gone before it answers.
      if (await shown.isVisible().catch(() => false)) return frame;
    }
  }

  /** The frame of the panel that shows `selector`, once one does. */
  panel(selector) {
    return vi.waitUntil(() => this.findPanel(selector), WAIT);
  }

  /** Presses a key once the panel has taken the keyboard's focus, which it must do by itself. */
  async pressIn(frame, key) {
    await vi.waitUntil(() => frame.evaluate(() => document.hasFocus()), WAIT);
    await this.keyboard.press(key);
  }

  /** It waits for the figures first, since new ones make the views forget what a click on their rows does. */
  async openSidebar() {
    await this.waitForFigures();
    // A click would close a sidebar that is open already, as it is after New Project.
    const icon = this.page.locator('.activitybar .action-item:has(.action-label[aria-label^="LF Lens"])');
    if ((await icon.getAttribute("aria-expanded")) !== "true") await icon.click();
  }

  /** Starts or skips the next step, once it has this title. A click is lost if the view redraws just then. */
  async takeStep(title, button?) {
    const row = this.tree("Conflicts").row(`Next: ${title}`);
    await row.waitFor();
    const act = async () => {
      if (!(await row.isVisible())) return;
      if (button) await row.hover();
      await click(button ? row.getByLabel(button) : row.locator(".monaco-icon-label"));
    };
    await actUntil(act, async () => (await row.isHidden()) || this.quickInput.isVisible());
  }

  /** A view of the sidebar. */
  tree(title) {
    const pane = this.page.locator(".sidebar .pane", { has: this.page.locator(`h3.title:text-is("${title}")`) });
    const row = (text) => pane.locator(".monaco-list-row", { hasText: text }).first();
    return {
      row,
      click: (text) => click(row(text).locator(".monaco-icon-label")),
      expand: () => click(pane.locator("h3.title")),
      texts: async () => {
        const found = await pane
          .locator(".monaco-list-row")
          .evaluateAll((all) =>
            all.map((each) => [
              Number(each.dataset.index),
              each.querySelector(".monaco-icon-label-container").textContent,
            ]),
          );
        return plain(found.sort(([a], [b]) => a - b).map(([, text]) => text));
      },
    };
  }
}
