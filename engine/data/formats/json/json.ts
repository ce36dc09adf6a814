// JSON and JSON Lines. Each is often saved under the other's extension, so the content decides which a file is.
import { InputError } from "../../../core/problem.ts";
import { isNested, isObject } from "../../cells.ts";
import { readText } from "../../files/bytes.ts";
import { fieldsOf, type JsonObject, type Table } from "../../table.ts";
import type { DataFile, FileFormat, LineFormat } from "../format.ts";
import { hasKey, tableOfObjects } from "../objects.ts";
import { holdsLists, readList, tableOfLists, wrapsRows } from "./nested-rows.ts";
import { readPandasJson } from "./pandas.ts";
import { lineOfItem, parseJsonFile, readJsonLines } from "./parse.ts";
import { listOfReplies, unwrapRows } from "./replies.ts";
import { readExampleLines, readExampleList } from "./spacy-examples.ts";
import { classNamesFileOf, isWrench, readWrench } from "./wrench.ts";

/** How many levels of objects and lists may surround the rows. */
const OUTER_LEVELS = 4;
const UNFINISHED_FIRST_LINE = /^\ufeff?\{[^\r\n]*$/;

/** The layout is the path of the list of rows, where each line is a server's reply. */
const lines: LineFormat<string | undefined> = {
  canCut: (start, isWhole) =>
    isWhole ? isJsonLines(start) : startsWithObjectLine(start) || UNFINISHED_FIRST_LINE.test(start),
  readStart(text, { file, options }) {
    const objects = readJsonLines(text, file);
    const list = listOfReplies(objects, options);
    return { table: unwrapRows(objects, list, options), layout: list };
  },
  readMore: (text, { file, options }, list) => unwrapRows(readJsonLines(text, file), list, options),
};

export const jsonl: FileFormat = {
  extension: /\.(?:jsonl|ndjson)$/,
  hasParts: true,
  mayBeText: true,
  lines,
  read: async (source) => readJson(await readText(source), source),
};

export const json: FileFormat = { ...jsonl, extension: /\.json$/, companionsOf: classNamesFileOf };

function startsWithObjectLine(text: string): boolean {
  return /^\s*\{[^\r\n]*\}[^\S\r\n]*[\r\n]/.test(text);
}

/** A single line doesn't count, since its object may hold all the rows. */
function isJsonLines(text: string): boolean {
  return startsWithObjectLine(text) && /[\r\n]/.test(text.trim());
}

/** Reads rows on lines, a list of rows, a table as pandas or WRENCH write it, or a reply with rows inside it. */
export async function readJson(text: string, source: DataFile): Promise<Table> {
  const { file, part, options } = source;
  const unwrapped = (objects: Table): Table => unwrapRows(objects, listOfReplies(objects, options, part), options);
  if (text.trim() === "" || isJsonLines(text)) return unwrapped(readJsonLines(text, file));
  const readsSpans = options.task === "spans" && part === undefined;
  const exampleLines = readsSpans && readExampleLines(text, source);
  if (exampleLines) return exampleLines;
  const value = parseJsonFile(text, file, /^\s*\[/.test(text) ? 1 : OUTER_LEVELS);
  const examples = readsSpans && readExampleList(value, text, source);
  if (examples) return examples;
  if (Array.isArray(value) && !holdsLists(value))
    return unwrapped(tableOfObjects(value, file, (record) => lineOfItem(text, file, record)));
  if (part !== undefined) return readList(isObject(value) ? value : {}, source);
  if (Array.isArray(value)) return tableOfLists(value, file, options);
  const asRow = (): Table => {
    const table = tableOfObjects([value], file, () => 1);
    return unwrapRows(table, undefined, options);
  };
  if (!isObject(value) || isRow(value, fieldsOf(options).text)) return asRow();
  if (isWrench(value)) return readWrench(value, source);
  const frame = readPandasJson(value, source);
  if (frame) return frame;
  if (options.unpack === false) return asRow();
  if (wrapsRows(value, options)) return readList(value, source);
  if (Object.keys(value).length > 0 && Object.values(value).every(isObject))
    throw new InputError(
      'The keys of this object could be columns or rows. Name the text\'s column in "fields" or, from pandas, use to_json(orient="records").',
      { file, line: 1 },
    );
  return asRow();
}

/** Whether the object has a text, is a document with mentions or passages, or is Label Studio's task or annotation. */
function isRow(object: JsonObject, text: string): boolean {
  const lists = [
    object.mentions,
    object.entities,
    object.passages,
    isObject(object.data) && object.annotations,
    isObject(object.task) && object.result,
  ];
  return (
    hasKey(object, text, (cell) => !isNested(cell)) ||
    (lists.some(Array.isArray) && !Object.values(object).every(isNested))
  );
}
