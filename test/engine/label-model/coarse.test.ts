import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { explainRow, InputError } from "../../../engine/index.ts";
import { parseConfig } from "../../../engine/project/config/config.ts";
import { labelsFromVotes } from "../../../engine/project/labels.ts";
import { errorsOf, problemsOf, snapshotOf } from "../../support/engine.ts";
import { toJsonLines } from "../../support/folders.ts";
import { pickOne } from "../../support/random.ts";

const CLASSES = ["cat", "dog", "oak", "elm", "iron", "tin"];
const GROUPS = { animal: ["cat", "dog"], tree: ["oak", "elm"], metal: ["iron", "tin"] };

const open = (rows, config = {}) =>
  snapshotOf({
    "lflens.json": { corpus: "rows.jsonl", classes: CLASSES, classGroups: GROUPS, voteColumns: ["votes"], ...config },
    "rows.jsonl": toJsonLines(rows.map((row, id) => ({ id, text: `row ${id}`, ...row }))),
  });

test("a coarse vote is right where the class is in its set, and conflicts only with a vote outside it", async () => {
  const snapshot = await open([
    { votes: ["animal", "cat", null], label: "dog" },
    { votes: ["animal", "oak", "not cat"], label: "oak" },
    { votes: ["Tree", null, "NOT tree"], label: "elm" },
    { votes: ["metal", null, "not iron"] },
  ]);
  expect(errorsOf(snapshot)).toEqual([]);
  expect(snapshot.lfs).toMatchObject([
    { goldAccuracy: { value: 2 / 3, rows: 3 }, overlap: 1, conflict: 2 / 4 },
    { goldAccuracy: { value: 1 / 2, rows: 2 }, conflict: 1 / 4 },
    { goldAccuracy: { value: 1 / 2, rows: 2 }, conflict: 1 / 4 },
  ]);
  expect(explainRow(snapshot, 3).votes.map(({ vote }) => vote)).toEqual(["metal", "not iron"]);
});

test("coarse votes give a label once they leave one class, and not before", async () => {
  const snapshot = await open([
    { votes: ["metal", "not iron"] },
    { votes: [null, "not cat"] },
    { votes: ["tree", null] },
  ]);
  expect([0, 1, 2].map((row) => explainRow(snapshot, row).label)).toEqual(["tin", null, null]);
  const { probabilities, prior, other, votes } = explainRow(snapshot, 0);
  const odds = prior.map((part, at) =>
    Math.exp(votes.reduce((sum, vote) => sum + vote.contribution[at], part + other[at])),
  );
  const total = odds.reduce((sum, each) => sum + each);
  expect(probabilities).toEqual(odds.map((each) => expect.closeTo(each / total, 9)));
});

test.each(["auto", "majority"])(
  "to %s, votes that always narrow each other down are no sign of a fault",
  async (labelModel) => {
    const snapshot = await open(Array(40).fill({ votes: ["animal", "not cat"] }), { labelModel });
    expect(explainRow(snapshot, 0).label).toBe("dog");
    expect(problemsOf(snapshot, "worse-than-chance")).toEqual([]);
  },
);

test("with two classes, ruling one out is a vote for the other", async () => {
  const { lfs } = await open([{ votes: "not cat" }], { classes: ["cat", "dog"], classGroups: undefined });
  expect([...lfs[0].column.classes]).toEqual([1]);
});

test.each([
  [{ pets: ["cat", "cow"] }, '"cow" is not one of the classes'],
  [{ Cat: ["cat", "dog"] }, "already names a class"],
  [{ all: CLASSES }, "would say nothing"],
])("the groups %j are refused", (classGroups, message) => {
  const read = () => parseConfig(JSON.stringify({ corpus: "rows.csv", classes: CLASSES, classGroups }));
  expect(read).toThrow(InputError);
  expect(read).toThrow(message);
});

/** Three LFs name a class, and are right 60% of the time. One names a group, one rules out a class, and one guesses. */
function simulate(seed) {
  const random = seedrandom(seed);
  const groupOf = (name) => Object.keys(GROUPS).find((group) => GROUPS[group].includes(name));
  return Array.from({ length: 1500 }, () => {
    const truth = pickOne(CLASSES, random);
    const wrong = () =>
      pickOne(
        CLASSES.filter((name) => name !== truth),
        random,
      );
    const otherGroup = () =>
      pickOne(
        Object.keys(GROUPS).filter((group) => group !== groupOf(truth)),
        random,
      );
    const vote = (coverage, accuracy, right, otherwise) =>
      random() < coverage ? (random() < accuracy ? right() : otherwise()) : null;
    const plain = [0, 1, 2].map(() => vote(0.5, 0.6, () => truth, wrong));
    const coarse = [
      vote(0.7, 0.9, () => groupOf(truth), otherGroup),
      vote(
        0.7,
        0.97,
        () => `not ${wrong()}`,
        () => `not ${truth}`,
      ),
      vote(0.7, 1 / 3, () => groupOf(truth), otherGroup),
    ];
    return { truth, plain, coarse };
  });
}

test.each(["a", "b", "c"])(
  "in simulation %s, coarse votes improve the labels and get their accuracies",
  async (seed) => {
    const rows = simulate(seed);
    const accuracyWith = (snapshot) => {
      const labelOf = labelsFromVotes(snapshot);
      const covered = [...rows.keys()].filter((row) => rows[row].plain.some(Boolean));
      return covered.filter((row) => CLASSES[labelOf(row).label] === rows[row].truth).length / covered.length;
    };
    const without = await open(rows.map(({ plain }) => ({ votes: plain })));
    const snapshot = await open(rows.map(({ plain, coarse }) => ({ votes: [...plain, ...coarse] })));
    expect(accuracyWith(snapshot)).toBeGreaterThan(accuracyWith(without) + 0.05);
    for (const [at, accuracy] of [0.9, 0.97, 1 / 3].entries()) {
      const { low, high } = snapshot.lfs[3 + at].learnedAccuracy;
      expect([low <= accuracy, accuracy <= high]).toEqual([true, true]);
    }
  },
);

test("an LF that rules out the true class is reported", async () => {
  const rows = simulate("wrong").map(({ truth, plain }, row) => ({
    votes: [...plain, `not ${truth}`],
    label: row < 60 ? truth : undefined,
  }));
  expect(problemsOf(await open(rows), "worse-than-chance")).toMatchObject([{ lfs: ["votes[3]"] }]);
});
