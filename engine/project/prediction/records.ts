// Rows that a program hands over, as objects or as a stream of JSON Lines.
import { types } from "node:util";
import { attempt } from "../../core/attempt.ts";
import { limits } from "../../core/limits.ts";
import { InputError } from "../../core/problem.ts";
import { foldName } from "../../core/wording.ts";
import { isObject } from "../../data/cells.ts";
import { decode } from "../../data/files/decode.ts";
import { countLines, recordTooLong, wholeLines } from "../../data/files/record-ends.ts";
import { parseJsonFile, readJsonLines } from "../../data/formats/json/parse.ts";
import { tableOfObjects } from "../../data/formats/objects.ts";
import type { Cell, Table } from "../../data/table.ts";
import { DOCUMENT_COLUMN } from "./documents.ts";

/** What messages call a list of objects, in place of a file's name. */
export const RECORDS = "rows";
const STREAM = "standard input";

/** The rows of a JSON text such as `{"rows": [{"text": "…"}]}`. */
export function recordsOfRequest(body: Buffer): unknown[] {
  const expected = 'Send JSON in UTF-8, such as {"rows": [{"text": "…"}]}.';
  const value = attempt(InputError, () => parseJsonFile(decode(body, RECORDS), RECORDS, 2));
  if (value instanceof InputError)
    throw new InputError(`${value.fixedBy ? "This is not valid UTF-8." : value.reason} ${expected}`, value.location);
  if (isObject(value) && Array.isArray(value.rows)) return value.rows;
  throw new InputError(`The body has no list named "rows". ${expected}`, { file: RECORDS });
}

/** In the columns `document`, `image` and `ofPictures`, a Uint8Array is a file, and not a list of numbers. */
export function tableOfRecords(records: readonly unknown[], ofPictures?: string): Table {
  if (!Array.isArray(records)) throw new InputError('The rows must be a list of objects, such as [{"text": "…"}].');
  const bare = records.findIndex(isBytes);
  if (bare >= 0)
    throw new InputError(
      `Row ${bare + 1} is only bytes. Give a picture as { image: bytes }, and a document as { ${DOCUMENT_COLUMN}: bytes }.`,
      { file: RECORDS },
    );
  const ofFiles = [DOCUMENT_COLUMN, "image", ofPictures ?? "image"].map(foldName);
  return tableOfObjects(
    Array.from(records, (record, at) => cellOf(withFilesEncoded(record, ofFiles), limits.nesting, at)),
    RECORDS,
  );
}

function withFilesEncoded(record: unknown, columns: string[]): unknown {
  const files = Object.entries(record ?? {}).flatMap(([name, cell]) => {
    const file = columns.includes(foldName(name)) && encodedFile(cell);
    return file ? [[name, file]] : [];
  });
  return files.length > 0 ? { ...(record as object), ...Object.fromEntries(files) } : record;
}

/** Turns bytes, alone or as the `bytes` of an object, into the `base64` that JSON can hold. */
function encodedFile(cell: unknown): object | undefined {
  const { bytes, ...rest } = isBytes(cell)
    ? { bytes: cell }
    : isObject(cell as Cell)
      ? (cell as { bytes?: unknown })
      : {};
  return isBytes(bytes) ? { ...rest, base64: Buffer.from(new Uint8Array(bytes)).toString("base64") } : undefined;
}

function isBytes(value: unknown): value is Uint8Array {
  return types.isUint8Array(value) || types.isArrayBuffer(value);
}

/** The value as JSON would hold it: a date is ISO text, and NaN is empty. Long integers keep their digits. */
function cellOf(given: unknown, depth: number, row: number): Cell {
  const value: unknown =
    typeof given === "object" && given !== null && "toJSON" in given && typeof given.toJSON === "function"
      ? given.toJSON()
      : given;
  if (typeof value === "string" || typeof value === "boolean" || typeof value === "bigint") return value;
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value !== "object" || value === null) return null;
  if (depth === 0)
    throw new InputError(`Row ${row + 1}: Arrays and objects are nested more than ${limits.nesting} deep.`, {
      file: RECORDS,
    });
  if (Array.isArray(value) || ArrayBuffer.isView(value))
    return Array.from(value as unknown[], (inner) => cellOf(inner, depth - 1, row));
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, cellOf(inner, depth - 1, row)]));
}

/** Gives whole lines as soon as they arrive, so that a program can wait for each row's answer before it sends more. */
export async function* tablesOfStream(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Table> {
  let [held, heldBytes, linesBefore] = [[] as Uint8Array[], 0, 0];
  for await (const chunk of stream) {
    held.push(chunk);
    heldBytes += chunk.length;
    if (chunk.includes(0x0a) || chunk.includes(0x0d)) {
      const bytes = Buffer.concat(held);
      const lines = wholeLines(bytes);
      yield tableOfLines(lines, linesBefore);
      [held, heldBytes] = [[bytes.subarray(lines.length)], bytes.length - lines.length];
      linesBefore += countLines(lines);
    }
    if (heldBytes > limits.rowBytes) throw recordTooLong({ file: STREAM, line: linesBefore + 1 }, false);
  }
  yield tableOfLines(Buffer.concat(held), linesBefore);
}

function tableOfLines(bytes: Buffer, linesBefore: number): Table {
  try {
    const { lineOf, ...table } = readJsonLines(decode(bytes, STREAM), STREAM);
    return { ...table, lineOf: (record) => linesBefore + (lineOf?.(record) ?? 0) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const reason = error.fixedBy ? "This line is not valid UTF-8, which standard input must be." : error.reason;
    throw new InputError(reason, { file: STREAM, line: linesBefore + (error.location?.line ?? 1) });
  }
}
