// The terms that describe where a candidate is in a structured document, after Fonduer (Wu et al., 2018).
// Saved models depend on these terms, so a change needs a new run format.
import { type Entity, isSingleEntity, type Pair, type Place, type Side } from "../../core/pairs/pair.ts";
import { otherEntitiesOfType } from "../../core/pairs/rivals.ts";
import * as structure from "../../core/pairs/structure.ts";
import { countTerms, wordsOf } from "./terms.ts";

export const structureParts = ["row", "header", "position", "alignment"] as const;
export type StructureTerms = Record<(typeof structureParts)[number], string[]>;

/** Of a longer row, the characters nearest to the mention are read. */
const MOST_CHARACTERS = 400;
/** Later pages, rows and columns are not told apart. */
const MOST_COUNTED = 5;

/** Gives nothing for plain text. */
export function structureTerms(row: Pair): StructureTerms | undefined {
  const { a, b } = structure.closestInStructure(row);
  if (!a.place || !b.place) return undefined;
  const places = { a: a.place, b: b.place };
  const sides: Side[] = isSingleEntity(row) ? ["a"] : ["a", "b"];
  const ofSides = (termsOf: (place: Place) => string[]): string[] =>
    sides.flatMap((side) => termsOf(places[side]).map((term) => `${side}: ${term}`));
  return {
    row: ofSides(termsOfRow),
    header: ofSides(termsAbove),
    position: ofSides(positionOf),
    alignment: sides.length > 1 ? alignmentOf(row, places.b) : [],
  };
}

function termsOfRow({ rowText, startInRow }: Place): string[] {
  const near = rowText.slice(Math.max(0, startInRow - MOST_CHARACTERS), startInRow + MOST_CHARACTERS);
  return [...new Set(near.split("\t").flatMap((cell) => [...countTerms(cell).keys()]))].map(
    (term) => `row has ${term}`,
  );
}

function termsAbove({ columnHeader, caption, heading }: Place): string[] {
  return Object.entries({ header: columnHeader, caption, heading }).flatMap(([name, text]) =>
    wordsOf(text.slice(0, MOST_CHARACTERS)).map((word) => `${name} has ${word}`),
  );
}

function positionOf({ page, cell, cellText }: Place): string[] {
  const { table, row, column } = cell ?? {};
  const counts = Object.entries({ page, table, row, column, "words in cell": cell && wordsOf(cellText).length });
  return [
    cell ? "in a table" : "outside tables",
    ...counts.flatMap(([name, count]) =>
      count ? `${name} ${count < MOST_COUNTED ? count : `≥ ${MOST_COUNTED}`}` : [],
    ),
  ];
}

/**
 * A value that shares a row or a column with another entity of `a`'s type, and not with `a`, is seldom `a`'s. That
 * doesn't hold where one name begins with the other, as "Acme" and "Acme Ltd" do, so such a variant counts as `a`.
 */
function alignmentOf(row: Pair, b: Place): string[] {
  const others = otherEntitiesOfType(row.a)?.commonest ?? [];
  const name = row.a.text.toLowerCase();
  const isVariant = ({ text }: Entity): boolean =>
    name.startsWith(text.toLowerCase()) || text.toLowerCase().startsWith(name);
  const [variants, rivals] = [[row.a, ...others.filter(isVariant)], others.filter((other) => !isVariant(other))];
  const terms = Object.entries(structure.STRUCTURE_TESTS).map(([relation, holds]) => {
    const holdsFor = (a: Entity): boolean => holds({ text: row.text, a, b: row.b });
    if (variants.some(holdsFor)) return relation;
    return rivals.some(holdsFor) ? `only a rival: ${relation}` : `not ${relation}`;
  });
  // Cells of several lines are often rows that have no rules between them, with their last lines level.
  const linesBelow = ({ cellText, line }: Place): number => cellText.split("\n").length - line;
  const beside = variants.map((a) => ({ text: row.text, a, b: row.b })).filter(structure.sameRow);
  if (beside.length === 0 || !b.cellText.includes("\n")) return terms;
  const isLevel = beside.some((pair) => linesBelow(structure.placeOf(pair, "a") as Place) === linesBelow(b));
  return [...terms, isLevel ? "same line of the row" : "other line of the row"];
}
