// Says where in its documents a fact was found.
import type { Mention, Pair, Side } from "../../core/pairs/pair.ts";
import { closestInStructure } from "../../core/pairs/structure.ts";

/** All count from 1. They are null outside a table, or in a format without pages. */
type Position = Record<"page" | "table" | "row" | "column", number | null>;

type FactPlace = { document: string } & Partial<Record<Side, Position>>;

/** Gives nothing for plain text. */
export function placeOfFact(row: Pair, document: string, sides: Side[]): FactPlace | undefined {
  const mentions = closestInStructure(row);
  if (!mentions.a.place) return undefined;
  return { document, ...Object.fromEntries(sides.map((side) => [side, positionOf(mentions[side])])) };
}

function positionOf({ place }: Mention): Position {
  const { table = null, row = null, column = null } = place?.cell ?? {};
  return { page: place?.page ?? null, table, row, column };
}

/** For example, "sheet.pdf: a at page 1; b at page 1, table 2, row 3, column 4". */
export function describePlace({ document, ...positions }: FactPlace): string {
  const described = Object.entries(positions).flatMap(([side, position]) => {
    const known = Object.entries(position).flatMap(([name, number]) => (number === null ? [] : `${name} ${number}`));
    return known.length > 0 ? `${positions.b ? `${side} at ` : ""}${known.join(", ")}` : [];
  });
  return described.length > 0 ? `${document}: ${described.join("; ")}` : document;
}
