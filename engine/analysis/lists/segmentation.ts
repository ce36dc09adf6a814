// Dynamic programs over the sets of spans that don't overlap (weighted interval scheduling). Spans come sorted by their
// starts.
import type { Span } from "./spans.ts";

/** The spans that don't overlap and have the highest total gain. A span whose gain isn't positive is never chosen. */
export function bestSegmentation<Item extends Span>(spans: readonly Item[], gains: ArrayLike<number>): Item[] {
  const next = nextFree(spans);
  const best = new Float64Array(spans.length + 1);
  for (let at = spans.length - 1; at >= 0; at--) best[at] = Math.max(best[at + 1], gains[at] + best[next[at]]);
  const chosen: Item[] = [];
  for (let at = 0; at < spans.length; ) {
    const isChosen = gains[at] > 0 && gains[at] + best[next[at]] >= best[at + 1];
    if (isChosen) chosen.push(spans[at]);
    at = isChosen ? next[at] : at + 1;
  }
  return chosen;
}

/**
 * Where each set that isn't empty has a probability in proportion to exp(Σ scores), gives the probability that each
 * span is in the set, and the log of the normaliser.
 */
export function segmentationMarginals(
  spans: readonly Span[],
  scores: ArrayLike<number>,
): { marginals: Float64Array; logTotal: number } {
  const count = spans.length;
  if (count === 1) return { marginals: Float64Array.of(1), logTotal: scores[0] };
  const next = nextFree(spans);
  // `after[at]` sums over the sets of the spans from `at` on, and `before[at]` over the sets that leave those free.
  const after = new Float64Array(count + 1);
  const before = new Float64Array(count + 1).fill(Number.NEGATIVE_INFINITY, 1);
  let logTotal = Number.NEGATIVE_INFINITY;
  for (let at = count - 1; at >= 0; at--) {
    logTotal = logAdd(logTotal, scores[at] + after[next[at]]);
    after[at] = logAdd(0, logTotal);
  }
  const marginals = new Float64Array(count);
  for (let at = 0; at < count; at++) {
    marginals[at] = Math.min(1, Math.exp(before[at] + scores[at] + after[next[at]] - logTotal));
    before[at + 1] = logAdd(before[at + 1], before[at]);
    before[next[at]] = logAdd(before[next[at]], before[at] + scores[at]);
  }
  return { marginals, logTotal };
}

/** For each span, the place of the first that starts at or after its end. */
function nextFree(spans: readonly Span[]): number[] {
  // Every refit of spans runs this, and calling partitionPoint makes the dynamic programs about a tenth slower.
  return spans.map(({ end }, at) => {
    let [low, high] = [at + 1, spans.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (spans[middle].start >= end) high = middle;
      else low = middle + 1;
    }
    return low;
  });
}

function logAdd(a: number, b: number): number {
  return a > b ? a + Math.log1p(Math.exp(b - a)) : b + Math.log1p(Math.exp(a - b));
}
