// Offers the likeliest of many classes, and finds the others by what the user types.
import { formatCount } from "../../../engine/core/wording.ts";
import { announce } from "../announce.ts";
import { element } from "../page.ts";
import { DIGITS } from "./keys.ts";

const SHOWN = 6;

interface PickerOptions {
  /** What one class and several are called. */
  nouns?: [string, string];
  /** Whether Enter takes the first offer even before anything is typed. */
  marksFirst?: boolean;
  hasDigits?: boolean;
}

export class ClassPicker<Offer extends { label: string }> {
  private readonly box = Object.assign(document.createElement("input"), {
    spellcheck: false,
    oninput: () => {
      this.selected = undefined;
      this.list();
      this.announceMarked();
    },
  });
  private readonly offers = element("div", "offers");
  private classes: Offer[] = [];
  private buttonOf?: (offer: Offer, key?: string) => HTMLElement;
  private matches: Offer[] = [];
  /** The class that the arrow keys have reached. Without one, Enter takes the first. */
  private selected?: string;

  private readonly options: Required<PickerOptions>;

  constructor(options: PickerOptions) {
    this.options = { nouns: ["class", "classes"], marksFirst: false, hasDigits: true, ...options };
    this.box.ariaLabel = `Find a ${this.options.nouns[0]}`;
  }

  /** Whether Enter would take an offer. */
  get hasMarked(): boolean {
    return this.options.marksFirst || this.isTyping || this.selected !== undefined;
  }

  get isTyping(): boolean {
    return this.box.value !== "";
  }

  /** `classes` come with the likeliest first. */
  draw(classes: Offer[], buttonOf: (offer: Offer, key?: string) => HTMLElement): HTMLElement {
    [this.classes, this.buttonOf] = [classes, buttonOf];
    this.box.placeholder = `Type to find one of ${formatCount(classes.length)} ${this.options.nouns[1]}, and press Enter`;
    this.list();
    return element("div", "picker", this.box, this.offers);
  }

  focus(): void {
    this.box.focus({ preventScroll: true });
  }

  clear(): void {
    [this.box.value, this.selected] = ["", undefined];
    this.list();
  }

  takeKey(event: KeyboardEvent): void {
    const { key, isComposing, repeat, ctrlKey, metaKey } = event;
    if (isComposing || ctrlKey || metaKey) return;
    if (key.length === 1) this.box.focus();
    else if (key === "Enter" && !repeat) this.offers.querySelector<HTMLElement>(".primary")?.click();
    else if (key === "Escape") this.clear();
    else if (key === "ArrowDown" || key === "ArrowUp") {
      event.preventDefault();
      const step = this.hasMarked ? (key === "ArrowDown" ? 1 : -1) : 0;
      this.selected = this.matches[this.place() + step]?.label ?? this.selected;
      this.list();
      this.announceMarked();
    }
  }

  /** The focus stays in the box, so a screen reader wouldn't say which offer Enter takes. */
  private announceMarked(): void {
    const [place, { matches }] = [this.place(), this];
    announce(
      matches.length > 0
        ? `${matches[place].label}, ${formatCount(place + 1)} of ${formatCount(matches.length)}`
        : `No ${this.options.nouns[0]} has that name.`,
    );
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
    const hasDigits =
      this.options.hasDigits && !this.isTyping && first === 0 && !this.classes.some(({ label }) => /^\d/.test(label));
    const buttons = matches.slice(first, first + SHOWN).flatMap((offer, at) => {
      const made = this.buttonOf?.(offer, hasDigits ? DIGITS[at] : undefined);
      made?.classList.toggle("primary", this.hasMarked && first + at === place);
      return made ?? [];
    });
    this.offers.replaceChildren(
      ...(matches.length > 0 ? buttons : [element("p", "quiet", `No ${this.options.nouns[0]} has that name.`)]),
    );
  }
}

/** The classes whose names have every typed word: a name typed in full, then those with words that start so, then the rest. */
function matching<Offer extends { label: string }>(classes: Offer[], typed: string): Offer[] {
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
