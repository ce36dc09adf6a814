// A correction to a label model, in the form of a logistic regression. On a row with m votes,
//
//   logit[class] = offset[class] + δ[class] + scale · (what the votes add to the class under the model)
//                  + m^(−1/3) · Σ (u[class] + t[lf] + v[lf, class]) over the LFs that vote for the class
//
// With `scalesAll`, the scale applies to the last term too. A small scale then doesn't make it cheap to fit noise.
// The parameters lie in one array, in the order ln scale, δ, u, t, v. Where all are 0, nothing changes.
import type { Pattern } from "../../analysis/patterns.ts";
import { increment } from "../../core/grouping.ts";
import type { Logits, LogLinearModel } from "../log-linear.ts";
import { SparseSoftmax } from "../sparse-softmax.ts";
import type { VoteIndex } from "../vote-index.ts";
import { damping } from "./weighted-vote.ts";

/** A number for each kind of parameter. */
export interface Spreads {
  logScale: number;
  offset: number;
  classWeight: number;
  lfWeight: number;
  lfClassWeight: number;
}

/** A pattern, and what its votes add to each class under the uncorrected model. */
export interface Features extends Pattern {
  lfClasses: number[];
  added: { classIndex: number; weight: number }[];
}

/** The cross-entropy of some labels under the corrected model, and its gradient. */
interface CrossEntropy {
  /** The corrected probabilities of a row with these votes. They are valid until the next call. */
  predict(features: Features): SparseSoftmax;
  /** Adds `count` rows that have the votes last predicted and this label, and returns their loss. */
  add(label: number, count: number): number;
  /** Completes the gradient. */
  finish(): void;
}

export class Correction {
  readonly size: number;
  /** The index at which each kind of parameter starts. */
  private readonly first: Spreads;

  constructor(
    private readonly votes: VoteIndex,
    private readonly model: LogLinearModel,
    private readonly options: { scalesAll?: boolean } = {},
  ) {
    const lfWeight = 1 + 2 * votes.classCount;
    const lfClassWeight = lfWeight + votes.lfs.length;
    this.first = { logScale: 0, offset: 1, classWeight: 1 + votes.classCount, lfWeight, lfClassWeight };
    this.size = lfClassWeight + votes.lfClasses.length;
  }

  /** The standard deviation of each parameter's prior. */
  spreadsOf({ logScale, offset, classWeight, lfWeight, lfClassWeight }: Spreads): Float64Array {
    const { first } = this;
    return new Float64Array(this.size)
      .fill(logScale)
      .fill(offset, first.offset)
      .fill(classWeight, first.classWeight)
      .fill(lfWeight, first.lfWeight)
      .fill(lfClassWeight, first.lfClassWeight);
  }

  /** How many rows or votes each parameter bears on, if these patterns are the data. */
  rowsBehind(patterns: Features[]): Float64Array {
    const { first } = this;
    const rows = new Float64Array(this.size);
    for (const { lfs, classes, lfClasses, added, count } of patterns) {
      for (const { weight } of added) rows[first.logScale] += count * weight ** 2;
      for (let vote = 0; vote < lfs.length; vote++) {
        rows[first.offset + classes[vote]] += count;
        rows[first.classWeight + classes[vote]] += count;
        rows[first.lfWeight + lfs[vote]] += count;
        rows[first.lfClassWeight + lfClasses[vote]] += count;
      }
    }
    return rows;
  }

  featuresOf(pattern: Pattern): Features {
    const { lfs, classes, count } = pattern;
    const added = new Map<number, number>();
    this.model.addVotes(pattern, { add: (classIndex, weight) => increment(added, classIndex, weight) });
    return {
      lfs,
      classes,
      count,
      lfClasses: this.lfClassesOf(pattern),
      added: Array.from(added, ([classIndex, weight]) => ({ classIndex, weight })),
    };
  }

  /** Starts an evaluation at `values`, which adds to `gradient`. */
  crossEntropy(values: Float64Array, gradient: Float64Array): CrossEntropy {
    const { first } = this;
    const scale = Math.exp(values[first.logScale]);
    const posterior = new SparseSoftmax(this.offsetsAt(values));
    let row: Features;
    let logTotal = 0;
    const scaleOfWeights = this.scaleOfWeights(values);
    return {
      predict: (features) => {
        row = features;
        posterior.clear();
        for (const { classIndex, weight } of row.added) posterior.add(classIndex, scale * weight);
        this.addWeights(values, row, row.lfClasses, posterior);
        logTotal = posterior.normalise();
        return posterior;
      },
      add: (label, count) => {
        const { lfs, classes, lfClasses, added } = row;
        const errorOf = (classIndex: number): number =>
          count * (posterior.of(classIndex) - Number(classIndex === label));
        posterior.accumulate(count);
        gradient[first.offset + label] -= count;
        for (const { classIndex, weight } of added) gradient[first.logScale] += errorOf(classIndex) * scale * weight;
        const share = damping(lfs.length);
        for (let vote = 0; vote < lfs.length; vote++) {
          const error = errorOf(classes[vote]) * share * scaleOfWeights;
          if (this.options.scalesAll)
            gradient[first.logScale] += error * this.weightOf(values, lfs[vote], classes[vote], lfClasses[vote]);
          gradient[first.classWeight + classes[vote]] += error;
          gradient[first.lfWeight + lfs[vote]] += error;
          gradient[first.lfClassWeight + lfClasses[vote]] += error;
        }
        return count * (logTotal - posterior.logitOf(label));
      },
      finish() {
        for (const [classIndex, rows] of posterior.rowsByClass().entries()) gradient[first.offset + classIndex] += rows;
      },
    };
  }

  /** The model with the correction `values`. */
  corrected(values: Float64Array): LogLinearModel {
    const scale = Math.exp(values[this.first.logScale]);
    return {
      balance: this.model.balance,
      offsets: this.offsetsAt(values),
      addVotes: (pattern, logits) => {
        this.model.addVotes(pattern, {
          add: (classIndex, weight, vote) => logits.add(classIndex, scale * weight, vote),
        });
        this.addWeights(values, pattern, this.lfClassesOf(pattern), logits);
      },
    };
  }

  private lfClassesOf({ lfs, classes }: Pattern): number[] {
    return lfs.map((lf, vote) => this.votes.lfClassOf(lf, classes[vote]));
  }

  private offsetsAt(values: Float64Array): Float64Array {
    return this.model.offsets.map((offset, classIndex) => offset + values[this.first.offset + classIndex]);
  }

  /** Adds the terms with u, t and v. */
  private addWeights(values: Float64Array, { lfs, classes }: Pattern, lfClasses: number[], logits: Logits): void {
    const share = damping(lfs.length) * this.scaleOfWeights(values);
    for (let vote = 0; vote < lfs.length; vote++)
      logits.add(classes[vote], share * this.weightOf(values, lfs[vote], classes[vote], lfClasses[vote]), vote);
  }

  private scaleOfWeights(values: Float64Array): number {
    return this.options.scalesAll ? Math.exp(values[this.first.logScale]) : 1;
  }

  private weightOf(values: Float64Array, lf: number, classIndex: number, lfClass: number): number {
    const { first } = this;
    return values[first.classWeight + classIndex] + values[first.lfWeight + lf] + values[first.lfClassWeight + lfClass];
  }
}
