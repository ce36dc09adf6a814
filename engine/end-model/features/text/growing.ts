/** The array itself if it has `length` items, and else a copy with room for twice as many. */
export function withRoom<Items extends Int32Array | Float32Array>(items: Items, length: number): Items {
  if (length <= items.length) return items;
  const larger = new (items.constructor as new (length: number) => Items)(2 * length);
  larger.set(items);
  return larger;
}

/** A growing list of 32-bit integers. Unlike an array, it keeps its room when it is emptied. */
export class IntList {
  items = new Int32Array(256);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) this.items = withRoom(this.items, this.length + 1);
    this.items[this.length++] = value;
  }
}
