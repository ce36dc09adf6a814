import type { Job } from "../../core/job.ts";
import { claimName } from "../../core/wording.ts";
import { ClassCells } from "../../data/class-cells.ts";
import type { Table } from "../../data/table.ts";
import { mapItemsOfRow } from "../../tasks/items.ts";
import type { ItemLabel } from "../../tasks/task.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { labelsFromVotes, overrulingGold } from "../labels.ts";
import type { LabelItems } from "../prediction/corpus-model.ts";
import { withCorpusModel } from "../prediction/corpus-model.ts";
import type { RunChoice } from "../runs/runs.ts";
import { dataWarnings, placesOfCanonicalLfs, requireEveryLf, type Snapshot } from "../snapshot.ts";
import { type AnyOutput, type Destination, outputTo } from "./destination.ts";
import { ownCells, ownColumns } from "./own-columns.ts";
import type { LabelledRows, Written } from "./write-labels.ts";
import { writeLabels } from "./write-labels.ts";

export interface LabelOptions extends RunChoice {
  /** Add the rows' own columns. */
  withColumns?: boolean;
  /** Use the saved end model where no LF votes. */
  fill?: boolean;
}

function prepareOutput(snapshot: Snapshot, out: Destination): AnyOutput {
  const output = outputTo(out, snapshot.root, snapshot.config, snapshot.codeFiles);
  requireEveryLf(snapshot);
  return output;
}

/** Some consecutive rows of the corpus, with their records where the export needs those. */
interface Batch {
  start: number;
  length: number;
  table?: Table;
}

function* batchesOf({ rows, corpusRowCount }: Dataset): Generator<Batch> {
  for (const { start, length } of rows.parts)
    if (start < corpusRowCount) yield { start, length: Math.min(length, corpusRowCount - start) };
}

async function* batchesWithTables({ corpusTables }: Dataset): AsyncGenerator<Batch> {
  let start = 0;
  for await (const table of corpusTables()) {
    yield { start, length: table.records.length, table };
    start += table.records.length;
  }
}

/** Writes each corpus row's label: from gold, else from the votes, else with `fill` from the saved end model. */
export async function exportLabels(
  snapshot: Snapshot,
  out: Destination,
  options: LabelOptions,
  job: Job,
): Promise<Written> {
  const { task, dataset } = snapshot;
  const output = prepareOutput(snapshot, out);
  const byVotes = labelsFromVotes(snapshot);
  const known = (item: number): ItemLabel => overrulingGold(snapshot, item) ?? byVotes(item);
  const own = options.withColumns ? ownColumns(dataset.heads, dataset.schema) : undefined;

  async function fillGaps({ start, length }: Batch, byModel: LabelItems): Promise<Map<number, ItemLabel>> {
    const gaps: number[] = [];
    for (let item = dataset.firstItemOf(start); item < dataset.firstItemOf(start + length); item++)
      if (known(item).source === null) gaps.push(item);
    // Progress within one batch of many would keep jumping back.
    const labels = await byModel(
      dataset.items.pick(gaps),
      length < dataset.corpusRowCount ? { signal: job.signal } : job,
    );
    return new Map(labels.map((label, at) => [gaps[at], label]));
  }
  async function* parts(byModel?: LabelItems): AsyncGenerator<LabelledRows> {
    for await (const batch of own ? batchesWithTables(dataset) : batchesOf(dataset)) {
      const { start, length, table } = batch;
      const filled = byModel && (await fillGaps(batch, byModel));
      yield {
        rows: dataset.rows.slice(start, start + length),
        labelsOf: (at) => mapItemsOfRow(dataset, start + at, (item) => filled?.get(item) ?? known(item)),
        extraOf: own && table && ownCells(table, own),
        fraction: start / dataset.corpusRowCount,
      };
    }
  }
  const write = (byModel?: LabelItems): Promise<Written> =>
    writeLabels(output, parts(byModel), { task, extra: own && [...own.keys()] }, job);
  const written = await (options.fill ? withCorpusModel(snapshot, options, job, write) : write());
  return { ...written, warnings: dataWarnings(snapshot) };
}

/** Writes the vote matrix: a line for each of the corpus's items, with a class index or -1 for each LF. */
export async function exportVotes(snapshot: Snapshot, out: Destination, job: Job): Promise<Written> {
  const { dataset, task, lfs, table } = snapshot;
  const output = prepareOutput(snapshot, out);
  const places = placesOfCanonicalLfs(snapshot);
  const names = lfs.map(({ name }) => name);
  let labelled = 0;
  const cellsOf = (item: number): unknown[] => {
    const { id } = dataset.items.at(item);
    const pattern = table.patterns[table.ofRow[item]];
    const votes = new Array<number>(lfs.length).fill(-1);
    for (const [vote, lf] of pattern.lfs.entries()) votes[places[lf]] = pattern.classes[vote];
    if (pattern.lfs.length > 0) labelled++;
    return output.format === "csv" ? [id, ...votes] : [id, votes];
  };
  await output.write(
    output.format === "csv" ? [claimName("id", new Set(names)), ...names] : ["id", "votes"],
    [{ count: dataset.corpusSize, cellsOf }],
    job,
  );

  const cells = new ClassCells(task.classes);
  const readsBack = [-1, ...task.classes.keys()].every((index) => cells.read(index) === index);
  const warning =
    'The file holds class indices. "voteColumns" would take some of them for class names, which here are numbers too.';
  return {
    file: output.file,
    rows: dataset.corpusSize,
    labelled,
    warnings: [...dataWarnings(snapshot), ...(readsBack ? [] : [warning])],
  };
}
