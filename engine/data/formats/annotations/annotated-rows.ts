// What the exports of annotation tools share: several annotations of one row become one label, or none.
import { NONE } from "../../../analysis/votes.ts";
import { groupBy } from "../../../core/grouping.ts";
import { type Problem, problem } from "../../../core/problem.ts";
import { counted, foldName } from "../../../core/wording.ts";
import { ClassCells } from "../../class-cells.ts";
import {
  type Cell,
  type Cells,
  fieldsOf,
  findColumn,
  linesAt,
  locateRecord,
  type ReadOptions,
  type Table,
} from "../../table.ts";

export interface AnnotationFormat {
  /** Whether the table is such an export. It may be given only the first rows of a file. */
  recognises(table: Table, options: ReadOptions): boolean;
  /** Gives a record for each annotated row, with its gold in the project's column and no other annotations. */
  read(table: Table, options: ReadOptions): Table;
}

/** Marks a row whose annotations name several classes, or both accept and reject one. */
export const DISPUTED = Symbol("disputed");
/** Marks a row whose annotations answer only some of the questions that a list of tags or spans would. */
export const INCOMPLETE = Symbol("incomplete");

/** A class, or a list of tags or spans. */
export type AgreedLabel = Cell | typeof DISPUTED | typeof INCOMPLETE;

/**
 * Gives a function that finds the class on which a row's annotations agree: the accepted one or, if none is accepted,
 * the only one that is not rejected.
 */
export function agreementReader({
  classes = [],
  classValues,
}: ReadOptions): (accepted: string[], rejected?: string[]) => AgreedLabel {
  const cells = new ClassCells(classes, classValues);
  const keyOf = (label: string): string | number => cells.read(label) ?? foldName(label);
  return (accepted, rejected = []) => {
    const [acceptedKeys, rejectedKeys] = [accepted, rejected].map(
      (labels) => new Set(labels.map(keyOf).filter((key) => key !== NONE)),
    );
    // An unknown label stays in the cell, so that the later error about it can name it.
    const unknown = classes.length > 0 && [...accepted, ...rejected].find((label) => cells.read(label) === undefined);
    if (unknown) return unknown;
    if (acceptedKeys.size > 0)
      return acceptedKeys.size > 1 || rejectedKeys.has([...acceptedKeys][0])
        ? DISPUTED
        : (accepted.find((label) => acceptedKeys.has(keyOf(label))) as string);
    return rejectedKeys.size > 0 && rejectedKeys.size === classes.length - 1
      ? (classes.find((_, at) => !rejectedKeys.has(at)) as string)
      : null;
  };
}

/** Groups the indexes of the records by their key, in the order of the file. */
export function groupRecords({ records }: Table, keyOf: (record: Cells) => string): number[][] {
  return [...groupBy(records.keys(), (at) => keyOf(records[at])).values()];
}

interface Annotated {
  /** The record of the export that each row is taken from. */
  origins: number[];
  /** The indexes of the export's columns that the rows keep. */
  kept: number[];
  /** The label columns to add, by name, each with a label for every row. */
  agreed: Map<string, AgreedLabel[]>;
}

export function tableOfAnnotated(table: Table, { origins, kept, agreed }: Annotated, options: ReadOptions): Table {
  const { records } = table;
  const own = kept.filter((at) => findColumn([...agreed.keys()], table.columns[at]) < 0);
  const columns = [...own.map((at) => table.columns[at]), ...agreed.keys()];
  // A project's other files may call the text something else.
  const { text } = fieldsOf(options);
  if (findColumn(columns, text) < 0 && columns.includes("text")) columns[columns.indexOf("text")] = text;

  const lists = [...agreed.values()];
  const report = (mark: AgreedLabel, fault: string, remedy: string): Problem[] => {
    const marked = options.classes ? origins.filter((_, row) => lists.some((list) => list[row] === mark)) : [];
    const message = `The annotations of ${counted(marked.length, "row")} ${fault}, so there is no gold for ${marked.length > 1 ? "them" : "it"}. ${remedy} them in the tool, or label them by hand.`;
    return marked.length > 0 ? [problem("unmatched-gold", message, locateRecord(table, marked[0]))] : [];
  };
  const [agreeOn, entries] =
    options.task === "spans" ? ["the spans", "spans"] : options.task ? ["the tags", "tags"] : ["one class"];
  const cellOf = (label: AgreedLabel): Cell => (typeof label === "symbol" ? null : label);
  return {
    ...table,
    columns,
    records: origins.map((origin, row) => [
      ...own.map((at) => records[origin][at]),
      ...lists.map((list) => cellOf(list[row])),
    ]),
    lineOf: linesAt(table, origins),
    ...(options.task === "spans" && { hidden: [...agreed.keys()] }),
    goldColumns: options.classes ? undefined : [...agreed.keys()],
    problems: [
      ...table.problems,
      ...report(DISPUTED, `don't agree on ${agreeOn}`, "Settle"),
      ...report(INCOMPLETE, `say yes or no to only some ${entries}`, "Complete"),
    ],
  };
}
