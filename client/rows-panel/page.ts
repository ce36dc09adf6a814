// Runs in the webview. Corpus text only ever becomes text nodes.
import type { RowsPage, VotedRow } from "../../server/lsp/messages.ts";
import type { FromPage, ToPage } from "./page-messages.ts";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const extension = acquireVsCodeApi();
let drawn: { json: string; place: string } | undefined;

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function drawRow({ id, content, vote, gold, against }: VotedRow): HTMLElement {
  const notes = [element("span", "vote", vote)];
  if (gold !== null)
    notes.push(element("span", gold === vote ? "right" : "wrong", `${gold === vote ? "✓" : "✗"} gold ${gold}`));
  if (against.length > 0)
    notes.push(element("span", "", `against: ${against.map((other) => `${other.lf} (${other.vote})`).join(", ")}`));
  return element(
    "li",
    "",
    element("div", "notes", ...notes, element("span", "id", id)),
    element("p", "content", content),
  );
}

function drawPager(offset: number, { rows, total }: RowsPage): HTMLElement {
  const button = (label: string, turn: FromPage["turn"], disabled: boolean): HTMLElement =>
    Object.assign(element("button", "", label), { disabled, onclick: () => extension.postMessage({ turn }) });
  const [first, last, all] = [offset + 1, offset + rows.length, total].map((count) => count.toLocaleString("en-US"));
  const buttons =
    total > rows.length ? [button("Previous", -1, offset === 0), button("Next", 1, offset + rows.length >= total)] : [];
  return element("nav", "", element("span", "", `Rows ${first} to ${last} of ${all}`), ...buttons);
}

function draw({ lf, offset, page }: ToPage): HTMLElement[] {
  const header = element("header", "", element("h1", "", lf));
  if (!page) return [header, element("p", "", "There is no LF of this name now. Click a lens to see another's rows.")];
  header.append(element("p", "figures", page.figures));
  if (page.total === 0)
    return [header, element("p", "", "This LF votes on no row. Loosen its rule, and its rows will show here.")];
  header.append(drawPager(offset, page));
  return [header, element("ul", "", ...page.rows.map(drawRow))];
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  const next = { json: JSON.stringify(data), place: `${data.offset} ${data.lf}` };
  if (next.json === drawn?.json) return;
  document.body.replaceChildren(...draw(data));
  if (next.place !== drawn?.place) window.scrollTo(0, 0);
  drawn = next;
});
extension.postMessage({ turn: 0 });
