import { NONE, type VoteColumn } from "../../analysis/votes.ts";
import { attempt } from "../../core/attempt.ts";
import { addToGroup } from "../../core/grouping.ts";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { counted, quoted, quotedList } from "../../core/wording.ts";
import type { Schema } from "../../data/schema.ts";
import { SampledRows } from "../../data/store/row-store.ts";
import { joinColumns } from "../../sources/join-columns.ts";
import { hasAllVotes, type LfRun } from "../../sources/result.ts";
import { type NamedVotes, scanVoteColumn } from "../../sources/vote-columns/read.ts";
import { CONFIG_FILE } from "../config/config.ts";
import { classesFromVotes } from "../labels.ts";
import { votesOn } from "../sampling/sample.ts";
import { fitFigures, type Snapshot } from "../snapshot.ts";
import type { Pool } from "./pool.ts";
import type { NotCompared } from "./result.ts";
import type { InputSample } from "./samples.ts";
import { type Findings, leftOut, measure, type Trait } from "./trait.ts";

/** To call the mix of fewer rows steady would mislead. */
const FEWEST_LABELLED = 10;

interface CorpusSample {
  rows: Row[];
  /** The indexes of their items in the corpus. */
  items: number[];
}

/** An LF that can be compared, with its votes on the new items. */
interface Comparable {
  lf: LfRun;
  onInput: VoteColumn;
}

/** Compares each LF's coverage, and the mix of classes that the label model makes of their votes. */
export async function compareVotes(
  snapshot: Snapshot,
  pool: Pool,
  corpus: CorpusSample,
  input: InputSample,
  job: Job,
): Promise<Findings> {
  const { comparable, notCompared } = await voteOnInput(snapshot, corpus, input, job);
  if (comparable.length === 0) {
    const reason = snapshot.lfs.length === 0 ? "The project has no LFs." : "No LF could be compared.";
    return { measured: [], notCompared: [...notCompared, { kind: "class", name: null, reason }] };
  }
  const ofLfs = comparable.map(({ lf: { name, column }, onInput }): Trait => {
    const items = [...votesOn(column, corpus.items).rows, ...onInput.rows.map((item) => pool.split + item)];
    return { kind: "lf", name, trait: `with a vote from ${quoted(name)}`, items };
  });
  const covered = new Set<number>();
  for (const { items } of ofLfs) for (const item of items) covered.add(item);
  const ofAll: Trait = { kind: "lf", name: null, trait: "with any vote", items: [...covered] };
  const ofClasses = compareClasses(snapshot, pool, corpus, comparable);
  return {
    measured: [...measure(pool, [ofAll, ...ofLfs]), ...ofClasses.measured],
    notCompared: [...notCompared, ...ofClasses.notCompared],
  };
}

async function voteOnInput(
  snapshot: Snapshot,
  corpus: CorpusSample,
  input: InputSample,
  job: Job,
): Promise<{ comparable: Comparable[]; notCompared: NotCompared[] }> {
  const { lfs, dataset } = snapshot;
  const { columnVotes, failures } = readVoteColumns(snapshot, input);
  const ran = await runOn(snapshot, input.rows, input.schema, columnVotes, job);
  const needy = await lfsNeedingMissingColumns(snapshot, corpus, input, job);
  const ofColumns = new Set(dataset.columnVotes.map(({ name }) => name));

  const obstacleOf = (lf: LfRun, run: LfRun | undefined): string | undefined => {
    if (ofColumns.has(lf.name)) return run ? undefined : (failures[0] ?? "The input lacks this column of votes.");
    if (lf.answered && !(run && hasAllVotes(lf) && hasAllVotes(run)))
      return "It runs on demand, and has not answered all the rows. It was not asked.";
    if (!run && lf.location?.file === CONFIG_FILE)
      return "It has learned from the corpus's rows, so its votes there are not like those on new rows.";
    if (needy.has(lf.name))
      return `Its votes change without the columns that the input lacks: ${quotedList(lackedNames(input), 5)}.`;
    if (run && run.errors > 0) return `It failed on ${counted(run.errors, "new row")}.`;
    return run && hasAllVotes(run) ? undefined : "It could not run to the end on the new rows.";
  };
  const [comparable, notCompared]: [Comparable[], NotCompared[]] = [[], []];
  for (const lf of lfs) {
    const run = ran.get(lf.name);
    const reason = obstacleOf(lf, run);
    if (reason) notCompared.push({ kind: "lf", name: lf.name, reason });
    else comparable.push({ lf, onInput: (run as LfRun).column });
  }
  return { comparable, notCompared };
}

async function runOn(
  snapshot: Snapshot,
  rows: Row[],
  schema: Schema,
  columnVotes: NamedVotes[],
  job: Job,
): Promise<Map<string, LfRun>> {
  const { dataset } = snapshot;
  const store = new SampledRows(rows, dataset.rows.specimens);
  const runs = await snapshot.runOn?.({ rows: store, schema, pairing: dataset.pairing, columnVotes }, job);
  return new Map(runs?.map((run) => [run.name, run]));
}

function readVoteColumns(
  { config, task }: Snapshot,
  { tables, rows }: InputSample,
): { columnVotes: NamedVotes[]; failures: string[] } {
  const read = config.voteColumns.map((name) => attempt(InputError, () => scanVoteColumn(tables, rows, name, task)));
  return {
    columnVotes: read.flatMap((each) => (each instanceof InputError ? [] : (each?.lfs ?? []))),
    failures: read.flatMap((each) => (each instanceof InputError ? each.reason : [])),
  };
}

function lackedNames({ missing }: InputSample): string[] {
  return missing.filter(({ holdsVotes }) => !holdsVotes).map(({ name }) => name);
}

/** An LF may quietly abstain on an empty cell. It shows itself by voting otherwise on corpus rows without those columns. */
async function lfsNeedingMissingColumns(
  snapshot: Snapshot,
  corpus: CorpusSample,
  input: InputSample,
  job: Job,
): Promise<Set<string>> {
  if (lackedNames(input).length === 0) return new Set();
  const lacked = new Set(input.missing.map(({ key }) => key));
  const rows = corpus.rows.map((row): Row => {
    const cells = Object.entries(row).map(([key, cell]) => [key, lacked.has(key) ? null : cell]);
    return Object.assign(Object.create(Object.getPrototypeOf(row)), Object.fromEntries(cells));
  });
  const ran = await runOn(snapshot, rows, snapshot.dataset.schema, [], job);
  const differs = ({ name, column }: LfRun): boolean => {
    const [run, whole] = [ran.get(name), votesOn(column, corpus.items)];
    if (!run) return false;
    return run.errors > 0 || `${run.column.rows};${run.column.classes}` !== `${whole.rows};${whole.classes}`;
  };
  return new Set(snapshot.lfs.filter(differs).map(({ name }) => name));
}

/** The label model is fitted again to the votes on the corpus and the new rows together, so that it treats both alike. */
function compareClasses(snapshot: Snapshot, pool: Pool, corpus: CorpusSample, comparable: Comparable[]): Findings {
  const { dataset, gold, task, run } = snapshot;
  const start = dataset.rows.length;
  const classes = new Int32Array(start + pool.items.length - pool.split).fill(NONE);
  classes.set(gold.classes);
  const lfs = comparable.map(({ lf, onInput }) => ({
    ...lf,
    column: joinColumns([
      { column: lf.column, start: 0 },
      { column: onInput, start },
    ]),
  }));
  const classOf = classesFromVotes(
    fitFigures({ ...snapshot, pictures: undefined, gold: { ...gold, classes } }, { ...run, lfs }, []).figures,
  );
  const labels = pool.items.map((_, item) => classOf(corpus.items[item] ?? start + item - pool.split));
  const labelled = [...labels.keys()].filter((item) => labels[item] !== NONE);
  const ofInput = labelled.filter((item) => item >= pool.split).length;
  if (ofInput < FEWEST_LABELLED) return leftOut("class", `The votes label only ${counted(ofInput, "new row")}.`);
  const ofClass = new Map<number, number[]>();
  for (const item of labelled) for (const each of task.classesOf(labels[item])) addToGroup(ofClass, each, item);
  const traits = [...ofClass].map(([label, items]): Trait => {
    const name = task.classes[label];
    return { kind: "class", name, trait: `labelled ${quoted(name)}, of those that the votes label`, items };
  });
  return { measured: measure(pool, traits, pool.among(labelled)), notCompared: [] };
}
