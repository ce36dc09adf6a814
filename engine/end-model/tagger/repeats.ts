// A new name often comes up several times in a text, and only some of those places show what it is.
import { logit } from "../../analysis/math/arithmetic.ts";
import { addToGroup } from "../../core/grouping.ts";
import { INSIDE, Lattice, ROLES } from "./lattice.ts";
import type { Token } from "./tokens.ts";

/** Probabilities nearer than this to 0 or 1 are not told apart. */
const MARGIN = 0.02;

const logOddsOf = (probability: number): number => logit((probability + MARGIN) / (1 + 2 * MARGIN));

/** Raises the scores of each word that the model doesn't know to those of its surest place in the text. */
export function shareAmongRepeats(
  scores: Float64Array,
  tokens: Token[],
  classCount: number,
  isKnown: (word: string) => boolean,
): void {
  const places = new Map<string, number[]>();
  for (const [at, { text }] of tokens.entries()) {
    const word = text.toLowerCase();
    if (!isKnown(word) && /\p{L}/u.test(word)) addToGroup(places, word, at);
  }
  const repeated = [...places.values()].filter(({ length }) => length > 1);
  if (repeated.length === 0) return;
  const marginals = new Lattice(scores, classCount).marginals();
  for (const own of repeated)
    for (let code = 0; code < classCount; code++) {
      const cells = own.map((token) => (token * classCount + code) * ROLES + INSIDE);
      const surest = cells.reduce((most, cell) => Math.max(most, marginals[cell]), 0);
      for (const cell of cells) scores[cell] += logOddsOf(surest) - logOddsOf(marginals[cell]);
    }
}
