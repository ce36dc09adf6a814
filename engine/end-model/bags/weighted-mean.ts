// Weighted-mean pooling: a bag has the class of most of its rows. The attention network is fitted without each fold of
// bags in turn, its predictions for that fold become labels of rows, and the end model learns those. So the end model
// is an ordinary classifier of rows.
import type { Trainer } from "../learner.ts";
import { crossEntropy } from "../loss.ts";
import type { Strategy } from "../strategies/strategy.ts";
import { fitAttention } from "./attention.ts";
import { bagFolds, labelledBags } from "./labelled-bags.ts";
import { inferRowLabels, type PredictedBag } from "./row-labels.ts";

/** The rows' labels are soft wherever they are in doubt, so the end model may follow them closely. */
const L2 = 0.03;

/** `linear` fits the attention network, on the same rows as the end model's trainer. */
export function weightedMean(bags: number[][], linear: Trainer): Strategy {
  return {
    name: "weighted-mean pooling",
    async fit({ inputs, classCount }, targets, trainer, options, job) {
      const predicted: PredictedBag[] = [];
      for (const { training, heldOut } of bagFolds(labelledBags(bags, targets), inputs)) {
        const attend = await fitAttention(training, classCount, linear, job);
        for (const bag of heldOut) predicted.push({ ...bag, predicted: attend(bag.rows).rows });
      }
      return trainer.fit(crossEntropy(await inferRowLabels(predicted, job)), { l2: options.l2 ?? L2 }, job);
    },
  };
}
