import type { Job } from "../../core/job.ts";
import { claimName } from "../../core/wording.ts";
import { cellText } from "../../data/cells.ts";
import { ClassCells } from "../../data/class-cells.ts";
import type { Cell, Table } from "../../data/table.ts";
import type { RowLabel } from "../../tasks/task.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { labelsFromVotes, overrulingGold } from "../labels.ts";
import type { LabelRows } from "../prediction/corpus-model.ts";
import { withCorpusModel } from "../prediction/corpus-model.ts";
import type { RunChoice } from "../runs/runs.ts";
import { dataWarnings, placesOfCanonicalLfs, requireEveryLf, requireNoBrokenLf, type Snapshot } from "../snapshot.ts";
import { type Destination, labelOutputTo, outputTo } from "./destination.ts";
import { ownCells, ownColumns } from "./own-columns.ts";
import type { SpanFormatName } from "./span-files/index.ts";
import type { LabelledRows, Written } from "./write-labels.ts";
import { writeLabels } from "./write-labels.ts";

export interface LabelOptions extends RunChoice {
  /** Add the rows' own columns. */
  withColumns?: boolean;
  /** Use the saved end model where no LF votes. */
  fill?: boolean;
  /** For spans: another tool's format, where the file's name doesn't tell it. */
  format?: SpanFormatName;
}

/** Some consecutive rows of the corpus, with their records where the export needs those. */
interface Batch {
  start: number;
  length: number;
  table?: Table;
}

function* batchesOf({ rows, corpusSize }: Dataset): Generator<Batch> {
  for (const { start, length } of rows.parts)
    if (start < corpusSize) yield { start, length: Math.min(length, corpusSize - start) };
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
  const wanted = { format: options.format, hasSpans: task.labelKey === "spans" };
  const output = labelOutputTo(out, wanted, snapshot.root, snapshot.config, snapshot.codeFiles);
  if (options.fill) requireNoBrokenLf(snapshot);
  else requireEveryLf(snapshot);
  const byVotes = labelsFromVotes(snapshot);
  const known = (row: number): RowLabel => overrulingGold(snapshot, row) ?? byVotes(row);
  const isGap = (row: number): boolean => {
    const { label, source } = known(row);
    const votes = snapshot.table.patterns[snapshot.table.ofRow[row]].classes;
    return source === null || (label === null && votes.every((vote) => vote >= task.logic.plainBelow));
  };
  const own = options.withColumns ? ownColumns(dataset.heads, dataset.schema) : undefined;
  const isTokenised = dataset.heads.every((head) => head.isTokenised);

  async function fillGaps({ start, length }: Batch, byModel: LabelRows): Promise<Map<number, RowLabel>> {
    const gaps: number[] = [];
    for (let row = start; row < start + length; row++) if (isGap(row)) gaps.push(row);
    // Progress within one batch of many would keep jumping back.
    const labels = await byModel(dataset.rows.pick(gaps), length < dataset.corpusSize ? { signal: job.signal } : job);
    return new Map(labels.map((label, at) => [gaps[at], label]));
  }
  async function* parts(byModel?: LabelRows): AsyncGenerator<LabelledRows> {
    for await (const batch of own ? batchesWithTables(dataset) : batchesOf(dataset)) {
      const { start, length, table } = batch;
      const filled = byModel && (await fillGaps(batch, byModel));
      yield {
        rows: dataset.rows.slice(start, start + length),
        labelOf: (at) => filled?.get(start + at) ?? known(start + at),
        extraOf: own && table && ownCells(table, own),
        isTokenised,
        fraction: start / dataset.corpusSize,
      };
    }
  }
  const write = (byModel?: LabelRows): Promise<Written> =>
    writeLabels(output, parts(byModel), { task, extra: own && [...own.keys()] }, job);
  const written = await (options.fill ? withCorpusModel(snapshot, options, job, write) : write());
  return { ...written, warnings: [...dataWarnings(snapshot), ...written.warnings] };
}

/** Writes the vote matrix: a line for each of the corpus's rows, with each LF's vote as a vote column holds it. */
export async function exportVotes(snapshot: Snapshot, out: Destination, job: Job): Promise<Written> {
  const { dataset, task, lfs, table } = snapshot;
  const output = outputTo(out, snapshot.root, snapshot.config, snapshot.codeFiles);
  requireEveryLf(snapshot);
  const places = placesOfCanonicalLfs(snapshot);
  const names = lfs.map(({ name }) => name);
  let labelled = 0;
  const cellsOf = (row: number): unknown[] => {
    const own = dataset.rows.at(row);
    const pattern = table.patterns[table.ofRow[row]];
    const votes = new Array<Cell>(lfs.length).fill(task.lists ? [] : -1);
    for (const [vote, lf] of pattern.lfs.entries()) votes[places[lf]] = task.cellOfVote(pattern.classes[vote], own);
    if (pattern.lfs.length > 0) labelled++;
    if (output.format === "jsonl") return [own.id, votes];
    return [own.id, ...votes.map((vote) => (Array.isArray(vote) ? (vote.length > 0 ? cellText(vote) : null) : vote))];
  };
  await output.write(
    output.format === "csv" ? [claimName("id", new Set(names)), ...names] : ["id", "votes"],
    [{ count: dataset.corpusSize, cellsOf }],
    job,
  );

  const cells = new ClassCells(task.classes);
  const readsBack = task.lists || [-1, ...task.classes.keys()].every((index) => cells.read(index) === index);
  const warning =
    'The file holds class indices. "voteColumns" would take some of them for class names, which here are numbers too.';
  return {
    file: output.file,
    rows: dataset.corpusSize,
    labelled,
    warnings: [...dataWarnings(snapshot), ...(readsBack ? [] : [warning])],
  };
}
