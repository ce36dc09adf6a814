import { plurality } from "../analysis/patterns.ts";
import { NONE } from "../analysis/votes.ts";
import { addToGroup } from "../core/grouping.ts";
import { cellText } from "./cells.ts";
import { requireColumn } from "./schema.ts";
import type { Table } from "./table.ts";

/** Gives the name of each record's bag. A record with an empty name is a bag of its own. */
export type BagNamer = (table: Table) => (record: number) => string;

export function byColumn(column: string): BagNamer {
  return (table) => {
    const at = requireColumn(table, column, 'the bags ("fields.bag")');
    return (record) => cellText(table.records[record][at]).trim().normalize("NFC");
  };
}

/** Puts all the mentions of two entities in one document into one bag. */
export const byPair: BagNamer = (table) => (record) => {
  const { document, a, b } = (table.pairs as NonNullable<Table["pairs"]>)[record];
  return JSON.stringify([table.file, document, ...(a.type === b.type ? [a.id, b.id].sort() : [a.id, b.id])]);
};

/** The rows of each bag, numbered from `firstRow`. */
export function readBags(tables: Table[], namer: BagNamer, firstRow = 0): number[][] {
  const bags = new Map<string | number, number[]>();
  let row = firstRow;
  for (const table of tables) {
    const nameOf = namer(table);
    for (const record of table.records.keys()) {
      addToGroup(bags, nameOf(record) || row, row);
      row++;
    }
  }
  return [...bags.values()];
}

/** Gives a bag's class from those of its rows. `NONE` stands for no class, in both. */
export type BagLabeller = (labels: number[]) => number;

/** One positive row makes a bag positive. It needs two classes. */
export function anyPositive(positive: number): BagLabeller {
  return (labels) => (labels.includes(positive) ? positive : labels.reduce((a, b) => Math.max(a, b)));
}

/** A bag has the commonest class of its rows, and none on a tie. */
export const commonest: BagLabeller = (labels) => {
  const known = labels.filter((label) => label !== NONE);
  if (known.length === 0) return NONE;
  const { winner, isTie } = plurality(known);
  return isTie ? NONE : winner;
};
