import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";

/** A share with its 90% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** The mean and the middle 90% of a Beta distribution. */
export function betaEstimate(right: number, wrong: number): Estimate {
  const value = right / (right + wrong);
  return {
    value,
    low: Math.min(value, betaQuantile(0.05, right, wrong)),
    high: Math.max(value, betaQuantile(0.95, right, wrong)),
  };
}

/** What `right` of `trials` says of the share in general, by Jeffreys' prior. */
export function binomialEstimate(right: number, trials: number): Estimate {
  return betaEstimate(right + 0.5, trials - right + 0.5);
}

/** The first estimate, with an interval that covers the second's too. */
export function covering(first: Estimate, second: Estimate): Estimate {
  return { value: first.value, low: Math.min(first.low, second.low), high: Math.max(first.high, second.high) };
}
