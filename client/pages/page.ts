// What all pages share. They run in a webview, where users' text only ever becomes text nodes.
import { percent } from "../../engine/core/wording.ts";
import { type Notice, type Pages, READY, type Thumbnails } from "./messages.ts";

interface PageState {
  getState(): unknown;
  setState(state: unknown): void;
}

declare function acquireVsCodeApi(): PageState & { postMessage(message: unknown): void };

const COLOURS = 8;

const extension = acquireVsCodeApi();
let drawLatest = (): Child[] => [];

/** What a page keeps here is still there when it has been hidden and loads again. */
export const pageState: PageState = extension;

export type Child = Node | string | false | null | undefined;

export function element(tag: string, className: string, ...children: Child[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

export function button(className: string, onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return Object.assign(element("button", className, ...children) as HTMLButtonElement, { onclick });
}

export function header(title: string, about?: string, ...more: Child[]): HTMLElement {
  return element("header", "", element("h1", "", title), about !== undefined && element("p", "quiet", about), ...more);
}

export function definitions(className: string, entries: [term: string, ...definition: Child[]][]): HTMLElement {
  const pairs = entries.flatMap(([term, ...definition]) => [element("dt", "", term), element("dd", "", ...definition)]);
  return element("dl", className, ...pairs);
}

/** A line of a table: a name, and then figures. */
export function tableLine(tag: "th" | "td", name: string, figures: (string | HTMLElement)[]): HTMLElement {
  const cells = figures.map((figure) =>
    typeof figure === "string" ? element(tag, "number", ...keepingIntervalsWhole(figure)) : figure,
  );
  return element("tr", "", element(tag, "", name), ...cells);
}

/** A narrow column would break "(88–97)" at its dash. */
function keepingIntervalsWhole(text: string): Child[] {
  return text.split(/(\(\d+–\d+\))/).map((part, at) => (at % 2 === 1 ? element("span", "unbroken", part) : part));
}

/** A cell of a table whose background is filled up to `share`. */
export function barCell(text: Child, colour: number, share: number): HTMLElement {
  const cell = element("td", `number bar ${colourOf(colour)}`, text);
  cell.style.setProperty("--share", percent(share));
  return cell;
}

/** An LF's name as a link to its code, followed by a note such as its vote. */
export function lfLink(lf: string, note: Child, send: (message: { goTo: string }) => void): HTMLElement {
  const link = button("link", () => send({ goTo: lf }), lf);
  return element("span", "", link, " ", note);
}

/** A class's name, in the colour of its place among the classes that are shown. */
export function badge(name: string, place = -1): HTMLElement {
  return element("span", `badge ${colourOf(place)}`, name);
}

export function colourOf(place: number): string {
  return place < 0 ? "" : `class-${place % COLOURS}`;
}

/**
 * Draws each content that the panel posts, and returns the function that sends a message back. Scroll positions are
 * kept for as long as `placeOf` gives the same value.
 */
export function startPage<Name extends keyof Pages>(
  draw: (content: Pages[Name]["to"]) => Child[],
  placeOf: (content: Pages[Name]["to"]) => unknown,
): (message: Pages[Name]["from"]) => void {
  let drawn: { json: string; place: string } | undefined;
  window.addEventListener("message", ({ data }: MessageEvent<Pages[Name]["to"] | Notice | Thumbnails>) => {
    if ("thumbnails" in data) return;
    const next = { json: JSON.stringify(data), place: "notice" in data ? "" : JSON.stringify(placeOf(data)) };
    if (next.json === drawn?.json) return;
    drawLatest = () => ("notice" in data ? [element("p", "", data.notice)] : draw(data));
    redraw(next.place === drawn?.place);
    drawn = next;
  });
  extension.postMessage(READY);
  return (message) => extension.postMessage(message);
}

/** Draws the latest content again, after the page's own state has changed. */
export function redraw(keepsPositions = true): void {
  const scrollers = (): Element[] => [document.documentElement, ...Array.from(document.querySelectorAll(".scrolls"))];
  const positions = keepsPositions ? scrollers().map((each) => [each.scrollLeft, each.scrollTop]) : [];
  document.body.replaceChildren(element("main", "", ...drawLatest()));
  for (const [index, scroller] of scrollers().entries())
    scroller.scrollTo(positions[index]?.[0] ?? 0, positions[index]?.[1] ?? 0);
}
