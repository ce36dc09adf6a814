/** The Kullback–Leibler divergence between two Bernoulli distributions. */
export function divergence(found: number, expected: number): number {
  const part = (share: number, other: number): number => (share > 0 ? share * Math.log(share / other) : 0);
  return part(found, expected) + part(1 - found, 1 - expected);
}
