// Finds which format a data file has, and which settings apply to it.
import path from "node:path";
import { constants, gunzipSync } from "node:zlib";
import iconv from "iconv-lite";
import picomatch from "picomatch";
import { InputError } from "../../core/problem.ts";
import { tryOnDisk } from "../../storage/files.ts";
import { startsLikeConll } from "../formats/conll.ts";
import type { DataFile } from "../formats/format.ts";
import { FORMATS, formats } from "../formats/index.ts";
import { CLASS_NAMES_FILE } from "../formats/json/wrench.ts";
import { classOfFolder } from "../formats/text.ts";
import type { FileSettings, Format, ReadOptions } from "../table.ts";
import { GZIP_EXTENSION, readBlock, sizeOf, unreadable } from "./bytes.ts";
import { splitPart, withPart } from "./data-path.ts";
import { markedEncoding } from "./decode.ts";
import { isUrl, nameOf } from "./urls.ts";

const SIGNATURE_BYTES = 8192;
/** Many tables are saved as `.txt` too, so this is tried only after the config and the signatures. */
export const TEXT_NAME = /\.(?:txt|md)(?:\.gz)?$/i;
/** Files with these names are told by their signature even where the project sets a `format`. */
const GENERIC_NAME = /\.(?:db3?|xml)$/i;

export function findDataFile(root: string, dataPath: string, ofProject: ReadOptions): DataFile {
  const { file: absolutePath, part } = splitPart(dataPath);
  const file = nameOf(root, absolutePath);
  try {
    sizeOf(absolutePath);
  } catch (error) {
    throw unreadable(error, file);
  }
  const options = optionsOf(file, part, ofProject);
  const format =
    ownSettings(file, part, ofProject)?.format ??
    (isUnnamedConll(absolutePath, options) ? "conll" : undefined) ??
    formatByExtension(file, options.format) ??
    formatOfUnnamed(absolutePath, options);
  if (!format) throw unknownFormat(file);
  return { path: absolutePath, file, part, format, options };
}

/** The format that the file's extension tells, if any. `ofProject` is the `format` in lflens.json. */
export function formatByExtension(file: string, ofProject?: Format): Format | undefined {
  const name = file.replace(GZIP_EXTENSION, "").toLowerCase();
  const named = formats.find((format) => FORMATS[format].extension?.test(name));
  return named && ofProject === "text" && FORMATS[named].textExtension?.test(name) ? ofProject : named;
}

/** The format that the file's first bytes tell, if any. */
export function formatBySignature(absolutePath: string, encoding = "utf-8"): Format | undefined {
  const text = textAtStart(absolutePath, encoding);
  return formats.find((format) => FORMATS[format].signature?.test(text));
}

/** Whether a file with a name such as `train.txt` or `train.tsv` is CoNLL. For other tasks it stays a text or a table. */
export function isUnnamedConll(absolutePath: string, { task, format, encoding }: ReadOptions): boolean {
  const named = formatByExtension(absolutePath);
  const mayBe = named === undefined ? format === undefined : named === "tsv";
  return task === "spans" && mayBe && startsLikeConll(textAtStart(absolutePath, encoding));
}

function textAtStart(absolutePath: string, encoding = "utf-8"): string {
  const start = startOf(absolutePath);
  return iconv.decode(start, markedEncoding(start) ?? encoding);
}

function formatOfUnnamed(absolutePath: string, { format, encoding, classes }: ReadOptions): Format | undefined {
  if (format === "text" || (format && !GENERIC_NAME.test(absolutePath))) return format;
  const isText = (): boolean => TEXT_NAME.test(absolutePath) || classOfFolder(absolutePath, classes) !== undefined;
  return formatBySignature(absolutePath, encoding) ?? format ?? (isText() ? "text" : undefined);
}

/** A file that can't be read has no signature here. If it is needed, its reader reports why. */
function startOf(absolutePath: string): Buffer {
  const start = tryOnDisk(() => {
    const bytes = readBlock(absolutePath, 0, SIGNATURE_BYTES);
    if (!GZIP_EXTENSION.test(absolutePath)) return bytes;
    return gunzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH }).subarray(0, SIGNATURE_BYTES);
  });
  return start ?? Buffer.alloc(0);
}

function unknownFormat(file: string): InputError {
  if (/\.(?:py|ipynb)$/i.test(file))
    return new InputError(
      `A script is no data file. In "corpus", "dev" and "test", one of its variables can be named, as in ${JSON.stringify(`${file}#df`)}.`,
      { file },
    );
  if (/\.numbers$/i.test(file))
    return new InputError("A Numbers spreadsheet can't be read. Export it to Excel or CSV.", { file });
  return new InputError(
    `The file's name doesn't tell its format. Set "format" in lflens.json to one of ${formats.join(", ")}.`,
    { file },
    "format",
  );
}

/** The entry of the config's `files` for a file. One that names the part wins, then the file, then a glob. */
function ownSettings(file: string, part: string | undefined, { files = {} }: ReadOptions): FileSettings | undefined {
  const entries = Object.entries(files).map(([key, settings]) => ({ pattern: normalized(key), settings }));
  const named = (name: string): (typeof entries)[number] | undefined => entries.find(({ pattern }) => pattern === name);
  const matched = entries.find(({ pattern }) => hasSettingsOf(file, pattern));
  return (named(withPart(file, part)) ?? named(file) ?? matched)?.settings;
}

/** Whether a key of the config's `files` matches a file. */
export function hasSettingsOf(file: string, key: string): boolean {
  const pattern = normalized(key);
  return picomatch.isMatch(file, [pattern, `${pattern}/**`], { nocase: true });
}

function normalized(key: string): string {
  return isUrl(key) ? key.replace(/\/$/, "") : path.posix.normalize(key.replaceAll("\\", "/"));
}

/** The project's options, with the settings for one file applied. */
export function optionsOf(file: string, part: string | undefined, options: ReadOptions): ReadOptions {
  const own = ownSettings(file, part, options);
  if (!own) return { ...options, exemptsCsv: options.exemptsCsv && formatByExtension(file) === "csv" };
  const { format, encoding, columns, header, quote, unpack } = own;
  return { ...options, format, encoding, columns, header, quote, unpack, exemptsCsv: false };
}

/** Where the project's `format` is `text`, a CSV or JSON file is one more document, unless it is a table of texts. */
export function mayBeText({ file, part, format, options }: DataFile): boolean {
  return options.format === "text" && FORMATS[format].mayBeText === true && !ownSettings(file, part, options);
}

/** Whether the file is WRENCH's list of classes, and so holds no rows. */
export function listsClassNames(absolutePath: string): boolean {
  return (
    path.basename(absolutePath) === CLASS_NAMES_FILE &&
    /^\ufeff?\s*\{\s*"\d+"\s*:\s*[^\s[{]/.test(startOf(absolutePath).toString())
  );
}

/** The other files that are read along with a data file. One with an unknown extension may be a SQLite database. */
export function companionsOf(file: string): string[] {
  return FORMATS[formatByExtension(file) ?? (TEXT_NAME.test(file) ? "text" : "sqlite")].companionsOf?.(file) ?? [];
}
