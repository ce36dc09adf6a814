// Strings count UTF-16 units, and the offsets of spans count code points.

const PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

/** Whether an index falls between the two halves of a surrogate pair. */
export function splitsCharacter(text: string, index: number): boolean {
  return index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff;
}

/** Gives a function from an index into the text to the number of code points before it. */
export function codePointCounter(text: string): (index: number) => number {
  const pairs = Array.from(text.matchAll(PAIR), ({ index }) => index);
  return (index) => {
    let [low, high] = [0, pairs.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (pairs[middle] < index) low = middle + 1;
      else high = middle;
    }
    return index - low;
  };
}
