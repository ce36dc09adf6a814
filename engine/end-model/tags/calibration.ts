// Platt's scaling of all tags at once:
//
//   calibrated(tag) = logit + (slope − 1) · (logit − centre) + shift + shift(tag)
//
// The tags share the slope and a shift, so that a rare tag is calibrated by the others' labels too.
import { type BinaryCase, fitCorrection } from "../../analysis/math/logistic-correction.ts";

interface Calibration {
  slope: number;
  /** A tag's calibrated log-odds are its log-odds times `slope`, plus this. */
  shifts: number[];
}

interface ScoredRow {
  logits: ArrayLike<number>;
  targets: ArrayLike<number>;
  weight: number;
}

/** The prior's standard deviation for each term. */
const SPREADS = { slope: 0.25, shift: 1, shiftOfTag: 0.5 };
const MOST_CASES = 100_000;
/** A lower slope would leave too little to tell rows apart by. */
const LEAST_SLOPE = 0.3;

/** `centre` is a usual log-odds. Where the rows are many, only the first are used. */
export function calibrate(rows: ScoredRow[], tagCount: number, centre: number): Calibration {
  const features = Array.from({ length: tagCount }, (_, tag) => [0, 1, 2 + tag]);
  const cases = rows.slice(0, Math.ceil(MOST_CASES / tagCount)).flatMap(({ logits, targets, weight }) =>
    features.map(
      (own, tag): BinaryCase => ({
        offset: logits[tag],
        target: targets[tag],
        count: weight,
        features: own,
        values: [logits[tag] - centre, 1, 1],
      }),
    ),
  );
  const spreads = [SPREADS.slope, SPREADS.shift, ...features.map(() => SPREADS.shiftOfTag)];
  const [steeper, shift, ...ofTags] = fitCorrection(cases, spreads);
  const slope = Math.max(LEAST_SLOPE, 1 + steeper);
  return { slope, shifts: ofTags.map((own) => shift + own - (slope - 1) * centre) };
}

/** Calibrates the log-odds, in place. */
export function applyCalibration(logits: Float64Array, { slope, shifts }: Calibration): Float64Array {
  for (let tag = 0; tag < logits.length; tag++) logits[tag] = slope * logits[tag] + shifts[tag];
  return logits;
}
