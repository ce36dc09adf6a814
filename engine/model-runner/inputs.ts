import type { Location } from "../core/location.ts";
import { InputError } from "../core/problem.ts";
import type { Row, Value } from "../core/row.ts";
import { isSparseRow } from "../core/row.ts";
import { didYouMean, foldName, quoted } from "../core/wording.ts";
import { typesOf } from "../data/candidates/settings.ts";
import { plainValue } from "../data/columns/plain-value.ts";
import { MAX_MISSING_KEYS } from "../data/columns/sparse.ts";
import { type ValueNotation, valueNotation } from "../data/notation/notation.ts";
import type { Pairing } from "../data/row-kinds/index.ts";
import { isStructured } from "../data/row-kinds/pair.ts";
import { asPair } from "../data/rows.ts";
import type { Column, Schema } from "../data/schema.ts";
import { contentColumns } from "../data/schema.ts";
import { findColumn, type Table } from "../data/table.ts";
import { pairInput } from "../end-model/features/pair-input.ts";
import { type Input, PICTURE } from "../end-model/learner.ts";
import type { EndModelName, EndModelSettings } from "../end-model/settings.ts";

/** A column that an end model learns from. The text has the key `text`, and the picture the key `PICTURE`. */
export interface InputColumn extends Pick<Column, "name" | "key" | "reading"> {
  /** Set on the text where the rows are pairs, so that the model reads it around the two entities. */
  pairing?: Pairing;
  /** The entity types of a pair's `a` and `b`. */
  types?: string[];
  /** Set where the pairs were found in documents that have a structure. */
  isStructured?: boolean;
  /** Missing for text, and in models that learned amounts and dates as their files spelled them. */
  notation?: ValueNotation;
  /** Set where the training rows held only one kind of value, which new rows must then hold too. */
  holds?: "numbers" | "lists";
  /** Set where no file has it, and it is measured on the row's picture. */
  isMeasure?: boolean;
  /** Its key in the rows at hand, if that is not the model's. */
  from?: string;
}

/** A model of version 1 didn't note what its text's column was called. */
export const UNNAMED_TEXT = "";

/** The keys of lflens.json that say what an end model reads. */
export interface InputSettings {
  endModel: EndModelSettings;
  fields: { bag?: string };
  candidates?: { pair?: string[]; entity?: string };
}

interface Project {
  config: InputSettings;
  locate(...key: PropertyKey[]): Location;
  dataset: { schema: Schema; pairing?: Pairing; heads?: Table[] };
}

export const isPicture = ({ key }: InputColumn): boolean => key === PICTURE;
export const needsPicture = (column: InputColumn): boolean => isPicture(column) || column.isMeasure === true;

/** The columns that a kind of model learns from. Only `embedding` reads pictures, and by default nothing beside them. */
export function columnsFor(model: EndModelName, project: Project): InputColumn[] {
  const { config, dataset, locate } = project;
  const picture = pictureColumn(dataset.schema);
  const { inputs } = config.endModel;
  const place = inputs?.findIndex((name) => columnNamed(picture, name)) ?? -1;
  const canRead = model === "auto" || model === "embedding";
  if (place >= 0 && !canRead)
    throw new InputError(
      `The ${model} model can't read pictures. Use the model "auto", or take the picture out of "endModel.inputs".`,
      locate("endModel", "inputs", place),
    );
  if (place >= 0) return [...picture, ...inputColumns(project)];
  return picture.length > 0 && canRead && !inputs ? picture : inputColumns(project);
}

function pictureColumn({ image }: Schema): InputColumn[] {
  return image ? [{ name: image.name, key: PICTURE, reading: "as-is", from: image.digest }] : [];
}

/**
 * The columns other than the picture. An end model never reads the id, the gold, the votes or the bag: new rows lack
 * them, or they give the answer away.
 */
export function inputColumns({ config, dataset: { schema, pairing, heads = [] }, locate }: Project): InputColumn[] {
  const text: InputColumn[] =
    schema.text === undefined
      ? []
      : [
          {
            name: schema.text,
            key: "text",
            reading: "as-is",
            pairing,
            isStructured: isStructured(heads) || undefined,
            types: config.candidates && typesOf(config.candidates),
          },
        ];
  const others = contentColumns(schema)
    .filter(({ name }) => foldName(name) !== foldName(config.fields.bag ?? ""))
    .map(({ name, key, reading, notation, ofPicture }) => ({
      name,
      key,
      reading,
      notation: valueNotation(notation),
      ...(ofPicture && { isMeasure: true }),
    }));
  const allowed = [...text, ...others];
  if (allowed.length === 0)
    throw new InputError(
      "The end model learns from the rows' text or columns, and these rows have only ids, votes and gold.",
      locate("corpus"),
    );
  if (!config.endModel.inputs) return text.length > 0 ? text : others;

  const chosen = config.endModel.inputs.flatMap((name, index) => {
    if (columnNamed(pictureColumn(schema), name)) return [];
    const column = columnNamed(allowed, name);
    if (column) return column;
    throw new InputError(
      `${quoted(name)} is no column that the end model may learn from. Ids, gold, votes and bags never are.${didYouMean(name, allowed.map(nameOf))}`,
      locate("endModel", "inputs", index),
    );
  });
  return [...new Set(chosen)];
}

/** The keys of the columns in each of `endModel.views`. */
export function viewKeys({ config, locate }: Project, columns: InputColumn[]): string[][] | undefined {
  return config.endModel.views?.map((names, view) =>
    names.map((name, index) => {
      const column = columnNamed(columns, name);
      if (column) return column.key;
      throw new InputError(
        `A view is made of the end model's inputs, and ${quoted(name)} is not one of them.${didYouMean(name, columns.map(nameOf)) || ' Name them all in "endModel.inputs".'}`,
        locate("endModel", "views", view, index),
      );
    }),
  );
}

const nameOf = ({ name }: InputColumn): string => name;

function columnNamed(columns: InputColumn[], name: string): InputColumn | undefined {
  return (
    columns[findColumn(columns.map(nameOf), name)] ??
    columns.find(({ key }) => key === "text" && foldName(name) === "text")
  );
}

const columnsByKey = new WeakMap<InputColumn[], Map<string, InputColumn>>();

/** Where there are many columns, a sparse row is read only in those that it has filled. */
function columnsIn(row: Row, columns: InputColumn[]): InputColumn[] {
  if (columns.length <= MAX_MISSING_KEYS || !isSparseRow(row)) return columns;
  const byKey = columnsByKey.get(columns) ?? new Map(columns.map((column) => [column.from ?? column.key, column]));
  columnsByKey.set(columns, byKey);
  const present = Object.keys(row).flatMap((key) => byKey.get(key) ?? []);
  return columns.length - present.length > MAX_MISSING_KEYS ? present : columns;
}

export function inputOf(row: Row, columns: InputColumn[]): Input {
  const input: Record<string, Value> = {};
  for (const column of columnsIn(row, columns)) {
    const { key, from = key, pairing } = column;
    if (pairing) Object.assign(input, pairInput(asPair(row)));
    else input[key] = key === "text" || key === PICTURE ? row[from] : plainValue(row[from] ?? null, column);
  }
  return input;
}
