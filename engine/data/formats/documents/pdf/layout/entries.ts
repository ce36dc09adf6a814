// What a phrase's text says about its part in the layout.
import type { Phrase } from "./phrases.ts";

/** A number with at most a short sign, currency or unit, or the dash that stands for none. */
const VALUE = /^(?:[^\p{L}\d]{0,4}|\p{Lu}{3} )\d[^\p{L}]*(?:\p{L}{1,3}[^\p{L}]?)?$|^[-–—−‒―⎯]+$/u;
/** What numbers an item of a list, a note or a section. */
const NUMBERING = /^(?:\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)]|\[\w+\]|[-–—]|(?:\d{1,2}|[a-z])(?:\.\d{1,2})*\.?)$/i;

/** Whether a text looks like an entry in a table's body. Headers and wrapped lines seldom do. */
export function isValue(text: string): boolean {
  return VALUE.test(text);
}

/** Whether the phrases of a line are only one, or a number and the text that it numbers. */
export function isOneText([first, second, ...rest]: Phrase[]): boolean {
  if (!second) return true;
  if (rest.length > 0 || second.left - first.right > 3 * second.size || isValue(second.text)) return false;
  return NUMBERING.test(first.text);
}
