// A hash table that numbers keys of three 32-bit integers, by open addressing with linear probing. A text has hundreds
// of terms, and a `Map` would need a new string for each.
import { randomInt } from "node:crypto";

/** The number of a key that a full table doesn't have. */
export const UNKNOWN = -1;

const FIRST_SLOTS = 256;
const SLOT_LENGTH = 4;
const MOST_FILLED = 0.6;
/** No number depends on the hash. It differs between processes so that no text can be written to collide. */
export const SEED = randomInt(2 ** 30);

export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export class Numbering {
  size = 0;
  /** A slot has one more than its key's number, or 0 if it is empty, and then the key. */
  private slots = new Int32Array(SLOT_LENGTH * FIRST_SLOTS);

  /** A table that has `capacity` keys takes no more. */
  constructor(private capacity = Number.POSITIVE_INFINITY) {}

  /** From now on it takes no more keys. */
  close(): void {
    this.capacity = this.size;
  }

  /** A new key gets the number `next`. By default, keys are numbered from 0 in the order in which they come. */
  numberOf(a: number, b: number, c: number, next = this.size): number {
    const at = this.slotOf(a, b, c);
    if (this.slots[at] > 0) return this.slots[at] - 1;
    if (this.size >= this.capacity) return UNKNOWN;
    this.fill(at, next + 1, a, b, c);
    if (SLOT_LENGTH * ++this.size > MOST_FILLED * this.slots.length) this.grow();
    return next;
  }

  /** The keys one after another, in the order of their default numbers. */
  keys(): Int32Array {
    const { slots } = this;
    const keys = new Int32Array(3 * this.size);
    for (let at = 0; at < slots.length; at += SLOT_LENGTH)
      if (slots[at] > 0) for (let part = 0; part < 3; part++) keys[3 * (slots[at] - 1) + part] = slots[at + 1 + part];
    return keys;
  }

  private slotOf(a: number, b: number, c: number): number {
    const { slots } = this;
    const mask = slots.length - SLOT_LENGTH;
    for (let at = mix(mix(mix(SEED, a), b), c) & mask; ; at = (at + SLOT_LENGTH) & mask)
      if (slots[at] === 0 || (slots[at + 1] === a && slots[at + 2] === b && slots[at + 3] === c)) return at;
  }

  private fill(at: number, mark: number, a: number, b: number, c: number): void {
    const { slots } = this;
    slots[at] = mark;
    slots[at + 1] = a;
    slots[at + 2] = b;
    slots[at + 3] = c;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += SLOT_LENGTH)
      if (old[at] > 0)
        this.fill(this.slotOf(old[at + 1], old[at + 2], old[at + 3]), old[at], old[at + 1], old[at + 2], old[at + 3]);
  }
}
