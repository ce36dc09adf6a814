import type { Block, Box, StructuredText, Word } from "./structure.ts";

type WithoutOffsets<Each> = Each extends Block ? Omit<Each, "start" | "end"> : never;

export type PlacedWord = Box & {
  text: string;
  /** What follows it, if not a space: a line feed in a cell, or nothing where the word goes on in the next line. */
  separator?: "\n" | "";
};

/** A block as a reader finds it: with its text, or with its words if it is on a page. */
export type BlockDraft = WithoutOffsets<Block> & { content: string | PlacedWord[] };

/** Joins blocks into a document's text, and leaves out the empty ones. */
export function composeDocument(drafts: Iterable<BlockDraft>): StructuredText {
  const [blocks, words, pieces] = [[] as Block[], [] as Word[], [] as string[]];
  let length = 0;
  const add = (piece: string): void => {
    pieces.push(piece);
    length += piece.length;
  };
  for (const { content, ...block } of drafts) {
    const parts = (typeof content === "string" ? [{ text: content }] : content)
      .map((part) => ({ ...part, text: part.text.normalize("NFC").replace(/\r\n?/g, "\n").trim() }))
      .filter(({ text }) => text !== "");
    if (parts.length === 0) continue;
    add(separatorOf(blocks.at(-1), block));
    const start = length;
    for (const [at, part] of parts.entries()) {
      const { text, separator = " ", ...box } = part as PlacedWord;
      if (typeof content !== "string")
        words.push({ ...box, start: length, end: length + text.length, page: block.page ?? 1 });
      add(text);
      if (at < parts.length - 1) add(separator);
    }
    blocks.push({ ...block, start, end: length });
  }
  return { text: pieces.join(""), blocks, ...(words.length > 0 && { words }) };
}

function separatorOf(last: Block | undefined, next: WithoutOffsets<Block>): string {
  if (!last) return "";
  if (last.kind !== "cell" || next.kind !== "cell" || last.table !== next.table) return "\n\n";
  return last.row === next.row ? "\t" : "\n";
}
