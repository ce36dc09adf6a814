// Lays out one page: from its glyphs and rules to its paragraphs and tables, in the order of reading.
import type { PlacedWord } from "../../../../../core/documents/compose.ts";
import type { CellPosition } from "../../../../../core/documents/structure.ts";
import { groupBy } from "../../../../../core/grouping.ts";
import type { Drawing } from "../drawing.ts";
import { rotation, transformBox } from "../geometry.ts";
import { cellsOf } from "../tables/table.ts";
import { paragraphsOf } from "./paragraphs.ts";
import { type Phrase, phrasesOf } from "./phrases.ts";
import { regionsOf } from "./regions.ts";
import { joinRules } from "./rules.ts";

/** The words of each line, with their boxes on the page. */
export type Lines = PlacedWord[][];

export type Part =
  | { kind: "text"; lines: Lines; size: number; isBold: boolean }
  | { kind: "table"; cells: (Omit<CellPosition, "table"> & { lines: Lines })[] };

/** The text of each direction is laid out by itself, turned upright. The direction with the most text comes first. */
export function layOutPage(drawing: Drawing): Part[] {
  const directions = [...groupBy(drawing.glyphs, ({ angle }) => angle)].sort((a, b) => b[1].length - a[1].length);
  return directions.flatMap(([angle, glyphs]) => {
    const [upright, back] = [rotation(-angle), rotation(angle)];
    const rules = joinRules(angle % 90 === 0 ? drawing.rules.map((rule) => transformBox(upright, rule)) : []);
    const place = (lines: Phrase[]): Lines =>
      lines.map(({ words }) =>
        words.map((word) => {
          const { left, top, right, bottom } = transformBox(back, word);
          return { text: word.text, left: round(left), top: round(top), right: round(right), bottom: round(bottom) };
        }),
      );
    return regionsOf(phrasesOf(glyphs, rules), rules).flatMap(({ kind, phrases }): Part[] =>
      kind === "table"
        ? [{ kind, cells: cellsOf(phrases, rules).map((cell) => ({ ...cell, lines: place(cell.lines) })) }]
        : paragraphsOf(phrases).map((lines) => ({
            kind,
            lines: place(lines),
            size: lines[0].size,
            isBold: lines.every(({ isBold }) => isBold),
          })),
    );
  });
}

function round(points: number): number {
  return Math.round(10 * points) / 10;
}
