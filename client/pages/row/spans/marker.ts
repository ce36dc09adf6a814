// The selection in a row's text, and what marking, rejecting and moving it do to the draft.
import type { NamedSpan } from "../../../../server/lsp/messages.ts";
import type { Draft } from "../draft.ts";
import { compareStretches, overlap, piecesOf, type Step, type Stretch, snapped, withEndMoved } from "./words.ts";

/** It has a label where it is a span that was proposed or rejected, which can be accepted as it is. */
type Selected = Stretch & { label?: string };

export class Marker {
  selected?: Selected;
  step: Step = "word";
  private readonly known: Partial<Record<Step, Stretch[]>> = {};

  /** `proposed` gives the spans to offer, the likeliest first. */
  constructor(
    private readonly text: string,
    private readonly draft: Draft<NamedSpan>,
    private readonly proposed: () => NamedSpan[],
  ) {
    this.selectSpan(1);
  }

  /** The marked span that is selected. */
  get mark(): NamedSpan | undefined {
    const { selected } = this;
    return selected && this.draft.entries.find((mark) => compareStretches(mark, selected) === 0);
  }

  /** The likeliest proposal for each stretch of text that has no mark. */
  offers(): NamedSpan[] {
    const isTaken = new Uint8Array(this.text.length);
    for (const { start, end } of this.draft.entries) isTaken.fill(1, start, end);
    return this.proposed().filter(({ start, end }) => {
      const isFree = !isTaken.subarray(start, end).includes(1);
      if (isFree) isTaken.fill(1, start, end);
      return isFree;
    });
  }

  /** Selects the next or the previous span that is marked or on offer. */
  selectSpan(by: -1 | 1): void {
    const { selected } = this;
    const spans = [...this.draft.entries, ...this.offers()].sort((a, b) => by * compareStretches(a, b));
    this.selected = spans.find((span) => !selected || by * compareStretches(span, selected) > 0) ?? selected;
  }

  /** Selects the word after or before the selection. */
  selectWord(by: -1 | 1): void {
    const [{ start = 0, end = 0 } = {}, pieces] = [this.selected, this.pieces()];
    const next = by > 0 ? pieces.find((each) => each.end > end) : pieces.findLast((each) => each.start < start);
    this.selected = next ?? this.selected;
  }

  selectWordFrom(offset: number): void {
    this.selected = this.pieces().find(({ end }) => end > offset) ?? this.selected;
  }

  /** Selects what the mouse has dragged over, or the span or word that it has clicked. */
  selectByMouse(stretch: Stretch, step = this.step): void {
    const word = snapped(this.pieces(step), stretch);
    const spans = word && stretch.start === stretch.end ? [...this.draft.entries, ...this.offers()] : [];
    this.selected = spans.find((span) => word && overlap(span, word)) ?? word ?? this.selected;
  }

  /** Moves an end of the selection, and with it that of a marked span. */
  moveEnd(side: keyof Stretch, by: -1 | 1): void {
    const { selected, mark } = this;
    const moved = selected && withEndMoved(this.pieces(), selected, side, by);
    if (!moved) return;
    if (mark) this.put({ ...moved, label: mark.label }, mark);
    else this.selected = { ...moved, label: selected.label };
  }

  /** Marks the selection, or gives a marked span another class. */
  markAs(label: string): void {
    const { selected, mark } = this;
    if (selected && mark?.label !== label) this.put({ start: selected.start, end: selected.end, label }, mark);
  }

  reject(): void {
    const { mark } = this;
    if (!mark) return;
    this.draft.set(this.draft.entries.filter((each) => each !== mark));
    this.selected = mark;
  }

  /** A span takes the place of those that it runs into. Those that the gold has nested with it already stay. */
  private put(span: NamedSpan, old: NamedSpan | undefined): void {
    const stays = (each: NamedSpan): boolean =>
      each !== old && (!overlap(each, span) || (old !== undefined && overlap(each, old)));
    this.draft.set([...this.draft.entries.filter(stays), span].sort(compareStretches));
    this.selected = span;
  }

  private pieces(step = this.step): Stretch[] {
    this.known[step] ??= piecesOf(this.text, step);
    return this.known[step];
  }
}
