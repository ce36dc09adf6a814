// Finds rows that are copies of each other, and decides how many independent draws they stand for.
import { groupBy } from "../../core/grouping.ts";

/** A MinHash signature has `BANDS × BAND` values. Sets that agree on a whole band are compared. */
const BANDS = 32;
const BAND = 2;
/** Two copies of a text of eight words, each with one word changed, have a similarity of only 0.6. */
const LEAST_SIMILARITY = 0.5;

/** One unit holds at most this many copies or, if that is more, this share of its sample. */
const LARGEST_UNIT = { rows: 10, share: 1 / 30 };

/**
 * For each set of hashes, the index of the earlier set that it nearly repeats by Jaccard's similarity, or else its own.
 * A set joins only the first of a group, so that a chain of small differences can't link unlike sets.
 */
export function findNearCopies(sets: Uint32Array[]): number[] {
  const signatures = sets.map(minHash);
  const firstWithBand = new Map<string, number>();
  return signatures.map((signature, index) => {
    const bands = Array.from({ length: BANDS }, (_, at) => String(signature.subarray(at * BAND, (at + 1) * BAND)));
    const original = bands
      .flatMap((band) => firstWithBand.get(band) ?? [])
      .find((other) => similarity(signature, signatures[other]) >= LEAST_SIMILARITY);
    if (original !== undefined) return original;
    for (const band of bands) if (!firstWithBand.has(band)) firstWithBand.set(band, index);
    return index;
  });
}

function minHash(set: Uint32Array): Int32Array {
  return new Int32Array(BANDS * BAND).map((_, at) => {
    const seed = Math.imul(at + 1, 0x9e3779b9);
    let least = 0x7fffffff;
    for (let member = 0; member < set.length; member++) {
      const mixed = Math.imul(set[member] ^ seed, 0x85ebca6b);
      least = Math.min(least, Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35));
    }
    return least;
  });
}

function similarity(a: Int32Array, b: Int32Array): number {
  return a.filter((value, at) => value === b[at]).length / a.length;
}

/**
 * Splits one group of copies into units. A common row, such as "ok", is drawn many times in both samples, and each
 * draw counts. So a sample's copies get as many units as the other sample leads one to expect, and the surplus is taken
 * for a burst. Units are limited in size, so that a flood of one row still shows.
 */
export function unitsOfCopies(group: number[], split: number, total: number): number[][] {
  const sizes = [split, total - split];
  const copies = [group.filter((row) => row < split), group.filter((row) => row >= split)];
  return copies.flatMap((own, at) => {
    const expected = (copies[1 - at].length * sizes[at]) / sizes[1 - at];
    const largest = Math.max(LARGEST_UNIT.rows, LARGEST_UNIT.share * sizes[at]);
    const count = Math.ceil(Math.max(expected, own.length / largest));
    return [...groupBy(own.keys(), (place) => place % count).values()].map((places) => places.map((each) => own[each]));
  });
}
