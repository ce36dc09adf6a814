// Any-row pooling: a bag is positive if any of its rows is. A bag's log-odds are a smooth maximum of its rows' log-odds,
//
//   ln(mean exp(sharpness · log-odds)) / sharpness
//
// and the sharpness rises from one fit to the next.
import { crossEntropy, type Loss } from "../loss.ts";
import { fitInTurn, type Strategy } from "../strategies/strategy.ts";
import { labelledBags } from "./labelled-bags.ts";

/** The softest is nearly the mean of a bag's rows, which is easy to optimise. The sharpest is nearly their maximum. */
const [SOFTEST, ...SHARPER] = [0.25, 1, 4, 16];
const SOFT_SHARE = 1 / 3;

/** `ofFirstRows` has each bag's target under the bag's first row. */
export function smoothMaximumLoss(bags: number[][], ofFirstRows: Loss, positive: number, sharpness: number): Loss {
  return {
    units: bags,
    evaluate(units, logits, gradient) {
      const [pooled, bagGradient] = [0, 1].map(() => new Float64Array(2 * units.length));
      const rowWeights = new Float64Array(logits.length / 2);
      const marginAt = (at: number): number => logits[2 * at + positive] - logits[2 * at + 1 - positive];
      for (let bag = 0, start = 0; bag < units.length; start += units[bag++].length) {
        const end = start + units[bag].length;
        let top = Number.NEGATIVE_INFINITY;
        for (let at = start; at < end; at++) top = Math.max(top, marginAt(at));
        let total = 0;
        for (let at = start; at < end; at++) {
          rowWeights[at] = Math.exp(sharpness * (marginAt(at) - top));
          total += rowWeights[at];
        }
        for (let at = start; at < end; at++) rowWeights[at] /= total;
        pooled[2 * bag + positive] = top + Math.log(total / (end - start)) / sharpness;
      }
      const firstRows = units.map(([row]) => [row]);
      const loss = ofFirstRows.evaluate(firstRows, pooled, bagGradient);
      for (let bag = 0, at = 0; bag < units.length; bag++)
        for (const end = at + units[bag].length; at < end; at++) {
          gradient[2 * at + positive] = rowWeights[at] * bagGradient[2 * bag + positive];
          gradient[2 * at + 1 - positive] = -gradient[2 * at + positive];
        }
      return loss;
    },
  };
}

/** The weighted mean of two losses with the same units. `share` is that of the first. */
export function blend(first: Loss, share: number, second: Loss): Loss {
  return {
    units: first.units,
    evaluate(units, logits, gradient) {
      const other = new Float64Array(gradient.length);
      const total =
        share * first.evaluate(units, logits, gradient) + (1 - share) * second.evaluate(units, logits, other);
      for (let at = 0; at < gradient.length; at++) gradient[at] = share * gradient[at] + (1 - share) * other[at];
      return total;
    },
  };
}

/** Needs two classes. */
export function anyRow(bags: number[][], positive: number): Strategy {
  return {
    name: "any-row pooling",
    fit(_, targets, trainer, options, job) {
      const units = labelledBags(bags, targets).map(({ rows }) => rows);
      const lossAt = (sharpness: number): Loss => smoothMaximumLoss(units, crossEntropy(targets), positive, sharpness);
      // Some of the soft loss stays. The maximum alone is satisfied by one positive row in a bag, and misses the
      // others.
      const soft = lossAt(SOFTEST);
      const sharper = SHARPER.map((sharpness) => blend(soft, SOFT_SHARE, lossAt(sharpness)));
      return fitInTurn([soft, ...sharper], trainer, options, job);
    },
  };
}
