// Looks for a better threshold for a comparison by meaning.
//
// A vote is worth having if it is right more often than p, which lies halfway between chance and certainty:
// p = (1 + the class's share of the labelled rows) / 2. So a labelled row adds 1 − p to the gain of letting it pass if
// it is of the class, and takes away p if it isn't. The best threshold has the highest gain, among those whose rows
// lie on their side of p by more than chance would explain. Gold and the other sources' labels each have their own p,
// since those sources may label few rows but the class's.
import { clamp, sum } from "../math/arithmetic.ts";
import { isLike, ROUNDING } from "./likeness.ts";

/** How many labelled rows there are, and how many of them are of the LF's class. */
export interface Agreement {
  rows: number;
  agree: number;
}

export interface ThresholdOffer {
  threshold: number;
  /** The corpus rows that would begin to pass, or cease to. */
  changed: number;
  /** The labels of the rows that would change. Other sources' labels count only on rows without gold. */
  gold: Agreement;
  others: Agreement;
}

interface SimilarRow {
  similarity: number;
  isInCorpus: boolean;
  /** Whether the LF's vote here would change if the threshold moved past it. */
  wouldChange: boolean;
  label?: { from: "gold" | "others"; agrees: boolean };
}

const STEPS = 100;
/** Other sources err in the same way on similar rows, so many of their labels are no surer than ten gold rows. */
const OTHERS = { weight: 0.5, mostRows: 10 };
/** One-sided 90% confidence. */
const LEAST_Z = 1.28;
/** Sources that don't know the class even in this many of the nearest rows can't tell where it ends. */
const NEAREST_ROWS = 10;

type Step = Omit<ThresholdOffer, "threshold">;

const emptyStep = (): Step => ({ changed: 0, gold: { rows: 0, agree: 0 }, others: { rows: 0, agree: 0 } });

/** Takes rows one at a time and keeps only counts, by the highest threshold in hundredths that each row passes. */
export class ThresholdSearch {
  private readonly all = Array.from({ length: STEPS + 1 }, emptyStep);
  private readonly below = Array.from({ length: STEPS + 1 }, emptyStep);
  private readonly above = Array.from({ length: STEPS + 1 }, emptyStep);

  constructor(private readonly present: number) {}

  add({ similarity, isInCorpus, wouldChange, label }: SimilarRow): void {
    const at = clamp(Math.floor((similarity + ROUNDING) * STEPS), 0, STEPS);
    const side = isLike(similarity, this.present) ? this.above : this.below;
    for (const step of wouldChange ? [this.all[at], side[at]] : [this.all[at]]) {
      step.changed += Number(isInCorpus);
      if (!label) continue;
      step[label.from].rows++;
      step[label.from].agree += Number(label.agrees);
    }
  }

  /** Of equally good thresholds it takes the nearest, which changes the fewest rows without a label. */
  best(): ThresholdOffer | undefined {
    const [labelled, doOthersCount] = [totalOf(this.all), this.doOthersKnowClass()];
    let [best, bestGain]: [ThresholdOffer | undefined, number] = [undefined, 0];
    const distance = (at: number): number => Math.abs(at / STEPS - this.present);
    for (const at of [...this.all.keys()].slice(1).sort((a, b) => distance(a) - distance(b))) {
      const threshold = at / STEPS;
      const [sign, band] =
        threshold < this.present ? [1, totalOf(this.below.slice(at))] : [-1, totalOf(this.above.slice(0, at))];
      const [gold, others] = [gainOf(band.gold, labelled.gold), gainOf(band.others, labelled.others)];
      // The other sources may add to what gold shows, but never overrule it.
      const weightOfOthers = doOthersCount && sign * others.gain > 0 ? OTHERS.weight : 0;
      const gain = sign * (gold.gain + weightOfOthers * others.gain);
      const trust = Math.min(weightOfOthers, OTHERS.mostRows / band.others.rows);
      const z = (sign * (gold.gain + trust * others.gain)) / Math.sqrt(gold.variance + trust * others.variance);
      if (z >= LEAST_Z && sign * gold.gain >= 0 && band.changed > 0 && gain > bestGain)
        [best, bestGain] = [{ ...band, threshold, ...(weightOfOthers === 0 && { others: emptyStep().others }) }, gain];
    }
    return best;
  }

  private doOthersKnowClass(): boolean {
    const from = this.all.findLastIndex((_, at) => totalOf(this.all.slice(at)).others.rows >= NEAREST_ROWS);
    const { others } = totalOf(this.all.slice(Math.max(0, from)));
    return 2 * others.agree > others.rows;
  }
}

function totalOf(steps: Step[]): Step {
  const of = (from: "gold" | "others"): Agreement => ({
    rows: sum(steps.map((step) => step[from].rows)),
    agree: sum(steps.map((step) => step[from].agree)),
  });
  return { changed: sum(steps.map(({ changed }) => changed)), gold: of("gold"), others: of("others") };
}

/** The gain of letting some labelled rows pass, and its variance if they were just worth it. `all` has every such label. */
function gainOf({ rows, agree }: Agreement, all: Agreement): { gain: number; variance: number } {
  const breakEven = (1 + all.agree / Math.max(1, all.rows)) / 2;
  return { gain: agree - breakEven * rows, variance: rows * breakEven * (1 - breakEven) };
}
