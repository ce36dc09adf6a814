// The corpus's columns with the types that pandas would read them as.
import { foldName } from "../../core/wording.ts";
import { allColumns, type Schema } from "../schema.ts";
import type { ColumnType, Table } from "../table.ts";
import { cellKinds, joinKinds } from "./cell-kinds.ts";

export interface FileColumn {
  name: string;
  /** The column's key in a row. The gold column has none. */
  key?: string;
  holds: "integers" | "floats" | "flags" | "texts" | "timestamps" | "dates" | "times" | "decimals" | "bytes" | "others";
  hasGaps: boolean;
  /** Whether its format leaves the type to be guessed from the text, as CSV does. */
  isUntyped: boolean;
  /** Whether it has numbers that are stored as text. */
  spellsNumbers: boolean;
}

const DECLARED: Record<ColumnType["kind"], FileColumn["holds"]> = {
  float: "floats",
  binary: "bytes",
  date: "dates",
  time: "times",
  timestamp: "timestamps",
  decimal: "decimals",
};

export function fileColumnsOf(heads: Table[], schema: Schema): FileColumn[] {
  const keys = new Map(schema.columns.map(({ name, key }) => [foldName(name), key]));
  for (const role of ["id", "text"] as const) if (schema[role] !== undefined) keys.set(foldName(schema[role]), role);
  const kindsOf = joinKinds(heads);
  // What a row has of its picture is in no file, and its path may have been replaced by its digest.
  const ofPictures = schema.columns.flatMap(({ name, key, ofPicture, notation }): FileColumn[] =>
    ofPicture
      ? [{ name, key, holds: notation ? "floats" : "texts", hasGaps: true, isUntyped: false, spellsNumbers: false }]
      : [],
  );
  const names = allColumns(heads).filter((name) => !ofPictures.some((column) => column.name === name));
  const inFiles = names.map((name): FileColumn => {
    const found = kindsOf(name);
    const declared = heads.find(({ types }) => types && Object.hasOwn(types, name))?.types?.[name];
    const isUntyped = (found & cellKinds.untyped) > 0;
    const holds = declared ? DECLARED[declared.kind] : typeOf(found);
    return {
      ...{ name, key: keys.get(foldName(name)), isUntyped },
      // A workbook stores dates and timestamps alike, so pandas reads both as timestamps.
      holds: isUntyped && holds === "dates" ? "timestamps" : holds,
      hasGaps: (found & cellKinds.gap) > 0,
      spellsNumbers: (found & (cellKinds.numberAsText | cellKinds.text)) === cellKinds.numberAsText,
    };
  });
  return [...inFiles, ...ofPictures];
}

function typeOf(found: number): FileColumn["holds"] {
  const { integer, fraction, flag, text, numberAsText, other } = cellKinds;
  const kinds = found & (integer | fraction | flag | text | numberAsText | other);
  if (kinds === integer) return "integers";
  if (kinds === flag) return "flags";
  if ((kinds & ~(integer | fraction)) === 0) return "floats";
  return kinds & (text | numberAsText) ? "texts" : "others";
}
