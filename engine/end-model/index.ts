import type { Learner } from "./learner.ts";
import { logistic } from "./logistic.ts";

export const learners = { logistic } satisfies Record<string, Learner>;

export type LearnerName = keyof typeof learners;

/** The values of `endModel.model` and of `train --model`. */
export const endModelNames = ["auto", ...(Object.keys(learners) as LearnerName[])] as const;

export type EndModelName = (typeof endModelNames)[number];

export function chooseLearner(name: EndModelName): LearnerName {
  return name === "auto" ? "logistic" : name;
}
