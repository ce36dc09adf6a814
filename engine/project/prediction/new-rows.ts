import type { Job } from "../../core/job.ts";
import { describeProblem, InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { foldName, quoted } from "../../core/wording.ts";
import { blankRow, filledIndexes, MAX_MISSING_KEYS } from "../../data/columns/sparse.ts";
import { type Pictures, withPictures } from "../../data/pictures/with-pictures.ts";
import type { Pairing } from "../../data/row-kinds/index.ts";
import { toRows } from "../../data/rows.ts";
import { type ColumnSettings, inferSchema, requireColumn, type Schema } from "../../data/schema.ts";
import { findColumn, type Table } from "../../data/table.ts";
import { type InputColumn, isPicture, needsPicture, UNNAMED_TEXT } from "../../model-runner/inputs.ts";
import { relativePath } from "../../storage/files.ts";
import { folderOfTable } from "../dataset/pictures.ts";
import { loadRowMaker, type RowMaker } from "../dataset/row-maker.ts";
import { DOCUMENT_COLUMN, withDocuments } from "./documents.ts";
import { partsOf } from "./input-files.ts";
import {
  findLearned,
  LEARNED_FROM,
  notationsAsLearned,
  requireEachCell,
  requireKinds,
  requirePairing,
  skippedCellWarnings,
} from "./learned-columns.ts";
import type { ModelFiles } from "./sources.ts";

/** `fraction` is the share of the input that has been read, where that is known. */
type Part = Table & { fraction?: number };
type Parts = AsyncIterable<Part> | Iterable<Part>;

export interface NewRows {
  table: Part;
  schema: Schema;
  rows: Row[];
  /** The columns that the model reads, with their keys in these rows. */
  columns: InputColumn[];
  /** The rows' pictures, where the model reads them. `pictureDigestOf` gives a row's key. */
  pictures?: Pictures;
}

/** Reads new rows as a saved model needs them, a part at a time. */
export class NewRowReader {
  static async open(model: ModelFiles): Promise<NewRowReader> {
    const { root, inputs, classes, settings } = model;
    const learned = inputs.find(({ key }) => key === "text")?.pairing;
    const pairing = learned === "spans" ? learned : settings.candidates?.within;
    requirePairing(model, settings, pairing);
    // Only a project's own filter may be code. An exported model runs none.
    const { python, timeout, memory } = model.config ?? {};
    const host = { root, trusted: model.config !== undefined };
    const maker = await loadRowMaker(host, { ...settings, classes, python, timeout, memory }, pairing);
    return new NewRowReader(model, pairing, maker);
  }

  private readonly learnedText?: InputColumn;
  /** The model's other columns, apart from those that come from the picture. */
  private readonly learnedNames: string[];
  /** The column of pictures, where the model reads them. */
  private readonly image?: string;

  private constructor(
    private readonly model: ModelFiles,
    private readonly pairing: Pairing | undefined,
    private readonly maker: RowMaker,
  ) {
    this.learnedText = model.inputs.find(({ key }) => key === "text");
    this.learnedNames = model.inputs
      .filter((column) => column !== this.learnedText && !needsPicture(column))
      .map(({ name }) => name);
    if (model.inputs.some(needsPicture))
      this.image = model.inputs.find(isPicture)?.name ?? model.settings.fields.image ?? "image";
  }

  /** Reads a file, a folder or a glob. */
  readFile(input: string, warnings: Set<string>, job: Job): AsyncGenerator<NewRows> {
    const { config, root, settings } = this.model;
    const base = config ? root : process.cwd();
    return this.readParts(partsOf(input, base, settings), relativePath(base, input), warnings, job, base);
  }

  /**
   * A file may spell its numbers and dates in another way than the corpus did, and its cells show which. `base` is the
   * folder that the tables' files are named from. Without it, no picture is read from a path.
   */
  async *readParts(
    parts: Parts,
    file: string,
    warnings: Set<string>,
    job: Job,
    base?: string,
  ): AsyncGenerator<NewRows> {
    const { inputs } = this.model;
    let last: Table | undefined;
    let hasRows = false;
    // JSON leaves out the keys of empty cells, so a later part may have a column that this one lacks.
    const unseen = new Set(this.learnedNames);
    for await (const { table, reading, pictures } of this.tablesOf(parts, unseen, warnings, job, base)) {
      last = table;
      if (table.records.length === 0) continue;
      hasRows = true;
      const schema = schemaOfFile(table, reading, inputs, file);
      const [rows, columns] = [toRows([table], schema), findLearned(inputs, schema).map(fromText)];
      requireKinds(columns, rows, file);
      for (const warning of skippedCellWarnings(columns, rows, table.file)) warnings.add(warning);
      if (!this.pairing && !table.structures && rows[0].id === file && rows[0].text.trim().includes("\n"))
        warnings.add(
          'A plain text file is one row. For a row on each line, make it a .tsv file whose first line is "text".',
        );
      yield { table, schema, rows, columns, pictures };
    }
    if (!last) throw new InputError("The file is empty: it has no rows of data.", { file });
    for (const name of unseen) requireColumn(last, name, LEARNED_FROM);
    if (!hasRows) warnings.add(this.maker.whyNone(file).message);
  }

  /**
   * A program's rows come in batches of any size, so each cell is read alone, as the model's own rows spelled theirs.
   * One that can't be read so is refused. Paths of pictures start from `folder`, and without one they are refused.
   */
  async *readRecords(parts: Parts, warnings: Set<string>, job: Job, folder?: string): AsyncGenerator<NewRows> {
    const { inputs } = this.model;
    // Of very many columns, each row has only a few.
    const isWide = inputs.length > MAX_MISSING_KEYS;
    const unseen = new Set(this.learnedNames);
    let last: Table | undefined;
    for await (const { table, reading, pictures } of this.tablesOf(parts, unseen, warnings, job, folder)) {
      last = table;
      // Rows that have none of the columns are refused before any gets an answer.
      if (!this.learnedText && unseen.size === inputs.length) requireColumn(table, inputs[0].name, LEARNED_FROM);
      if (table.records.length === 0) continue;
      const { schema } = inferSchema([table], { ...reading, notation: undefined }, { corpus: () => [] });
      const [rows, columns] = [toRows([table], schema), findLearned(inputs, schema).map(fromText)];
      requireEachCell(columns, rows, table);
      requireEachPicture(table);
      yield { table, schema, rows: isWide ? withOwnCellsOnly(rows, table, schema) : rows, columns, pictures };
    }
    if (last && !isWide)
      for (const name of unseen) requireColumn(last, name, `${LEARNED_FROM} (give null where it is empty)`);
  }

  /** Gives tables with a record for each row, and takes the columns that they have out of `unseen`. */
  private async *tablesOf(
    parts: Parts,
    unseen: Set<string>,
    warnings: Set<string>,
    { signal }: Job,
    base?: string,
  ): AsyncGenerator<{ table: Part; reading: ColumnSettings; pictures?: Pictures }> {
    const { fields, notation } = this.model.settings;
    let hasText = false;
    const takesDocuments = this.learnedText && findColumn(this.learnedNames, DOCUMENT_COLUMN) < 0;
    for await (const given of takesDocuments ? withDocuments(parts, this.model.settings) : parts) {
      for (const each of given.problems) warnings.add(describeProblem(each));
      if (given.records.length === 0) continue;
      const ownText = this.learnedText && this.learnedText.name !== UNNAMED_TEXT ? this.learnedText.name : fields.text;
      const found = this.eitherColumn(given, ownText, "text");
      const text = found ?? (this.learnedText && (ownText ?? "text"));
      // Where the parts are cut must not matter: rows without a text, after others with one, have an empty text.
      if (!found && text && hasText && !given.separator) given.columns.push(text);
      if (text) this.requireInHeader(given, text);
      hasText ||= found !== undefined;
      const id = this.eitherColumn(given, fields.id, "id");
      const made = { ...given, ...(await this.maker.make([given], { signal }, { text, id }))[0] };
      const { table, pictures } = await this.withPictures(made, base, warnings, { signal });
      for (const name of unseen) {
        this.requireInHeader(table, name);
        if (table.separator) requireColumn(table, name, LEARNED_FROM);
        if (findColumn(table.columns, name) >= 0) unseen.delete(name);
      }
      yield { table, reading: { fields: { ...fields, id, text }, voteColumns: [], notation }, pictures };
    }
  }

  /** The usual advice is a change to lflens.json, which an exported model doesn't have. */
  private requireInHeader(table: Table, name: string): void {
    if (this.model.config || !table.headerLine) return;
    requireColumn(table, name, LEARNED_FROM, `Name a column ${quoted(name)} in the file's header.`);
  }

  private async withPictures(
    part: Part,
    base: string | undefined,
    warnings: Set<string>,
    job: Job,
  ): Promise<{ table: Part; pictures?: Pictures }> {
    if (this.image === undefined) return { table: part };
    const column = this.eitherColumn(part, this.image, "image") ?? this.image;
    const folderOf = (table: Table): string | undefined => base && folderOfTable(base, table);
    const { tables, pictures } = await withPictures([part], { column, folderOf }, job);
    for (const each of tables[0].problems) warnings.add(describeProblem(each));
    return { table: tables[0], pictures };
  }

  /**
   * New rows may call their id and text as the project does, or plainly "id" and "text". Gives the name that the table
   * has. Where its rows use both, the first is filled from the second.
   */
  private eitherColumn({ columns, records }: Table, own: string | undefined, plain: string): string | undefined {
    if (this.learnedNames.some((name) => foldName(name) === plain)) return own;
    const [ownAt, plainAt] = [own === undefined ? -1 : findColumn(columns, own), findColumn(columns, plain)];
    if (ownAt < 0) return plainAt < 0 ? undefined : plain;
    if (plainAt >= 0) for (const record of records) if (record[ownAt] === undefined) record[ownAt] = record[plainAt];
    return own;
  }
}

/** A program is told of a picture that can't be read, since it would take an answer without a label for a result. */
function requireEachPicture({ problems }: Table): void {
  const unreadable = problems.find(({ code }) => code === "unreadable-picture");
  if (unreadable) throw new InputError(unreadable.message, unreadable.location);
}

/** Makes every row sparse. Otherwise the other rows of its table would decide whether a row is. */
function withOwnCellsOnly(rows: Row[], { columns, records }: Table, schema: Schema): Row[] {
  const keyOf = new Map(schema.columns.map(({ name, key }) => [name, key]));
  const ofPicture = schema.columns.flatMap((column) => (column.ofPicture ? column.key : []));
  const blank = blankRow(["id", "text"]);
  return rows.map((row, at) => {
    const keys = [...filledIndexes(records[at]).flatMap((place) => keyOf.get(columns[place]) ?? []), ...ofPicture];
    const cells = ["id", "text", ...(schema.hasPairs ? ["a", "b"] : []), ...keys].map((key) => [key, row[key]]);
    return Object.assign(Object.create(blank), Object.fromEntries(cells));
  });
}

function fromText(column: InputColumn): InputColumn {
  return column.key === "text" ? { ...column, from: "text" } : column;
}

function schemaOfFile(table: Table, settings: ColumnSettings, inputs: InputColumn[], file: string): Schema {
  const first = inferSchema([table], settings).schema;
  const learned = notationsAsLearned(inputs, first);
  const { schema } =
    Object.keys(learned).length === 0
      ? { schema: first }
      : inferSchema([table], { ...settings, notation: { ...settings.notation, ...learned } });
  for (const { name, notation } of schema.columns)
    if (notation?.kind === "unclear" && inputs.some((each) => each.notation && foldName(each.name) === foldName(name)))
      throw new InputError(notation.message, { file });
  return schema;
}
