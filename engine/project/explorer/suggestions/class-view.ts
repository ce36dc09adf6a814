// Suggestions and groups learn which class a row has. This gives them that view of a project with tags, too.
import { argmax } from "../../../analysis/math/arithmetic.ts";
import type { VoteSummary } from "../../../analysis/suggestions/evidence.ts";
import { NONE } from "../../../analysis/votes.ts";
import { labelsFromVotes } from "../../labels.ts";
import type { Snapshot } from "../../snapshot.ts";

interface ClassView {
  /** With tags there is one more than the config has, for the rows that have none. */
  classCount: number;
  /** It has only the votes for a single class or tag. */
  summaryOf(row: number): VoteSummary;
  /** The classes of a row's usable gold, the likeliest first. It is empty without gold. */
  goldOf(row: number): number[];
  probabilitiesOf(row: number): ArrayLike<number>;
}

export function classViewOf(snapshot: Snapshot): ClassView {
  const { table, canonicalLfs, usableGold, task } = snapshot;
  const { classes, lists, logic } = task;
  const answer = labelsFromVotes(snapshot);
  const classesIn = (label: number, row: number): number[] => {
    if (!lists) return [label];
    const [tags, { probabilities }] = [task.classesOf(label), answer(row)];
    return tags.length > 0 ? tags.sort((a, b) => probabilities[b] - probabilities[a]) : [classes.length];
  };
  return {
    classCount: classes.length + Number(Boolean(lists)),
    summaryOf(row) {
      const pattern = table.patterns[table.ofRow[row]];
      const all = pattern.lfs.flatMap((lf, at) =>
        canonicalLfs[lf].softVotes ? [] : logic.answersIn(pattern.classes[at]).map((code) => ({ lf, code })),
      );
      const own = all.filter(({ code }) => code < classes.length);
      const votes = { lfs: own.map(({ lf }) => lf), classes: own.map(({ code }) => code) };
      const [{ label }, voted] = [answer(row), [...new Set(votes.classes)]];
      if (!lists) return { votes, label, sides: voted.length > 1 || label === null ? voted : [] };
      const sides = voted.filter((tag) => all.some(({ code }) => code === tag + classes.length));
      return { votes, label: label === null ? null : classesIn(label, row)[0], sides };
    },
    goldOf: (row) => (usableGold[row] === NONE ? [] : classesIn(usableGold[row], row)),
    probabilitiesOf(row) {
      const { probabilities } = answer(row);
      return lists ? [...Array.from(probabilities), 1 - probabilities[argmax(probabilities)]] : probabilities;
    },
  };
}
