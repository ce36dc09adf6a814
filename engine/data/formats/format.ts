// What a file format provides. Each format implements `FileFormat`, and index.ts lists them.
import type { Cache } from "../../storage/cache.ts";
import type { Format, ReadOptions, Table } from "../table.ts";

/** A file to read. */
export interface DataFile {
  /** The absolute path. */
  path: string;
  /** The path relative to the project, for messages and ids. */
  file: string;
  /** The `NAME` of `FILE#NAME`. */
  part?: string;
  format: Format;
  /** The project's options, with the settings for this file applied. */
  options: ReadOptions;
  /** Where a format that is slow to read may keep its results. */
  cache?: Cache;
}

export interface FileFormat {
  /** Matches the names of such files, in lower case and without `.gz`. */
  extension?: RegExp;
  /** Matches the start of such a file, and is tried where its name doesn't tell the format. */
  signature?: RegExp;
  /** Whether `FILE#NAME` can name a sheet, a table or a list in such a file. */
  hasParts?: boolean;
  /** Whether such a file may be one more document in a project whose `format` is `text`. */
  mayBeText?: boolean;
  /** Matches those of its names that stay plain text, markup and all, in a project whose `format` is `text`. */
  textExtension?: RegExp;
  /** Whether such a file is one row with a structure. Among several files, one that can't be read is only a problem. */
  isDocument?: boolean;
  /** Whether reading is slow enough to use the `cache` of the source. */
  isCached?: boolean;
  /** The other files that are read along with this one, as far as they exist. */
  companionsOf?(absolutePath: string): string[];
  /** Reads the whole file. Bad input throws an InputError that names the file. */
  read(source: DataFile): Promise<Table>;
  /** Lets a large file be read in batches. Yielding nothing means that this file must be read whole. */
  readBatches?(source: DataFile): AsyncIterable<Batch>;
  /** Lets a large file be cut between lines, and the pieces be read on several threads or machines. */
  lines?: LineFormat;
}

export interface Batch {
  table: Table;
  /** The share of the file that has been read. */
  fraction: number;
}

export type TextSource = Pick<DataFile, "file" | "options">;

/** A format with a record on each line. `Layout` is plain data that later lines need, such as a CSV file's header. */
export interface LineFormat<Layout = unknown> {
  /** For formats whose files may instead be one document: whether this file's start allows a record on each line. */
  canCut?(start: string, isWholeFile: boolean): boolean;
  /** Where quoted cells may hold line breaks: the separator after which a quote opens a cell. */
  quotingSeparator?(start: string, source: TextSource): string | undefined;
  readStart(text: string, source: TextSource): FileStart<Layout>;
  /** Reads whole records from later in the file. Its line numbers count from the start of `text`. */
  readMore(text: string, source: TextSource, layout: Layout): Table;
}

export interface FileStart<Layout = unknown> {
  table: Table;
  layout: Layout;
  /** The `quotingSeparator` of the file. */
  separator?: string;
}
