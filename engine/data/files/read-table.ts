// Reads a data file, or a sheet or table of one, into a single table.
import { InputError } from "../../core/problem.ts";
import { readAnnotations } from "../formats/annotations/index.ts";
import type { DataFile } from "../formats/format.ts";
import { FORMATS } from "../formats/index.ts";
import { withListGold } from "../gold/list-gold.ts";
import { fieldsOf, findColumn, type ReadOptions, type Table } from "../table.ts";
import { findDataFile, mayBeText } from "./data-file.ts";

export async function readTable(root: string, dataPath: string, options: ReadOptions): Promise<Table> {
  return readDataFile(findDataFile(root, dataPath, options));
}

export async function readDataFile(source: DataFile): Promise<Table> {
  const { file, part, format, options } = source;
  if (part !== undefined && !FORMATS[format].hasParts)
    throw new InputError(`"#${part}" would name a sheet or a table, and a ${format} file has none. Leave it out.`, {
      file,
    });
  const read = async (): Promise<Table> =>
    withListGold(readAnnotations(await FORMATS[format].read(source), options), options);
  if (!mayBeText(source)) return read();

  // A file that isn't a valid table is simply a document here.
  const table = await read().catch((error: unknown) =>
    error instanceof InputError ? undefined : Promise.reject(error),
  );
  const holdsTexts = table && findColumn(table.columns, fieldsOf(options).text) >= 0;
  return holdsTexts && (format !== "json" || table.records.length > 1) ? table : FORMATS.text.read(source);
}
