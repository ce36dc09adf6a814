// Labels a row that has any number of tags.
import { counted, percent } from "../../../engine/core/wording.ts";
import type { LikelyClass, Matched, RowDetail } from "../../../server/lsp/messages.ts";
import { announce } from "../announce.ts";
import { button, buttonRow, type Child, element, redraw } from "../page.ts";
import { ClassPicker } from "./class-picker.ts";
import { Draft, drawSaveButtons, drawStanding } from "./draft.ts";
import type { LabelEditor, RowActions } from "./editor.ts";
import { drawEntries } from "./entries.ts";
import { ACTION_KEYS, type ActionKeys, DIGITS, keyButton } from "./keys.ts";
import { drawText } from "./text.ts";

export class TagEditor implements LabelEditor {
  readonly keys: ActionKeys;
  readonly draft: Draft<string>;
  private readonly picker?: ClassPicker<LikelyClass>;
  /** From the first toggle on, the tags keep their places, whatever new figures say. */
  private order?: Map<string, number>;

  constructor(
    public detail: RowDetail,
    private readonly actions: RowActions,
  ) {
    this.draft = new Draft(detail, () => this.detail.tags?.start ?? []);
    if (detail.classes.length > DIGITS.length) this.picker = new ClassPicker({ nouns: ["tag", "tags"] });
    this.keys = this.picker ? ACTION_KEYS.noLetters : ACTION_KEYS.letters;
  }

  drawButtons(): Child[] {
    const words = { some: counted(this.draft.entries.length, "tag"), none: "None of these" };
    return drawSaveButtons(this.detail, this.draft, this.actions, this.keys, words);
  }

  /** Of a few tags, each has a digit that never changes. Of many, these are the chosen ones. */
  drawTools(): Child {
    const { detail, draft } = this;
    const chip = (tag: string): HTMLElement =>
      Object.assign(
        button("toggle", () => this.toggle(tag), tag),
        { ariaPressed: "true", title: "Remove this tag" },
      );
    const tags = this.picker
      ? draft.entries.map(chip)
      : this.offers().map((offer) => this.tagButton(offer, DIGITS[detail.classes.indexOf(offer.label)]));
    return element("div", "tools", buttonRow("tags", "Tags", ...tags), drawStanding(detail, draft, "tags"));
  }

  drawText(cell: RowDetail["cells"][number], matched: Matched[]): Child[] {
    return drawText(cell, matched, this.detail);
  }

  drawChoices(): Child[] {
    return [this.picker?.draw(this.offers(), (offer, key) => this.tagButton(offer, key))];
  }

  drawExplanation(): Child[] {
    return drawEntries(this.detail, this.detail.entries ?? [], "tag", this.actions.send);
  }

  focus(): void {
    this.picker?.focus();
  }

  /** Enter toggles the tag that typing or the arrow keys have marked, and otherwise saves. */
  wantsKey(key: string | undefined): boolean {
    return this.picker !== undefined && (this.picker.isTyping || (key === "Enter" && this.picker.hasMarked));
  }

  takeKey(event: KeyboardEvent): void {
    this.picker?.takeKey(event);
  }

  private offers(): LikelyClass[] {
    const [{ likeliest }, { order }] = [this.detail, this];
    return order ? likeliest.toSorted((a, b) => (order.get(a.label) ?? 0) - (order.get(b.label) ?? 0)) : likeliest;
  }

  private tagButton({ label, probability }: LikelyClass, key?: string): HTMLElement {
    const parts = [element("span", "grows", label), element("span", "probability", percent(probability, 0))];
    const made = keyButton(key, parts, () => this.toggle(label), this.detail.canBeLabelled);
    return Object.assign(made, { className: "toggle", ariaPressed: String(this.draft.entries.includes(label)) });
  }

  private toggle(tag: string): void {
    const { entries } = this.draft;
    this.order ??= new Map(this.detail.likeliest.map(({ label }, place) => [label, place]));
    this.draft.set(entries.includes(tag) ? entries.filter((each) => each !== tag) : [...entries, tag]);
    this.picker?.clear();
    redraw();
    announce(`${tag} is ${entries.includes(tag) ? "off" : "on"}.`);
    this.focus();
  }
}
