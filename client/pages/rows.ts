import { formatCount } from "../../engine/core/wording.ts";
import type { ListedRow, RowSet, RowsPage } from "../../server/lsp/messages.ts";
import { listenForArrowKeys } from "./list-keys.ts";
import type { Pages } from "./messages.ts";
import { badge, button, buttonRow, type Child, element, header, lfLink, startPage } from "./page.ts";
import { pictureDrawer } from "./pictures/picture.ts";

/** Twice the size of a tile, for sharp screens. */
const THUMBNAIL_SIDE = 320;

const send = startPage<"rows">(draw, ({ set, offset }) => [set, offset]);
const drawPicture = pictureDrawer(THUMBNAIL_SIDE, send);
listenForArrowKeys();

function draw({ set, offset, page }: Pages["rows"]["to"]): Child[] {
  const { title, about, empty, total, rows, hasText } = page;
  if (total === 0) return [header(title, about), element("p", "", empty)];
  const items = rows.map((row) => drawRow(row, set, hasText));
  const isGrid = rows.some(({ picture }) => picture !== undefined);
  return [header(title, about, drawPager(offset, page, set)), element("ul", isGrid ? "grid" : "", ...items)];
}

function drawPager(offset: number, { rows, total, classes }: RowsPage, set: RowSet): HTMLElement {
  const pageButton = (label: string, turn: -1 | 1, disabled: boolean): Child =>
    total > rows.length &&
    Object.assign(
      button("", () => send({ turn }), label),
      { disabled },
    );
  const [first, last, all] = [offset + 1, offset + rows.length, total].map(formatCount);
  return buttonRow(
    "pager",
    "Pages",
    element("span", "grows spoken", `Rows ${first} to ${last} of ${all}`),
    // An LF of a search within a list would vote on other rows than these.
    set.kind === "search" && !set.within && button("", () => send({ newLfAmong: classes }), "New LF…"),
    pageButton("Previous", -1, offset === 0),
    pageButton("Next", 1, offset + rows.length >= total),
  );
}

function withMarks(text: string, marks: ListedRow["marks"] = []): Child[] {
  const endOf = (index: number): number => marks[index]?.[1] ?? 0;
  return [
    ...marks.flatMap(([start, end], at) => [
      text.slice(endOf(at - 1), start),
      element("mark", "", text.slice(start, end)),
    ]),
    text.slice(endOf(marks.length - 1)),
  ];
}

/** In the list of one LF's rows, the gold is compared with that LF's vote. Elsewhere it is compared with the label. */
function drawRow(
  { row, id, content, marks, picture, similarity, label, labelBefore, gold, byGold, votes, moreVotes }: ListedRow,
  set: RowSet,
  hasText: boolean,
): HTMLElement {
  const own = set.kind === "votes" ? votes.find(({ lf }) => lf === set.lf) : undefined;
  const judged = own?.vote ?? label;
  const { isRight, counts } = (own ? own.byGold : byGold) ?? { isRight: gold === judged };
  const mark = judged === null ? "" : isRight ? "right" : "wrong";
  const others = own ? votes.filter(({ vote, isOpposed }) => isOpposed ?? vote !== own.vote) : votes;
  const change = labelBefore !== undefined && labelBefore !== label ? `${labelBefore ?? "no label"} → ` : "";
  const notes = element(
    "div",
    "notes",
    similarity !== undefined && element("span", "", `similarity ${similarity.toFixed(2)}`),
    badge(change + (judged ?? "no label")),
    gold !== null && element("span", mark, `${{ right: "✓ ", wrong: "✗ ", "": "" }[mark]}gold ${gold}`),
    counts && !isRight && element("span", "", `(${counts})`),
    own && others.length > 0 && element("span", "", "against:"),
    ...others.map(({ lf, vote }) => lfLink(lf, vote, send)),
    moreVotes > 0 && element("span", "", `and ${formatCount(moreVotes)} more votes`),
    picture === undefined && element("span", "id", id),
    (hasText || picture) &&
      Object.assign(
        button("link", () => send({ like: { row, id } }), "More Like This"),
        { ariaLabel: `More Like This: row ${id}` },
      ),
  );
  const open = (): void => send({ open: { row, id } });
  if (picture === undefined)
    return element("li", "", notes, button("content", open, ...withMarks(content || "(empty)", marks)));
  // A screen reader has the same words from the picture.
  const caption = Object.assign(element("span", "caption", ...withMarks(content, marks)), {
    title: content,
    ariaHidden: picture && "true",
  });
  return element("li", "", button("content", open, drawPicture(picture, content), caption), notes);
}
