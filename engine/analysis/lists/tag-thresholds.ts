// The probability above which a row gets each tag. A tag's own F1 is highest at half of that F1, and micro F1 at half
// of micro F1, so a threshold is the mean of the two. That also steadies the threshold of a rare tag.
import { type PositiveProbability, thresholdForF1 } from "../f1-threshold.ts";

const BINS = 100;
/** A threshold lies at least this share of the way from a tag's probability without evidence to 1. */
const LEAST_RISE = 0.1;

/** Gathers rows' probabilities in bins, so that its size doesn't grow with the rows. */
export class TagThresholds {
  private readonly counts: Float64Array;
  private readonly totals: Float64Array;

  constructor(private readonly tagCount: number) {
    this.counts = new Float64Array(tagCount * BINS);
    this.totals = new Float64Array(tagCount * BINS);
  }

  add(tag: number, probability: number, count = 1): void {
    const bin = tag * BINS + Math.min(BINS - 1, Math.floor(probability * BINS));
    this.counts[bin] += count;
    this.totals[bin] += count * probability;
  }

  /**
   * `withoutEvidence` has each tag's probability on a row of which nothing is known, since such a row should get no tag.
   * Probabilities that held-out gold has calibrated need no allowance for optimism.
   */
  choose({ withoutEvidence, isCalibrated }: { withoutEvidence?: number[]; isCalibrated?: boolean } = {}): number[] {
    const thresholdOf = (bins: PositiveProbability[]): number => thresholdForF1(bins, isCalibrated ? 1 : undefined);
    const byTag = Array.from({ length: this.tagCount }, (_, tag) => this.binsOf(tag));
    const micro = thresholdOf(byTag.flat());
    return byTag.map((bins, tag) => {
      const base = withoutEvidence?.[tag] ?? 0;
      return Math.max((micro + thresholdOf(bins)) / 2, base + LEAST_RISE * (1 - base));
    });
  }

  private binsOf(tag: number): PositiveProbability[] {
    const bins: PositiveProbability[] = [];
    for (let bin = tag * BINS; bin < (tag + 1) * BINS; bin++)
      if (this.counts[bin] > 0)
        bins.push({ probability: this.totals[bin] / this.counts[bin], count: this.counts[bin] });
    return bins;
  }
}

/** The tags whose values are above their thresholds, ascending. */
export function tagsAbove(values: ArrayLike<number>, thresholds: number[]): number[] {
  const tags: number[] = [];
  for (let tag = 0; tag < thresholds.length; tag++) if (values[tag] > thresholds[tag]) tags.push(tag);
  return tags;
}
