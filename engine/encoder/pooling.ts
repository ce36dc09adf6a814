// The ways to make one vector of a text's tokens' vectors, by their names in sentence-transformers.

/** `skipped` tokens of a prefix came before these. */
type Pooling = (tokens: Float32Array[], skipped: number) => Float64Array;

export const POOLINGS = {
  cls: (tokens) => new Float64Array(tokens[0]),
  lasttoken: (tokens) => new Float64Array(tokens[tokens.length - 1]),
  max: (tokens) =>
    new Float64Array(tokens[0]).map((_, at) => tokens.reduce((most, token) => Math.max(most, token[at]), -Infinity)),
  mean: (tokens) => weightedSum(tokens, () => 1 / tokens.length),
  mean_sqrt_len_tokens: (tokens) => weightedSum(tokens, () => 1 / Math.sqrt(tokens.length)),
  weightedmean: (tokens, skipped) => {
    const total = tokens.length * (skipped + (tokens.length + 1) / 2);
    return weightedSum(tokens, (index) => (skipped + index + 1) / total);
  },
} satisfies Record<string, Pooling>;

export type PoolingMode = keyof typeof POOLINGS;

function weightedSum(tokens: Float32Array[], weightOf: (index: number) => number): Float64Array {
  const total = new Float64Array(tokens[0].length);
  for (const [index, token] of tokens.entries()) {
    const weight = weightOf(index);
    for (let at = 0; at < total.length; at++) total[at] += weight * token[at];
  }
  return total;
}

/** Joins the modes' vectors, keeps the first `width` numbers, and scales them to length 1. */
export function pool(tokens: Float32Array[], modes: PoolingMode[], skipped: number, width?: number): Float32Array {
  const kept = tokens.slice(Math.min(skipped, tokens.length - 1));
  const joined = ([] as number[]).concat(...modes.map((mode) => [...POOLINGS[mode](kept, skipped)])).slice(0, width);
  const length = Math.hypot(...joined) || 1;
  return new Float32Array(joined.map((value) => value / length));
}
