import { describeEntity } from "../../../engine/core/wording.ts";
import type { Matched, RowDetail } from "../../../server/lsp/messages.ts";
import { drawDocument } from "../documents/document.ts";
import { type Child, colourOf, element } from "../page.ts";

type Cell = RowDetail["cells"][number];

const SIDES = ["a", "b"];

/** Draws a row's text. A pair shows its two entities and the sentences that mention both, and then the whole document. */
export function drawText(cell: Cell, matched: Matched[], detail: RowDetail): Child[] {
  const box = (...children: Child[]): HTMLElement =>
    Object.assign(element("div", "text scrolls spoken", ...children), {
      tabIndex: 0,
      role: "group",
      ariaLabel: "The row's text",
    });
  const whole = (): HTMLElement => box(...drawCell(cell, matched, detail));
  const structured =
    detail.document && drawDocument(detail.document, (excerpt) => drawCell({ ...cell, ...excerpt }, matched, detail));
  if (!detail.pair) return structured ?? [whole()];
  const { entities, support } = detail.pair;
  const names = entities.map((entity, side) =>
    element("p", "", element("b", `entity ${SIDES[side]}`, SIDES[side]), " ", describeEntity(entity)),
  );
  const isWhole = support.reduce((total, { start, end }) => total + end - start + 1, 0) >= cell.text.trim().length;
  if (isWhole && !structured) return [element("div", "entities", ...names), whole()];
  return [
    element("div", "entities", ...names),
    ...(structured ?? [
      box(...support.map((sentence) => element("p", "", ...drawCell(cell, matched, detail, sentence)))),
    ]),
    element(
      "details",
      "",
      element("summary", "quiet", structured ? "The row's whole text" : "The whole document"),
      whole(),
    ),
  ];
}

/** Matches and mentions may overlap, so the text is cut at every edge of one. An excerpt says where it starts. */
export function drawCell(
  { column, text, start: offset = 0 }: Cell & { start?: number },
  all: Matched[],
  { explanation, classes, shownClasses, pair, tags }: RowDetail,
  part = { start: offset, end: offset + text.length },
): Child[] {
  const isInPart = ({ start, end }: typeof part): boolean => start < part.end && end > part.start;
  const matched = all.filter((match) => match.column === column && isInPart(match));
  const mentions = (column === "text" && pair ? pair.entities : []).flatMap((entity, side) =>
    entity.mentions.filter(isInPart).map((mention) => ({ ...mention, side })),
  );
  const edges = [...new Set([part, ...matched, ...mentions].flatMap(({ start, end }) => [start, end]))]
    .filter((edge) => edge >= part.start && edge <= part.end)
    .sort((a, b) => a - b);
  return edges.slice(0, -1).map((start, at) => {
    const covers = (range: typeof part): boolean => range.start <= start && start < range.end;
    const mention = mentions.find(covers);
    const words = text.slice(start - offset, edges[at + 1] - offset);
    const piece = mention ? drawMention(SIDES[mention.side], words) : words;
    const lfs = new Set(matched.filter(covers).map(({ lf }) => lf));
    const votes = explanation.votes.filter(({ lf }) => lfs.has(lf));
    if (votes.length === 0) return piece;
    const title = votes.map(({ lf, vote }) => `${lf} votes ${vote}`).join("\n");
    const colour = tags ? 0 : shownClasses.indexOf(classes.indexOf(votes[0].vote));
    return Object.assign(element("mark", colourOf(colour), piece), { title });
  });
}

function drawMention(side: string, words: string): HTMLElement {
  return Object.assign(element("b", `entity ${side}`, words), { role: "mark", title: `Entity ${side}` });
}
