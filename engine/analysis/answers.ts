// What an LF may say, as numbers. A task turns these answers into votes.
import type { VoteColumn } from "./votes.ts";

/** What an LF returns for a row: one answer, several that each speak of a tag, or spans that each have one. */
export type AnswerShape = "one" | "tags" | "spans";

/** The answers that a project's LFs may give. It is plain data, so that it can be sent to a worker. */
export interface AnswerSpace {
  shape: AnswerShape;
  classes: string[];
  /** The groups of `classGroups`, each with the indexes of its classes. */
  groups: { name: string; classes: number[] }[];
}

/**
 * One LF's answers, with codes in place of classes. Unless the shape is `one`, a row is listed once for each of its
 * answers, which may come in any order and repeat.
 */
export interface AnswerColumn extends VoteColumn {
  /** For spans: the start and the end of each answer, in code points. */
  offsets?: Uint32Array;
}

/** The names that an LF may vote for or against: the classes, and then the groups. A name's index is its code. */
export function namesIn({ classes, groups }: AnswerSpace): string[] {
  return [...classes, ...groups.map(({ name }) => name)];
}

/** The code of a vote against the name with this index. */
export function codeAgainst({ classes, groups }: AnswerSpace, name: number): number {
  return classes.length + groups.length + name;
}

/** The code of a span that says that a stretch of text is no entity. */
export function codeOfNoEntity({ classes, groups }: AnswerSpace): number {
  return 2 * (classes.length + groups.length);
}

/** The classes that an answer leaves possible, ascending. */
export function classesAllowedBy(space: AnswerSpace, code: number): number[] {
  const { classes, groups } = space;
  if (code < classes.length) return [code];
  if (code === codeOfNoEntity(space)) return [];
  const first = codeAgainst(space, 0);
  if (code < first) return groups[code - classes.length].classes;
  const ruledOut = new Set(classesAllowedBy(space, code - first));
  return [...classes.keys()].filter((index) => !ruledOut.has(index));
}

/** As in `spam`, `not spam` or `no entity`. */
export function describeAnswer(space: AnswerSpace, code: number): string {
  const { classes, groups } = space;
  if (code === codeOfNoEntity(space)) return "no entity";
  const first = codeAgainst(space, 0);
  if (code >= first) return `not ${describeAnswer(space, code - first)}`;
  return classes[code] ?? groups[code - classes.length].name;
}
