// What a passage's label says of its true spans. Gold says all. A weak label leaves out some entities, so the tagger
// maximises the likelihood summed over all the sets of spans y that could be true:
//
//   log Σ_y P(y | text) · Π_{spans of y} (1 − recall_k) · exp(how far the span matches one of the label's)
//
// where `recall_k` is the share of the entities of class k that the weak labels have. The gradient is the difference
// between the model's marginals and those of that sum, which this file gives.
import { clamp, logit } from "../../analysis/math/arithmetic.ts";
import { isGold } from "../training-set.ts";
import type { Example } from "./examples.ts";
import { FIRST, INSIDE, LAST, Lattice, type LikelySpan, ROLES } from "./lattice.ts";

/** The recall that is assumed without gold, and how many gold spans that counts as. LFs find few of the rare names. */
export const PRIOR_RECALL = { share: 0.35, spans: 10 };
const MOST_RECALL = 0.9;
/** The log-odds that a weak label adds to its span, beside its own. Half go to the tokens, and a quarter to each end. */
const TRUST = 7;

/** Compares how dense each class's spans are in the weak labels and in the fair sample of gold. */
export function estimateRecall(examples: Example[], classCount: number): number[] {
  const countIn = (own: Example[]): { tokens: number; spans: number[] } => {
    const counts = { tokens: 0, spans: new Array<number>(classCount).fill(0) };
    for (const { tokens, spans } of own) {
      counts.tokens += tokens.length;
      for (const { code } of spans) counts.spans[code]++;
    }
    return counts;
  };
  const weak = countIn(examples.filter((example) => !isGold(example)));
  const gold = countIn(examples.filter(({ source }) => source === "gold"));
  return weak.spans.map((found, code) => {
    if (found === 0) return 0;
    const expected = (found / weak.tokens) * gold.tokens;
    return Math.min(
      MOST_RECALL,
      (expected + PRIOR_RECALL.share * PRIOR_RECALL.spans) / (gold.spans[code] + PRIOR_RECALL.spans),
    );
  });
}

/** The marginals where exactly these spans are true. */
export function certainMarginals(spans: LikelySpan[], length: number, classCount: number): Float64Array {
  const marginals = new Float64Array(length * classCount * ROLES);
  for (const span of spans) addToRoles(marginals, span, classCount, 1, 1);
  return marginals;
}

/** The marginals given both the model's scores and a weak label. */
export function weakMarginals(scores: Float64Array, spans: LikelySpan[], recall: number[]): Float64Array {
  const classCount = recall.length;
  const joint = scores.slice();
  const missed = recall.map((share) => Math.log(1 - share));
  for (let cell = 0; cell * ROLES < joint.length; cell++) joint[cell * ROLES + FIRST] += missed[cell % classCount];
  for (const span of spans) {
    const trust = TRUST + logit(clamp(span.probability, 0.01, 0.99));
    addToRoles(joint, span, classCount, trust / 4, trust / 2 / (span.end - span.start));
  }
  return new Lattice(joint, classCount).marginals();
}

function addToRoles(
  cells: Float64Array,
  { start, end, code }: LikelySpan,
  classCount: number,
  atEdges: number,
  inside: number,
): void {
  const placeOf = (token: number): number => (token * classCount + code) * ROLES;
  cells[placeOf(start) + FIRST] += atEdges;
  cells[placeOf(end - 1) + LAST] += atEdges;
  for (let token = start; token < end; token++) cells[placeOf(token) + INSIDE] += inside;
}
