import { joinSoftColumns } from "../../analysis/soft-votes.ts";
import { NO_VOTES, NONE } from "../../analysis/votes.ts";
import { attempt } from "../../core/attempt.ts";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { foldName } from "../../core/wording.ts";
import type { Cell } from "../../data/table.ts";
import { joinColumns } from "../../sources/join-columns.ts";
import type { LfRun } from "../../sources/result.ts";
import { hasAllVotes } from "../../sources/result.ts";
import { type NamedVotes, readVoteColumn } from "../../sources/vote-columns/read.ts";
import type { TestSet } from "../dataset/dataset.ts";
import { labelsFromVotes } from "../labels.ts";
import { fitFigures, type Snapshot } from "../snapshot.ts";

/** What the LFs and the label model say of one test row. */
export interface TestVotes {
  votes: { lf: string; vote: number }[];
  /** Null without a vote, and on a tie. */
  label: number | null;
}

/**
 * Runs the sources on the test set. The label model knows only the patterns of votes that it has been fitted to, so it
 * is fitted again with the test rows' votes, and without their gold. `missing` are the LFs that didn't see every row.
 */
export async function voteOnTest(
  snapshot: Snapshot,
  test: TestSet,
  job: Job,
): Promise<{ items: TestVotes[]; missing: string[] }> {
  const { dataset, gold, lfs } = snapshot;
  const data = {
    ...test,
    schema: dataset.schema,
    pairing: dataset.pairing,
    columnVotes: columnVotesOf(snapshot, test),
  };
  const ran = (await snapshot.runOn?.(data, job)) ?? [];
  const columns = new Map(ran.filter(hasAllVotes).map(({ name, column }) => [name, column]));
  const soft = lfs.find(({ softSource }) => softSource);
  const softOnTest = await soft?.softSource?.voteOn(test.rows, job);
  if (soft && softOnTest) columns.set(soft.name, softOnTest.toColumn());
  const start = dataset.rows.length;
  const classes = new Int32Array(start + test.gold.length).fill(NONE);
  classes.set(gold.classes);
  const withTestVotes = (lf: LfRun): LfRun => ({
    ...lf,
    softVotes: lf.softVotes && softOnTest && joinSoftColumns([lf.softVotes, softOnTest]),
    column: joinColumns([
      { column: lf.column, start: 0 },
      { column: columns.get(lf.name) ?? NO_VOTES, start },
    ]),
  });
  const run = { ...snapshot.run, lfs: lfs.map(withTestVotes) };
  const { pictures } = snapshot;
  const addedPictures = pictures?.prepared && {
    vectors: await pictures.ofRows(test.rows, job),
    keys: pictures.keysOf(test.rows),
  };
  const { figures: joined } = fitFigures({ ...snapshot, addedPictures, gold: { ...gold, classes } }, run, []);
  const byVotes = labelsFromVotes(joined);
  return {
    missing: lfs.filter(({ name }) => !columns.has(name)).map(({ name }) => name),
    items: test.gold.map((_, item) => {
      const pattern = joined.table.patterns[joined.table.ofRow[start + item]];
      const votes = pattern.lfs.map((lf, at) => ({ lf: joined.canonicalLfs[lf].name, vote: pattern.classes[at] }));
      return { votes, label: byVotes(start + item).label };
    }),
  };
}

/** A test file needs no vote columns, so one that is empty or can't be read counts as missing. */
function columnVotesOf({ config, task, dataset }: Snapshot, test: TestSet): NamedVotes[] {
  const rows = [...test.rows];
  return config.voteColumns.flatMap((name) => {
    const key = dataset.schema.columns.find((column) => foldName(column.name) === foldName(name))?.key ?? name;
    if (rows.every((row) => (row[key] ?? null) === null)) return [];
    const table = { file: "", columns: [name], records: rows.map((row) => [row[key] as Cell]), problems: [] };
    const votes = attempt(InputError, () => readVoteColumn([table], rows, name, task));
    return votes instanceof InputError ? [] : votes;
  });
}
