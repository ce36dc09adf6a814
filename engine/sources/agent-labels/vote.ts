import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { ClassCells } from "../../data/class-cells.ts";
import type { Task } from "../../tasks/task.ts";

/** An agent's label is a class or, for tags and spans, a list as a CSV file would hold it. A wrong one throws. */
export function agentVoteReader(task: Task): (label: string | null, row: () => Row) => number {
  const cells = new ClassCells(task.classes);
  return (label, row) => {
    const vote = task.lists ? task.readVote(label, row()) : cells.read(label);
    if (vote === undefined) throw new InputError(`The label ${cells.describeUnknown(label)}`);
    return vote;
  };
}
