// Turns the parts of all pages into blocks. What a heading is, and which hyphens belong to a word, is judged by the
// whole document.
import type { BlockDraft, PlacedWord } from "../../../../../core/documents/compose.ts";
import { groupBy } from "../../../../../core/grouping.ts";
import { LineJoiner } from "./line-breaks.ts";
import type { Part } from "./page.ts";

type Text = Extract<Part, { kind: "text" }>;

const LONGEST_HEADING = { lines: 3, characters: 150 };
const DEEPEST_LEVEL = 6;

export function* blocksOf(laidOut: Part[][]): Generator<BlockDraft> {
  const pages = laidOut.map(joinColumns);
  const levels = headingLevels(pages.flat().filter((part) => part.kind === "text"));
  const joiner = new LineJoiner(
    pages.flat().flatMap((part) => (part.kind === "text" ? [part.lines] : part.cells.map(({ lines }) => lines))),
  );
  let table = 0;
  for (const [at, parts] of pages.entries())
    for (const part of parts) {
      const page = at + 1;
      if (part.kind === "table") {
        table++;
        for (const { lines, ...position } of part.cells)
          yield { kind: "cell", page, table, ...position, content: joiner.join(lines, "\n") };
        continue;
      }
      const [level, content] = [levels.get(part), joiner.join(part.lines)];
      yield level ? { kind: "heading", level, page, content } : { kind: "paragraph", page, content };
    }
}

/** A paragraph that breaks off at the foot of a column goes on at the head of the next. */
function joinColumns(parts: Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last?.kind === "text" && part.kind === "text" && goesOnInNextColumn(last, part))
      joined[joined.length - 1] = { ...last, lines: [...last.lines, ...part.lines] };
    else joined.push(part);
  }
  return joined;
}

function goesOnInNextColumn(upper: Text, lower: Text): boolean {
  const [end, start] = [upper.lines.flat().at(-1) as PlacedWord, lower.lines[0][0]];
  const isMidSentence = /[\p{L},-]$/u.test(end.text) && /^\p{Ll}/u.test(start.text);
  return isMidSentence && start.bottom < end.top && start.left > end.right && Math.abs(upper.size - lower.size) < 0.5;
}

/** A heading is short, and larger or heavier than the body, which is the style that most characters have. */
function headingLevels(texts: Text[]): Map<Part, number> {
  const textOf = ({ lines }: Text): string =>
    lines
      .flat()
      .map(({ text }) => text)
      .join(" ");
  // Larger type ranks higher, and bold type within a size.
  const rankOf = ({ size, isBold }: Text): number => 2 * Math.round(size) + Number(isBold);
  const lengthOf = (alike: Text[]): number => alike.reduce((sum, text) => sum + textOf(text).length, 0);
  const styles = [...groupBy(texts, rankOf).values()].map((alike) => ({ body: alike[0], length: lengthOf(alike) }));
  const { body } = styles.sort((a, b) => b.length - a.length)[0] ?? {};
  const headings = texts.filter((each) => {
    const text = textOf(each);
    const standsOut = each.size >= 1.15 * body.size || (each.isBold && !body.isBold && each.size >= 0.85 * body.size);
    const isShort = each.lines.length <= LONGEST_HEADING.lines && text.length <= LONGEST_HEADING.characters;
    const isSentence = /^•|[,;]$|\p{Ll}\.$/u.test(text);
    return standsOut && isShort && !isSentence && /\p{L}{2}/u.test(text);
  });
  const ranks = [...new Set(headings.map(rankOf))].sort((a, b) => b - a);
  return new Map(headings.map((heading) => [heading, Math.min(DEEPEST_LEVEL, ranks.indexOf(rankOf(heading)) + 1)]));
}
