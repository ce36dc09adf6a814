// A text with its spans. Under each line is a lane for the label, and one for each LF that has a span on that line. A
// lane repeats the line's words invisibly, so its bars line up in any font and in either direction of writing.
import type { NamedSpan, SpansDetail } from "../../../../server/lsp/messages.ts";
import { button, type Child, colourOf, element } from "../../page.ts";
import { breakIntoLines, byLine, inLanes, measurer } from "./lines.ts";
import { compareStretches, type Stretch } from "./words.ts";

/** In pixels. spans.css has the same. */
const FONT_SIZES = { text: 14, name: 11 };
const HEIGHTS = { words: 22, lane: 15 };
/** The margins, the padding and two scroll bars. */
const NOT_FOR_TEXT = 100;
const WIDEST_GUTTER = 0.28;
const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;

/** What changes as the user works. */
interface Marking {
  marks: NamedSpan[];
  /** The proposed spans that are not marked. */
  offers: NamedSpan[];
  selected?: Stretch;
}

interface SpanTextOptions {
  text: string;
  classes: string[];
  votes: SpansDetail["votes"];
  onPick(span: NamedSpan): void;
  onLf(lf: string): void;
}

interface Line extends Stretch {
  box: HTMLElement;
  lanesOfLfs: HTMLElement[];
  words?: HTMLElement;
  /** What it shows now. A long document redraws only the lines that change. */
  drawn?: string;
}

export class SpanText {
  readonly root = element("div", "span-text scrolls");
  private readonly lines: Line[];

  constructor(private readonly options: SpanTextOptions) {
    const { text, votes, onLf } = options;
    const [room, measureName] = [Math.max(200, window.innerWidth - NOT_FOR_TEXT), measurer(FONT_SIZES.name)];
    const widest = Math.max(...["label", ...votes.map(({ lf }) => lf)].map(measureName));
    const gutter = Math.ceil(Math.min(widest, WIDEST_GUTTER * room));
    const lines = breakIntoLines(text, room - gutter, measurer(FONT_SIZES.text));
    const ofLfs = votes.map(({ lf, spans }) => ({
      lf,
      name: shortened(lf, gutter, measureName),
      spans: byLine(lines, spans),
    }));
    this.lines = lines.map((line, at) => ({
      ...line,
      box: element("div", "line"),
      lanesOfLfs: ofLfs.flatMap(({ lf, name, spans }) =>
        inLanes(spans[at]).map((lane) => {
          const link = Object.assign(
            button("link name", () => onLf(lf), name),
            { title: lf, tabIndex: -1 },
          );
          return this.lane("vote", link, line, lane, () => "", lf);
        }),
      ),
    }));
    this.root.style.setProperty("--gutter", `${gutter}px`);
    this.root.dir = RIGHT_TO_LEFT.test(text) ? "rtl" : "ltr";
    this.root.append(...this.lines.map(({ box }) => box));
  }

  update({ marks, offers, selected }: Marking): void {
    const [marksOf, offersOf, selectedOf] = [
      byLine(this.lines, marks),
      byLine(this.lines, offers),
      byLine(this.lines, selected ? [selected] : []),
    ];
    for (const [at, line] of this.lines.entries()) {
      const drawn = JSON.stringify([marksOf[at], offersOf[at], selectedOf[at]]);
      if (drawn === line.drawn) continue;
      const lanes = inLanes([...marksOf[at], ...offersOf[at]].sort(compareStretches));
      const kindOf = (span: NamedSpan): string => (marksOf[at].includes(span) ? "marked" : "offered");
      // The label has a lane even where it is empty, so that marking a span moves no line.
      const own = (lanes.length > 0 ? lanes : [[]]).map((lane) =>
        this.lane("label", element("span", "name", lane.length > 0 && "label"), line, lane, kindOf),
      );
      line.words = this.words(line, marksOf[at], selectedOf[at][0]);
      line.drawn = drawn;
      line.box.replaceChildren(line.words, ...own, ...line.lanesOfLfs);
      // With its height known, a line that is out of sight needs no layout.
      line.box.style.height = `${HEIGHTS.words + HEIGHTS.lane * (own.length + line.lanesOfLfs.length)}px`;
    }
  }

  /** Scrolls the text, and not the page, until the line with this offset shows. */
  reveal(offset: number): void {
    const { root } = this;
    const { offsetTop, offsetHeight } = this.lines[this.lineAt(offset)].box;
    root.scrollTop = Math.min(offsetTop, Math.max(root.scrollTop, offsetTop + offsetHeight - root.clientHeight));
  }

  /** The start of the next or the previous line that has words. */
  startOfLine(offset: number, by: -1 | 1): number | undefined {
    const at = this.lineAt(offset);
    const others = by > 0 ? this.lines.slice(at + 1) : this.lines.slice(0, at).reverse();
    return others.find(({ start, end }) => this.options.text.slice(start, end).trim() !== "")?.start;
  }

  /** What the mouse has selected of the text, or where it has clicked. */
  selection(): Stretch | undefined {
    const selection = window.getSelection();
    if (!selection?.rangeCount) return undefined;
    const range = selection.getRangeAt(0);
    const touched = this.lines.filter(({ words }) => words && range.intersectsNode(words));
    if (touched.length === 0) return undefined;
    const offsetIn = ({ words, start }: Line, node: Node, offset: number): number | undefined => {
      if (!words?.contains(node)) return undefined;
      const before = new Range();
      before.setStart(words, 0);
      before.setEnd(node, offset);
      return start + before.toString().length;
    };
    const [first, last] = [touched[0], touched[touched.length - 1]];
    return {
      start: offsetIn(first, range.startContainer, range.startOffset) ?? first.start,
      end: offsetIn(last, range.endContainer, range.endOffset) ?? last.end,
    };
  }

  private lineAt(offset: number): number {
    return Math.max(
      0,
      this.lines.findLastIndex(({ start }) => start <= offset),
    );
  }

  /** Marks may overlap each other and the selection, so the words are cut at every edge. */
  private words(line: Stretch, marks: NamedSpan[], selected: Stretch | undefined): HTMLElement {
    const cut = (from: number, to: number): Child[] => {
      const inner = marks.flatMap(({ start, end }) => [start, end]).filter((edge) => edge > from && edge < to);
      const edges = [...new Set([from, ...inner, to])].sort((a, b) => a - b);
      return edges.slice(0, -1).map((start, at) => {
        const words = this.options.text.slice(start, edges[at + 1]);
        const mark = marks.findLast((each) => each.start <= start && start < each.end);
        return mark ? element("mark", this.colourOf(mark), words) : words;
      });
    };
    if (!selected) return element("div", "words", ...cut(line.start, line.end));
    const { start, end } = clipped(selected, line);
    const shown = element("span", "selected", ...cut(start, end));
    return element("div", "words", ...cut(line.start, start), shown, ...cut(end, line.end));
  }

  private lane(
    className: string,
    name: HTMLElement,
    line: Stretch,
    spans: NamedSpan[],
    kindOf: (span: NamedSpan) => string,
    lf?: string,
  ): HTMLElement {
    const { text, onPick } = this.options;
    // Words in an attribute can't be found or selected, as those in an element could.
    const spacer = (from: number, to: number, ...children: Child[]): HTMLElement => {
      const made = element("span", "spacer", ...children);
      made.dataset.words = text.slice(from, to);
      return made;
    };
    let at = line.start;
    const parts = spans.flatMap((span) => {
      const { start, end } = clipped(span, line);
      const bar = Object.assign(element("span", `span ${kindOf(span)} ${this.colourOf(span)}`, span.label), {
        title: `${lf ? `${lf}: ` : ""}${span.label} “${text.slice(span.start, span.end)}”`,
        onclick: () => onPick(span),
      });
      const before = spacer(at, start);
      at = end;
      return [before, spacer(start, end, bar)];
    });
    return element("div", `lane ${className}`, name, element("div", "spans", ...parts, spacer(at, line.end)));
  }

  private colourOf({ label }: NamedSpan): string {
    return colourOf(this.options.classes.indexOf(label));
  }
}

function clipped({ start, end }: Stretch, line: Stretch): Stretch {
  return { start: Math.max(start, line.start), end: Math.min(end, line.end) };
}

/** A name loses its middle, since LFs' names often differ only at their ends. */
function shortened(name: string, width: number, measure: (text: string) => number): string {
  const letters = [...name];
  let short = name;
  for (let kept = letters.length - 1; kept > 2 && measure(short) > width; kept--)
    short = `${letters.slice(0, Math.floor(kept / 2)).join("")}…${letters.slice(-Math.ceil(kept / 2)).join("")}`;
  return short;
}
