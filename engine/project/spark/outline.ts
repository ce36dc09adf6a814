import { NO_VOTES } from "../../analysis/votes.ts";
import type { Job } from "../../core/job.ts";
import { InputError, type Problem } from "../../core/problem.ts";
import type { Row, Value } from "../../core/row.ts";
import { quoted } from "../../core/wording.ts";
import type { GoldNumbers } from "../../data/class-cells.ts";
import { ClassCells, goldNumbersOf, requireClearNumbering } from "../../data/class-cells.ts";
import type { ColumnTally } from "../../data/columns/column-types.ts";
import type { Pairing } from "../../data/row-kinds/index.ts";
import { toRows } from "../../data/rows.ts";
import { allColumns, inferSchema, type Schema, talliesIn } from "../../data/schema.ts";
import { specimensOf } from "../../data/store/specimens.ts";
import { findColumn, type Table } from "../../data/table.ts";
import { joinVotes } from "../../sources/vote-columns/read.ts";
import { createTask } from "../../tasks/index.ts";
import { readLabels } from "../../tasks/label-cells.ts";
import type { Config } from "../config/schema.ts";
import { checkColumns } from "../dataset/check-columns.ts";
import { joinHeads } from "../dataset/join-scans.ts";
import { cutIntoPartitions, groupBySize } from "./partitions.ts";
import type { ColumnSurvey, Partition, PlacedPartition, Plan, SparkCluster, Survey } from "./protocol.ts";
import { bodiesOf, throwFirstError } from "./protocol.ts";

/** All that is known of the data before the LFs run. */
export interface Outline {
  schema: Schema;
  pairing?: Pairing;
  specimens: Row[];
  /** The corpus's files, without their records. */
  heads: Table[];
  /** The partitions of the corpus, and then those of `dev`. */
  partitions: PlacedPartition[];
  /** The names of the corpus's columns. */
  columns: string[];
  voteSources: string[];
  hasGold: boolean;
  problems: Problem[];
}

/** Has executors read every row once, since a column has one type in the whole corpus. */
export async function surveyFiles(files: Partition[], plan: Plan, cluster: SparkCluster, job: Job): Promise<Survey[]> {
  const tasks = groupBySize(await cutIntoPartitions(files, plan, cluster, job), plan.partitionBytes);
  const messages = await cluster.run("survey", plan, tasks, "Reading the rows");
  throwFirstError(messages);
  return bodiesOf(messages, "survey");
}

/** Infers the schema from the surveys, and makes the same checks as a local run does when it loads the data. */
export function outlineOf(surveys: Survey[], test: Table[], config: Config): Outline {
  const [corpus, dev] = [true, false].map((is) => surveys.filter(({ partition }) => partition.isInCorpus === is));
  const [corpusHeads, devHeads] = [corpus, dev].map((split) => joinHeads(split.map(({ head }) => head)));
  const talliesOf = (split: Survey[], name: string): ColumnTally[] =>
    split.flatMap((survey) => columnOf(survey, name)?.tally ?? []);
  const { schema, problems: ofColumns } = inferSchema(corpusHeads, config, {
    corpus: (name) => talliesOf(corpus, name),
    labelled: (name) => [...talliesOf(dev, name), ...talliesIn(test)(name)],
  });
  const problems = [...[...corpusHeads, ...devHeads, ...test].flatMap((head) => head.problems), ...ofColumns];
  checkColumns(config, schema, corpusHeads, [...devHeads, ...test]);

  const cells = new ClassCells(config.classes, config.classValues);
  const requireClear = (goldNumbers: GoldNumbers[]): void => requireClearNumbering(goldNumbers, schema.label, cells);
  for (const split of [corpus, dev]) requireClear(split.map(({ goldNumbers }) => goldNumbers));
  const testRows = toRows(test, schema);
  const task = createTask(config);
  if (!task.lists) requireClear(test.map((table) => goldNumbersOf(table, schema.label, cells)));
  if (test.length > 0 && readLabels(task, test, testRows, () => schema.label).every((label) => label < 0))
    throw new InputError(`No test row has a gold label in column ${quoted(schema.label)}.`, { file: test[0].file });
  return {
    schema,
    pairing: surveys[0].pairing,
    problems,
    voteSources: voteSourcesOf(surveys, config),
    specimens: specimensFor(schema, surveys),
    heads: corpusHeads,
    partitions: placed(surveys, [...corpusHeads, ...devHeads]),
    columns: allColumns(corpusHeads),
    hasGold: surveys.some(({ hasGold }) => hasGold),
  };
}

/** Joins the vote columns as a local run does, but without their votes. That checks that their shapes agree. */
function voteSourcesOf(surveys: Survey[], { voteColumns }: Config): string[] {
  const parts = surveys.map(({ votes }) => ({
    gold: new Int32Array(),
    votes: votes.map((each) =>
      each ? { location: each.location, lfs: each.names.map((name) => ({ name, votes: NO_VOTES })) } : undefined,
    ),
  }));
  return joinVotes(parts, voteColumns).map(({ name }) => name);
}

function columnOf({ columns, head }: Survey, name: string): ColumnSurvey | undefined {
  const spelled = head.columns[findColumn(head.columns, name)];
  return columns.find((column) => column.name === spelled);
}

function specimensFor({ columns }: Schema, surveys: Survey[]): Row[] {
  const valuesOf = columns.map(({ name, reading }): Value[] =>
    surveys.flatMap((survey) => {
      const { values = {} } = columnOf(survey, name) ?? {};
      return values[reading] ?? values["as-is"] ?? [null];
    }),
  );
  const length = valuesOf.reduce((max, values) => Math.max(max, values.length), 1);
  const cellsAt = (at: number): [string, Value][] =>
    columns.map(({ key }, column) => [key, valuesOf[column][at % valuesOf[column].length]]);
  return specimensOf(
    Array.from({ length }, (_, at) => ({ id: "id", text: "text", ...Object.fromEntries(cellsAt(at)) })),
  );
}

/** Numbers the rows of each partition. A partition may have given several surveys, or none if it has no rows. */
function placed(surveys: Survey[], heads: Table[]): PlacedPartition[] {
  const columnsOf = new Map(heads.map(({ file, columns }) => [file, columns]));
  const partitions = new Map<string, PlacedPartition>();
  let firstRow = 0;
  for (const { partition, head, rows } of surveys) {
    const key = JSON.stringify(partition);
    if (!partitions.has(key)) partitions.set(key, { ...partition, firstRow, columns: columnsOf.get(head.file) ?? [] });
    firstRow += rows;
  }
  return [...partitions.values()];
}
