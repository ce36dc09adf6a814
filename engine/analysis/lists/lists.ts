// A vote or a label that is a list, of tags or of spans, is known by a number. So rows can be grouped by their votes,
// and labels compared, as quickly as where each is one class.
import { withRoom } from "../../core/arrays.ts";

/** All the lists one after another, as plain data that can be cached or sent from a thread. */
export interface PackedLists {
  values: Int32Array;
  /** Where each list ends in `values`. */
  ends: Uint32Array;
}

/** The number of the list without entries. */
export const EMPTY_LIST = 0;

/**
 * Numbers lists of integers in the order in which it meets them. A number means nothing to another instance, and since
 * it depends on the edits so far, no result may depend on it. `keyOf` gives one that doesn't.
 */
export class Lists {
  private values = new Int32Array(64);
  private ends = new Uint32Array(16);
  private keys = new Int32Array(16);
  /** A hash table with open addressing. It holds each list's number plus 1. */
  private slots = new Uint32Array(32);
  private count = 0;

  /** The lists of `packed` keep their numbers. */
  constructor(packed?: PackedLists) {
    this.numberOf([]);
    if (packed) this.addAll(packed);
  }

  numberOf(list: ArrayLike<number>): number {
    const key = hashOfList(list);
    const mask = this.slots.length - 1;
    for (let slot = key & mask; this.slots[slot] > 0; slot = (slot + 1) & mask) {
      const known = this.slots[slot] - 1;
      if (this.keys[known] === key && this.equals(known, list)) return known;
    }
    return this.add(list, key);
  }

  at(number: number): number[] {
    const list: number[] = [];
    for (let at = this.startOf(number); at < this.ends[number]; at++) list.push(this.values[at]);
    return list;
  }

  lengthOf(number: number): number {
    return this.ends[number] - this.startOf(number);
  }

  /** A hash of the list's entries. */
  keyOf(number: number): number {
    return this.keys[number];
  }

  pack(): PackedLists {
    return { values: this.values.slice(0, this.startOf(this.count)), ends: this.ends.slice(0, this.count) };
  }

  /** Gives the number that each of another instance's lists has here. */
  addAll({ values, ends }: PackedLists): Int32Array {
    return Int32Array.from(ends, (end, at) => this.numberOf(values.subarray(ends[at - 1] ?? 0, end)));
  }

  private startOf(number: number): number {
    return number === 0 ? 0 : this.ends[number - 1];
  }

  private equals(number: number, list: ArrayLike<number>): boolean {
    if (this.lengthOf(number) !== list.length) return false;
    const start = this.startOf(number);
    for (let at = 0; at < list.length; at++) if (this.values[start + at] !== list[at]) return false;
    return true;
  }

  private add(list: ArrayLike<number>, key: number): number {
    const [number, start] = [this.count, this.startOf(this.count++)];
    this.values = withRoom(this.values, start + list.length);
    this.ends = withRoom(this.ends, this.count);
    this.keys = withRoom(this.keys, this.count);
    this.values.set(list, start);
    this.ends[number] = start + list.length;
    this.keys[number] = key;
    if (2 * this.count > this.slots.length) {
      this.slots = new Uint32Array(2 * this.slots.length);
      for (let known = 0; known < number; known++) this.place(known);
    }
    this.place(number);
    return number;
  }

  private place(number: number): void {
    const mask = this.slots.length - 1;
    let slot = this.keys[number] & mask;
    while (this.slots[slot] > 0) slot = (slot + 1) & mask;
    this.slots[slot] = number + 1;
  }
}

function hashOfList(list: ArrayLike<number>): number {
  let hash = list.length;
  for (let at = 0; at < list.length; at++) {
    hash = Math.imul(hash ^ (list[at] + 1), 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
    hash ^= hash >>> 13;
  }
  return hash;
}
