import { composed } from "../cells.ts";

/** Every key is below this. */
export const KEYS = 2 ** 53;

/** A hash of 53 bits, spread evenly. */
export function keyOf(text: string, seed = 0): number {
  let [low, high] = [0x9e3779b9 ^ seed, 0x7f4a7c15 + seed];
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    low = Math.imul(low ^ unit, 0x85ebca6b);
    low ^= low >>> 15;
    high = Math.imul(high + unit, 0xc2b2ae35) ^ low;
    high ^= high >>> 13;
  }
  low = Math.imul(low ^ high, 0x27d4eb2f);
  high = Math.imul(high ^ (low >>> 16), 0x165667b1);
  return (high >>> 11) * 2 ** 32 + ((low ^ (high >>> 15)) >>> 0);
}

/** Lets a row be found without being read. Ids that gold.jsonl treats as equal have the same key. */
export function idKeyOf(id: string): number {
  return keyOf(composed(id.trim()));
}

/** Calls `onRepeat` for each row whose key an earlier row has, with the first such row. */
export function findRepeats(keys: Float64Array, onRepeat: (row: number, first: number) => void): void {
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * keys.length + 1)));
  const mask = slots.length - 1;
  for (let row = 0; row < keys.length; row++) {
    let slot = keys[row] & mask;
    while (slots[slot] > 0 && keys[slots[slot] - 1] !== keys[row]) slot = (slot + 1) & mask;
    if (slots[slot] > 0) onRepeat(row, slots[slot] - 1);
    else slots[slot] = row + 1;
  }
}
