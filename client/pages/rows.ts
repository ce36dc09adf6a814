import { formatCount } from "../../engine/core/wording.ts";
import type { ListedRow, RowSet, RowsPage } from "../../server/lsp/messages.ts";
import type { Pages } from "./messages.ts";
import { badge, button, type Child, element, header, lfLink, startPage } from "./page.ts";

const send = startPage<"rows">(draw, ({ set, offset }) => [set, offset]);

function draw({ set, offset, page }: Pages["rows"]["to"]): Child[] {
  const { title, about, empty, total, rows, hasText } = page;
  if (total === 0) return [header(title, about), element("p", "", empty)];
  return [
    header(title, about, drawPager(offset, page)),
    element("ul", "", ...rows.map((row) => drawRow(row, set, hasText))),
  ];
}

function drawPager(offset: number, { rows, total }: RowsPage): HTMLElement {
  const pageButton = (label: string, turn: -1 | 1, disabled: boolean): Child =>
    total > rows.length &&
    Object.assign(
      button("", () => send({ turn }), label),
      { disabled },
    );
  const [first, last, all] = [offset + 1, offset + rows.length, total].map(formatCount);
  return element(
    "nav",
    "",
    element("span", "grows", `Rows ${first} to ${last} of ${all}`),
    pageButton("Previous", -1, offset === 0),
    pageButton("Next", 1, offset + rows.length >= total),
  );
}

/** In the list of one LF's rows, the gold is compared with that LF's vote. Elsewhere it is compared with the label. */
function drawRow(
  { row, id, content, similarity, label, labelBefore, gold, byGold, votes, moreVotes }: ListedRow,
  set: RowSet,
  hasText: boolean,
): HTMLElement {
  const own = set.kind === "votes" ? votes.find(({ lf }) => lf === set.lf) : undefined;
  const judged = own?.vote ?? label;
  const { isRight, counts } = (own ? own.byGold : byGold) ?? { isRight: gold === judged };
  const mark = judged === null ? "" : isRight ? "right" : "wrong";
  const others = own ? votes.filter(({ vote, isOpposed }) => isOpposed ?? vote !== own.vote) : votes;
  const change = labelBefore !== undefined && labelBefore !== label ? `${labelBefore ?? "no label"} → ` : "";
  return element(
    "li",
    "",
    element(
      "div",
      "notes",
      similarity !== undefined && element("span", "", `similarity ${similarity.toFixed(2)}`),
      badge(change + (judged ?? "no label")),
      gold !== null && element("span", mark, `${{ right: "✓ ", wrong: "✗ ", "": "" }[mark]}gold ${gold}`),
      counts && !isRight && element("span", "", `(${counts})`),
      own && others.length > 0 && element("span", "", "against:"),
      ...others.map(({ lf, vote }) => lfLink(lf, vote, send)),
      moreVotes > 0 && element("span", "", `and ${formatCount(moreVotes)} more votes`),
      element("span", "id", id),
      hasText && button("link", () => send({ like: { row, id } }), "More Like This"),
    ),
    button("content", () => send({ open: { row, id } }), content || "(empty)"),
  );
}
