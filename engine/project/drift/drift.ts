import { checkpoint, type Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { counted, foldName, quotedList } from "../../core/wording.ts";
import { contentColumns } from "../../data/schema.ts";
import { columnsFor, type InputColumn, inputColumns, isPicture } from "../../model-runner/inputs.ts";
import { findLearned } from "../prediction/learned-columns.ts";
import { type ModelSource, readModel } from "../prediction/sources.ts";
import { hasRun, type RunChoice } from "../runs/runs.ts";
import { dataWarnings, requireNoBrokenLf, type Snapshot } from "../snapshot.ts";
import { compareColumns } from "./compare-columns.ts";
import { comparePredictions } from "./compare-predictions.ts";
import { compareTexts } from "./compare-texts.ts";
import { compareVotes } from "./compare-votes.ts";
import { judge } from "./judge.ts";
import { Pool } from "./pool.ts";
import type { Drift, NotCompared, RowsCompared } from "./result.ts";
import { type InputSample, sampleCorpus, sampleInput } from "./samples.ts";

export const DRIFT_DEFAULTS = { falseAlarmRate: 0.01, leastEffect: 0.2 };

/** With fewer independent rows, a result of "no drift" says little. */
const FEW_ROWS = 100;

export interface DriftOptions extends RunChoice {
  /** A file or a folder of new rows, as an absolute path. */
  input: string;
  /** An exported model's folder, to use in place of a run. */
  from?: string;
  /** The highest chance that rows drawn as the corpus's were count as drift, over all tests together. */
  falseAlarmRate?: number;
  /** The smallest move that counts, as Cohen's h. */
  leastEffect?: number;
}

/** Compares new rows with the corpus. It never asks an on-demand LF, and reads no gold from the input or the test set. */
export async function findDrift(snapshot: Snapshot, options: DriftOptions, job: Job): Promise<Drift> {
  const { falseAlarmRate = DRIFT_DEFAULTS.falseAlarmRate, leastEffect = DRIFT_DEFAULTS.leastEffect } = options;
  if (!(falseAlarmRate > 0 && falseAlarmRate < 1))
    throw new InputError("The false-alarm rate must be a share above 0 and below 1, such as 0.01.");
  if (!(leastEffect > 0 && leastEffect < Math.PI))
    throw new InputError("The least effect must be above 0 and below 3.14, such as 0.2.");
  requireNoBrokenLf(snapshot);
  const { dataset } = snapshot;
  const source = await modelSourceOf(snapshot, options);
  const input = await sampleInput(snapshot, options.input, job);
  if (input.pictures) snapshot.pictures?.add(input.pictures);
  const drawn = sampleCorpus(dataset);
  const corpus = {
    rows: dataset.rows.pick(drawn),
    items: drawn,
  };

  await checkpoint(job, "Comparing the rows");
  const { columns, notCompared } = chooseColumns(snapshot, input);
  const samples = {
    corpus: { items: corpus.rows, columns },
    input: { items: input.rows, columns: findLearned(columns, input.schema) },
  };
  const pool = new Pool(snapshot, samples.corpus, samples.input);
  const texts = dataset.schema.text === undefined ? undefined : compareTexts(pool);
  const findings = [
    await compareVotes(snapshot, pool, corpus, input, job),
    await comparePredictions(snapshot, source, samples, input, job),
    { measured: texts?.measured ?? [], notCompared: [] },
    { measured: await compareColumns(pool, columns, dataset.schema.hasPairs, job), notCompared },
  ];
  const measured = findings.flatMap((each) => each.measured);
  if (measured.length === 0) throw nothingToCompare(input);

  const { moved, steady } = judge(measured, { falseAlarmRate, leastEffect }, dataset.rowKind);
  const countRows = (rows: number, compared: number, groups: Uint32Array): RowsCompared => ({
    rows,
    compared,
    distinct: new Set(groups).size,
  });
  return {
    drifted: moved.length > 0,
    corpus: countRows(dataset.corpusSize, drawn.length, pool.groups.subarray(0, pool.split)),
    input: countRows(input.total, input.rows.length, pool.groups.subarray(pool.split)),
    ...{ falseAlarmRate, leastEffect, moved, steady },
    unknownWords: texts?.unknownWords ?? null,
    notCompared: findings.flatMap((each) => each.notCompared),
    warnings: [...dataWarnings(snapshot), ...input.warnings, ...(moved.length === 0 ? warnOfFewRows(pool) : [])],
  };
}

function warnOfFewRows({ units, split }: Pool): string[] {
  return Object.entries({ corpus: units.subarray(0, split), input: units.subarray(split) }).flatMap(([name, own]) => {
    const { size } = new Set(own);
    return size < FEW_ROWS
      ? `The ${name} has only ${counted(size, "independent row")}, so only a large move would show.`
      : [];
  });
}

/** A model that the user has named must exist. The latest run is only used if it can be. */
async function modelSourceOf({ root }: Snapshot, { from, run }: DriftOptions): Promise<ModelSource | undefined> {
  if (from === undefined && run === undefined) return hasRun(root) ? { root } : undefined;
  const source = from === undefined ? { root, run } : { folder: from };
  await readModel(source, {});
  return source;
}

/** Only the columns that an end model reads are compared. Others, such as a date, move without any harm. */
function chooseColumns(snapshot: Snapshot, input: InputSample): { columns: InputColumn[]; notCompared: NotCompared[] } {
  const all = contentColumns(snapshot.dataset.schema);
  const read = all.length === 0 ? [] : comparedColumns(snapshot).filter(({ key }) => key !== "text");
  const [readNames, lacked] = [read, input.missing].map((each) => new Set(each.map(({ name }) => foldName(name))));
  const reasonOf = (name: string): string | undefined => {
    if (!readNames.has(foldName(name))) return 'The end model doesn\'t read it: see "endModel.inputs".';
    return lacked.has(foldName(name)) ? "The input lacks it." : undefined;
  };
  return {
    columns: read.filter(({ name }) => !reasonOf(name)),
    notCompared: all.flatMap(({ name }) => {
      const reason = reasonOf(name);
      return reason ? { kind: "column" as const, name, reason } : [];
    }),
  };
}

/** A model that reads the picture sees whatever its measures show. */
function comparedColumns(snapshot: Snapshot): InputColumn[] {
  const { config, dataset } = snapshot;
  const read = columnsFor("auto", snapshot);
  if (!read.some(isPicture)) return read;
  const measures = contentColumns(dataset.schema).filter(({ ofPicture }) => ofPicture);
  const inputs = [...read.filter((column) => !isPicture(column)), ...measures].map(({ name }) => name);
  return inputColumns({ ...snapshot, config: { ...config, endModel: { ...config.endModel, inputs } } });
}

function nothingToCompare({ file, missing }: InputSample): InputError {
  const names = missing.map(({ name }) => name);
  return new InputError(`There is nothing to compare: the input lacks the corpus's columns, ${quotedList(names)}.`, {
    file,
  });
}
