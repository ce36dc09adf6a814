// A coarse vote names a set of classes: a group, or all but some. Its number is its answer's code.
import { type AnswerSpace, classesAllowedBy } from "../../analysis/answers.ts";
import { PLAIN_VOTES, type VoteLogic } from "../../analysis/vote-logic.ts";

interface CoarseVotes {
  logic: VoteLogic;
  /** An answer that leaves only one class, such as "not spam" beside "ham", is a plain vote for it. */
  voteOf(code: number): number;
}

export function coarseVotes(space: AnswerSpace): CoarseVotes {
  const classCount = space.classes.length;
  const sets = new Map<number, Set<number>>();
  const setOf = (code: number): Set<number> => {
    if (!sets.has(code)) sets.set(code, new Set(classesAllowedBy(space, code)));
    return sets.get(code) as Set<number>;
  };
  const allows = (vote: number, label: number): boolean =>
    vote < classCount ? vote === label : setOf(vote).has(label);
  const agree = (a: number, b: number): boolean =>
    a < classCount ? allows(b, a) : b < classCount ? allows(a, b) : [...setOf(a)].some((label) => allows(b, label));
  return {
    logic: {
      ...PLAIN_VOTES,
      plainBelow: classCount,
      rightIn: (vote, gold) => Number(allows(vote, gold)),
      conflict: (a, b) => Number(!agree(a, b)),
      winsConflict: (vote, _, gold) => allows(vote, gold),
    },
    voteOf: (code) => (code >= classCount && setOf(code).size === 1 ? [...setOf(code)][0] : code),
  };
}
