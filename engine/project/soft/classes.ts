// Fits the single-label model that has a source's soft votes, and judges every LF by it.
import { mean } from "../../analysis/math/arithmetic.ts";
import type { Estimate } from "../../analysis/math/estimate.ts";
import { votesWhere } from "../../analysis/patterns.ts";
import type { SoftVotes } from "../../analysis/soft-votes.ts";
import { NO_VOTES, type VoteColumn, VoteColumnBuilder } from "../../analysis/votes.ts";
import { KEYS } from "../../data/store/id-keys.ts";
import { learnAccuracies } from "../../label-model/accuracy.ts";
import { gatherGold } from "../../label-model/evidence.ts";
import type { Evidence, UncertaintyCause } from "../../label-model/model.ts";
import { type SampledLf, SoftLabelModel } from "../../label-model/soft/model.ts";
import type { LfRun } from "../../sources/result.ts";
import type { Fit } from "../fit.ts";
import { ofRows, type RowFacts, type SoftParts } from "./parts.ts";

/** Each LF is judged on about this many of its votes, so that an edit costs no more on a large corpus. */
const SAMPLED_VOTES = 200;
/** How many gold votes the source's own confidence counts as. It is often off by ten points. */
const PSEUDO_VOTES = 6;

export function fitSoftClasses(
  fit: Fit,
  evidence: Evidence,
  source: number,
  softVotes: SoftVotes,
  { strata, idKeys, usableGold }: RowFacts,
): SoftParts {
  const { canonicalLfs, labelModel, hardTable, stratumTable, coarseModel, classBalance, task } = fit;
  const gold: { row: number; label: number }[] = [];
  for (let row = 0; row < usableGold.length; row++)
    if (usableGold[row] >= 0) gold.push({ row, label: usableGold[row] });
  // An LF with coarse votes keeps the accuracy that the other votes give it.
  const isPlain = ({ column }: LfRun): boolean =>
    !coarseModel || column.classes.every((vote) => vote < task.classes.length);
  const lfs = canonicalLfs.map((lf) => sampleOf(isPlain(lf) ? lf : { ...lf, column: NO_VOTES }, idKeys, usableGold));
  const softModel = new SoftLabelModel({
    softVotes,
    source,
    others: labelModel,
    table: ofRows(hardTable, strata),
    lfs,
    gold,
    classBalance,
    positive: evidence.positive,
  });

  const own = ownAccuracy(fit, evidence, softModel, source, lfs[source].column);
  const accuracies = softModel.accuracies.with(source, own.estimate);
  const uncertaintyCauses = labelModel.uncertaintyCauses.map((cause, lf) =>
    lf === source ? own.cause : cause === "low-overlap" ? "shared-errors" : cause,
  );
  return {
    softModel: coarseModel?.onRows(softModel, ofRows(stratumTable, strata)) ?? softModel,
    prior: softModel.prior,
    accuracies,
    uncertaintyCauses,
  };
}

function sampleOf({ column: { rows, classes }, answered }: LfRun, idKeys: Float64Array, gold: Int32Array): SampledLf {
  const sample = new VoteColumnBuilder();
  const highestKey = (KEYS * SAMPLED_VOTES) / rows.length;
  let [right, wrong] = [0, 0];
  for (let vote = 0; vote < rows.length; vote++) {
    const row = rows[vote];
    if (idKeys[row] < highestKey) sample.add(row, classes[vote]);
    if (gold[row] === classes[vote]) right++;
    else if (gold[row] >= 0) wrong++;
  }
  const isJudge = answered || classes.some((classIndex) => classIndex !== classes[0]);
  const kind = answered?.only ? "limited" : isJudge ? "judge" : "rule";
  return { kind, column: sample.build(), bounds: [right / rows.length, 1 - wrong / rows.length] };
}

/** The source's accuracy is learned like any LF's, from the whole model's probabilities for its votes and from gold. */
function ownAccuracy(
  { stratumTable, patternCounts, canonicalLfs, task }: Fit,
  evidence: Evidence,
  model: SoftLabelModel,
  source: number,
  { rows, classes }: VoteColumn,
): { estimate: Estimate | null; cause: UncertaintyCause } {
  const patterns = stratumTable.patterns.map((pattern) => votesWhere(pattern, (_, vote) => vote < task.classes.length));
  const all = gatherGold({ ...stratumTable, patterns }, patternCounts.strata, canonicalLfs.length, task.classes.length);
  const expectedRight = new Float64Array(canonicalLfs.length);
  const share = mean(Array.from(rows, (row, vote) => model.probabilities(row)[classes[vote]]));
  for (const { lfs, count, gold } of all.votes.groups)
    if (gold < 0 && lfs.includes(source)) expectedRight[source] += count * share;
  const learned = learnAccuracies({ ...evidence, ...all }, expectedRight, () => PSEUDO_VOTES);
  return { estimate: learned.accuracies[source], cause: learned.uncertaintyCauses[source] };
}
