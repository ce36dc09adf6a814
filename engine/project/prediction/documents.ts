// Documents that a program hands over as bytes, in a row such as {"document": {"name": "a.pdf", "base64": "…"}}.
import { problem } from "../../core/problem.ts";
import { quoted, quotedList } from "../../core/wording.ts";
import { cellText, isEmpty, isObject } from "../../data/cells.ts";
import { formatByExtension } from "../../data/files/data-file.ts";
import { DOCUMENT_FORMATS, type Document, type DocumentFormat } from "../../data/formats/documents/document.ts";
import { readAhead, readDocuments } from "../../data/formats/documents/reading.ts";
import { tableOfObjects } from "../../data/formats/objects.ts";
import {
  type Cell,
  fieldsOf,
  findColumn,
  type JsonObject,
  locateRecord,
  recordError,
  type Table,
} from "../../data/table.ts";
import type { ModelSettings } from "./settings.ts";

export const DOCUMENT_COLUMN = "document";

const SHAPE =
  'A document is given as its bytes, such as {"document": {"name": "a.pdf", "base64": "…"}}, and never as a path.';
/** Node's decoder skips what it doesn't know, and would give a damaged file. */
const NOT_BASE64 = /[^\w+/=\s-]/;
const SIGNATURES: [string, DocumentFormat][] = [
  ["%PDF-", "pdf"],
  ["PK\x03\x04", "docx"],
];

/**
 * Replaces each row's document with its text, columns and structure. A document that can't be read is refused. Rows of
 * documents and other rows get tables of their own, in their order, since a table has a structure for all or for none.
 */
export async function* withDocuments<Part extends Table>(
  parts: AsyncIterable<Part> | Iterable<Part>,
  settings: ModelSettings,
): AsyncGenerator<Part> {
  for await (const part of parts) {
    const at = findColumn(part.columns, DOCUMENT_COLUMN);
    const areDocuments = at < 0 ? [] : part.records.map((record) => isDocumentCell(record[at]));
    // Beside a text, the column may be plain data, such as the name of the document that the text comes from.
    if (at >= 0 && textColumnsOf(part, settings).length === 0) {
      const other = part.records.findIndex((record, row) => !areDocuments[row] && !isEmpty(record[at]));
      if (other >= 0) throw recordError(part, other, `The row has no text. ${SHAPE}`);
    }
    if (!areDocuments.includes(true)) yield part;
    else
      for (let start = 0, end = 0; start < part.records.length; start = end) {
        while (areDocuments[end] === areDocuments[start]) end++;
        const run = sliceOf(part, start, end);
        yield areDocuments[start] ? await readAll(run, at, settings) : withColumn(run, fieldsOf(settings).text);
      }
  }
}

function isDocumentCell(cell: Cell | undefined): boolean {
  return isObject(cell) && "base64" in cell;
}

function textColumnsOf({ columns }: Table, settings: ModelSettings): number[] {
  return [fieldsOf(settings).text, "text"].map((name) => findColumn(columns, name)).filter((at) => at >= 0);
}

function withColumn<Part extends Table>(part: Part, name: string): Part {
  return findColumn(part.columns, name) < 0 ? { ...part, columns: [...part.columns, name] } : part;
}

function sliceOf<Part extends Table>(part: Part, start: number, end: number): Part {
  const { records, lineOf, recordsBefore = 0, problems } = part;
  return {
    ...part,
    records: records.slice(start, end),
    recordsBefore: recordsBefore + start,
    lineOf: lineOf && ((record) => lineOf(start + record)),
    problems: start === 0 ? problems : [],
  };
}

/** A row's own cells win over the document's, and its id over the document's name. */
async function readAll<Part extends Table>(part: Part, at: number, settings: ModelSettings): Promise<Part> {
  const [names, texts] = [fieldsOf(settings), textColumnsOf(part, settings)];
  const ids = [names.id, "id"].map((name) => findColumn(part.columns, name));
  const others = [...part.columns.entries()].filter(([place]) => ![at, ...texts, ...ids].includes(place));
  const read = async (row: number): Promise<Document> => {
    const fail = (reason: string): Error => recordError(part, row, reason);
    if (!texts.every((text) => isEmpty(part.records[row][text])))
      throw fail("Give a text or a document, and not both.");
    return readCell(part.records[row][at] as JsonObject, settings, fail);
  };
  const [objects, structures, problems] = [[] as JsonObject[], [] as Required<Table>["structures"], [...part.problems]];
  for await (const { text, cells, problems: own, ...structure } of readAhead(part.records.keys(), read)) {
    const [row, record] = [objects.length, part.records[objects.length]];
    const id = [...ids.map((place) => record[place]), (record[at] as JsonObject).name].find((cell) => !isEmpty(cell));
    const given = others.map(([place, name]) => [name, record[place] ?? cells[name] ?? null]);
    objects.push({ [names.id]: id ?? null, [names.text]: text, ...cells, ...Object.fromEntries(given) });
    structures.push(structure);
    const which = id === undefined ? "" : `${quoted(cellText(id))}: `;
    problems.push(...own.map(({ code, message }) => problem(code, which + message, locateRecord(part, row))));
  }
  const { columns, records, isSparse } = tableOfObjects(objects, part.file);
  return { ...part, columns, records, isSparse, structures, problems };
}

async function readCell(cell: JsonObject, settings: ModelSettings, fail: (reason: string) => Error): Promise<Document> {
  const { base64, name, format: given } = cell;
  if (typeof base64 !== "string" || NOT_BASE64.test(base64)) throw fail(`The document is not valid base64. ${SHAPE}`);
  const bytes = Buffer.from(base64, "base64");
  const format = isEmpty(given) ? formatOf(bytes, name, settings) : asDocumentFormat(given);
  if (!format)
    throw fail(
      `Give the document a "name" such as "a.html", or one of the formats ${quotedList([...DOCUMENT_FORMATS])} as its "format".`,
    );
  const [reading] = await readDocuments(format, [bytes], { encoding: settings.readOptions.encoding });
  if ("refusal" in reading)
    throw fail(typeof name === "string" ? `${quoted(name)}: ${reading.refusal}` : reading.refusal);
  return reading;
}

/** Tries the name, then the first bytes, and then the format of the documents that the model learned from. */
function formatOf(bytes: Buffer, name: Cell | undefined, { corpusFormat }: ModelSettings): DocumentFormat | undefined {
  return (
    asDocumentFormat(typeof name === "string" ? formatByExtension(name) : undefined) ??
    SIGNATURES.find(([start]) => bytes.toString("latin1", 0, start.length) === start)?.[1] ??
    asDocumentFormat(corpusFormat === "mbox" ? "eml" : corpusFormat)
  );
}

function asDocumentFormat(format: Cell | undefined): DocumentFormat | undefined {
  return DOCUMENT_FORMATS.find((each) => each === format);
}
