// The data sets of the WRENCH benchmark: rows by their keys in one JSON object, and the classes' names in label.json.
import path from "node:path";
import { InputError } from "../../../core/problem.ts";
import { quoted } from "../../../core/wording.ts";
import { isNested, isObject } from "../../cells.ts";
import { readBytes } from "../../files/bytes.ts";
import { isFile } from "../../files/data-path.ts";
import { decode } from "../../files/decode.ts";
import { fieldsOf, type JsonObject, type Table } from "../../table.ts";
import { withClassNames } from "../class-names.ts";
import type { DataFile } from "../format.ts";
import { tableOfObjects } from "../objects.ts";
import { parseJsonFile } from "./parse.ts";

export const CLASS_NAMES_FILE = "label.json";

/** The label.json beside a data file, if there is one. */
export function classNamesFileOf(file: string): string[] {
  return [classNamesBeside(file)].filter((other) => other !== file && isFile(other));
}

/** `path.join` would drop a slash from a URL. */
function classNamesBeside(file: string): string {
  return file.slice(0, -path.basename(file).length) + CLASS_NAMES_FILE;
}

export function isWrench(object: JsonObject): object is Record<string, JsonObject> {
  const rows = Object.values(object);
  return (
    rows.length > 0 &&
    rows.every((row) => isObject(row) && isObject(row.data) && ("weak_labels" in row || "label" in row))
  );
}

export async function readWrench(rows: Record<string, JsonObject>, source: DataFile): Promise<Table> {
  const { file, options } = source;
  const { id, label: gold } = fieldsOf(options);
  const objects = Object.entries(rows).map(([key, { data, label = null, ...rest }]) => ({
    [id]: key,
    ...(data as JsonObject),
    ...rest,
    [gold]: label,
  }));
  const table = tableOfObjects(objects, file);
  const names = await readClassNames(source);
  return names ? withClassNames(table, { [gold]: names, weak_labels: names }, options) : table;
}

/** The file looks like `{"0": "HAM", "1": "SPAM"}`. */
async function readClassNames(source: DataFile): Promise<string[] | undefined> {
  const absolutePath = classNamesBeside(source.path);
  if (!isFile(absolutePath)) return undefined;
  const file = classNamesBeside(source.file);
  const byNumber = parseJsonFile(decode(await readBytes(absolutePath, file), file), file, 0);
  const entries = Object.entries(isNested(byNumber) ? byNumber : {});
  if (entries.length > 0 && entries.every(([key, name], at) => key === String(at) && typeof name !== "object"))
    return entries.map(([, name]) => String(name));
  throw new InputError(
    `This file names the classes of ${quoted(source.file)}, so it must number them from 0, as in {"0": "HAM", "1": "SPAM"}.`,
    { file },
  );
}
