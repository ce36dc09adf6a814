import { createHash } from "node:crypto";
import type { Pair } from "../core/pairs/pair.ts";
import type { Row } from "../core/row.ts";
import { isSparseRow } from "../core/row.ts";
import { compareNames, foldName, quoted } from "../core/wording.ts";
import { cellText, composed, isEmpty } from "./cells.ts";
import { type Reading, readCell } from "./columns/column-types.ts";
import { isChangedInRow, setOriginal, setTextInScript } from "./columns/originals.ts";
import { blankRow, sparseColumnsOf } from "./columns/sparse.ts";
import { withLineFeeds } from "./files/decode.ts";
import { contentColumns, requireColumn, type Schema } from "./schema.ts";
import { type Cell, columnFinder, findColumn, recordError, type Table } from "./table.ts";

/** Turns records into the rows that LFs get. `firstRow` is the number of rows that came before these tables. */
export function toRows(tables: Table[], schema: Schema, firstRow = 0): Row[] {
  const keys = [...(schema.hasPairs ? ["a", "b"] : []), ...schema.columns.map(({ key }) => key)];
  const blank = blankRow(["id", "text", ...keys]);
  const inFiles = schema.columns.filter(({ ofPicture }) => !ofPicture);
  const ofPictures = schema.columns.flatMap(({ key, ofPicture }) => (ofPicture ? { key, ofPicture } : []));
  const unnamed: Row[] = [];
  const contentOf = contentReader(schema);
  const rows: Row[] = [];
  for (const table of tables) {
    const idAt = schema.id === undefined ? -1 : findColumn(table.columns, schema.id);
    const textAt = schema.text === undefined ? -1 : requireColumn(table, schema.text, 'the text ("fields.text")');
    const placeOf = columnFinder(table.columns);
    const columns = inFiles.map((column) => ({ ...column, at: placeOf(column.name) }));
    const inFile = (cell: Cell | undefined): Cell | undefined => table.originalLineBreaks?.get(cell) ?? cell;
    const ofSparse = sparseColumnsOf(columns);
    // Gold is stored by id, so ids are made from the cells as they are read without "notation" in the config.
    const reread = columns.filter(({ readingOfIds }) => readingOfIds);
    const forId = (row: Row, record: Table["records"][number]): Row => {
      const cells = reread.map(({ key, at, readingOfIds }) => [
        key,
        readCell(record[at], readingOfIds as Reading, table),
      ]);
      return cells.length > 0 ? { ...row, ...Object.fromEntries(cells) } : row;
    };
    for (let index = 0; index < table.records.length; index++) {
      const record = table.records[index];
      if (typeof record[textAt] === "object" && record[textAt] !== null)
        throw recordError(
          table,
          index,
          `Column ${quoted(table.columns[textAt])} is the text, so it can't hold an array or an object.`,
        );
      const present = ofSparse(record);
      const row = present ? Object.assign(Object.create(blank), { id: "" }) : { ...blank };
      const pair = table.pairs?.[index];
      // A candidate's text is composed already, and is shared with its document's other candidates.
      row.text = pair?.document ? record[textAt] : composed(cellText(record[textAt]));
      if (pair) Object.assign(row, { a: pair.a, b: pair.b });
      let changed: Record<string, Cell> | undefined;
      for (const { key, at, reading } of present ?? columns) {
        const cell = inFile(record[at]);
        row[key] = readCell(record[at], reading, table);
        if (cell !== record[at] || (row[key] !== cell && isChangedInRow(cell))) changed = withCell(changed, key, cell);
      }
      for (const { key, ofPicture } of ofPictures)
        row[key] =
          (ofPicture === "path" ? table.pictureCells?.[index] : table.pictureFacts?.[index]?.[ofPicture]) ?? null;
      row.id =
        cellText(record[idAt]).trim() || idOfContent(contentOf(forId(row, record)), table, firstRow + rows.length);
      const text = inFile(record[textAt]);
      if (textAt >= 0 && !pair && row.text !== text) changed = withCell(changed, "text", text);
      if (idAt >= 0 && !pair && row.id !== cellText(record[idAt])) changed = withCell(changed, "id", record[idAt]);
      // Python LFs get the cells as pandas would read them, so the row keeps those that were changed here.
      setOriginal(row, table.pickles?.get(record) ?? (changed && cellText(changed)));
      if (table.pickles) setTextInScript(row, text);
      if (pair && isEmpty(record[idAt])) unnamed.push(row);
      rows.push(row);
    }
  }
  tellPairsApart(unnamed);
  return rows;
}

function withCell(cells: Record<string, Cell> | undefined, key: string, cell: Cell = null): Record<string, Cell> {
  return { ...cells, [key]: cell };
}

/** Rows with the same text are different rows where they are about different mentions. */
function tellPairsApart(rows: Row[]): void {
  const [first, mixed] = [new Map<string, string>(), new Set<string>()];
  for (const row of rows) {
    if ((first.get(row.id) ?? placesOf(row)) !== placesOf(row)) mixed.add(row.id);
    first.set(row.id, placesOf(row));
  }
  for (const row of rows) if (mixed.has(row.id)) Object.assign(row, { id: `${row.id}:${placesOf(row)}` });
}

/** The offsets of a pair's first mentions, as text. */
export function placesOf(row: Row): string {
  const { a, b } = asPair(row);
  return [a, b].map(({ mentions: [{ start, end }] }) => `${start}-${end}`).join(":");
}

/** Use it only where the schema `hasPairs`. */
export function asPair(row: Row): Row & Pair {
  return row as Row & Pair;
}

/** A row of nothing but votes has no content to make an id of, so it gets its place in the file. */
function idOfContent(content: string | undefined, table: Table, index: number): string {
  if (content === undefined) return `${table.file}#${index + 1}`;
  return idOfText(content);
}

export function idOfText(text: string): string {
  return createHash("sha256").update(withLineFeeds(text)).digest("hex").slice(0, 16);
}

/** The digest of the row's picture, if it has one that could be read. */
export function pictureDigestOf(row: Row, { image }: Pick<Schema, "image">): string | undefined {
  return (image && (row[image.digest] as string | null)) ?? undefined;
}

/**
 * Gives a row's content: its text or, without text, its columns other than gold and votes, if it has any. A picture
 * counts by its path, so that a row keeps its gold when its picture is retouched, and without a path by its digest.
 */
export function contentReader(schema: Schema): (row: Row) => string | undefined {
  const ownContentOf = ownContentReader(schema);
  if (!schema.image) return ownContentOf;
  const { key = schema.image.digest } = schema.columns.find(({ ofPicture }) => ofPicture === "path") ?? {};
  return (row) => JSON.stringify([row[key], ownContentOf(row)]);
}

function ownContentReader(schema: Schema): (row: Row) => string | undefined {
  if (schema.text !== undefined) return (row) => withLineFeeds(row.text);
  const columns = contentColumns(schema)
    .filter(({ ofPicture }) => !ofPicture)
    .map(({ key }) => ({ key, name: foldName(key) }))
    .sort((a, b) => compareNames(a.name, b.name));
  if (columns.length === 0) return () => undefined;
  const places = new Map(columns.map(({ key }, at) => [key, at]));
  const ownColumns = (row: Row): typeof columns =>
    Object.keys(row)
      .flatMap((key) => places.get(key) ?? [])
      .sort((a, b) => a - b)
      .map((at) => columns[at]);
  return (row) =>
    JSON.stringify(
      (isSparseRow(row) ? ownColumns(row) : columns)
        .filter(({ key }) => (row[key] ?? "") !== "")
        .map(({ key, name }) => [name, row[key]]),
    );
}

export function describeRow({ id, text }: Row): string {
  return `row ${quoted(id)}${text ? ` (${quoted(text)})` : ""}`;
}
