// Draws a structured document, or the pieces of one around a candidate's mentions. Its text only becomes text nodes.
import { counted, excerpt } from "../../../engine/core/wording.ts";
import type { RowDetail } from "../../../server/lsp/messages.ts";
import { type Child, element } from "../page.ts";
import { drawClipping } from "./clipping.ts";
import type { Excerpt, Marker, Piece, ShownBlock } from "./types.ts";

/** The page's own title is the `h1`, and its sections are `h2`. */
const FIRST_HEADING = 3;

export function drawDocument(view: NonNullable<RowDetail["document"]>, mark: Marker): HTMLElement[] {
  if ("pieces" in view) return view.pieces.map((piece) => drawPiece(piece, view.name, mark));
  const children = view.blocks.flatMap((block, at) => {
    const turnsPage = at > 0 && block.page !== undefined && block.page !== view.blocks[at - 1].page;
    return [turnsPage && element("p", "page-number quiet", `Page ${block.page}`), drawBlock(block, mark)];
  });
  const whole = element("div", "text scrolls document");
  for (const child of children) if (child) whole.append(child);
  return [asRegion(whole, "The document")];
}

function asRegion(box: HTMLElement, ariaLabel: string): HTMLElement {
  return Object.assign(box, { tabIndex: 0, role: "region", ariaLabel });
}

function drawPiece({ heading, block, clipping }: Piece, name: string, mark: Marker): HTMLElement {
  const place = [name, block.page && `page ${block.page}`, heading && `under “${excerpt(heading)}”`]
    .filter(Boolean)
    .join(", ");
  const box = (child: Element): HTMLElement => {
    const made = asRegion(element("div", "text document", child), place);
    requestAnimationFrame(() => revealMention(made));
    return made;
  };
  const read = box(drawBlock(block, mark));
  const summary = element("summary", "quiet", block.kind === "table" ? "As a table" : "As text");
  return element(
    "figure",
    "piece",
    element("figcaption", "quiet", place),
    ...(clipping ? [box(drawClipping(clipping, mark)), element("details", "", summary, read)] : [read]),
  );
}

/** A wide table scrolls sideways until its last mention shows. */
function revealMention(box: HTMLElement): void {
  const mention = Array.from(box.querySelectorAll(".entity")).at(-1);
  if (mention)
    box.scrollLeft += Math.max(0, mention.getBoundingClientRect().right + 40 - box.getBoundingClientRect().right);
}

function drawBlock(block: ShownBlock, mark: Marker): HTMLElement {
  const drawText = (content: Excerpt): Child[] => [
    content.isCutBefore && "… ",
    ...mark(content),
    content.isCutAfter && " …",
  ];
  const withText = (tag: string, content?: Excerpt): HTMLElement =>
    Object.assign(element(tag, "", ...(content ? drawText(content) : [])), { dir: "auto" });
  if (block.kind === "paragraph") return withText("p", block.content);
  if (block.kind === "heading") return withText(`h${Math.min(6, FIRST_HEADING + block.level - 1)}`, block.content);
  const bodies = block.runs.map((run) => {
    if (typeof run === "number") {
      const note = Object.assign(element("td", "left-out quiet", `${counted(run, "row")} left out`), {
        colSpan: block.columns,
      });
      return element("tbody", "", element("tr", "", note));
    }
    const rows = run.map((cells) =>
      element(
        "tr",
        "",
        ...cells.map(({ content, rows, columns, isHeader }) =>
          Object.assign(withText(isHeader ? "th" : "td", content), { rowSpan: rows, colSpan: columns }),
        ),
      ),
    );
    return element("tbody", "", ...rows);
  });
  return element("table", "", ...bodies);
}
