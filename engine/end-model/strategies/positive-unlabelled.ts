// Positive-unlabelled learning, by the non-negative risk of Kiryo et al. (2017). With π the positives' share,
//
//   risk = π · (the labelled positives' loss as positives)
//          + max(0, all rows' loss as negatives − π · the labelled positives' loss as negatives)
//
// Rows that gold shows to be negative need no correction, so their loss stands outside the maximum.
import { sigmoid, sum } from "../../analysis/math/arithmetic.ts";
import { InputError } from "../../core/problem.ts";
import type { Loss } from "../loss.ts";
import type { Target } from "../training-set.ts";
import type { Strategy } from "./strategy.ts";

/** The corner of the maximum would stall L-BFGS, so it is smoothed over this fraction of the positives' share. */
const ROUNDING = 0.05;

/** A batch has too few positives to tell whether the risk is below zero, so about this many earlier rows count too. */
const REMEMBERED_ROWS = 1000;

const softplus = (value: number): number => Math.max(value, 0) + Math.log1p(Math.exp(-Math.abs(value)));

interface KnownRows {
  rowCount: number;
  /** The class that the labels are for, and its share of all rows. */
  positive: number;
  share: number;
  positives: Set<number>;
  negatives: Set<number>;
}

export function positiveUnlabelledLoss({ rowCount, positive, share, positives, negatives }: KnownRows): Loss {
  const positiveWeight = (share * rowCount) / positives.size;
  const width = ROUNDING * share;
  let recent = { risk: 0, rows: 0 };
  return {
    units: Array.from({ length: rowCount }, (_, row) => [row]),
    evaluate(units, logits, gradient) {
      const marginAt = (at: number): number => logits[2 * at + positive] - logits[2 * at + 1 - positive];
      let known = 0;
      let estimated = 0;
      for (let at = 0; at < units.length; at++) {
        const [row, margin] = [units[at][0], marginAt(at)];
        if (positives.has(row)) {
          known += positiveWeight * softplus(-margin);
          estimated += (1 - positiveWeight) * softplus(margin);
        } else if (negatives.has(row)) known += softplus(margin);
        else estimated += softplus(margin);
      }
      const kept = units.length >= rowCount ? 0 : Math.exp(-units.length / Math.min(REMEMBERED_ROWS, rowCount / 2));
      recent = { risk: kept * recent.risk + estimated, rows: kept * recent.rows + units.length };
      const excess = recent.risk / recent.rows / width;
      const gate = sigmoid(excess);
      for (let at = 0; at < units.length; at++) {
        const [row, probability] = [units[at][0], sigmoid(marginAt(at))];
        const derivative = positives.has(row)
          ? positiveWeight * (probability - 1) + gate * (1 - positiveWeight) * probability
          : (negatives.has(row) ? 1 : gate) * probability;
        gradient[2 * at + positive] = derivative / units.length;
        gradient[2 * at + 1 - positive] = -derivative / units.length;
      }
      return known / units.length + width * softplus(excess);
    },
  };
}

/** Needs two classes whose shares are known. */
export function positiveUnlabelled(balance: number[]): Strategy {
  return {
    name: "positive-unlabelled learning",
    async fit({ inputs, targets }, weighted, trainer, options, job) {
      // A weak LF's vote may leave its class below one half, so what counts is which way a label moves the odds.
      const leaning = (row: number): number => Math.sign((targets[row] as Target).probabilities[1] - balance[1]);
      const rows = weighted.map(({ row }) => row);
      const voted = rows.filter((row) => targets[row]?.source === "votes");
      const side = Math.sign(sum((voted.length > 0 ? voted : rows).map(leaning)));
      if (side === 0)
        throw new InputError(
          'Positive-unlabelled learning needs labels for one class, and these favour neither. Take "loss" out of "endModel".',
        );
      const positive = Number(side > 0);
      const loss = positiveUnlabelledLoss({
        rowCount: inputs.length,
        positive,
        share: balance[positive],
        positives: new Set(rows.filter((row) => leaning(row) === side)),
        negatives: new Set(rows.filter((row) => leaning(row) === -side && targets[row]?.source !== "votes")),
      });
      return trainer.fit(loss, options, job);
    },
  };
}
