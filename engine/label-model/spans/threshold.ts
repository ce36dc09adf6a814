// The probability above which a span raises the expected F1. It is half of the best F1 (Lipton, Elkan and
// Narayanaswamy, 2014), so it is lower where LFs miss many entities.
import { compareSpans, overlappingPairs } from "../../analysis/lists/spans.ts";
import type { SampledRows } from "./sample.ts";
import { candidatesIn } from "./sites.ts";

/** Votes can't show what no LF proposes. This share of the entities is assumed to be proposed, with this weight against gold. */
const PROPOSED = { share: 0.7, entities: 20 };
const ROUNDS = 5;

/** `probabilities` has those of each sampled row's candidates. */
export function thresholdOf(sample: SampledRows[], probabilities: Float64Array[]): number {
  const totalsAbove = (threshold: number): { spans: number; right: number } => {
    let [spans, right] = [0, 0];
    for (const [row, { stratum }] of sample.entries())
      for (const probability of probabilities[row]) {
        if (probability <= threshold) continue;
        spans += stratum.count;
        right += stratum.count * probability;
      }
    return { spans, right };
  };
  const entities = totalsAbove(0).right / proposedShare(sample);
  if (entities === 0) return 0.5;
  // Each round gives a threshold with a higher F1 than the last (Dinkelbach's method).
  let threshold = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const { spans, right } = totalsAbove(threshold);
    threshold = right / (spans + entities);
  }
  return threshold;
}

function proposedShare(sample: SampledRows[]): number {
  let [proposed, entities] = [PROPOSED.share * PROPOSED.entities, PROPOSED.entities];
  for (const { gold, sites, stratum } of sample) {
    if (!gold || stratum.isPicked) continue;
    entities += stratum.count * gold.length;
    proposed +=
      stratum.count * overlappingPairs(candidatesIn(sites), gold).filter(([a, b]) => compareSpans(a, b) === 0).length;
  }
  return proposed / entities;
}
