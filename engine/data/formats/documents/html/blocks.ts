// Walks a page's elements, and finds its headings, paragraphs and cells.
import type { BlockDraft } from "../../../../core/documents/compose.ts";
import { paragraphsOf } from "../paragraphs.ts";
import {
  BLOCKS,
  BOXES,
  childrenOf,
  type Element,
  isShown,
  PREFORMATTED,
  singleSpaced,
  withoutInvisibles,
} from "./elements.ts";
import { cellsOf } from "./tables.ts";

type Draft = BlockDraft & { content: string };

/** What the elements around some text say of it. */
interface Context {
  /** The level of the heading that it is in. */
  level?: number;
  isPreformatted?: boolean;
}

export function blocksOf(root: Element): BlockDraft[] {
  const walk = new Walk();
  walk.block(root, {});
  // Tables are numbered last, since some of them turn out to have no cell with text.
  const numbers = new Map<number, number>();
  return walk.drafts.map((draft) => {
    if (draft.kind !== "cell") return draft;
    if (!numbers.has(draft.table)) numbers.set(draft.table, numbers.size + 1);
    return { ...draft, table: numbers.get(draft.table) as number };
  });
}

class Walk {
  readonly drafts: Draft[] = [];
  /** The text since the last block ended. */
  private pending = "";
  private tables = 0;

  block(element: Element, context: Context): void {
    this.children(element, context);
    this.endBlock(context);
  }

  private children({ childNodes }: Element, context: Context): void {
    for (const node of childNodes)
      if ("value" in node) this.pending += (context.isPreformatted ? withoutInvisibles : singleSpaced)(node.value);
      else if ("tagName" in node && isShown(node)) this.element(node, context);
  }

  private element(element: Element, context: Context): void {
    const name = element.tagName;
    const level = /^h[1-6]$/.test(name) ? Number(name[1]) : undefined;
    if (name === "br") this.pending += "\n";
    else if (level || BLOCKS.has(name)) {
      this.endBlock(context);
      const inner = { level: level ?? context.level, isPreformatted: context.isPreformatted || PREFORMATTED.has(name) };
      if (name === "table") this.table(element);
      else this.block(element, inner);
    } else {
      const gap = BOXES.has(name) ? " " : "";
      this.pending += gap;
      this.children(element, context);
      this.pending += gap;
    }
  }

  private endBlock({ level, isPreformatted }: Context): void {
    const text = isPreformatted ? this.pending : this.pending.replace(/ +/g, " ").replace(/ ?\n ?/g, "\n");
    this.pending = "";
    for (const content of paragraphsOf(text))
      this.drafts.push(level ? { kind: "heading", level, content } : { kind: "paragraph", content });
  }

  private table(element: Element): void {
    for (const caption of childrenOf(element, "caption").filter(isShown)) this.block(caption, {});
    const { cells, isLayout } = cellsOf(element);
    const table = ++this.tables;
    for (const { element: cell, ...position } of cells) {
      const start = this.drafts.length;
      this.block(cell, {});
      if (isLayout) continue;
      const own = this.drafts.splice(start);
      const length = lengthOfCell(own, position.isHeader === true);
      const lines = own.slice(0, length).map(({ content }) => content.replaceAll("\t", " "));
      if (length > 0) this.drafts.push({ kind: "cell", table, ...position, content: lines.join("\n") });
      for (const draft of own.slice(length)) this.drafts.push(draft);
    }
  }
}

/**
 * How many of a cell's blocks are its own text. Blocks can't nest, so the cell ends where a table or a section of the
 * page begins in it. A section is a heading with text below it.
 */
function lengthOfCell(blocks: Draft[], isHeader: boolean): number {
  const lastText = blocks.findLastIndex(({ kind }) => kind !== "heading");
  const end = blocks.findIndex(({ kind }, at) => kind === "cell" || (kind === "heading" && !isHeader && at < lastText));
  return end < 0 ? blocks.length : end;
}
