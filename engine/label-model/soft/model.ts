// Joins a source's soft votes with a label model that was fitted to the other LFs:
//
//   P(c | row) ∝ P(c | the other votes) · (s · soft(c) + (1 − s) / classes) · exp(Σ over the votes for c of the LF's shift)
//
// s is the source's skill. The product alone would count twice what an LF and the source both read off the text, so
// each LF's shift is set to make the mean probability of its votes equal its learned accuracy.

import { argmax, clamp, evenShares, logit, mean, sum } from "../../analysis/math/arithmetic.ts";
import type { Estimate } from "../../analysis/math/estimate.ts";
import type { Pattern, PatternTable } from "../../analysis/patterns.ts";
import type { SoftVotes } from "../../analysis/soft-votes.ts";
import { NONE, type VoteColumn } from "../../analysis/votes.ts";
import type { FittedLabelModel, LogitParts } from "../model.ts";
import { SKILL_PRIORS, weighAgreements } from "./accuracy.ts";
import { agreementOf } from "./agreement.ts";
import { weightsForBalance } from "./balance.ts";

interface SoftEvidence {
  softVotes: SoftVotes;
  /** The source's index among the LFs. */
  source: number;
  /** The model of the other LFs, and the table that it was fitted to, in which the source abstains. */
  others: FittedLabelModel;
  table: PatternTable;
  lfs: SampledLf[];
  gold: { row: number; label: number }[];
  classBalance?: number[];
  positive?: number;
}

export interface SampledLf {
  /** Its votes on a fair sample of the rows that it votes on. */
  column: VoteColumn;
  /** The range that gold leaves for its accuracy. */
  bounds: [number, number];
  /** A judge, such as an LLM, knows more of a row than its words. A limited one was asked about chosen rows. */
  kind: "rule" | "judge" | "limited";
}

/** What the other LFs make of a row, with their shifts. The weights need not add up to 1. */
interface Weights {
  ofClass: Float64Array;
  /** The class of the highest weight. */
  best: number;
}

const SHIFTS = { rounds: 12, largest: 10 };
const MOST_KEPT_WEIGHTS = 4e6;
const NEARLY = 1e-3;

/** Unlike a model of votes alone, it gives probabilities for a row, and not for a pattern. */
export class SoftLabelModel {
  readonly skill: number;
  /** Each LF's learned accuracy. It is null for one without votes, and for the source itself. */
  readonly accuracies: (Estimate | null)[];
  /** Labelling every row would spend most of its time on allocations without this. */
  private readonly scratch: Float64Array;
  private knownLabels?: Int16Array;
  private readonly shifts: Float64Array;
  private readonly balanceWeights?: number[];
  private readonly unshifted = new Map<number, Float64Array>();
  private readonly shifted = new Map<number, Weights>();

  constructor(private readonly evidence: SoftEvidence) {
    const { softVotes, source, others, lfs, gold, classBalance } = evidence;
    this.scratch = new Float64Array(softVotes.classCount);
    this.balanceWeights = classBalance && weightsForBalance(softVotes, classBalance);
    const judged = lfs.flatMap(({ column, bounds, kind }, lf) => {
      if (lf === source) return [];
      const agreement = agreementOf(column, softVotes, kind !== "rule");
      return agreement.votes === 0 ? [] : { ...agreement, lf, kind, bounds, prior: others.accuracies[lf] };
    });
    const goldShares = gold.map(({ row, label }) => softVotes.shareOf(row, label));
    this.accuracies = [...others.accuracies];
    const weigh = (kinds: SampledLf["kind"][], skillPrior: number[]): number => {
      const some = judged.filter(({ kind }) => kinds.includes(kind));
      const { skill, accuracies } = weighAgreements(some, goldShares, 1 / softVotes.classCount, skillPrior);
      for (const [at, { lf }] of some.entries()) this.accuracies[lf] = accuracies[at];
      return skill;
    };
    // Chosen rows must bear on nothing but the LF that was asked about them, so the later results replace these.
    weigh(["judge", "limited"], SKILL_PRIORS.onAnyRow);
    const skills = [weigh(["judge"], SKILL_PRIORS.onAnyRow), weigh(["rule"], SKILL_PRIORS.besideRules)];
    this.skill = judged.some(({ kind }) => kind === "judge") ? Math.min(...skills) : skills[1];
    this.shifts = new Float64Array(lfs.length);
    this.fitShifts(judged.map(({ lf }) => lf));
  }

  /** `softVotes` may be a later version of the source's. */
  probabilities(row: number, softVotes?: SoftVotes, into?: Float64Array): Float64Array {
    const { ofClass } = this.weightsOf(row);
    const products = this.softOn(row, softVotes, into);
    let total = 0;
    for (let at = 0; at < products.length; at++) {
      products[at] *= ofClass[at];
      total += products[at];
    }
    for (let at = 0; at < products.length; at++) products[at] /= total;
    return products;
  }

  /** The class that the other LFs' model would choose from these probabilities, or null without a vote. */
  label(row: number): number | null {
    const { softVotes, others, classBalance, positive = NONE } = this.evidence;
    const pattern = this.patternOf(row);
    const abstains = softVotes.voteOn(row) === NONE;
    if (abstains && pattern.lfs.length === 0) return null;
    if (abstains || classBalance || pattern.classes.includes(positive))
      return others.decide(this.probabilities(row, softVotes, this.scratch), pattern);
    // The most probable class is found without a look at the classes that nothing speaks for.
    const { classes, shares, width } = softVotes;
    const { ofClass, best } = this.weightsOf(row);
    let label = best;
    let highest = ofClass[best] * this.doubted(softVotes.shareOf(row, best));
    for (let at = row * width; at < (row + 1) * width; at++) {
      const product = ofClass[classes[at]] * this.doubted(shares[at]);
      if (product <= highest) continue;
      label = classes[at];
      highest = product;
    }
    return label;
  }

  /** Every row's label, or `NONE`. Each edit is compared with the same earlier version, so they are kept. */
  labels(): Int16Array {
    if (this.knownLabels) return this.knownLabels;
    this.knownLabels = new Int16Array(this.evidence.table.ofRow.length);
    for (let row = 0; row < this.knownLabels.length; row++) this.knownLabels[row] = this.label(row) ?? NONE;
    return this.knownLabels;
  }

  /** `pattern` is the row's votes, with the source's among them. */
  explain(row: number, pattern: Pattern): LogitParts {
    const { source, others } = this.evidence;
    const rest = this.patternOf(row);
    const { contributions, other } = others.explain(rest);
    return {
      prior: Float64Array.from(this.prior, Math.log),
      contributions: pattern.lfs.map((lf, vote) => {
        if (lf === source) return this.softOn(row).map(Math.log);
        const part = contributions[rest.lfs.indexOf(lf)];
        return part.with(pattern.classes[vote], part[pattern.classes[vote]] + this.shifts[lf]);
      }),
      other,
    };
  }

  /** Without a declared balance, the soft votes say how common the classes are, having learned that from any gold. */
  get prior(): number[] {
    const { classBalance, softVotes } = this.evidence;
    return classBalance ?? evenShares(softVotes.classCount);
  }

  /** Iterative scaling. A step is divided by the votes on a row, since all of them move at once. */
  private fitShifts(lfs: number[]): void {
    const { shifts, accuracies } = this;
    const sampled = lfs.map((lf) => {
      const { rows, classes } = this.evidence.lfs[lf].column;
      return { lf, votes: Array.from(rows, (row, vote) => this.voteOn(row, classes[vote])) };
    });
    const toLogit = (share: number): number => logit(clamp(share, NEARLY, 1 - NEARLY));
    for (let round = 0; round < SHIFTS.rounds; round++) {
      const factors = shifts.map(Math.exp);
      const steps = sampled.map(({ lf, votes }) => {
        const gap =
          toLogit((accuracies[lf] as Estimate).value) - toLogit(mean(votes.map((vote) => vote.share(factors))));
        return gap / mean(votes.map(({ alongside }) => alongside));
      });
      for (const [at, { lf }] of sampled.entries())
        shifts[lf] = clamp(shifts[lf] + steps[at], -SHIFTS.largest, SHIFTS.largest);
    }
  }

  /** `share` gives the probability of the voted class given the exponentials of the shifts, which touch only voted classes. */
  private voteOn(row: number, voted: number): { alongside: number; share(factors: Float64Array): number } {
    const { lfs, classes } = this.patternOf(row);
    const weights = this.unshiftedOf(row);
    const products = this.softOn(row).map((share, index) => share * weights[index]);
    const distinct = [...new Set(classes)];
    const own = distinct.map((index) => products[index]);
    const rest = Math.max(0, sum(products) - sum(own));
    return {
      alongside: lfs.length,
      share: (factors) => {
        let [ofVoted, total] = [0, rest];
        for (let at = 0; at < distinct.length; at++) {
          let shifted = own[at];
          for (let vote = 0; vote < lfs.length; vote++)
            if (classes[vote] === distinct[at]) shifted *= factors[lfs[vote]];
          if (distinct[at] === voted) ofVoted = shifted;
          total += shifted;
        }
        return ofVoted / total;
      },
    };
  }

  private patternOf(row: number): Pattern {
    const { patterns, ofRow } = this.evidence.table;
    return patterns[ofRow[row]];
  }

  private unshiftedOf(row: number): Float64Array {
    const { others } = this.evidence;
    return this.kept(this.unshifted, row, () => {
      const { prior } = this;
      return others.probabilities(this.patternOf(row)).map((share, at) => (share * prior[at]) / others.prior[at]);
    });
  }

  private weightsOf(row: number): Weights {
    const known = this.shifted.get(this.evidence.table.ofRow[row]);
    if (known) return known;
    return this.kept(this.shifted, row, () => {
      const { lfs, classes } = this.patternOf(row);
      const ofClass = this.unshiftedOf(row).slice();
      for (const [vote, lf] of lfs.entries()) ofClass[classes[vote]] *= Math.exp(this.shifts[lf]);
      return { ofClass, best: argmax(ofClass) };
    });
  }

  /** Works something out once for each pattern, while memory allows. */
  private kept<Value>(known: Map<number, Value>, row: number, work: () => Value): Value {
    const pattern = this.evidence.table.ofRow[row];
    let value = known.get(pattern);
    if (value) return value;
    value = work();
    if (known.size * this.evidence.softVotes.classCount < MOST_KEPT_WEIGHTS) known.set(pattern, value);
    return value;
  }

  private softOn(
    row: number,
    softVotes: SoftVotes = this.evidence.softVotes,
    all: Float64Array = new Float64Array(softVotes.classCount),
  ): Float64Array {
    const { classes, shares, width } = softVotes;
    all.fill(softVotes.shareOfUnnamed(row));
    if (softVotes.voteOn(row) === NONE) return all;
    for (let at = row * width; at < (row + 1) * width; at++) all[classes[at]] = shares[at];
    this.balance(all);
    for (let at = 0; at < all.length; at++) all[at] = this.doubted(all[at]);
    return all;
  }

  /**
   * Turns a vote into its ratio to a declared balance, which `weightsOf` multiplies in again. This comes before the doubt,
   * after which no vote could outweigh the odds against a rare class.
   */
  private balance(shares: Float64Array): void {
    const { balanceWeights } = this;
    if (!balanceWeights) return;
    const { prior } = this;
    let total = 0;
    for (let at = 0; at < shares.length; at++) {
      shares[at] *= balanceWeights[at];
      total += shares[at];
    }
    for (let at = 0; at < shares.length; at++) shares[at] /= total * prior.length * prior[at];
  }

  private doubted(share: number): number {
    return this.skill * share + (1 - this.skill) / this.evidence.softVotes.classCount;
  }
}
