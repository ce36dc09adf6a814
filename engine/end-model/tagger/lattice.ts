// A conditional random field over the sets of spans that don't overlap. Each token has three scores for each class k:
//
//   P(spans) ∝ exp Σ_spans [ first(its first token, k) + Σ_tokens inside(token, k) + last(its last token, k) ]
//
// That is a chain of BILOU tags with the legal transitions. As no class depends on the one before, the forward–backward
// algorithm takes time in proportion to the number of classes, and not to its square.
import type { Span } from "../../analysis/lists/spans.ts";

/** The score of a token for class k and a role is at `(token * classCount + k) * ROLES + role`. */
export const [INSIDE, FIRST, LAST, ROLES] = [0, 1, 2, 3];
const MOST_SCORE = 30;

/** Its offsets count tokens. */
export interface LikelySpan extends Span {
  probability: number;
}

export class Lattice {
  private readonly length: number;
  private readonly factors: Float64Array;
  /** The forward and backward sums at each gap between tokens, over paths with no span across it. */
  private readonly freeBefore: Float64Array;
  private readonly freeAfter: Float64Array;
  /** The same for each token and class, over paths on which the token is in such a span. */
  private readonly openBefore: Float64Array;
  private readonly openAfter: Float64Array;
  /** The sums are multiplied by this at each token, so that no text is too long for them. */
  private readonly scales: Float64Array;

  constructor(
    scores: Float64Array,
    private readonly classCount: number,
  ) {
    this.length = scores.length / classCount / ROLES;
    this.factors = new Float64Array(scores.length);
    for (let at = 0; at < scores.length; at++)
      this.factors[at] = Math.exp(Math.max(-MOST_SCORE, Math.min(MOST_SCORE, scores[at])));
    this.freeBefore = new Float64Array(this.length + 1);
    this.freeAfter = new Float64Array(this.length + 1);
    this.openBefore = new Float64Array(this.length * classCount);
    this.openAfter = new Float64Array(this.length * classCount);
    this.scales = new Float64Array(this.length);
    this.forward();
    this.backward();
  }

  /** The probability of each token's roles, laid out as the scores are. */
  marginals(): Float64Array {
    const { length, classCount, factors, openBefore, openAfter, freeAfter } = this;
    const marginals = new Float64Array(factors.length);
    for (let token = 0, cell = 0; token < length; token++)
      for (let k = 0; k < classCount; k++, cell++) {
        marginals[cell * ROLES + INSIDE] = openBefore[cell] * openAfter[cell];
        marginals[cell * ROLES + FIRST] = this.opening(token, cell) * openAfter[cell];
        marginals[cell * ROLES + LAST] = openBefore[cell] * factors[cell * ROLES + LAST] * freeAfter[token + 1];
      }
    return marginals;
  }

  /** The spans with at least this probability, in the order of their starts. */
  spans(least: number): LikelySpan[] {
    const { length, classCount, factors, openAfter, freeAfter, scales } = this;
    const spans: LikelySpan[] = [];
    for (let start = 0; start < length; start++)
      for (let code = 0; code < classCount; code++) {
        let path = this.opening(start, start * classCount + code);
        for (let last = start; last < length; last++) {
          const cell = last * classCount + code;
          if (last > start) path *= factors[cell * ROLES + INSIDE] * scales[last];
          if (path * openAfter[cell] < least) break;
          const probability = Math.min(1, path * factors[cell * ROLES + LAST] * freeAfter[last + 1]);
          if (probability >= least) spans.push({ start, end: last + 1, code, probability });
        }
      }
    return spans;
  }

  /** The forward sum over the paths on which a span starts at this token. */
  private opening(token: number, cell: number): number {
    const { factors } = this;
    return this.freeBefore[token] * factors[cell * ROLES + FIRST] * factors[cell * ROLES + INSIDE] * this.scales[token];
  }

  private forward(): void {
    const { length, classCount, factors, freeBefore, openBefore, scales } = this;
    freeBefore[0] = 1;
    for (let token = 0; token < length; token++) {
      const from = token * classCount;
      let [free, open] = [freeBefore[token], 0];
      for (let cell = from; cell < from + classCount; cell++) {
        const continued = token > 0 ? openBefore[cell - classCount] : 0;
        openBefore[cell] =
          factors[cell * ROLES + INSIDE] * (continued + factors[cell * ROLES + FIRST] * freeBefore[token]);
        free += openBefore[cell] * factors[cell * ROLES + LAST];
        open += openBefore[cell];
      }
      scales[token] = 1 / (free + open);
      freeBefore[token + 1] = free * scales[token];
      for (let cell = from; cell < from + classCount; cell++) openBefore[cell] *= scales[token];
    }
  }

  private backward(): void {
    const { length, classCount, factors, freeAfter, openAfter, scales } = this;
    freeAfter[length] = 1 / this.freeBefore[length];
    for (let token = length - 1; token >= 0; token--) {
      let free = freeAfter[token + 1];
      for (let cell = token * classCount; cell < (token + 1) * classCount; cell++) {
        const next = cell + classCount;
        const continued = token + 1 < length ? factors[next * ROLES + INSIDE] * openAfter[next] * scales[token + 1] : 0;
        openAfter[cell] = factors[cell * ROLES + LAST] * freeAfter[token + 1] + continued;
        free += factors[cell * ROLES + FIRST] * factors[cell * ROLES + INSIDE] * openAfter[cell];
      }
      freeAfter[token] = free * scales[token];
    }
  }
}
