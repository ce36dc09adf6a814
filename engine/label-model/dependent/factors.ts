// The factor graph of Data Programming (Ratner et al., 2016, section 4), which treats all classes alike:
//
//   P(votes | truth) ∝ exp(Σ voting[lf]·[lf votes] + Σ right[lf]·[lf votes for the truth] + Σ strengths[f]·feature[f])
import type { Dependency } from "../../core/dependency.ts";

/** A function of two LFs' votes (negative to abstain) and the true class. */
type FactorFeature = (from: number, to: number, truth: number) => number;

export interface Factor {
  from: number;
  to: number;
  feature: FactorFeature;
}

const votesAlone: FactorFeature = (from, to) => -Number(from >= 0 && to < 0);

/** Each feature depends on the true class only through whether `from` votes for it. */
const FEATURES: Record<Dependency["kind"], FactorFeature[]> = {
  similar: [(from, to) => Number(from === to)],
  fixing: [votesAlone, (from, to, truth) => Number(from === truth && to >= 0 && to !== truth)],
  reinforcing: [votesAlone, (from, to, truth) => Number(from === truth && to === truth)],
  exclusive: [(from, to) => -Number(from >= 0 && to >= 0)],
};

export function factorsOf(dependencies: Dependency[]): Factor[] {
  return dependencies.flatMap(({ kind, from, to }) => FEATURES[kind].map((feature) => ({ from, to, feature })));
}

export interface FactorGraph {
  classCount: number;
  factors: Factor[];
  voting: number[];
  right: number[];
  strengths: number[];
}
