import { NONE } from "../../analysis/votes.ts";
import { attempt } from "../../core/attempt.ts";
import { InputError } from "../../core/problem.ts";
import { cellText } from "../../data/cells.ts";
import { type AgentLabel, appendAgentLabels } from "../../sources/agent-labels/file.ts";
import { agentVoteReader } from "../../sources/agent-labels/vote.ts";
import type { AgentView } from "./agent-project.ts";

interface SkippedLabel {
  /** Its place in the list that was given, from 0. */
  index: number;
  why: string;
}

/** Stores an agent's labels as votes, and gives those that it has passed over. An unknown class stores nothing. */
export async function labelByAgent(agent: AgentView, labels: AgentLabel[]): Promise<SkippedLabel[]> {
  const { root, task, dataset } = agent.snapshot;
  const read = agentVoteReader(task);
  const [accepted, skipped] = [[] as AgentLabel[], [] as SkippedLabel[]];
  for (const [index, { id, label, reason }] of labels.entries()) {
    const row = dataset.rows.at(agent.guard.find(id) ?? 0);
    const why = whyNoVote(agent, id, false);
    // Offsets can't be checked without their row.
    const vote = why && task.lists ? NONE : attempt(InputError, () => read(label, () => row));
    if (vote instanceof InputError) throw new InputError(`Nothing was saved. ${vote.reason}`);
    const obstacle = why || whyNoVote(agent, id, vote !== NONE);
    if (obstacle) skipped.push({ index, why: obstacle });
    else
      accepted.push({
        id,
        label: vote === NONE ? null : cellText(task.lists ? task.cellOfVote(vote, row) : task.classes[vote]),
        reason,
      });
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
