// What all pages share. They run in a webview, where users' text only ever becomes text nodes.
import { percent } from "../../engine/core/wording.ts";
import { announceChanges, liveRegion } from "./announce.ts";
import { type Caveat, type Notice, type Pages, READY, type Thumbnails } from "./messages.ts";
import { breakable } from "./names.ts";
import { goToPlace, type Place, readPlace, startAfter } from "./place.ts";

declare function acquireVsCodeApi(): {
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
  postMessage(message: unknown): void;
};

const COLOURS = 8;

const extension = acquireVsCodeApi();
let drawLatest = (): Child[] => [];
const main = element("main", "");
document.body.append(main, liveRegion);

/** What a page keeps here is still there when it has been hidden and loads again. */
export function pageState<Value>(key: string): { get(): Value | undefined; set(value: Value): void } {
  return {
    get: () => extension.getState()?.[key] as Value | undefined,
    set: (value) => extension.setState({ ...extension.getState(), [key]: value }),
  };
}

export type Child = Node | string | false | null | undefined;

export function element(tag: string, className: string, ...children: Child[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter(isDrawn));
  return made;
}

function isDrawn(child: Child): child is Node | string {
  return Boolean(child);
}

export function button(className: string, onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return Object.assign(element("button", className, ...children) as HTMLButtonElement, { onclick });
}

export function header(title: string, about?: string, ...more: Child[]): HTMLElement {
  return element("header", "", element("h1", "", title), about !== undefined && element("p", "quiet", about), ...more);
}

/** A row of buttons, with the name that a screen reader gives it. */
export function buttonRow(className: string, ariaLabel: string, ...buttons: Child[]): HTMLElement {
  return Object.assign(element("nav", className, ...buttons), { ariaLabel });
}

export function definitions(className: string, entries: [term: string, ...definition: Child[]][]): HTMLElement {
  const pairs = entries.flatMap(([term, ...definition]) => [
    element("dt", "", ...breakable(term)),
    element("dd", "", ...definition),
  ]);
  return element("dl", className, ...pairs);
}

/** A line of a table: a name, and then figures. */
export function tableLine(tag: "th" | "td", name: string, figures: (string | HTMLElement)[]): HTMLElement {
  const cells = figures.map((figure) =>
    typeof figure === "string" ? element(tag, "number", ...keepingIntervalsWhole(figure)) : figure,
  );
  const scope = tag === "th" ? "col" : "row";
  const first = name === "" ? element("td", "") : Object.assign(element("th", "", ...breakable(name)), { scope });
  return element("tr", "", first, ...cells);
}

/** A narrow column would break "(88–97)" at its dash. */
export function keepingIntervalsWhole(text: string): Child[] {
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
  const link = button("link", () => send({ goTo: lf }), ...breakable(lf));
  return element("span", "", link, " ", note);
}

/** A class's name, in the colour of its place among the classes that are shown. */
export function badge(name: string, place = -1): HTMLElement {
  return element("span", `badge ${colourOf(place)}`, ...breakable(name));
}

export function colourOf(place: number): string {
  return place < 0 ? "" : `class-${place % COLOURS}`;
}

/**
 * Draws each content that the panel posts, and returns the function that sends a message back. The user's place is
 * kept for as long as `subjectOf` gives the same value, even if the page is hidden or shows a notice meanwhile.
 */
export function startPage<Name extends keyof Pages>(
  draw: (content: Pages[Name]["to"]) => Child[],
  subjectOf: (content: Pages[Name]["to"]) => unknown,
): (message: Pages[Name]["from"]) => void {
  const kept = pageState<{ subject: string; place: Place }>("place");
  let drawn: { json: string; subject?: string } | undefined;
  const keepPlace = (): void => {
    if (drawn?.subject !== undefined) kept.set({ subject: drawn.subject, place: readPlace() });
  };
  window.addEventListener("message", ({ data }: MessageEvent<(Pages[Name]["to"] & Caveat) | Notice | Thumbnails>) => {
    if ("thumbnails" in data) return;
    const json = JSON.stringify(data);
    if (json === drawn?.json) return;
    keepPlace();
    const [subject, last] = ["notice" in data ? undefined : JSON.stringify([subjectOf(data)]), kept.get()];
    drawLatest = () =>
      "notice" in data
        ? [element("p", "spoken", data.notice)]
        : [data.caveat && element("p", "caveat", data.caveat), ...draw(data)];
    redraw(last && last.subject === subject ? last.place : startAfter(readPlace()));
    drawn = { json, subject };
    keepPlace();
  });
  // A page gets no warning before VS Code drops it.
  for (const event of ["scroll", "focusin"]) window.addEventListener(event, keepPlace, true);
  extension.postMessage(READY);
  return (message) => extension.postMessage(message);
}

/** Draws the latest content again, after the page's own state has changed. */
export function redraw(place = readPlace()): void {
  main.replaceChildren(...drawLatest().filter(isDrawn));
  document.title = main.querySelector("h1")?.textContent ?? "LF Lens";
  goToPlace(place);
  announceChanges();
}
