import { expect, test } from "vitest";
import { mean } from "../../../engine/analysis/math/arithmetic.ts";
import { softmax } from "../../../engine/analysis/math/probability.ts";
import { explainRow } from "../../../engine/project/explorer/explain.ts";
import { nextRows } from "../../../engine/project/gold/queue.ts";
import { labelsFromVotes } from "../../../engine/project/labels.ts";
import { problemsOf, snapshotOf } from "../../support/engine.ts";
import { toJsonLines } from "../../support/folders.ts";
import { tinyEncoder, under } from "../../support/models/encoders.ts";
import { COLOURS, pictureProject, rightVote } from "../../support/models/picture-projects.ts";

const ROWS = 150;
/** One vote in so many is for the next class. */
const wrongEvery = (step) => (at) => ({ vote: (at + Number(at % step === 0)) % 3 });
const labelsOf = (snapshot) => Array.from(snapshot.dataset.idKeys, (_, row) => labelsFromVotes(snapshot)(row));
const rightOf = (snapshot) => labelsOf(snapshot).filter(({ label }, at) => label === at % 3).length;
const withoutEncoder = (files) => snapshotOf({ ...files, "encoder/onnx/model.onnx": "" });
const goldOn = (count) =>
  toJsonLines(Array.from({ length: count }, (_, at) => ({ id: `r${at}`, label: COLOURS[at % 3] })));

test("pictures overrule stray votes, but make neither the votes nor their LF look any better", async () => {
  const files = await pictureProject(ROWS, wrongEvery(10));
  const [joined, alone] = [await snapshotOf(files), await withoutEncoder(files)];
  expect([rightOf(alone), rightOf(joined)]).toEqual([135, 150]);
  expect(problemsOf(alone, "no-image-encoder")).toMatchObject([
    { severity: "warning", message: expect.stringMatching(/votes alone/) },
  ]);
  const ofVotes = (snapshot) => mean(labelsOf(snapshot).map((each, at) => each.probabilities[wrongEvery(10)(at).vote]));
  expect(ofVotes(joined)).toBeLessThan(ofVotes(alone) + 0.001);
  expect(joined.lfs[0].learnedAccuracy).toEqual(alone.lfs[0].learnedAccuracy);

  const { prior, other, picture, votes, probabilities } = explainRow(joined, 10);
  const logits = Float64Array.from(prior, (each, at) => each + other[at] + votes[0].contribution[at]);
  expect([...softmax(logits)]).toEqual(probabilities.map((each) => expect.closeTo(each)));
  expect(picture[1]).toBe(Math.max(...picture));
});

test("pictures that say nothing change nothing, even where each is there twice", async () => {
  const cells = (at) => ({ vote: at % 4 === 3 ? null : (at % 75) % 3, photo: `pictures/${at % 75}.png` });
  const files = await pictureProject(ROWS, cells, { shows: () => [] });
  const joined = await snapshotOf(files);
  expect(labelsOf(joined)).toEqual(labelsOf(await withoutEncoder(files)));
  expect(joined.labelModel.summary).toContain("The pictures are left out");
});

test("pictures that contradict two fifths of the votes overrule them only once gold shows those to be wrong", async () => {
  const files = await pictureProject(300, (at) => ({ vote: (at + (at % 5 < 2 ? 1 + (at % 2) : 0)) % 3 }));
  expect(rightOf(await snapshotOf(files))).toBe(180);
  expect(rightOf(await snapshotOf({ ...files, "gold.jsonl": goldOn(60) }))).toBeGreaterThan(295);
});

test("gold shows where the pictures mislead, and the votes then stand", async () => {
  const files = await pictureProject(ROWS, rightVote, { shows: (at) => wrongEvery(7)(at).vote });
  expect(rightOf(await snapshotOf({ ...files, "gold.jsonl": goldOn(50) }))).toBe(ROWS);
});

test("a few misleading pictures overrule no rule on a report, though they do a crowd worker", async () => {
  const shows = (at) => wrongEvery(20)(at).vote;
  const files = {
    "lfs/reports.lfr": COLOURS.map((name) => `rule says_${name}: ${name} if text has "${name}"\n`).join(""),
  };
  const byRules = await pictureProject(ROWS, (at) => ({ text: COLOURS[at % 3] }), { shows, files });
  expect(rightOf(await snapshotOf(byRules))).toBe(ROWS);
  expect(rightOf(await snapshotOf(await pictureProject(ROWS, rightVote, { shows })))).toBeLessThan(ROWS);
});

test("a row without votes gets its picture's label, unless some class has no examples", async () => {
  const half = (at) => ({ vote: at < 75 ? at % 3 : null });
  expect(rightOf(await snapshotOf(await pictureProject(ROWS, half)))).toBe(ROWS);
  const noBlue = await snapshotOf(await pictureProject(ROWS, (at) => (at % 3 === 2 ? { vote: null } : half(at))));
  expect(labelsOf(noBlue).filter(({ label }) => label !== null)).toHaveLength(50);
});

test("the order of the rows changes no probability, and a row whose picture is missing keeps its vote", async () => {
  const files = { ...(await pictureProject(60, wrongEvery(10))), "pictures/10.png": "" };
  const reversed = `${files["rows.jsonl"].trimEnd().split("\n").reverse().join("\n")}\n`;
  const labels = labelsOf(await snapshotOf(files));
  expect(labelsOf(await snapshotOf({ ...files, "rows.jsonl": reversed })).reverse()).toEqual(labels);
  expect([labels[10].label, labels[20].label]).toEqual([2, 2]);
});

test("pictures correct what meaning makes of the captions", async () => {
  const words = tinyEncoder({ red: [1, 0, 0], green: [0, 1, 0], blue: [0, 0, 1] });
  const files = await pictureProject(
    ROWS,
    (at) => ({ text: at % 10 === 0 ? "red green blue" : `${COLOURS[at % 3]} ${at}` }),
    {
      config: { meaning: true, endModel: { encoder: "encoder", textEncoder: "words" } },
      files: under("words", words),
    },
  );
  expect([rightOf(await withoutEncoder(files)), rightOf(await snapshotOf(files))]).toEqual([135, ROWS]);
});

test("without a vote, the queue starts with a picture of each kind", async () => {
  const snapshot = await snapshotOf(
    await pictureProject(60, () => ({}), { shows: (at) => (at < 40 ? 0 : 1 + (at % 2)) }),
  );
  const kinds = nextRows(snapshot, 6, "representativeness").map(({ row }) => (row < 40 ? 0 : 1 + (row % 2)));
  expect(new Set(kinds).size).toBe(3);
});
