import { majority } from "./majority.ts";
import type { LabelModel } from "./model.ts";
import { weightedVote } from "./weighted-vote.ts";

/** The values of the `labelModel` key. */
export const labelModels = { auto: weightedVote, majority } satisfies Record<string, LabelModel>;

export type LabelModelName = keyof typeof labelModels;
