import { expect, test } from "vitest";
import { sigmoid, sum } from "../../../engine/analysis/math/arithmetic.ts";
import { explainRow } from "../../../engine/project/explorer/explain.ts";
import { countRowSets } from "../../../engine/project/explorer/row-counts.ts";
import { View } from "../../../engine/project/explorer/view.ts";
import { labelsFromVotes } from "../../../engine/project/labels.ts";
import { voteOnTest } from "../../../engine/project/training/test-votes.ts";
import { problemsOf, snapshotOf } from "../../support/engine.ts";
import { toJsonLines } from "../../support/folders.ts";
import { tinyEncoder, under } from "../../support/models/encoders.ts";
import { times } from "../../support/models/votes.ts";

/** Each topic has a direction of its own. The encoder takes "jazz" for weather. */
const WORDS = {
  music: [4, 0, 0, 0],
  song: [4, 0, 0, 1],
  medicine: [0, 4, 0, 0],
  pills: [0, 4, 0, 1],
  weather: [0, 0, 4, 0],
  rain: [0, 0, 4, 1],
  jazz: [0, 0, 2, -3],
  hello: [0, 0, 0, 4],
};
const TEXTS = ["song", "pills", "rain", "song pills", "hello"];
const ROWS = times(40, (at) => ({ id: `r${at}`, text: `${TEXTS[at % 5]} ${at}` }));

const project = (rows, config = {}, files = {}) => ({
  "lflens.json": {
    task: "multi-label",
    corpus: "rows.jsonl",
    classes: ["music", "medicine", "weather"],
    meaning: true,
    endModel: { encoder: "./encoder" },
    ...config,
  },
  "rows.jsonl": toJsonLines(rows),
  ...under("encoder", tinyEncoder(WORDS)),
  ...files,
});
const labelOf = (snapshot, row) => {
  const { label } = labelsFromVotes(snapshot)(row);
  return label === null ? null : snapshot.task.describe(label);
};

test("names alone give a row one tag, several or none, and a blank row no label", async () => {
  const snapshot = await snapshotOf(project([...ROWS, { id: "blank", text: " " }]));
  const labels = [0, 1, 2, 3, 4, 40].map((row) => labelOf(snapshot, row));
  expect(labels).toEqual(["music", "medicine", "weather", "music, medicine", "no tags", null]);
  expect(snapshot.problems).toEqual([]);
});

test("rows without another vote aren't called covered, since some get no tag", async () => {
  const view = new View(await snapshotOf(project(ROWS)));
  expect(await countRowSets(view, {})).toMatchObject({ uncovered: 40, uncoveredTitle: "Left to meaning" });
});

test("it learns from gold what a word means", async () => {
  const jazz = times(10, (at) => ({ id: `j${at}`, text: `jazz ${at}` }));
  expect(labelOf(await snapshotOf(project([...jazz, ...ROWS])), 0)).not.toBe("music");
  const labelled = jazz.map((row, at) => ({ ...row, label: at < 5 ? null : ["music"] }));
  expect(labelOf(await snapshotOf(project([...labelled, ...ROWS])), 0)).toBe("music");
});

test("a tag whose name says nothing is left to the LFs", async () => {
  const files = { "lfs/own.lfr": 'rule greeting: topic7 if text has "hello"' };
  const snapshot = await snapshotOf(project(ROWS, { classes: ["music", "medicine", "weather", "topic7"] }, files));
  expect([0, 4].map((row) => labelOf(snapshot, row))).toEqual(["music", "topic7"]);
  expect(problemsOf(snapshot, "undescribed-class")).toHaveLength(1);
});

test("with rules and gold, explanations add up, and the order of the rows changes nothing", async () => {
  const rows = ROWS.with(3, { ...ROWS[3], label: ["music", "medicine"] }).with(4, { ...ROWS[4], label: [] });
  const files = {
    "lfs/own.lfr": 'rule tune: music, not weather if text has "song"\nrule bad: weather if text has "hello"',
  };
  const config = { classBalance: { medicine: 0.4 } };
  const [snapshot, reversed] = await Promise.all(
    [rows, rows.toReversed()].map((own) => snapshotOf(project(own, config, files))),
  );
  for (const row of [0, 1, 3, 9]) {
    const { prior, other, votes, probabilities } = explainRow(snapshot, row);
    const parts = [prior, other, ...votes.map(({ contribution }) => contribution)];
    for (const [tag, probability] of probabilities.entries())
      expect(sigmoid(sum(parts.map((part) => part[tag])))).toBeCloseTo(probability, 9);
    expect(explainRow(reversed, 39 - row).probabilities).toEqual(probabilities);
  }
  const accuracyOf = (name) => snapshot.lfs.find((lf) => lf.name === name).learnedAccuracy.value;
  expect(accuracyOf("tune")).toBeGreaterThan(accuracyOf("bad") + 0.2);
});

test("it votes on the test set", async () => {
  const files = {
    "test.jsonl": toJsonLines([
      { text: "pills song", label: [] },
      { text: "rain", label: [] },
    ]),
  };
  const snapshot = await snapshotOf(project(ROWS, { test: "test.jsonl" }, files));
  const { items } = await voteOnTest(snapshot, snapshot.dataset.test, {});
  expect(items.map(({ label }) => snapshot.task.describe(label))).toEqual(["music, medicine", "weather"]);
});
