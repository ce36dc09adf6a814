/** Concatenates typed arrays. */
export function joinArrays<List extends Int16Array | Int32Array | Uint32Array | Float64Array>(
  Kind: new (length: number) => List,
  lists: ArrayLike<number>[],
): List {
  const joined = new Kind(lists.reduce((total, { length }) => total + length, 0));
  let start = 0;
  for (const list of lists) {
    joined.set(list, start);
    start += list.length;
  }
  return joined;
}

/** The array itself if it has `length` items, and else a copy with room for twice as many. */
export function withRoom<Items extends Int32Array | Uint32Array | Float32Array>(items: Items, length: number): Items {
  if (length <= items.length) return items;
  const larger = new (items.constructor as new (length: number) => Items)(2 * length);
  larger.set(items);
  return larger;
}

/** How many items pass a test, by a binary search. Those that pass must come first. */
export function partitionPoint<Item>(items: ArrayLike<Item>, passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
