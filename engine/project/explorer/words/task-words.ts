// What the same figures and lists are called in each task.
import type { AnswerShape } from "../../../analysis/answers.ts";
import type { Task } from "../../../tasks/task.ts";
import type { Fit } from "../../fit.ts";

export interface TaskWords {
  /** What a class is called. */
  class: string;
  /** What an LF's accuracies count, where a vote is a list of those. */
  claim?: string;
  /** What an LF's accuracy is the share of. */
  accuracy: string;
  /** These two end "it votes, and …". */
  overlap: string;
  conflict: string;
  /** Ends "Rows on which two LFs …". */
  disagree: string;
  /** Ends "Conflicts show once …". */
  meet: string;
}

const WORDS: Record<AnswerShape, TaskWords> = {
  one: {
    class: "class",
    accuracy: "its votes that are right",
    overlap: "so does another LF",
    conflict: "another LF disagrees",
    disagree: "cast votes that can't both be right",
    meet: "one LF votes for a class that another's vote rules out",
  },
  tags: {
    class: "tag",
    claim: "tag vote",
    accuracy: "its votes for or against a tag that are right",
    overlap: "another LF votes on the same tag",
    conflict: "another LF votes the other way on the same tag",
    disagree: "vote for and against the same tag",
    meet: "one LF votes for a tag and another against it. Votes for different tags don't conflict",
  },
  spans: {
    class: "class",
    claim: "span",
    accuracy: "its spans that are exactly right, in class and in both ends",
    overlap: "another LF's span overlaps one of its own",
    conflict: "another LF gives some of the same words another type or other boundaries",
    disagree: "give the same words different types or boundaries",
    meet: "two LFs give the same words different types or boundaries",
  },
};

export function wordsOf({ answers }: Pick<Task, "answers">): TaskWords {
  return WORDS[answers.shape];
}

/** Whether every vote is one class, so that votes and labels agree exactly where their names do. */
export function hasOnlyPlainVotes({ task, allLfs }: Fit): boolean {
  return allLfs.every(({ polarity }) => polarity.every((code) => code < task.logic.plainBelow)) && !task.lists;
}
