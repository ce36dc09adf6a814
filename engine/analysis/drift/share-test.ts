// Tests whether two samples differ in the share of their rows that have some trait. docs/drift.md gives the method.
//
//   effect          h = 2·asin √(second share) − 2·asin √(first share)                            (Cohen's h)
//   design effect   d = Σ over units (Σ residuals)² / Σ over rows residual², at least 1, in each sample
//   p               twice the smaller tail of Fisher's exact test, on each sample's counts divided by its d
import { increment } from "../../core/grouping.ts";
import { sum } from "../math/arithmetic.ts";

export interface ShareComparison {
  first: number;
  second: number;
  /** Cohen's h. It is positive where the second share is higher. */
  effect: number;
  p: number;
}

/** Rows are numbered through both samples. Those that share a unit, as copies do, are not independent. */
export interface TwoSamples {
  /** The number of rows in the first sample. */
  split: number;
  units: Uint32Array;
}

export class ShareTest {
  private readonly samples: Units[];

  /** Shares are of the rows `among`. */
  constructor(
    private readonly pool: TwoSamples,
    readonly among: readonly number[] = [...pool.units.keys()],
  ) {
    this.samples = this.countByUnit(among).map((sizes) => ({
      sizes,
      rows: sum(sizes.values()),
      squares: sum([...sizes.values()].map((size) => size ** 2)),
    }));
  }

  /** `rows` have the trait. Gives nothing where a sample is empty. */
  compare(rows: readonly number[]): ShareComparison | undefined {
    if (this.samples.some((sample) => sample.rows === 0)) return undefined;
    const hits = this.countByUnit(rows);
    const pooledShare = rows.length / this.among.length;
    const [first, second] = this.samples.map((sample, at) => {
      const count = sum(hits[at].values());
      const inflation = designEffect(sample, hits[at], count, pooledShare);
      const [yes, no] = [count, sample.rows - count].map((each) => Math.round(each / inflation));
      return { share: count / sample.rows, yes, no };
    });
    return {
      first: first.share,
      second: second.share,
      effect: 2 * (Math.asin(Math.sqrt(second.share)) - Math.asin(Math.sqrt(first.share))),
      p: fisherExact(first.yes, first.no, second.yes, second.no),
    };
  }

  private countByUnit(rows: readonly number[]): Map<number, number>[] {
    const counts = [new Map<number, number>(), new Map<number, number>()];
    for (const row of rows) increment(counts[row < this.pool.split ? 0 : 1], this.pool.units[row]);
    return counts;
  }
}

interface Units {
  sizes: Map<number, number>;
  rows: number;
  /** The sum of the squares of the sizes. */
  squares: number;
}

function designEffect(
  { sizes, rows, squares }: Units,
  hits: Map<number, number>,
  count: number,
  share: number,
): number {
  let ofUnits = share ** 2 * squares;
  for (const [unit, own] of hits) ofUnits += own ** 2 - 2 * share * own * (sizes.get(unit) as number);
  const ofRows = count * (1 - share) ** 2 + (rows - count) * share ** 2;
  return ofRows === 0 ? 1 : Math.max(1, ofUnits / ofRows);
}

const logFactorials = [0];

function logFactorial(count: number): number {
  for (let next = logFactorials.length; next <= count; next++)
    logFactorials.push(logFactorials[next - 1] + Math.log(next));
  return logFactorials[count];
}

/** The two-sided p-value of the table with the lines (a, b) and (c, d). */
export function fisherExact(a: number, b: number, c: number, d: number): number {
  if (a * d > b * c) return fisherExact(b, a, d, c);
  const margins = sum([a + b, c + d, a + c, b + d].map(logFactorial));
  let term = Math.exp(margins - sum([a, b, c, d, a + b + c + d].map(logFactorial)));
  let tail = 0;
  // `a` is at most its expectation, so the terms only shrink as it falls.
  for (let step = 0; term > tail * Number.EPSILON; step++) {
    tail += term;
    term *= ((a - step) * (d - step)) / ((b + step + 1) * (c + step + 1));
  }
  return Math.min(1, 2 * tail);
}
