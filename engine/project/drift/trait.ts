// Every figure that `drift` compares is the share of rows with some trait, so one test and one effect size serve for all.
import type { ShareComparison, ShareTest } from "../../analysis/drift/share-test.ts";
import type { Pool } from "./pool.ts";
import type { DriftFigure, FigureKind, NotCompared } from "./result.ts";

export interface Trait extends Pick<DriftFigure, "kind" | "name" | "trait"> {
  /** The pool's items that have it, the plainest cases first. */
  items: number[];
  /** Set where `items` are those that lack it. */
  isInverted?: boolean;
  /** Set where a fall is no cause for alarm. */
  onlyRises?: boolean;
  /** Of the traits of one kind and name that share a topic, such as the cuts through one column, the clearest is shown. */
  topic?: string;
}

export interface Measured extends Trait, ShareComparison {
  pool: Pool;
  /** The items that the shares are of. */
  among: readonly number[];
  test?: number;
}

export interface Findings {
  measured: Measured[];
  notCompared: NotCompared[];
}

/** No figure of this kind could be compared. */
export function leftOut(kind: FigureKind, reason: string): Findings {
  return { measured: [], notCompared: [{ kind, name: null, reason }] };
}

export function measure(pool: Pool, traits: Trait[], test: ShareTest = pool.test): Measured[] {
  return traits.flatMap((trait) => {
    const shares = test.compare(trait.items);
    if (!shares) return [];
    const inverted = { first: 1 - shares.first, second: 1 - shares.second, effect: -shares.effect };
    return { ...trait, ...shares, ...(trait.isInverted && inverted), pool, among: test.among };
  });
}

interface Cut {
  side: "below" | "above";
  at: number;
  /** The items beyond it, the farthest first. */
  items: number[];
}

const QUANTILES = { below: [0.01, 0.1, 0.5], above: [0.5, 0.9, 0.99] };

/** Turns a number into traits: being below or above some of the first sample's quantiles. */
export function cutsThrough({ split }: Pool, values: Map<number, number>): Cut[] {
  const ascending = [...values].sort(([, a], [, b]) => a - b);
  const reference = ascending.filter(([item]) => item < split);
  if (reference.length === 0) return [];
  return (["below", "above"] as const).flatMap((side) =>
    [...new Set(QUANTILES[side].map((share) => reference[Math.floor(share * reference.length)][1]))].map((at) => {
      const beyond = ascending.filter(([, value]) => (side === "below" ? value < at : value > at));
      return { side, at, items: (side === "below" ? beyond : beyond.reverse()).map(([item]) => item) };
    }),
  );
}

/**
 * Knows the words or values of the first sample. Each corpus row has all its own words, so it is judged, as a new row
 * is, by what the rows outside its group have.
 */
export class Seen<Value> {
  /** The only group that has the value, or null where several have. */
  private readonly groups = new Map<Value, number | null>();

  constructor(private readonly pool: Pool) {}

  add(item: number, value: Value): void {
    if (item >= this.pool.split) return;
    const [own, known] = [this.pool.groups[item], this.groups.get(value)];
    this.groups.set(value, known === undefined || known === own ? own : null);
  }

  isUnknown(item: number, value: Value): boolean {
    const known = this.groups.get(value);
    return known === undefined || known === this.pool.groups[item];
  }
}
