// A file may have its tags in a column `labels`, or have a column of 0 and 1 for each tag.
import { quoted, quotedList } from "../../core/wording.ts";
import { cellText, isMissing, plainNumber } from "../cells.ts";
import { type Cell, columnFinder, fieldsOf, type ReadOptions, recordError, type Table } from "../table.ts";
import { hiding, withGold } from "./with-gold.ts";

const [YES, NO] = [/^(?:1|true|yes|y|x)$/i, /^(?:0|false|no|n)$/i];
/** Jigsaw's test labels have this for a row that was not labelled. */
const UNKNOWN = "-1";

/** The cell's text, with a number such as `1.0` or `1,00` in its plainest spelling. */
function plainText(cell: Cell | undefined): string {
  const text = cellText(cell).trim();
  return String(plainNumber(text.replace(/,(?=0{1,2}$)/, ".")) ?? text);
}

/** Whether the cell says yes or no. It gives null for one that says nothing, and undefined for any other. */
export function flagOf(cell: Cell | undefined): boolean | null | undefined {
  const text = plainText(cell);
  if (isMissing(cell) || text === UNKNOWN) return null;
  return YES.test(text) ? true : NO.test(text) ? false : undefined;
}

export function withTagGold(table: Table, options: ReadOptions): Table {
  const { classes = [], fields, voteColumns = [] } = options;
  if (fields?.label === false) return table;
  const { id, text, label } = fieldsOf(options);
  const placeOf = columnFinder(table.columns);
  const taken = new Set([id, text, label, ...voteColumns].map(placeOf));
  const openAt = (name: string): number => (taken.has(placeOf(name)) ? -1 : placeOf(name));
  const [places, listAt] = [classes.map(openAt), openAt("labels")];
  const found = places.filter((at) => at >= 0);
  const hasFlags = found.length > 0 && found.length === classes.length;
  // A column that is named after a tag gives it away, also where other tags have none.
  const flags = found.filter((at) => hasFlags || table.records.every((record) => flagOf(record[at]) !== undefined));
  const telling = [...flags, ...(listAt < 0 ? [] : [listAt])].map((at) => table.columns[at]);
  const hidden = hiding(table, telling);
  if (placeOf(label) >= 0) return hidden;
  if (listAt >= 0 && fields?.label === undefined) return { ...hidden, goldColumn: table.columns[listAt] };
  return hasFlags ? withGold(hidden, tagsOfFlags(table, places, classes), options) : hidden;
}

/** Beside a filled cell an empty one means no, as in a sheet that has an x for each tag. */
function tagsOfFlags(table: Table, places: number[], classes: string[]): Cell[] {
  return table.records.map((record, row) => {
    const flags = places.map((at) => flagOf(record[at]));
    const wrong = places[flags.indexOf(undefined)];
    if (wrong !== undefined)
      throw recordError(
        table,
        row,
        `In column ${quoted(table.columns[wrong])}, ${quoted(cellText(record[wrong]))} is neither 0 nor 1. The columns ${quotedList(classes)} are read as the gold, since each is named after a tag.`,
      );
    const isUnknown = flags.every((flag) => flag === null) || places.some((at) => plainText(record[at]) === UNKNOWN);
    return isUnknown ? null : classes.filter((_, tag) => flags[tag]);
  });
}
