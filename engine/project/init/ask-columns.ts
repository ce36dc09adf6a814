// Guesses which columns are the id, the text and the gold, and words the questions about them.

import { foldName } from "../../core/wording.ts";
import { findColumn } from "../../data/table.ts";
import { areNumbers, type ColumnProfile } from "./profile.ts";
import type { Answers, Question } from "./question.ts";

export interface Columns {
  rows: number;
  columns: ColumnProfile[];
  id?: string;
  /** The columns that may hold the gold, where the file is an annotation tool's export and says so. */
  goldColumns: string[];
}

const USUAL_NAMES = {
  text: /^(text|content|body|message|comment|review|sentence|tweet|question|description)s?$|[ _-]text$/,
  label: /^(label|class|gold|target|category|sentiment|relation|y)$|[ _-]label$/,
  id: /^id$|[ _-]id$/,
};
const NAME_OF_TAGS = /(?:^|[ _-])(?:labels|tags?|classes|targets|categories|genres?|topics?)$/;
const NAME_OF_PREDICTIONS = /pred|weak|noisy|model/;
const MOST_UNNAMED_CLASSES = 10;
/** A column with more distinct cells than this holds texts and not categories, however many rows share them. */
const LEAST_TEXTS = 50;

export function columnNamed({ columns }: Pick<Columns, "columns">, name: string): ColumnProfile | undefined {
  const names = columns.map((column) => column.name);
  return columns[findColumn(names, name)];
}

/** Returns the columns with a usual name for the role. If one has the role's very name, the others are left out. */
export function columnsNamedLike(role: keyof typeof USUAL_NAMES, columns: ColumnProfile[]): ColumnProfile[] {
  const exact = columns.filter(({ name }) => foldName(name) === role);
  return exact.length > 0 ? exact : columns.filter(({ name }) => USUAL_NAMES[role].test(foldName(name)));
}

export function mayBePredictions(name: string): boolean {
  return NAME_OF_PREDICTIONS.test(foldName(name));
}

/** Whether the column has a name that gold would have, and cells that seem to list tags. */
function isNamedForTags({ name, tags }: ColumnProfile, task: Answers["task"]): boolean {
  const mayList =
    task === "multi-label" || (task === undefined && tags !== undefined && tags.likelihood !== "unlikely");
  return mayList && (NAME_OF_TAGS.test(foldName(name)) || USUAL_NAMES.label.test(foldName(name)));
}

export function idColumn(columns: ColumnProfile[], rows: number): string | undefined {
  return columnsNamedLike("id", columns).find(
    ({ name, distinct }) => foldName(name) === "id" || distinct >= 0.95 * rows,
  )?.name;
}

/** The end model learns from the text alone, so a table must not be given one that is only a price or a name. */
export function askForText(data: Columns, { label, task, image }: Answers): Question {
  const { columns, rows, id } = data;
  const gold = typeof label === "string" ? [columnNamed(data, label)] : columnsNamedLike("label", columns);
  const others = columns.filter(
    (column) =>
      column.name !== id &&
      column.filled > 0 &&
      !gold.includes(column) &&
      !column.holdsSpans &&
      !isNamedForTags(column, task),
  );
  const wordy = others
    .filter(({ name, words, isPrice }) => words >= 0.5 && (!isPrice || USUAL_NAMES.text.test(foldName(name))))
    .sort((a, b) => b.words * b.distinct - a.words * a.distinct);
  const varied = wordy.filter(({ distinct, filled }) => distinct > Math.min(filled / 2, LEAST_TEXTS));
  const filled = varied.filter((column) => column.filled > rows / 2);
  const named = columns.find(({ name }) => foldName(name) === "text");
  const sure =
    named ??
    columnsNamedLike("text", filled)[0] ??
    filled.find(({ isProse }) => isProse) ??
    (others.length === 1 && !image ? wordy[0] : undefined);
  // Beside other columns, titles may be what is classified, or one more fact about the row.
  const likely = sure ?? columnsNamedLike("text", wordy)[0] ?? varied.find(({ words }) => words >= 2);
  const none = named ? [] : ["No text: LFs look at the other columns"];
  return {
    key: "text",
    wording: "which column is the text?",
    hint: image
      ? "LFs can read a caption or a report as the text. The end model learns from the picture."
      : "With a text, the end model learns from it alone. Without one, it learns from all columns.",
    choices: choicesOf("text", columns, likely, none),
    needsAnswer: likely !== sure && !image,
  };
}

export function askForGold(data: Columns, { text, classes, task }: Answers): Question {
  const { columns, rows, id, goldColumns } = data;
  const others = columns.filter((column) => column.name !== id && column !== columnNamed(data, text ?? ""));
  const possible = others.filter(
    (column) => column.values || (column.tags && (isNamedForTags(column, task) || goldColumns.includes(column.name))),
  );
  const likely = possible.filter(({ name, values = [] }) => !mayBePredictions(name) && !haveFractions(values));
  const annotated = possible.filter(({ name }) => goldColumns.includes(name));
  const ofTags = likely.filter((column) => isNamedForTags(column, task));
  const named = [annotated, columnsNamedLike("label", likely), ofTags].find(({ length }) => length > 0) ?? [];

  // Wrong gold overrides every vote, so a column with no telling name must be the only possible one.
  const filled = others.filter((column) => column.filled > rows / 2);
  const [only] = filled.length === 1 && likely.includes(filled[0]) ? filled : [];
  const unnamed = only && only.distinct <= Math.min(MOST_UNNAMED_CLASSES, rows / 2) ? only : undefined;
  const names = new Set(classes?.map(foldName));
  const fits = !classes || unnamed?.values?.every((value) => names.has(foldName(value)));
  const hasUnusable = others.some(({ name, filled, values }) => foldName(name) === "label" && filled > 0 && !values);
  return {
    key: "label",
    wording: "which column has true labels, if any?",
    choices: choicesOf("label", possible, named[0] ?? unnamed, ["None: the rows are unlabelled"]),
    needsAnswer: named.length > 1 || (named.length === 0 && (hasUnusable || (unnamed !== undefined && !fits))),
  };
}

function haveFractions(values: string[]): boolean {
  return areNumbers(values) && !values.map(Number).every(Number.isInteger);
}

function choicesOf(
  key: "text" | "label",
  columns: ColumnProfile[],
  first: ColumnProfile | undefined,
  none: string[],
): Question["choices"] {
  const choices = [
    ...columns.map(({ name, tags, values = tags?.values, example }) => ({
      answer: { [key]: name },
      label: name,
      detail: (key === "label" && values?.slice(0, 10).join(", ").slice(0, 100)) || example,
    })),
    ...none.map((label) => ({ answer: { [key]: null }, label })),
  ];
  const isFirst = ({ answer }: (typeof choices)[number]): number => Number(answer[key] === (first?.name ?? null));
  return choices.sort((a, b) => isFirst(b) - isFirst(a));
}
