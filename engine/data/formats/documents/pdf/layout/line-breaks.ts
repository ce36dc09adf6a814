// Joins the lines of a block, and with them the words that are broken at a line's end.
import type { PlacedWord } from "../../../../../core/documents/compose.ts";
import type { Lines } from "./page.ts";

/** Scripts that are written without spaces, and their punctuation. */
const UNSPACED =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}\u3001-\u303f\u30fc\uff01-\uff5e]/u;

/** Judges each hyphen at a line's end by the rest of the document. */
export class LineJoiner {
  private readonly vocabulary: Set<string>;
  /** Most word processors break a line only at a hyphen that is there anyway. */
  private readonly hyphenates: boolean;

  /** `blocks` are the lines of each of the document's blocks. */
  constructor(blocks: Lines[]) {
    this.vocabulary = new Set(blocks.flat(2).map(({ text }) => bare(text)));
    this.hyphenates = blocks.some((lines) =>
      lines.some((_, at) => {
        const halves = halvesAt(lines, at);
        return halves !== undefined && this.knows(halves.join(""));
      }),
    );
  }

  /** `separator` stands between lines in place of a space. */
  join(lines: Lines, separator?: "\n"): PlacedWord[] {
    return lines.flatMap((line, at) => {
      const [last, next, halves] = [line[line.length - 1], lines[at + 1]?.[0], halvesAt(lines, at)];
      if (halves)
        return line.with(-1, { ...last, text: this.isOneWord(halves) ? halves[0] : last.text, separator: "" });
      const isUnspaced = next && UNSPACED.test(last.text.slice(-1)) && UNSPACED.test(next.text[0]);
      return line.with(-1, { ...last, separator: separator ?? (isUnspaced ? "" : undefined) });
    });
  }

  private isOneWord([first, second]: string[]): boolean {
    if (this.knows(first + second)) return true;
    const isCompound = this.knows(`${first}-${second}`) || /^\p{Lu}/u.test(second) || (first + second).includes("-");
    return this.hyphenates && !isCompound;
  }

  private knows(word: string): boolean {
    return this.vocabulary.has(bare(word));
  }
}

/** What stands before and after a hyphen that ends a line between two letters. */
function halvesAt(lines: Lines, at: number): string[] | undefined {
  const [last, next] = [lines[at].at(-1)?.text ?? "", lines[at + 1]?.[0].text ?? ""];
  return /\p{L}[-‐]$/u.test(last) && /^\p{L}/u.test(next) ? [last.slice(0, -1), next] : undefined;
}

function bare(word: string): string {
  return (/\p{L}(?:.*\p{L})?/u.exec(word)?.[0] ?? "").toLowerCase();
}
