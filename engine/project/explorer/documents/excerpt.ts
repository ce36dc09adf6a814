import type { StructuredText } from "../../../core/documents/structure.ts";
import type { Range } from "../../../data/candidates/places.ts";

/** Some of a document's text. `start` is its offset in the row's text, and lies outside if the row is a part only. */
export interface Excerpt {
  text: string;
  start: number;
  isCutBefore?: boolean;
  isCutAfter?: boolean;
}

/** How many characters of a long block are shown on each side of its mentions. */
const CONTEXT = 300;

/** Takes excerpts from a document in which the row's text starts at `shift`. */
export class Excerpts {
  constructor(
    readonly document: StructuredText,
    private readonly shift = 0,
    /** Without these, nothing is cut. */
    readonly mentions: Range[] = [],
  ) {}

  of({ start, end }: Range): Excerpt {
    return { text: this.document.text.slice(start, end), start: start - this.shift };
  }

  /** A long block is cut to the text around its mentions, or to its start. */
  ofBlock(block: Range): Excerpt {
    if (this.mentions.length === 0) return this.of(block);
    const inside = this.mentions.filter(({ start }) => block.start <= start && start < block.end);
    const kept = inside.length > 0 ? inside : [{ start: block.start, end: block.start }];
    const start = Math.max(block.start, this.wholeCharacter(Math.min(...kept.map(({ start }) => start)) - CONTEXT));
    const end = Math.min(block.end, this.wholeCharacter(Math.max(...kept.map(({ end }) => end)) + CONTEXT));
    return {
      ...this.of({ start, end }),
      ...(start > block.start && { isCutBefore: true }),
      ...(end < block.end && { isCutAfter: true }),
    };
  }

  private wholeCharacter(offset: number): number {
    return /[\udc00-\udfff]/.test(this.document.text.charAt(offset)) ? offset - 1 : offset;
  }
}
