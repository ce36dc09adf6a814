/**
 * How a task's votes and labels compare. Each is a number. A plain vote is a class's index, and others stand for a set
 * of classes, or for a list of tags or spans. Each entry of a list is a claim, which is right or wrong by itself.
 */
export interface VoteLogic {
  /** The votes below this number are plain. */
  plainBelow: number;
  /** The codes of the answers that a vote is made of. See `answers.ts`. */
  answersIn(vote: number): number[];
  claimsIn(vote: number): number;
  /** How many of the vote's claims the gold bears out. */
  rightIn(vote: number, gold: number): number;
  /** Whether two votes on one row speak of the same thing, such as the same tag or the same words. */
  overlap(a: number, b: number): boolean;
  /** 0 where both votes can be right. Otherwise it has a bit for each of `conflictKinds` that applies, or is 1. */
  conflict(a: number, b: number): number;
  conflictKinds?: readonly string[];
  /** Whether the gold bears out all that a vote claims where it conflicts with another. */
  winsConflict(vote: number, other: number, gold: number): boolean;
  /** A number to sort or hash by, which depends only on what the vote or label says. */
  keyOf(code: number): number;
}

/** The logic where every vote is one class. */
export const PLAIN_VOTES: VoteLogic = {
  plainBelow: Number.POSITIVE_INFINITY,
  answersIn: (vote) => [vote],
  claimsIn: () => 1,
  rightIn: (vote, gold) => Number(vote === gold),
  overlap: () => true,
  conflict: (a, b) => Number(a !== b),
  winsConflict: (vote, _, gold) => vote === gold,
  keyOf: (code) => code,
};
