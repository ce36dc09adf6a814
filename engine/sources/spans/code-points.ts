// Strings count UTF-16 units, and the offsets of spans count code points.
import { partitionPoint } from "../../core/arrays.ts";

const PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

/** Whether an index falls between the two halves of a surrogate pair. */
export function splitsCharacter(text: string, index: number): boolean {
  return index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff;
}

/** Gives a function from an index into the text to the number of code points before it. */
export function codePointCounter(text: string): (index: number) => number {
  const pairs = Array.from(text.matchAll(PAIR), ({ index }) => index);
  return (index) => index - partitionPoint(pairs, (pair) => pair < index);
}
