import { type AnswerSpace, classesAllowedBy, codeAgainst } from "../../analysis/answers.ts";
import type { Lists } from "../../analysis/lists/lists.ts";
import { haveSameOffsets, overlappingPairs, SPAN_WIDTH, type Span, spansOfList } from "../../analysis/lists/spans.ts";
import type { VoteLogic } from "../../analysis/vote-logic.ts";

const KINDS = ["type", "boundary"] as const;
const [TYPE, BOUNDARY] = [1, 2];

/**
 * A span for a class or a group claims an entity with exactly its offsets. A span against a class, or for no entity,
 * claims that no such entity shares a character with it.
 */
export function logicOfSpans(space: AnswerSpace, lists: Lists): VoteLogic {
  const firstDenial = codeAgainst(space, 0);
  const spansOf = (code: number): Span[] => spansOfList(lists.at(code));
  const isDenial = ({ code }: Span): boolean => code >= firstDenial;
  const shareAClass = (a: Span, b: Span): boolean => {
    if (Math.max(a.code, b.code) < space.classes.length) return a.code === b.code;
    const allowed = classesAllowedBy(space, b.code);
    return classesAllowedBy(space, a.code).some((classIndex) => allowed.includes(classIndex));
  };
  const kindsOf = (a: Span, b: Span): number => {
    if (isDenial(a) && isDenial(b)) return 0;
    const isBoundary = !isDenial(a) && !isDenial(b) && !haveSameOffsets(a, b);
    return (shareAClass(a, b) ? 0 : TYPE) | (isBoundary ? BOUNDARY : 0);
  };
  const pairsOf = (a: number, b: number): [Span, Span][] => overlappingPairs(spansOf(a), spansOf(b));
  const countRight = (spans: Span[], gold: number): number => {
    const right = new Set(spans.filter(isDenial));
    for (const [span, entity] of overlappingPairs(spans, spansOf(gold)))
      if (isDenial(span) && kindsOf(span, entity) !== 0) right.delete(span);
      else if (!isDenial(span) && kindsOf(span, entity) === 0) right.add(span);
    return right.size;
  };
  return {
    plainBelow: 0,
    answersIn: (vote) => spansOf(vote).map(({ code }) => code),
    claimsIn: (vote) => lists.lengthOf(vote) / SPAN_WIDTH,
    rightIn: (vote, gold) => countRight(spansOf(vote), gold),
    overlap: (a, b) => pairsOf(a, b).length > 0,
    conflict: (a, b) => (a === b ? 0 : pairsOf(a, b).reduce((kinds, pair) => kinds | kindsOf(...pair), 0)),
    conflictKinds: KINDS,
    winsConflict(vote, other, gold) {
      const contested = new Set(pairsOf(vote, other).flatMap((pair) => (kindsOf(...pair) ? [pair[0]] : [])));
      return countRight([...contested], gold) === contested.size;
    },
    keyOf: (code) => lists.keyOf(code),
  };
}
