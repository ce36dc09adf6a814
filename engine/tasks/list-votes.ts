// What the tasks share whose votes and labels are lists.
import type { AnswerColumn } from "../analysis/answers.ts";
import type { Lists } from "../analysis/lists/lists.ts";
import { type VoteColumn, VoteColumnBuilder } from "../analysis/votes.ts";
import type { RowLabel, Task } from "./task.ts";

/** A `Task.votesOf`. `listOf` makes one row's list of the answers from `start` up to `end`. */
export function listVotes(
  lists: Lists,
  listOf: (answers: AnswerColumn, start: number, end: number) => number[],
): Task["votesOf"] {
  return remembered((answers) => {
    const { rows } = answers;
    const votes = new VoteColumnBuilder();
    for (let [start, end] = [0, 0]; start < rows.length; start = end) {
      while (rows[end] === rows[start]) end++;
      votes.add(rows[start], lists.numberOf(listOf(answers, start, end)));
    }
    return votes.build();
  });
}

/** Callers tell that votes are unchanged by their being the same object. */
export function remembered(convert: Task["votesOf"]): Task["votesOf"] {
  const known = new WeakMap<AnswerColumn, VoteColumn>();
  return (answers) => {
    if (!known.has(answers)) known.set(answers, convert(answers));
    return known.get(answers) as VoteColumn;
  };
}

/** Each entry of a list is decided by itself. `chosenIn` says, for each of a label's probabilities, whether it has that entry. */
export function listCertainty(
  chosenIn: (label: number, weighed: RowLabel) => (at: number) => boolean,
): Pick<Task, "marginOf" | "confidenceOf"> {
  return {
    marginOf,
    confidenceOf(weighed) {
      if (weighed.label === null) return 0;
      const isChosen = chosenIn(weighed.label, weighed);
      return Array.from(weighed.probabilities).reduce(
        (least, each, at) => Math.min(least, isChosen(at) ? each : 1 - each),
        1,
      );
    },
  };
}

function marginOf({ probabilities }: RowLabel): number {
  let margin = 1;
  for (let at = 0; at < probabilities.length; at++) margin = Math.min(margin, Math.abs(2 * probabilities[at] - 1));
  return margin;
}
