// Plain text: each file is one row, and the folder that it is in may be its class.
import fs from "node:fs";
import path from "node:path";
import { foldName } from "../../core/wording.ts";
import { stampOf } from "../../storage/files.ts";
import { readText } from "../files/bytes.ts";
import { isUrl } from "../files/urls.ts";
import { idOfText } from "../rows.ts";
import { fieldsOf, type JsonObject, type Table } from "../table.ts";
import type { DataFile, FileFormat } from "./format.ts";

/** The hidden column that holds the path of a file whose folder is its gold. */
const PATH_COLUMN = "path";
/** How far above a file its class's folder may be. */
const MAX_LEVELS = 3;

export const text: FileFormat = { read: async (source) => tableOfFile(source, await readText(source)) };

/** A file as one row. Its id is the file's path, or a hash of the path where that would show LFs its class. */
export function tableOfFile(
  { path: absolutePath, file, options }: DataFile,
  text: string,
  own: JsonObject = {},
): Table {
  const names = fieldsOf(options);
  const [columns, cells] = [
    [names.id, names.text, ...Object.keys(own)],
    [text, ...Object.values(own)],
  ];
  const gold = classOfFolder(absolutePath, options.classes);
  if (gold === undefined) return { file, columns, records: [[file, ...cells]], problems: [] };
  return {
    file,
    columns: [...columns, names.label, PATH_COLUMN],
    records: [[idOfClassFile(file), ...cells, gold, file]],
    hidden: [PATH_COLUMN],
    problems: [],
  };
}

/** `file` is relative to the project. */
export function idOfClassFile(file: string): string {
  return idOfText(file.normalize("NFC"));
}

/**
 * The class that the nearest folder above a file is named after, if a sibling folder is named after another class.
 * A lone folder called `spam` may just hold the data of a project on spam.
 */
export function classOfFolder(absolutePath: string, classes: string[] = []): string | undefined {
  if (isUrl(absolutePath)) return undefined;
  const classOf = (name: string): string | undefined => classes.find((each) => foldName(each) === foldName(name));
  let folder = absolutePath;
  for (let level = 0; level < MAX_LEVELS; level++) {
    folder = path.dirname(folder);
    const own = classOf(path.basename(folder));
    if (own !== undefined && foldersIn(path.dirname(folder)).some((name) => (classOf(name) ?? own) !== own)) return own;
  }
  return undefined;
}

/** The last listing is cached, since thousands of files in a row ask about the same folder. */
let listed = { key: "", names: [] as string[] };

function foldersIn(folder: string): string[] {
  const key = folder + stampOf(folder);
  if (listed.key !== key) {
    const entries = fs.readdirSync(folder, { withFileTypes: true });
    listed = { key, names: entries.filter((entry) => !entry.isFile()).map(({ name }) => name) };
  }
  return listed.names;
}
