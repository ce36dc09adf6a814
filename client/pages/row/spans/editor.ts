// Labels a row that has spans.
import { counted, excerpt } from "../../../../engine/core/wording.ts";
import type { NamedSpan, RowDetail, SpansDetail } from "../../../../server/lsp/messages.ts";
import { buttonRow, type Child, colourOf, element, redraw } from "../../page.ts";
import { ClassPicker } from "../class-picker.ts";
import { Draft, drawSaveButtons, drawStanding } from "../draft.ts";
import type { LabelEditor, RowActions } from "../editor.ts";
import { drawEntries } from "../entries.ts";
import { ACTION_KEYS, CONTROL, DIGITS, keyButton } from "../keys.ts";
import { Marker } from "./marker.ts";
import { SpanText } from "./span-text.ts";
import { overlap } from "./words.ts";

const HELP = [
  ["↓ ↑", "next or previous span"],
  ["← →", "select a word"],
  ["Shift+↓ ↑", "a line down or up"],
  ["Shift+← →", "move the end"],
  [`${CONTROL}← →`, "move the start"],
];

/** This choice holds for the following rows too. */
let showsLfs = true;

export class SpanEditor implements LabelEditor {
  readonly keys = ACTION_KEYS.letters;
  readonly draft: Draft<NamedSpan>;
  private readonly text: string;
  private readonly marker: Marker;
  /** It is there while the user looks for a class that has no digit. */
  private picker?: ClassPicker<{ label: string }>;
  private view?: { of: SpanText; shows: string };

  constructor(
    public detail: RowDetail,
    private readonly actions: RowActions,
  ) {
    this.text = detail.cells.find(({ column }) => column === "text")?.text ?? "";
    this.draft = new Draft(detail, () => this.spans.start);
    this.marker = new Marker(this.text, this.draft, () => this.proposed());
  }

  drawButtons(): Child[] {
    const words = { some: counted(this.draft.entries.length, "span"), none: "No spans" };
    return drawSaveButtons(this.detail, this.draft, this.actions, this.keys, words);
  }

  drawTools(): Child {
    const { detail, marker } = this;
    const { mark, selected } = marker;
    const offered = selected?.label;
    const openPicker = this.doing(() => {
      this.picker = new ClassPicker({ marksFirst: true, hasDigits: false });
    });
    const tools = buttonRow(
      "",
      "Classes",
      ...detail.classes.slice(0, DIGITS.length).map((label, at) => this.classButton(label, DIGITS[at])),
      detail.classes.length > DIGITS.length && keyButton("/", ["Another class…"], openPicker, selected !== undefined),
      keyButton(
        "Space",
        [mark ? "Reject" : "Accept"],
        this.doing(() => (mark ? marker.reject() : offered && marker.markAs(offered))),
        mark !== undefined || offered !== undefined,
      ),
    );
    const offers = detail.classes.map((label) => ({ label }));
    const picker = this.picker?.draw(offers, ({ label }) => this.classButton(label));
    return element("div", "tools", tools, picker, drawStanding(detail, this.draft, "spans"));
  }

  drawText(): Child[] {
    const { text, marker, detail } = this;
    const votes = showsLfs ? this.spans.votes : [];
    const shows = JSON.stringify([votes, window.innerWidth]);
    if (this.view?.shows !== shows) {
      const onPick = (span: NamedSpan): void =>
        this.doing(() => {
          marker.selected = { ...span, label: detail.classes.find((name) => name === span.label) };
        })();
      const onLf = (goTo: string): void => this.actions.send({ goTo });
      this.view = { shows, of: new SpanText({ text, classes: detail.classes, votes, onPick, onLf }) };
    }
    this.view.of.update({ marks: this.draft.entries, offers: marker.offers(), selected: marker.selected });
    return [Object.assign(this.view.of.root, { tabIndex: 0, role: "group", ariaLabel: "The row's text" })];
  }

  /** The selection, the keys that move it, and what the votes say of it. */
  drawChoices(): Child[] {
    const { marker, detail, spans } = this;
    const { selected } = marker;
    const toggle = (key: string, name: string, isOn: boolean, act: () => void): HTMLElement =>
      Object.assign(keyButton(key, [name], this.doing(act)), { className: "toggle", ariaPressed: String(isOn) });
    const entries = (detail.entries ?? []).filter(
      ({ index }) => selected && overlap(spans.candidates[index], selected),
    );
    return [
      buttonRow(
        "help quiet",
        "Keys",
        ...HELP.map(([keys, does]) => element("span", "unbroken", element("kbd", "", keys), does)),
        toggle("C", "by characters", marker.step === "character", () => {
          marker.step = marker.step === "word" ? "character" : "word";
        }),
        toggle("L", "LFs' spans", showsLfs, () => {
          showsLfs = !showsLfs;
        }),
      ),
      element("p", "selection spoken", this.describeSelection()),
      ...drawEntries(
        detail,
        entries.sort((a, b) => b.probability - a.probability),
        "span",
        this.actions.send,
      ),
    ];
  }

  /** The selected span is explained right under the text, where both can be seen at once. */
  drawExplanation(): Child[] {
    return [];
  }

  focus(): void {
    this.picker?.focus();
  }

  takeSelection({ altKey }: MouseEvent): void {
    const stretch = this.view?.of.selection();
    if (!stretch) return;
    window.getSelection()?.removeAllRanges();
    this.marker.selectByMouse(stretch, altKey ? "character" : undefined);
    redraw();
  }

  wantsKey(): boolean {
    return this.picker !== undefined;
  }

  takeKey(event: KeyboardEvent, key = ""): void {
    const { picker, marker } = this;
    if (picker && key !== "Escape") {
      picker.takeKey(event);
      return;
    }
    const acts: Record<string, () => void> = {
      ...this.moves(),
      Delete: () => marker.reject(),
      Backspace: () => marker.reject(),
      Escape: () => {
        this.picker = undefined;
      },
    };
    if (!Object.hasOwn(acts, key)) return;
    event.preventDefault();
    this.doing(acts[key])();
  }

  private get spans(): SpansDetail {
    return this.detail.spans as SpansDetail;
  }

  private moves(): Record<string, () => void> {
    const { marker, view } = this;
    const byLine = (by: -1 | 1) => (): void => {
      const start = marker.selected ? view?.of.startOfLine(marker.selected.start, by) : 0;
      if (start !== undefined) marker.selectWordFrom(start);
    };
    const [back, on] = view?.of.root.dir === "rtl" ? "→←" : "←→";
    return {
      "↓": () => marker.selectSpan(1),
      "↑": () => marker.selectSpan(-1),
      "Shift+↓": byLine(1),
      "Shift+↑": byLine(-1),
      [on]: () => marker.selectWord(1),
      [back]: () => marker.selectWord(-1),
      [`Shift+${on}`]: () => marker.moveEnd("end", 1),
      [`Shift+${back}`]: () => marker.moveEnd("end", -1),
      [CONTROL + on]: () => marker.moveEnd("start", 1),
      [CONTROL + back]: () => marker.moveEnd("start", -1),
    };
  }

  private proposed(): NamedSpan[] {
    const { start, candidates } = this.spans;
    const { probabilities } = this.detail.explanation;
    const order = [...candidates.keys()].sort((a, b) => probabilities[b] - probabilities[a]);
    return [...start, ...order.map((index) => candidates[index])];
  }

  private describeSelection(): string {
    const { selected, mark } = this.marker;
    if (!selected) return "Select some words with the mouse or the arrow keys, and press their class's key.";
    const words = `“${excerpt(this.text.slice(selected.start, selected.end))}”`;
    if (mark) return `${words} is marked as ${mark.label}.`;
    return `${words} is not marked. Press a class's key${selected.label ? `, or Space for ${selected.label}` : ""}.`;
  }

  private classButton(label: string, key?: string): HTMLElement {
    const { marker, detail } = this;
    const mark = this.doing(() => {
      this.picker = undefined;
      marker.markAs(label);
    });
    const name = element("span", `badge ${colourOf(detail.classes.indexOf(label))}`, label);
    return keyButton(key, [name], mark, marker.selected !== undefined && detail.canBeLabelled);
  }

  /** Gives a function that makes a change and shows it. */
  private doing(change: () => void): () => void {
    return () => {
      change();
      redraw();
      this.focus();
      const { selected } = this.marker;
      if (selected) for (const offset of [selected.start, selected.end - 1]) this.view?.of.reveal(offset);
    };
  }
}
