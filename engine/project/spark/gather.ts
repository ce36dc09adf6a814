// Joins what the executors have reported of their partitions.

import fs from "node:fs";
import type { PatternCounts, Stratum } from "../../analysis/pattern-counts.ts";
import { NO_VOTES, NONE, VoteColumnBuilder } from "../../analysis/votes.ts";
import { BrokenLfsError, describeFailure, InputError, type Problem } from "../../core/problem.ts";
import { idKeyOf } from "../../data/store/id-keys.ts";
import { RowsInMemory } from "../../data/store/row-store.ts";
import type { Message } from "../../execution/spark/cluster.ts";
import { WHAT_IS_SENT } from "../../execution/spark/shipment.ts";
import type { LfRun, RunResult } from "../../sources/result.ts";
import { relativePath } from "../../storage/files.ts";
import type { LoadedConfig } from "../config/config.ts";
import { readGold } from "../gold/gold.ts";
import { blocksLabels } from "../snapshot.ts";
import { fromPortable, rowOf, type Spelling } from "./answers.ts";
import type { Messages, StratumTraits } from "./protocol.ts";
import { bodiesOf, throwFirstError } from "./protocol.ts";

/** The LFs and their problems. Their votes are left empty, since those come as counts of strata. */
export function gatherRun(messages: Message[], root: string): RunResult {
  throwFirstError(messages);
  const unsent = bodiesOf(messages, "missing").find((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
  if (unsent) throw new InputError(`An LF uses ${relativePath(root, unsent)}, which executors lack. ${WHAT_IS_SENT}`);

  const reports = bodiesOf(messages, "problems").sort((a, b) => a.firstRow - b.firstRow);
  const problems = joinProblems(reports.flatMap((each) => each.problems));
  const lfs: LfRun[] = [];
  for (const { place, ...lf } of bodiesOf(messages, "lf")) {
    const errors = reports.reduce((total, each) => total + (each.errors[place] ?? 0), 0);
    const known = lfs[place] ?? { ...lf, column: NO_VOTES, errors };
    if (known.name !== lf.name || known.isUnused !== lf.isUnused) throw lfsDiffer(problems);
    const uses = new Map([...(known.uses ?? []), ...(lf.uses ?? [])].map((each) => [each.kind + each.key, each]));
    lfs[place] = { ...known, uses: [...uses.values()], ...(lf.state === "stopped" && { state: lf.state, errors: 1 }) };
  }
  return { lfs, problems, dependencies: bodiesOf(messages, "dependencies")[0] };
}

function lfsDiffer(problems: Problem[]): Error {
  return problems.some(blocksLabels)
    ? new BrokenLfsError(problems.filter(blocksLabels))
    : new InputError("The LF files define other LFs each time that they run, so their votes can't be added up.");
}

/** Reports each problem of an LF once, as the first partition had it, with the failed rows of all partitions. */
function joinProblems(problems: Problem[]): Problem[] {
  const joined = new Map<string, Problem>();
  for (const each of problems) {
    const isOfRows = each.failure || (each.lfs.length === 1 && ["lf-timeout", "unstable"].includes(each.code));
    const key = JSON.stringify([each.code, each.lfs, ...(isOfRows ? [] : [each.location, each.message])]);
    const first = joined.get(key);
    if (!first) joined.set(key, each);
    else if (first.failure && each.failure) {
      const failure = { ...first.failure, rows: first.failure.rows + each.failure.rows };
      joined.set(key, { ...first, failure, message: describeFailure(first.lfs[0], failure) });
    }
  }
  return [...joined.values()];
}

/** Rows to which executors have given one key. They all get the same answer. */
export interface RowGroup {
  key: string;
  stratum: number;
  spelling?: Spelling;
}

/** Makes the strata of a local run from the counts, with gold.jsonl applied. `problems` are those of that file. */
export async function gatherPatternCounts(
  counts: Messages["counts"],
  { lfs }: RunResult,
  root: string,
  { config: { useGold }, task }: LoadedConfig,
): Promise<{ patternCounts: PatternCounts; groups: RowGroup[]; problems: Problem[] }> {
  const allTraits = counts.map(({ stratum }) => JSON.parse(stratum) as StratumTraits);
  const named = [true, false].flatMap((is) => allTraits.filter((each) => each.named && each.isInCorpus === is));
  const rows = named.map((each) => rowOf(each.named?.id ?? "", each.spelling));
  const corpusSize = named.filter(({ isInCorpus }) => isInCorpus).length;
  const inCorpus = named.slice(0, corpusSize).flatMap((each) => each.named ?? []);
  const contentOf = new Map(inCorpus.map(({ id, content }) => [id, content]));
  const ambiguousIds = new Set(inCorpus.filter(({ id, content }) => contentOf.get(id) !== content).map(({ id }) => id));
  const idKeys = new Float64Array(rows.map(({ id }) => idKeyOf(id)));
  const ofColumn = new Int32Array(named.map(({ gold }) => fromPortable(task, gold)));
  const applied = await readGold(
    root,
    { rows: new RowsInMemory(rows), corpusSize, gold: ofColumn, idKeys, ambiguousIds },
    task,
  );
  const placeOf = new Map(named.map((each, row) => [each, row]));

  const builders = lfs.map(() => new VoteColumnBuilder());
  const [strata, known] = [[] as Stratum[], new Map<string, number>()];
  const groups = allTraits.map((traits, at): RowGroup => {
    const row = placeOf.get(traits) ?? -1;
    const gold = applied.classes[row] ?? fromPortable(task, traits.gold);
    const { isInTest, isInCorpus, spelling } = traits;
    const usableGold = useGold && !isInTest ? gold : NONE;
    const isPicked = gold !== NONE && applied.picked.has(row);
    const facts = { gold, usableGold, isPicked, isInTest: useGold && isInTest, isInCorpus };
    const votes = traits.classes.map((vote) => fromPortable(task, vote));
    // Executors keep apart some rows that a local run counts together.
    const identity = JSON.stringify([traits.lfs, votes, Object.values(facts)]);
    const stratum = known.get(identity) ?? strata.length;
    if (stratum === strata.length) {
      known.set(identity, strata.push({ count: 0, ...facts }) - 1);
      for (const [place, lf] of traits.lfs.entries())
        if (lfs[lf].state !== "stopped") builders[lf].add(stratum, votes[place]);
    }
    strata[stratum].count += counts[at].count;
    return { key: counts[at].key, stratum, spelling };
  });
  return {
    patternCounts: { strata, columns: builders.map((builder) => builder.build()) },
    groups,
    problems: applied.problems,
  };
}
