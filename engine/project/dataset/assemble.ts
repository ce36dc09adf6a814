// Makes a dataset of tables that have been read.

import { Lists, type PackedLists } from "../../analysis/lists/lists.ts";
import { sum } from "../../analysis/math/arithmetic.ts";
import { NONE } from "../../analysis/votes.ts";
import { joinArrays } from "../../core/arrays.ts";
import type { Job } from "../../core/job.ts";
import type { Location } from "../../core/location.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { quoted } from "../../core/wording.ts";
import { type BagNamer, readBags } from "../../data/bags.ts";
import { DEFAULT_SPAN_COLUMNS } from "../../data/candidates/spans.ts";
import type { GoldNumbers } from "../../data/class-cells.ts";
import { ClassCells, goldNumbersOf, requireClearNumbering } from "../../data/class-cells.ts";
import { withoutEmpty } from "../../data/files/read-many.ts";
import { rowKindOf } from "../../data/row-kinds/index.ts";
import { isStructured } from "../../data/row-kinds/pair.ts";
import { toRows } from "../../data/rows.ts";
import { inferSchema, type Schema, talliesIn } from "../../data/schema.ts";
import { type RowStore, RowsInMemory } from "../../data/store/row-store.ts";
import { headOf, locateRecord, type Table } from "../../data/table.ts";
import { joinVotes } from "../../sources/vote-columns/read.ts";
import { createTask } from "../../tasks/index.ts";
import { readLabels } from "../../tasks/label-cells.ts";
import type { Task } from "../../tasks/task.ts";
import type { Config } from "../config/schema.ts";
import type { FilterHost } from "./candidate-filter.ts";
import { checkColumns } from "./check-columns.ts";
import type { Dataset, ScannedCorpus, TestSet } from "./dataset.ts";
import { bagLabeller, bagNamerOf, poolingOfLabels, testBags, trainsOnBags } from "./grouping.ts";
import { type PictureOptions, readPictures } from "./pictures.ts";
import type { RowMaker } from "./row-maker.ts";
import { loadRowMaker, pairingOf } from "./row-maker.ts";
import { renumbered, scanPlanOf, scanTables } from "./scan.ts";
import { findSharedIds } from "./shared-ids.ts";
import { findTestDuplicates, warnOfLostOrigins } from "./test-duplicates.ts";

/** All of a dataset that is plain data, and so can be cached. */
export type DatasetFacts = Omit<Dataset, "rows" | "lists" | "rowKind" | "corpusTables" | "test" | "pictures"> & {
  lists: PackedLists;
  test?: Pick<TestSet, "gold" | "bags" | "missedFacts" | "withoutGold"> & { rows: Row[] };
};

/** On fewer rows, running the LFs is quicker than finding their votes in the cache. */
const LEAST_CACHED_ROWS = 20_000;

interface TableOptions extends PictureOptions {
  digestOfAll?(): Promise<string>;
  filterHost?: FilterHost;
}

/** Makes a dataset in memory from the tables of the corpus, `dev` and `test`. */
export async function datasetOfTables(
  root: string,
  config: Config,
  read: Table[][],
  job: Job,
  { digestOfAll, filterHost, ...options }: TableOptions = {},
): Promise<Dataset> {
  const pairing = pairingOf(config, read[0][0]);
  const bagNamer = bagNamerOf(config, pairing);
  const maker = await loadRowMaker(filterHost ?? { root, trusted: false }, config, pairing);
  const made = await makeRows(read, maker, job);
  const { splits, pictures } = await readPictures(root, config, made, job, options);
  const [corpus, dev, test] = splits;
  const { schema, problems } = inferSchema(corpus, config, { labelled: talliesIn([...dev, ...test]) });
  checkColumns(config, schema, corpus, [...dev, ...test]);
  problems.push(...(maker.problems?.() ?? []));

  const plan = scanPlanOf(config, schema, test);
  const ofCorpus = scanTables(corpus, plan);
  const ofDev = scanTables(dev, plan, ofCorpus.rows.length);
  const all = ofCorpus.rows.concat(ofDev.rows);
  // Hashing all pictures would take longer than running the LFs, and a filter may read more than the data files.
  const cachesVotes = all.length >= LEAST_CACHED_ROWS && !pictures && !config.candidates?.filter;
  const rows = new RowsInMemory(all, cachesVotes ? await digestOfAll?.() : undefined);
  const scanned = { schema, problems, rows, heads: ofCorpus.scan.heads, corpus: [ofCorpus.scan], dev: [ofDev.scan] };
  const hasGold = [ofCorpus, ofDev].some(({ scan }) => scan.gold.some((label) => label !== NONE));
  const bags =
    bagNamer && trainsOnBags(config, isStructured(corpus), hasGold)
      ? [...readBags(corpus, bagNamer), ...readBags(dev, bagNamer, ofCorpus.rows.length)]
      : undefined;
  const corpusTables = (): Table[] => corpus;
  const facts = await gatherFacts(config, scanned, { dev, test, corpusTables, bagNamer, bags }, job);
  return { ...datasetOf(config, { ...facts, pairing }, rows, corpusTables), pictures };
}

export function datasetOf(
  config: Config,
  { test, lists, ...facts }: DatasetFacts,
  rows: RowStore,
  corpusTables: Dataset["corpusTables"],
): Dataset {
  return {
    ...facts,
    rows,
    lists: new Lists(lists),
    corpusTables,
    rowKind: rowKindOf(
      facts.schema,
      facts.heads,
      facts.pairing === "spans" ? config.fields.spans || DEFAULT_SPAN_COLUMNS : undefined,
    ),
    test: test && { ...test, rows: new RowsInMemory(test.rows) },
  };
}

interface Beside extends Pick<Dataset, "corpusTables" | "bags"> {
  dev: Table[];
  test: Table[];
  bagNamer?: BagNamer;
}

/** Joins the scans of a corpus's parts, and makes the checks that need all of it. */
export async function gatherFacts(
  config: Config,
  { schema, heads, problems, rows, corpus, dev: ofDev }: ScannedCorpus,
  { dev, test, corpusTables, bagNamer, bags }: Beside,
  job: Job,
): Promise<DatasetFacts> {
  checkColumns(config, schema, heads, [...dev, ...test]);
  const cells = new ClassCells(config.classes, config.classValues);
  const requireClear = (goldNumbers: GoldNumbers[]): void => requireClearNumbering(goldNumbers, schema.label, cells);
  for (const scans of [corpus, ofDev]) requireClear(scans.flatMap(({ goldNumbers }) => goldNumbers));
  const lists = new Lists();
  const task = createTask(config, lists);
  const scans = [...corpus, ...ofDev].map((scan) => renumbered(scan, lists));
  const corpusSize = sum(corpus.map(({ gold }) => gold.length));
  const idKeys = joinArrays(
    Float64Array,
    scans.map((scan) => scan.idKeys),
  );
  const sharedIds = await findSharedIds(rows, idKeys.subarray(0, corpusSize), schema, (row) =>
    locateRow(corpusTables(), row),
  );

  const testRows = toRows(test, schema);
  if (!task.lists) requireClear(test.map((table) => goldNumbersOf(table, schema.label, cells)));
  const testSet = test.length > 0 ? testSetOf(config, task, schema, test, testRows, bagNamer) : undefined;
  const duplicates = new Set(
    testSet && (await findTestDuplicates(config, schema, rows, { tables: test, rows: testRows }, job)),
  );
  const labelledHeads = [...dev, ...test].map(headOf);
  return {
    ...{ schema, heads, labelledHeads, corpusSize, idKeys, bags },
    lists: lists.pack(),
    gold: joinArrays(
      Int32Array,
      scans.map((scan) => scan.gold),
    ),
    alsoInTest: bags ? new Set(bags.filter((bag) => bag.some((item) => duplicates.has(item))).flat()) : duplicates,
    ambiguousIds: sharedIds.ambiguous,
    columnVotes: joinVotes(scans, config.voteColumns),
    test: testSet && {
      ...testSet,
      missedFacts: sum(test.map(({ missedFacts = 0 }) => missedFacts)),
      withoutGold: testRows.length - testSet.rows.length,
    },
    problems: [
      ...[...heads, ...labelledHeads].flatMap((head) => head.problems),
      ...problems,
      ...sharedIds.problems,
      ...warnOfLostOrigins(test, schema, idKeys),
    ],
  };
}

/** Keeps the test rows that have gold, or whose bag has. */
function testSetOf(
  config: Config,
  task: Task,
  schema: Schema,
  tables: Table[],
  rows: Row[],
  bagNamer?: BagNamer,
): DatasetFacts["test"] {
  const gold = [...readLabels(task, tables, rows, () => schema.label)];
  if (gold.every((label) => label === NONE))
    throw new InputError(`No test row has a gold label in column ${quoted(schema.label)}.`, { file: tables[0].file });
  if (bagNamer)
    return testBags(readBags(tables, bagNamer), rows, gold, bagLabeller(poolingOfLabels(config), task.positive));
  return { rows: rows.filter((_, row) => gold[row] !== NONE), gold: gold.filter((label) => label !== NONE) };
}

export async function makeRows(read: Table[][], maker: RowMaker, job: Job): Promise<Table[][]> {
  const all: Table[][] = [];
  for (const tables of read) {
    all.push(withoutEmpty(await maker.make(tables, job)));
    if (tables.length > 0 && all.at(-1)?.length === 0) throw maker.whyNone(tables[0].file);
  }
  return all;
}

async function locateRow(tables: ReturnType<Dataset["corpusTables"]>, row: number): Promise<Location | undefined> {
  let left = row;
  for await (const table of tables) {
    if (left < table.records.length) return locateRecord(table, left);
    left -= table.records.length;
  }
  return undefined;
}
