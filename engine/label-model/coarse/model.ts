// Adds coarse votes to a model that was fitted to the plain ones. `weights.ts` has the formula.
import { type AnswerSpace, classesAllowedBy } from "../../analysis/answers.ts";
import type { Estimate } from "../../analysis/math/estimate.ts";
import { mostProbable } from "../../analysis/math/probability.ts";
import type { Stratum } from "../../analysis/pattern-counts.ts";
import { type Pattern, type PatternTable, votesWhere } from "../../analysis/patterns.ts";
import { NONE } from "../../analysis/votes.ts";
import { counted } from "../../core/wording.ts";
import { ClaimAccuracies } from "../claim-accuracy.ts";
import { UNTESTED_PSEUDO_VOTES } from "../fitted-model.ts";
import type { FittedLabelModel, LogitParts, RowLabelModel } from "../model.ts";
import { applyWeights, type CoarseGroup, type CoarseVote, fitWeights, massOf } from "./weights.ts";

interface CoarseEvidence {
  answers: AnswerSpace;
  /** Its patterns have coarse votes beside plain ones, and its rows are the strata. */
  table: PatternTable;
  strata: Stratum[];
  lfCount: number;
}

/** The weights are fitted to the largest groups, as far as this many probabilities go. */
const MOST_PROBABILITIES = 1e6;

export class CoarseModel {
  private readonly weights: Float64Array;
  private readonly sets = new Map<number, number[]>();

  constructor(
    private readonly evidence: CoarseEvidence,
    private readonly plain: FittedLabelModel,
  ) {
    const { table, strata, answers, lfCount } = evidence;
    const groups = [...strata.keys()]
      .filter((at) => this.coarseVotes(table.patterns[table.ofRow[at]]).length > 0)
      .sort(
        (a, b) =>
          Math.sign(strata[b].usableGold + 1) - Math.sign(strata[a].usableGold + 1) ||
          strata[b].count - strata[a].count ||
          table.ofRow[a] - table.ofRow[b] ||
          strata[a].usableGold - strata[b].usableGold,
      )
      .slice(0, Math.ceil(MOST_PROBABILITIES / answers.classes.length))
      .map((at): CoarseGroup => {
        const pattern = table.patterns[table.ofRow[at]];
        const { count, usableGold: gold } = strata[at];
        return { count, gold, votes: this.coarseVotes(pattern), plain: plain.probabilities(this.plainVotes(pattern)) };
      });
    this.weights = fitWeights(groups, plain.prior, lfCount);
  }

  /** The model of all votes. */
  get model(): FittedLabelModel {
    const { plain } = this;
    const probabilities = (pattern: Pattern): Float64Array =>
      applyWeights(plain.probabilities(this.plainVotes(pattern)), this.coarseVotes(pattern), this.weights);
    const { accuracies, uncertaintyCauses, lfs } = this.learnAccuracies(probabilities);
    const hasPlainVotes = this.evidence.table.patterns.some(({ classes }) =>
      classes.some((vote) => this.isPlain(vote)),
    );
    return {
      ...plain,
      accuracies,
      uncertaintyCauses,
      summary: hasPlainVotes
        ? `${plain.summary} It then weighs the coarse votes of ${counted(lfs, "LF")}.`
        : `Weighs the coarse votes of ${counted(lfs, "LF")}.`,
      probabilities,
      explain: (pattern) => this.explain(pattern, plain.explain(this.plainVotes(pattern))),
      decide: (given, pattern) => {
        const votes = this.plainVotes(pattern);
        if (votes.lfs.length > 0 || pattern.lfs.length === 0) return plain.decide(given, votes);
        // "Not a cat" leaves many classes open, and is no label until one of them is likelier than all the rest.
        const best = mostProbable(given);
        return best !== null && given[best] > 0.5 ? best : null;
      },
    };
  }

  /** Adds the coarse votes to a model of rows that has seen only the plain ones. */
  onRows(model: RowLabelModel, { patterns, ofRow }: PatternTable): RowLabelModel {
    const votes = patterns.map((pattern) => this.coarseVotes(pattern));
    const probabilities: RowLabelModel["probabilities"] = (row, softVotes) =>
      applyWeights(model.probabilities(row, softVotes), votes[ofRow[row]], this.weights);
    const label = (row: number): number | null =>
      votes[ofRow[row]].length === 0 ? model.label(row) : mostProbable(probabilities(row));
    let labels: Int32Array | undefined;
    return {
      probabilities,
      label,
      labels: () => (labels ??= Int32Array.from(ofRow, (_, row) => label(row) ?? NONE)),
      explain: (row, pattern) => this.explain(pattern, model.explain(row, this.plainVotes(pattern))),
    };
  }

  private explain({ lfs, classes }: Pattern, parts: LogitParts): LogitParts {
    const ofPlain = parts.contributions.values();
    const contributions = lfs.map((lf, vote) => {
      if (this.isPlain(classes[vote])) return ofPlain.next().value as Float64Array;
      const part = new Float64Array(parts.prior.length);
      for (const index of this.setOf(classes[vote])) part[index] = this.weights[lf];
      return part;
    });
    return { ...parts, contributions };
  }

  /** An LF with votes of both kinds gets the mean of its two accuracies, by the number of each. */
  private learnAccuracies(
    probabilitiesOf: FittedLabelModel["probabilities"],
  ): Pick<FittedLabelModel, "accuracies" | "uncertaintyCauses"> & { lfs: number } {
    const { table, strata, lfCount } = this.evidence;
    const claims = new ClaimAccuracies(lfCount);
    const [coarse, all] = [new Float64Array(lfCount), new Float64Array(lfCount)];
    for (const [at, stratum] of strata.entries()) {
      const pattern = table.patterns[table.ofRow[at]];
      for (const lf of pattern.lfs) all[lf] += stratum.count;
      const votes = this.coarseVotes(pattern);
      const posterior = votes.length > 0 && stratum.usableGold === NONE && probabilitiesOf(pattern);
      for (const { lf, classes } of votes) {
        const right = posterior ? massOf(posterior, classes) : Number(classes.includes(stratum.usableGold));
        claims.add(lf, stratum, { count: 1, right, shared: Number(pattern.lfs.length > 1) });
        coarse[lf] += stratum.count;
      }
    }
    const own = claims.estimate(UNTESTED_PSEUDO_VOTES);
    const { accuracies, uncertaintyCauses } = this.plain;
    const shareOf = (lf: number): number => coarse[lf] && coarse[lf] / all[lf];
    return {
      accuracies: accuracies.map((plain, lf) => mixture(plain, own.accuracies[lf], shareOf(lf))),
      uncertaintyCauses: uncertaintyCauses.map((cause, lf) => (shareOf(lf) > 0.5 ? own.uncertaintyCauses[lf] : cause)),
      lfs: coarse.filter(Boolean).length,
    };
  }

  private isPlain(vote: number): boolean {
    return vote < this.evidence.answers.classes.length;
  }

  private plainVotes(pattern: Pattern): Pattern {
    return votesWhere(pattern, (_, vote) => this.isPlain(vote));
  }

  private coarseVotes({ lfs, classes }: Pattern): CoarseVote[] {
    return lfs.flatMap((lf, vote) => (this.isPlain(classes[vote]) ? [] : { lf, classes: this.setOf(classes[vote]) }));
  }

  private setOf(vote: number): number[] {
    if (!this.sets.has(vote)) this.sets.set(vote, classesAllowedBy(this.evidence.answers, vote));
    return this.sets.get(vote) as number[];
  }
}

/** `share` is that of the second. Where only one is known, the other's votes may be anything from wrong to right. */
function mixture(first: Estimate | null, second: Estimate | null, share: number): Estimate | null {
  if (share === 0 || share === 1) return share === 0 ? first : second;
  const known = first ?? second;
  if (!known) return null;
  const [a, b] = [first, second].map((each) => each ?? { value: known.value, low: 0, high: 1 });
  const mean = (key: keyof Estimate): number => (1 - share) * a[key] + share * b[key];
  return { value: mean("value"), low: mean("low"), high: mean("high") };
}
