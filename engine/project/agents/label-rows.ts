import { InputError } from "../../core/problem.ts";
import { ClassCells } from "../../data/class-cells.ts";
import { type AgentLabel, appendAgentLabels } from "../../sources/agent-labels/file.ts";
import type { AgentView } from "./agent-project.ts";

export interface SkippedLabel {
  /** Its place in the list that was given, from 0. */
  index: number;
  why: string;
}

/** Stores an agent's labels as votes, and gives those that it has passed over. An unknown class stores nothing. */
export async function labelByAgent(agent: AgentView, labels: AgentLabel[]): Promise<SkippedLabel[]> {
  const { root, task } = agent.snapshot;
  const cells = new ClassCells(task.classes);
  const [accepted, skipped] = [[] as AgentLabel[], [] as SkippedLabel[]];
  for (const [index, { id, label, reason }] of labels.entries()) {
    const vote = cells.read(label);
    if (vote === undefined) throw new InputError(`Nothing was saved. The label ${cells.describeUnknown(label)}`);
    const why = whyNoVote(agent, id, vote >= 0);
    if (why) skipped.push({ index, why });
    else accepted.push({ id, label: task.classes[vote] ?? null, reason });
  }
  await appendAgentLabels(root, accepted);
  return skipped;
}

function whyNoVote(
  { snapshot: { dataset, usableGold }, guard }: AgentView,
  id: string,
  isVote: boolean,
): string | false {
  const item = guard.find(id);
  if (item === undefined || item >= dataset.corpusSize) return "No corpus row that you may see has this id.";
  if (dataset.ambiguousIds.has(dataset.rows.at(item).id)) return "Different rows have this id.";
  // An agent can read gold. Votes that copy it would earn all its other votes a weight that they don't deserve.
  return isVote && usableGold[item] >= 0 && "The row has gold, which the models use in place of votes.";
}
