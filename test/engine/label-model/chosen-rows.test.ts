import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { softmax } from "../../../engine/analysis/math/probability.ts";
import { SoftVotes } from "../../../engine/analysis/soft-votes.ts";
import { NO_VOTES } from "../../../engine/analysis/votes.ts";
import { SoftLabelModel } from "../../../engine/label-model/soft/model.ts";
import { evenly, mean, pick, times, worker } from "../../support/models/votes.ts";

/** An LF votes only on the rows on which a calibrated source is unsure. Nothing else votes. */
function simulate(classCount, accuracy, goldRows) {
  const random = seedrandom("chosen");
  const softVotes = new SoftVotes(600, classCount);
  const rows = times(softVotes.length, (row) => {
    const shares = softmax(Float64Array.from(times(classCount, () => 7 * random() ** 3)));
    softVotes.set(row, shares);
    const truth = pick([...shares], random);
    return { row, truth, vote: Math.max(...shares) < 0.8 ? worker(accuracy)({ truth, random, classCount }) : -1 };
  });
  const asked = rows.filter(({ vote }) => vote >= 0);
  const column = { rows: asked.map(({ row }) => row), classes: asked.map(({ vote }) => vote) };
  const patterns = [{ lfs: [], classes: [] }, ...times(classCount, (voted) => ({ lfs: [1], classes: [voted] }))];
  const gold = rows
    .filter(({ vote }) => vote < 0)
    .slice(0, goldRows)
    .map(({ row, truth }) => ({ row, label: truth }));
  const prior = evenly(classCount);
  const model = new SoftLabelModel({
    ...{ softVotes, source: 0, gold },
    others: { accuracies: [null, null], prior, probabilities: () => Float64Array.from(prior) },
    table: { patterns, ofRow: rows.map(({ vote }) => vote + 1) },
    lfs: [
      { column: NO_VOTES, bounds: [0, 1], kind: "rule" },
      { column, bounds: [0, 1], kind: "limited" },
    ],
  });
  return {
    ...model.accuracies[1],
    truth: mean(asked.map(({ vote, truth }) => Number(vote === truth))),
    score: mean(asked.map(({ row, truth }) => Number(model.label(row) === truth))),
  };
}

test.each([
  [2, 0.95],
  [8, 0.95],
  [8, 0.5],
  [30, 0.9],
])(
  "with %i classes, an LF of accuracy %f isn't blamed for the source's doubt on chosen rows",
  (classCount, accuracy) => {
    const { low, high, value, truth, score } = simulate(classCount, accuracy, 0);
    expect([low < truth, truth < high]).toEqual([true, true]);
    expect(Math.abs(value - truth)).toBeLessThan(0.2);
    expect(score).toBeGreaterThan(truth - 0.03);
    // The estimate allows for a poor source, until gold on rows that the LF wasn't asked about shows it to be good.
    expect(Math.abs(simulate(classCount, accuracy, 100).value - truth)).toBeLessThan(0.15);
  },
);
