// Offers the likeliest of many classes, and finds the others by what the user types.
import { formatCount } from "../../engine/core/wording.ts";
import type { LikelyClass } from "../../server/lsp/messages.ts";
import { element } from "./page.ts";

export const DIGITS = [..."1234567890"];
const SHOWN = 6;

export class ClassPicker {
  private readonly box = Object.assign(document.createElement("input"), {
    ariaLabel: "Find a class",
    spellcheck: false,
    oninput: () => {
      this.selected = undefined;
      this.list();
    },
  });
  private readonly offers = element("div", "offers");
  private classes: LikelyClass[] = [];
  private buttonOf?: (offer: LikelyClass, key?: string) => HTMLElement;
  private matches: LikelyClass[] = [];
  /** The class that the arrow keys have reached. Without one, Enter takes the first. */
  private selected?: string;

  get isTyping(): boolean {
    return this.box.value !== "";
  }

  /** `classes` come with the likeliest first. */
  draw(classes: LikelyClass[], buttonOf: (offer: LikelyClass, key?: string) => HTMLElement): HTMLElement {
    [this.classes, this.buttonOf] = [classes, buttonOf];
    this.box.placeholder = `Type to find one of ${formatCount(classes.length)} classes, and press Enter`;
    this.list();
    return element("div", "picker", this.box, this.offers);
  }

  focus(): void {
    this.box.focus({ preventScroll: true });
  }

  takeKey(event: KeyboardEvent): void {
    const { key, target, isComposing, repeat, ctrlKey, metaKey } = event;
    if (isComposing || ctrlKey || metaKey) return;
    // A button that has the focus keeps the keys that press it.
    if (target instanceof HTMLButtonElement && (key === "Enter" || key === " ")) return;
    if (key.length === 1) this.box.focus();
    else if (key === "Enter" && !repeat) this.offers.querySelector<HTMLElement>(".primary")?.click();
    else if (key === "Escape") {
      [this.box.value, this.selected] = ["", undefined];
      this.list();
    } else if (key === "ArrowDown" || key === "ArrowUp") {
      event.preventDefault();
      this.selected = this.matches[this.place() + (key === "ArrowDown" ? 1 : -1)]?.label ?? this.selected;
      this.list();
    }
  }

  private place(): number {
    return Math.max(
      0,
      this.matches.findIndex(({ label }) => label === this.selected),
    );
  }

  private list(): void {
    this.matches = matching(this.classes, this.box.value);
    const [place, { matches }] = [this.place(), this];
    const first = Math.max(0, place + 1 - SHOWN);
    // Where a name starts with a digit, a digit must start a search.
    const hasDigits = !this.isTyping && first === 0 && !this.classes.some(({ label }) => /^\d/.test(label));
    const buttons = matches.slice(first, first + SHOWN).flatMap((offer, at) => {
      const made = this.buttonOf?.(offer, hasDigits ? DIGITS[at] : undefined);
      return made ? Object.assign(made, { className: first + at === place ? "primary" : "" }) : [];
    });
    this.offers.replaceChildren(...(matches.length > 0 ? buttons : [element("p", "quiet", "No class has that name.")]));
  }
}

/** The classes whose names have every typed word: a name typed in full, then those with words that start so, then the rest. */
function matching(classes: LikelyClass[], typed: string): LikelyClass[] {
  const wordsOf = (text: string): string[] =>
    text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .toLowerCase()
      .split(/[\s_/-]+/)
      .filter(Boolean);
  const parts = wordsOf(typed);
  const rankOf = (label: string): number => {
    const words = wordsOf(label);
    if (label === typed) return 0;
    if (words.join(" ") === parts.join(" ")) return 1;
    if (parts.every((part) => words.some((word) => word.startsWith(part)))) return 2;
    return parts.every((part) => words.join("").includes(part)) ? 3 : -1;
  };
  return classes
    .map((offer) => ({ offer, rank: rankOf(offer.label) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ offer }) => offer);
}
