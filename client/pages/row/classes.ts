// Labels a row that has one class.
import { percent } from "../../../engine/core/wording.ts";
import type { LikelyClass, Matched, RowDetail } from "../../../server/lsp/messages.ts";
import { type Child, element } from "../page.ts";
import { ClassPicker } from "./class-picker.ts";
import { drawContributions } from "./contributions.ts";
import type { LabelEditor, RowActions } from "./editor.ts";
import { ACTION_KEYS, type ActionKeys, DIGITS, keyButton } from "./keys.ts";
import { drawText } from "./text.ts";

export class ClassEditor implements LabelEditor {
  readonly keys: ActionKeys;
  private readonly picker?: ClassPicker<LikelyClass>;

  constructor(
    public detail: RowDetail,
    private readonly actions: RowActions,
  ) {
    if (detail.classes.length > DIGITS.length) this.picker = new ClassPicker({ marksFirst: true });
    this.keys = this.picker ? ACTION_KEYS.noLetters : ACTION_KEYS.letters;
  }

  /** A class keeps its digit wherever its button stands, and two classes keep their places too, so a habit stays safe. */
  drawButtons(): Child[] {
    const { classes, likeliest } = this.detail;
    const placeOf = ({ label }: LikelyClass): number => classes.indexOf(label);
    const offers = classes.length === 2 ? likeliest.toSorted((a, b) => placeOf(a) - placeOf(b)) : likeliest;
    return (this.picker ? [] : offers).map((offer) =>
      Object.assign(this.classButton(offer, DIGITS[placeOf(offer)]), { className: "primary" }),
    );
  }

  drawText(cell: RowDetail["cells"][number], matched: Matched[]): Child[] {
    return drawText(cell, matched, this.detail);
  }

  drawChoices(): Child[] {
    return [this.picker?.draw(this.detail.likeliest, (offer, key) => this.classButton(offer, key))];
  }

  drawExplanation(matched: Matched[]): Child[] {
    return drawContributions(this.detail, matched, this.actions.send);
  }

  focus(): void {
    this.picker?.focus();
  }

  wantsKey(): boolean {
    return this.picker?.isTyping ?? false;
  }

  takeKey(event: KeyboardEvent): void {
    this.picker?.takeKey(event);
  }

  private classButton({ label, probability }: LikelyClass, key?: string): HTMLElement {
    const { id, likeliest, canBeLabelled, explanation } = this.detail;
    // On a tie, no class is the likeliest.
    const isFirstOffer = label === likeliest[0].label && probability > likeliest[1].probability;
    const name = element("span", "grows", label === explanation.gold ? `${label} ✓` : label);
    const share = element("span", "probability", percent(probability, 0));
    const save = (): void => this.actions.leave({ act: "label", id, label, isFirstOffer });
    return keyButton(key, [name, share], save, canBeLabelled);
  }
}
