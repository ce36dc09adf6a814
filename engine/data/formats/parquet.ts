import {
  type AsyncBuffer,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type SchemaElement,
} from "hyparquet";
import { limits } from "../../core/limits.ts";
import { InputError, messageOf } from "../../core/problem.ts";
import { bytesInCell } from "../../pictures/parquet.ts";
import { isObject, textOfBytes, tryParseJson } from "../cells.ts";
import { GZIP_EXTENSION, readBlock, readBytes, sizeOf } from "../files/bytes.ts";
import { findPictures, type ParquetPictures } from "../pictures/parquet-columns.ts";
import { type Cell, type ColumnType, fieldsOf, findColumn, type JsonObject, type Table } from "../table.ts";
import { classNamesOfFeatures, withClassNames } from "./class-names.ts";
import type { Batch, DataFile, FileFormat } from "./format.ts";
import { tableOfObjects } from "./objects.ts";

/** A row group must be unpacked whole, but only this many of its rows are turned into a table at a time. */
const ROWS_AT_A_TIME = 50_000;
/** A double holds any decimal of this many digits exactly. */
const EXACT_DIGITS = 15;
const TIME_UNITS = { MILLIS: "unix-milliseconds", MICROS: "unix-microseconds", NANOS: "unix-nanoseconds" } as const;

type Row = Record<string, unknown>;

export interface RowGroup {
  rows: number;
  /** Its size when unpacked. */
  bytes: number;
}

export const parquet: FileFormat = {
  extension: /\.parquet$/,
  async read(source) {
    // A file of pictures may be far larger than the memory, and its rows need little of it.
    const onDisk = GZIP_EXTENSION.test(source.file) ? undefined : await ParquetFile.open(source).catch(() => undefined);
    if (onDisk?.pictures) return onDisk.readRows(0);
    const file = await ParquetFile.open(source, new Uint8Array(await readBytes(source.path, source.file)).buffer);
    if (file.pictures)
      throw new InputError("Pictures can't be read from a gzipped Parquet file. Unpack it.", { file: source.file });
    return file.readRows(0);
  },
  async *readBatches(source) {
    if (!GZIP_EXTENSION.test(source.file)) yield* (await ParquetFile.open(source)).readBatches();
  },
};

function notParquet({ file }: DataFile): (error: unknown) => never {
  return (error) => {
    throw new InputError(`The file can't be read as Parquet: ${messageOf(error)}.`, { file });
  };
}

async function bufferOf(absolutePath: string): Promise<AsyncBuffer> {
  const byteLength = sizeOf(absolutePath);
  return {
    byteLength,
    slice: async (start, end = byteLength) => new Uint8Array(readBlock(absolutePath, start, end - start)).buffer,
  };
}

export class ParquetFile {
  readonly pictures?: ParquetPictures;
  private readonly types: Record<string, ColumnType>;
  /** Converts the cells of the columns that the library would not give as we need them. */
  private readonly converters = new Map<string, (stored: Uint8Array | bigint) => unknown>();

  /** Without `bytes`, only the parts of the file that are asked for are read. */
  static async open(source: DataFile, bytes?: AsyncBuffer): Promise<ParquetFile> {
    const buffer = bytes ?? (await bufferOf(source.path).catch(notParquet(source)));
    return new ParquetFile(source, buffer, await parquetMetadataAsync(buffer).catch(notParquet(source)));
  }

  private constructor(
    private readonly source: DataFile,
    private readonly buffer: AsyncBuffer,
    private readonly metadata: FileMetaData,
  ) {
    const columns = parquetSchema(metadata).children.map(({ element }) => element);
    this.types = Object.fromEntries(
      columns.flatMap((element) => {
        const type = typeOf(element);
        return type ? [[element.name, type]] : [];
      }),
    );
    for (const element of columns) {
      const { name, type, converted_type: converted, precision = 0, scale = 0 } = element;
      if (type === "FIXED_LEN_BYTE_ARRAY" && this.types[name]?.kind === "binary")
        this.converters.set(name, (bytes) => Array.from(bytes as Uint8Array));
      if (converted !== "DECIMAL" || precision <= EXACT_DIGITS) continue;
      // The library would round these, so it is asked for what is stored.
      [element.converted_type, element.logical_type] = [undefined, undefined];
      const isId = findColumn([name], fieldsOf(source.options).id) === 0;
      this.converters.set(name, (stored) => decimalOf(stored, scale, isId));
    }
    this.pictures = findPictures(metadata, featuresOf(metadata), source.options);
    if (this.pictures) delete this.types[this.pictures.column];
  }

  get rowGroups(): RowGroup[] {
    return this.metadata.row_groups.map((each) => ({
      rows: Number(each.num_rows),
      bytes: Number(each.total_byte_size),
    }));
  }

  async readRows(start: number, end?: number): Promise<Table> {
    return this.withPictures(this.tableOf(await this.read(start, end), start));
  }

  async *readBatches(): AsyncGenerator<Batch> {
    let rowStart = 0;
    for (const group of this.rowGroups) {
      this.requireSmall(group);
      const rows = await this.read(rowStart, rowStart + group.rows);
      while (rows.length > 0) {
        const table = await this.withPictures(this.tableOf(rows.splice(0, ROWS_AT_A_TIME), rowStart));
        rowStart += table.records.length;
        yield { table, fraction: rowStart / Number(this.metadata.num_rows) };
      }
    }
  }

  private requireSmall({ bytes }: RowGroup): void {
    if (bytes > limits.fileBytes)
      throw new InputError(
        `A row group unpacks to over ${limits.fileBytes / 2 ** 20} MB. Write the file with smaller ones.`,
        { file: this.source.file },
      );
  }

  /** Notes which rows have bytes. The picture of any other row is the file that its path names. */
  private async withPictures(table: Table): Promise<Table> {
    if (!this.pictures) return table;
    const [{ column, areFilled }, { records, recordsBefore: first = 0 }] = [this.pictures, table];
    const pictures: Table["pictures"] = [];
    let groupEnd = 0;
    for (const [index, group] of this.rowGroups.entries()) {
      const [start, end] = [Math.max(first, groupEnd), Math.min(first + records.length, groupEnd + group.rows)];
      groupEnd += group.rows;
      if (start >= end) continue;
      this.requireSmall(group);
      const rows = areFilled[index] ? undefined : await this.read(start, end, column);
      for (let row = start; row < end; row++)
        pictures.push(
          !rows || bytesInCell(rows[row - start][column]) ? { file: this.source.path, column, row } : undefined,
        );
    }
    // Hugging Face keeps each picture's file name, which often holds its class.
    return { ...table, pictureColumn: column, pictures, hidesPaths: true };
  }

  /** The bytes of pictures are left out, unless their column is asked for alone. */
  private async read(rowStart: number, rowEnd?: number, only?: string): Promise<Row[]> {
    // Importing this compiles WebAssembly, which projects without Parquet shouldn't wait for.
    const { compressors } = await import("hyparquet-compressors");
    const { source, buffer: file, pictures } = this;
    const metadata = (only === undefined && pictures?.withoutBytes) || this.metadata;
    // The library gives no rows for a file without columns.
    if (metadata.schema.length === 1)
      return Array.from({ length: (rowEnd ?? Number(metadata.num_rows)) - rowStart }, () => ({}));
    const columns = only === undefined ? undefined : [only];
    return parquetReadObjects({ file, metadata, rowStart, rowEnd, columns, compressors, utf8: false }).catch(
      notParquet(source),
    );
  }

  private tableOf(rows: Row[], recordsBefore: number): Table {
    const column = this.pictures?.column;
    if (column !== undefined) for (const row of rows) row[column] = (row[column] as Row | null | undefined)?.path;
    for (const [name, convert] of this.converters)
      for (const row of rows)
        if (row[name] !== null && row[name] !== undefined) row[name] = convert(row[name] as Uint8Array | bigint);
    const table = { ...tableOfObjects(rows.map(toCell), this.source.file), recordsBefore, types: this.types };
    return withClassNames(table, classNamesOfFeatures(Object.entries(featuresOf(this.metadata))), this.source.options);
  }
}

function typeOf({
  type,
  converted_type: converted,
  logical_type: logical,
  scale = 0,
}: SchemaElement): ColumnType | undefined {
  if (converted === "DECIMAL") return { kind: "decimal", scale };
  if (converted === "DATE") return { kind: "date" };
  if (logical?.type === "TIMESTAMP") return { kind: "timestamp", isUtc: logical.isAdjustedToUTC };
  if (converted?.startsWith("TIMESTAMP") || type === "INT96") return { kind: "timestamp", isUtc: type !== "INT96" };
  if (logical?.type === "TIME") return { kind: "time", unit: TIME_UNITS[logical.unit] };
  if (converted?.startsWith("TIME_")) return { kind: "time", unit: TIME_UNITS[type === "INT32" ? "MILLIS" : "MICROS"] };
  if (type === "FLOAT" || type === "DOUBLE" || logical?.type === "FLOAT16") return { kind: "float" };
  return type?.endsWith("BYTE_ARRAY") && !converted && !logical ? { kind: "binary" } : undefined;
}

/** Ids, whole numbers and very large decimals keep every digit. Any other decimal becomes the nearest double. */
function decimalOf(stored: Uint8Array | bigint, scale: number, isId: boolean): Cell {
  const digits =
    stored instanceof Uint8Array
      ? BigInt.asIntN(8 * stored.length, BigInt(`0x0${Buffer.from(stored).toString("hex")}`))
      : stored;
  const unit = 10n ** BigInt(scale);
  if (digits % unit === 0n) return digits / unit;
  const size = digits < 0n ? -digits : digits;
  const fraction = String(size % unit)
    .padStart(scale, "0")
    .replace(/0+$/, "");
  const exact = `${digits < 0n ? "-" : ""}${size / unit}.${fraction}`;
  const mustBeExact = isId || String(size / unit).length >= EXACT_DIGITS;
  return mustBeExact && String(Number(exact)) !== exact ? exact : Number(exact);
}

/** Hugging Face's `datasets` describes the columns in the file's metadata. */
function featuresOf({ key_value_metadata = [] }: FileMetaData): JsonObject {
  const described = tryParseJson(key_value_metadata.find(({ key }) => key === "huggingface")?.value ?? "{}");
  const features = isObject(described) && isObject(described.info) ? described.info.features : undefined;
  return isObject(features) ? features : {};
}

/** The value that the same data would have in a JSON file. */
function toCell(value: unknown): Cell {
  if (value === undefined || value === null || Number.isNaN(value)) return null;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== "object") return value as Cell;
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Uint8Array) return textOfBytes(value);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as ArrayLike<unknown>, toCell);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, toCell(inner)]));
}
