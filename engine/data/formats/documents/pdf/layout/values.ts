/** A number with at most a short sign, currency or unit, or the dash that stands for none. */
const VALUE = /^(?:[^\p{L}\d]{0,4}|\p{Lu}{3} ?)\d[^\p{L}]*(?:\p{L}{1,3}[^\p{L}]?)?$|^[-–—−‒―⎯]+$/u;

/** Whether a text looks like an entry in a table's body. Headers and wrapped lines seldom do. */
export function isValue(text: string): boolean {
  return VALUE.test(text);
}
