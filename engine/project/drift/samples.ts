// Draws the rows to compare. Past these limits, more rows would hardly sharpen a share.
import seedrandom from "seedrandom";
import { sum } from "../../analysis/math/arithmetic.ts";
import { groupBy } from "../../core/grouping.ts";
import { checkpoint, type Job } from "../../core/job.ts";
import { describeProblem, InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { type Pictures, withPictures } from "../../data/pictures/with-pictures.ts";
import { toRows } from "../../data/rows.ts";
import { type Column, inferSchema, requireColumn, type Schema } from "../../data/schema.ts";
import { type Cell, type Cells, columnFinder, findColumn, type Table } from "../../data/table.ts";
import type { Picture } from "../../pictures/picture.ts";
import { relativePath } from "../../storage/files.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { folderOfTable } from "../dataset/pictures.ts";
import { loadRowMaker } from "../dataset/row-maker.ts";
import { partsOf } from "../prediction/input-files.ts";
import { modelSettingsOf } from "../prediction/settings.ts";
import { drawRows } from "../sampling/sample.ts";
import type { Snapshot } from "../snapshot.ts";

const MOST = { corpusRows: 20_000, inputRows: 10_000, size: 20_000_000 };
const SIZED_ROWS = 100;

/** The indexes of a random sample of the corpus's rows, ascending. */
export function sampleCorpus({ rows, corpusSize }: Dataset): number[] {
  const drawn = drawRows(Math.min(MOST.corpusRows, corpusSize), corpusSize);
  const sized = rows.pick(drawn.slice(0, SIZED_ROWS));
  return drawn.slice(0, Math.ceil((MOST.size * sized.length) / sizeOf(sized))).sort((a, b) => a - b);
}

export interface InputSample {
  file: string;
  /** How many rows the input has. */
  total: number;
  tables: Table[];
  /** It has all the corpus's columns under the corpus's keys, spelled as the input spells them. */
  schema: Schema;
  rows: Row[];
  /** The corpus's columns that the input lacks. They are empty in `rows`. */
  missing: Column[];
  pictures?: Pictures;
  warnings: string[];
}

/** Reads the whole input, a part at a time, and keeps a random sample of it. */
export async function sampleInput(snapshot: Snapshot, input: string, job: Job): Promise<InputSample> {
  const { root, config, dataset } = snapshot;
  const file = relativePath(root, input);
  const maker = await loadRowMaker({ root, trusted: true }, config, dataset.pairing);
  const reservoir = new Reservoir();
  const warnings = new Set<string>();
  let fields: { id?: string; text?: string } | undefined;
  for await (const part of partsOf(input, root, modelSettingsOf(config))) {
    await checkpoint(job, "Reading the new rows", part.fraction);
    for (const each of part.problems) warnings.add(describeProblem(each));
    if (part.records.length === 0) continue;
    fields ??= fieldsIn(part, dataset.schema);
    if (fields.text) requireColumn(part, fields.text, 'the text ("fields.text")');
    for (const made of await maker.make([part], { signal: job.signal }, fields)) reservoir.add(made);
  }
  if (!fields) throw new InputError("The file is empty: it has no rows of data.", { file });
  if (reservoir.total === 0) throw maker.whyNone(file);

  const [sampled, { image }] = [reservoir.tables(), dataset.schema];
  const reading = { column: image?.name, folderOf: (table: Table) => folderOfTable(root, table) };
  const { tables, pictures } = image
    ? await withPictures(sampled, reading, job)
    : { tables: sampled, pictures: undefined };
  for (const each of tables.flatMap(({ problems }) => problems)) warnings.add(describeProblem(each));
  const own = inferSchema(tables, { ...config, fields: { ...config.fields, ...fields } }).schema;
  const placeOf = columnFinder(own.columns.map(({ name }) => name));
  const columns = dataset.schema.columns.map((column) => respell(column, own.columns[placeOf(column.name)], dataset));
  const schema = { ...own, text: fields.text, columns };
  return {
    ...{ file, tables, schema, pictures, total: reservoir.total, warnings: [...warnings] },
    rows: toRows(tables, schema),
    missing: columns.filter(({ name }) => placeOf(name) < 0),
  };
}

/** New rows may call their id and text as the corpus does, or plainly "id" and "text". */
function fieldsIn({ columns }: Table, { id, text }: Schema): { id?: string; text?: string } {
  const firstOf = (...names: (string | undefined)[]): string | undefined =>
    names.find((name) => name !== undefined && findColumn(columns, name) >= 0);
  return { id: firstOf(id, "id"), text: text && (firstOf(text, "text") ?? text) };
}

/** The corpus decides whether a column holds numbers, and the input's own cells show how it writes them. */
function respell(column: Column, own: Column | undefined, { rows }: Dataset): Column {
  if (!own) return column;
  const holdsNumbers = rows.specimens.some((row) => typeof row[column.key] === "number");
  const asNumbers = own.reading === "as-is" && holdsNumbers ? "numbers" : own.reading;
  return {
    ...column,
    reading: holdsNumbers || column.notation?.kind === "numbers" ? asNumbers : "as-is",
    readingOfIds: undefined,
    notation: own.notation && own.notation.kind !== "unclear" ? own.notation : column.notation,
  };
}

interface Kept {
  priority: number;
  size: number;
  /** Its table, without records. */
  head: Table;
  record: Cells;
  pair?: NonNullable<Table["pairs"]>[number];
  picture?: Picture;
  lineBreaks: [Cell | undefined, string][];
}

/** Gives each record a random priority, and keeps those with the lowest, as many as fit the limits. */
class Reservoir {
  total = 0;
  private kept: Kept[] = [];
  private threshold = 1;
  private readonly random = seedrandom("drift");

  add(table: Table): void {
    const { file, columns, separator, isWorkbook, isSparse, types, hidden, pairs, originalLineBreaks } = table;
    // A string that was cut from a part of a file keeps that whole part in memory, unless it is copied.
    const head = structuredClone({ file, columns, separator, isWorkbook, isSparse, types, hidden });
    const shared = {
      head: { ...head, pictureColumn: table.pictureColumn, hidesPaths: table.hidesPaths, records: [], problems: [] },
    };
    const added = new Set<Kept>();
    for (const [at, record] of table.records.entries()) {
      const priority = this.random();
      if (priority >= this.threshold) continue;
      const lineBreaks = record.flatMap((cell): Kept["lineBreaks"] => {
        const original = originalLineBreaks?.get(cell);
        return original === undefined ? [] : [[cell, original]];
      });
      const picture = table.pictures?.[at];
      added.add({
        ...shared,
        picture,
        priority,
        size: sizeOf([record, pairs?.[at]]),
        record,
        pair: pairs?.[at],
        lineBreaks,
      });
    }
    this.total += table.records.length;
    this.kept = [...this.kept, ...added];
    this.trim();
    for (const each of this.kept)
      if (added.has(each)) Object.assign(each, structuredClone({ ...each, head: undefined }), shared);
  }

  /** The records that were kept, in the order of the input. */
  tables(): Table[] {
    return [...groupBy(this.kept, ({ head }) => head)].map(([head, kept]) => ({
      ...head,
      records: kept.map(({ record }) => record),
      pairs: kept[0].pair && kept.flatMap(({ pair }) => pair ?? []),
      pictures: kept.map(({ picture }) => picture),
      originalLineBreaks: new Map(kept.flatMap(({ lineBreaks }) => lineBreaks)),
    }));
  }

  private trim(): void {
    let size = 0;
    const firstOver = this.kept
      .toSorted((a, b) => a.priority - b.priority)
      .find((each, at) => {
        size += each.size;
        return at > 0 && (at >= MOST.inputRows || size > MOST.size);
      });
    this.threshold = firstOver?.priority ?? this.threshold;
    this.kept = this.kept.filter(({ priority }) => priority < this.threshold);
  }
}

/** Roughly the bytes that a value takes. */
function sizeOf(value: unknown): number {
  if (typeof value === "string") return 8 + value.length;
  return typeof value === "object" && value !== null ? sum(Object.values(value).map(sizeOf)) : 8;
}
