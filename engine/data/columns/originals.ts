// A row's cells are normalised for LFs and models. Python LFs must see the cells as their own script would, so a row
// also keeps the originals of those that were changed.
import type { Row } from "../../core/row.ts";
import { composed } from "../cells.ts";
import type { Cell } from "../table.ts";

/** The key is a symbol, so that it never shows among a row's columns. */
const ORIGINAL = Symbol("original");

const SCRIPT_TEXT = Symbol("text in the script");

type WithOriginal = { [ORIGINAL]?: string; [SCRIPT_TEXT]?: string };

/** The row's original cells as JSON or, for a row from a script, its Python object as a pickle in base 64. */
export function originalOf(row: object): string | undefined {
  return (row as WithOriginal)[ORIGINAL];
}

export function setOriginal(row: object, original: string | undefined): void {
  if (original) (row as WithOriginal)[ORIGINAL] = original;
}

/** The row's text as its file or script has it, in which the offsets of spans count. */
export function textInFile(row: Row): string {
  const original = originalOf(row);
  const text: unknown = original?.startsWith("{") ? JSON.parse(original).text : (row as WithOriginal)[SCRIPT_TEXT];
  return typeof text === "string" ? text : row.text;
}

/** Only Python can read a pickle, so a script's row keeps its text beside it. Such rows are never stored on disk. */
export function setTextInScript(row: Row, text: Cell | undefined): void {
  if (typeof text === "string" && text !== row.text) (row as WithOriginal)[SCRIPT_TEXT] = text;
}

/** Whether normalising changes the cell in a way that its column's type can't undo. */
export function isChangedInRow(cell: Cell | undefined, isInner = false): boolean {
  if (typeof cell === "string") return composed(cell) !== cell;
  if (typeof cell !== "object" || cell === null) return isInner && typeof cell === "bigint";
  return Object.values(cell).some((inner) => isChangedInRow(inner, true));
}
