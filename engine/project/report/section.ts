import { withBreaks } from "../../core/wording.ts";

/** A part of the page. */
export interface Section {
  title: string;
  /** These say how to read the figure and what it leaves out. If there is no figure, they say how to get one. */
  sentences: string[];
  figure?: Element;
  /** The largest cells of a matrix that is too big to take in, with their names in full. */
  largest?: { title: string; table: Element };
}

/** A matrix with more lines than this also lists this many of its cells. */
export const LARGEST_CELLS = 10;

/** The `most` items that weigh most, in the order that they came in. */
export function heaviest<Item>(items: readonly Item[], most: number, weightOf: (item: Item) => number): Item[] {
  const kept = new Set(items.toSorted((a, b) => weightOf(b) - weightOf(a)).slice(0, most));
  return items.filter((item) => kept.has(item));
}

/** Makes an element. Strings among its children become text, never markup. */
export function element(document: Document, tag: string, ...children: (Node | string)[]): Element {
  const parent = document.createElement(tag);
  parent.append(...children);
  return parent;
}

/** Each line's first cell is its heading. */
export function table(document: Document, head: string[], lines: string[][]): Element {
  const line = (cells: string[], tag: string): Element =>
    element(
      document,
      "tr",
      ...cells.map((cell, at) =>
        element(document, at === 0 ? "th" : tag, ...withBreaks(cell, () => element(document, "wbr"))),
      ),
    );
  return element(
    document,
    "table",
    element(document, "thead", line(head, "th")),
    element(document, "tbody", ...lines.map((cells) => line(cells, "td"))),
  );
}
