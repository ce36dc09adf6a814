import { InputError } from "../../core/problem.ts";
import type { TrainingSet } from "../training-set.ts";
import { coTraining } from "./co-training.ts";
import { em } from "./em.ts";
import { entropy } from "./entropy.ts";
import { normalised } from "./normalised.ts";
import { positiveUnlabelled } from "./positive-unlabelled.ts";
import { propagation } from "./propagation.ts";
import type { Strategy } from "./strategy.ts";

export type { Strategy };

/** The semi-supervised strategies, by their values of `endModel.unlabelled`. */
export const semiSupervised: Record<string, Strategy> = { em, propagation, entropy, "co-training": coTraining };

/** The strategy that the settings ask for. Without one, bags are pooled, and single rows get the noise-aware loss. */
export function strategyFor({ settings, bags, classCount, classBalance }: TrainingSet): Strategy | undefined {
  const { loss, unlabelled, views, pooling } = settings;
  const asked: Strategy | undefined = semiSupervised[unlabelled];
  if (views && asked !== coTraining && unlabelled !== "auto")
    throw new InputError(
      'Only co-training uses "views". In "endModel", set "unlabelled" to "co-training", or take "views" out.',
    );
  const clashing = [
    ...(bags ? ['"fields.bag"'] : []),
    ...(loss === "noise-aware" ? [] : [`"endModel.loss": "${loss}"`]),
    ...(asked ? [`"endModel.unlabelled": "${unlabelled}"`] : []),
  ];
  if (clashing.length > 1)
    throw new InputError(
      `${clashing.join(" and ")} are different ways to learn, and can't go together. Keep one in lflens.json.`,
    );
  if (!bags && pooling !== "auto")
    throw new InputError(
      'Only bags use "endModel.pooling". Name the column that groups the rows in "fields.bag", or take "pooling" out.',
    );
  if (pooling === "any-row" && classCount !== 2)
    throw new InputError(
      `Any-row pooling needs two classes: one that a bag has if any of its rows has it, and the rest. There are ${classCount}, so merge some, or take "pooling" out of "endModel".`,
    );
  if (loss !== "positive-unlabelled") return loss === "normalised" ? normalised : asked;

  if (classCount !== 2)
    throw new InputError(
      `The positive-unlabelled loss needs two classes, and there are ${classCount}. Merge the others into one, or take "loss" out of "endModel".`,
    );
  if (!classBalance)
    throw new InputError(
      'The positive-unlabelled loss needs to know how common each class is. Add "classBalance" to lflens.json.',
    );
  return positiveUnlabelled(classBalance);
}
