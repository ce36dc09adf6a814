import { increment } from "../../core/grouping.ts";
import { KEYS, keyOf } from "../../data/store/id-keys.ts";
import { describePolarity } from "../describe.ts";
import type { LfDetails } from "../runs/run-details.ts";
import type { LfFigures, Snapshot } from "../snapshot.ts";

/** Two numbers below this add up exactly. */
const DIGESTS = KEYS / 2;

/** What a run keeps of an LF's votes. Runs store the digest, so the way in which it is made must not change. */
export function detailsOfLf({ task, dataset }: Snapshot, { name, column, votes }: LfFigures): LfDetails {
  const rowsOfVote = new Map<number, number>();
  const keys = new Map<number, number>();
  // The digest is a sum, so the order of the rows doesn't matter.
  let digest = 0;
  for (let at = 0; at < votes; at++) {
    const vote = column.classes[at];
    if (increment(rowsOfVote, vote) === 1)
      keys.set(vote, task.lists ? task.logic.keyOf(vote) : keyOf(task.describe(vote)));
    const seed = dataset.idKeys[column.rows[at]] ^ (keys.get(vote) as number);
    digest = (digest + (keyOf("vote", seed) % DIGESTS)) % DIGESTS;
  }
  const rowsOfAnswer = new Map<number, number>();
  for (const [vote, rows] of rowsOfVote)
    for (const code of new Set(task.logic.answersIn(vote))) increment(rowsOfAnswer, code, rows);
  const polarity = [...rowsOfAnswer.keys()].sort((a, b) => a - b);
  const answers = describePolarity({ polarity }, task);
  return {
    name,
    digest: digest.toString(36),
    answers: polarity.map((code, at) => ({ answer: answers[at], rows: rowsOfAnswer.get(code) as number })),
  };
}
