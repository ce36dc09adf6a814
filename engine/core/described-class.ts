/** A class, with all that the config says of it. */
export interface DescribedClass {
  name: string;
  description?: string;
  examples?: string[];
}

/** A class's name as words, such as "card arrival" for `card_arrival`, `cardArrival` or `CARD-ARRIVAL`. */
export function wordsOfName(name: string): string {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .replace(/[\s_\-/]+/g, " ")
    .trim()
    .toLowerCase();
}

const NUMBERED = /^((class|label|category|cluster|group|topic|type) ?(\d+|[a-z])|[\d. +]*)$/;
const BARE_ANSWER = /^(yes|no|true|false)$/;
const LETTER = /^[a-z] ?\d*$/;

/**
 * Each class's name as words, or nothing where it is a placeholder such as `0`, `YES` or `LABEL_1`, which says nothing
 * of what its rows are about. Letters are placeholders only if all names are: `C` and `R` may be languages.
 */
export function tellingNames(names: readonly string[]): (string | undefined)[] {
  const words = names.map(wordsOfName);
  const areLetters = words.every((name) => LETTER.test(name));
  return words.map((name) => (areLetters || NUMBERED.test(name) || BARE_ANSWER.test(name) ? undefined : name));
}
