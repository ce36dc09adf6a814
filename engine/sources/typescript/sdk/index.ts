// The module that users' LFs import as "lflens".
export {
  between,
  distance,
  left,
  mentionPairs,
  order,
  right,
  sameSentence,
  sentence,
} from "../../../core/pairs/context.ts";
export {
  alignedHorizontally,
  alignedVertically,
  caption,
  cellText,
  columnHeader,
  heading,
  page,
  placeOf,
  rowText,
  sameCell,
  sameColumn,
  samePage,
  sameRow,
  sameTable,
} from "../../../core/pairs/structure.ts";
export { against, NO_ENTITY } from "./answers.ts";
export { knownPairs } from "./known-pairs.ts";
export { isLike, similarity } from "./meaning.ts";
export { dictionarySpans, patternSpans, spansAfter } from "./spans.ts";

/** Outside LF Lens, such as in a user's own tests, an LF is just its function. The worker has an `lf` of its own. */
export function lf<Rule>(nameOrRule: string | Rule, rule?: Rule): Rule {
  return rule ?? (nameOrRule as Rule);
}

/** The same holds for a slice. */
export const slice = lf;
