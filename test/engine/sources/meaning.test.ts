import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { mean } from "../../../engine/analysis/math/arithmetic.ts";
import { softmax } from "../../../engine/analysis/math/probability.ts";
import { tellingNames } from "../../../engine/core/described-class.ts";
import { explainRow } from "../../../engine/project/explorer/explain.ts";
import { View } from "../../../engine/project/explorer/view.ts";
import { classesFromVotes, labelsFromVotes } from "../../../engine/project/labels.ts";
import { weakLabels } from "../../../engine/project/training/weak-labels.ts";
import { nameFinder } from "../../../engine/sources/meaning/names.ts";
import { openProject, problemsOf, snapshotOf, votesOf } from "../../support/engine.ts";
import { toJsonLines, writeFiles } from "../../support/folders.ts";
import { tinyEncoder, under } from "../../support/models/encoders.ts";
import { times } from "../../support/models/votes.ts";

/** Music points one way and medicine another. "jazz" is music, but the encoder takes it for medicine. */
const WORDS = {
  music: [0, 4],
  song: [1, 4],
  tune: [0, 3],
  medicine: [4, 0],
  pills: [4, 1],
  dose: [3, 0],
  jazz: [3, 2],
};
const project = (rows, config, files) => ({
  "lflens.json": {
    corpus: "rows.jsonl",
    classes: ["music", "medicine"],
    meaning: true,
    endModel: { encoder: "./encoder" },
    ...config,
  },
  "rows.jsonl": toJsonLines(
    rows.map((row, at) => ({ id: `r${at}`, ...(row.text === undefined ? { text: row } : row) })),
  ),
  ...under("encoder", tinyEncoder(WORDS)),
  ...files,
});
const lfNamed = ({ lfs }, name) => lfs.find((lf) => lf.name === name);
const numbered = (count, text) => times(count, (at) => `${text} ${at}`);

test("names alone label the rows, and a blank row gets no vote", async () => {
  const snapshot = await snapshotOf(project(["a song", "pills", " ", "tune", "one dose"]));
  expect(votesOf(snapshot)).toEqual({ meaning: "01-01" });
  expect(lfNamed(snapshot, "meaning")).toMatchObject({ learnedAccuracy: null, location: { file: "lflens.json" } });
  expect(snapshot.problems).toEqual([]);
});

test("a corpus that is nearly all of one class keeps that class", async () => {
  const rows = [...numbered(50, "song"), ...numbered(45, "tune"), ...numbered(5, "pills")];
  expect(votesOf(await snapshotOf(project(rows))).meaning).toBe("0".repeat(95) + "1".repeat(5));
});

test("a class that is declared rare still gets its clear rows", async () => {
  const rows = [...numbered(95, "song"), ...numbered(5, "dose")];
  const snapshot = await snapshotOf(project(rows, { classBalance: { medicine: 0.05 } }));
  expect(rows.map((_, row) => classesFromVotes(snapshot)(row)).join("")).toBe("0".repeat(95) + "1".repeat(5));
});

test("a declared balance sets the mean probabilities, and the positive class wins where the summary says", async () => {
  // The rows go by steps from music to medicine.
  const rows = times(100, (at) => ({
    text: "tune ".repeat(100 - at) + "dose ".repeat(at),
    first: at < 40 ? 0 : null,
    second: at < 60 ? null : 1,
  }));
  const config = { classBalance: { medicine: 0.2 }, positive: "medicine" };
  const alone = labelsFromVotes(await snapshotOf(project(rows, config)));
  expect(mean(rows.map((_, row) => alone(row).probabilities[1]))).toBeCloseTo(0.2, 1);

  const snapshot = await snapshotOf(project(rows, { ...config, voteColumns: ["first", "second"] }));
  const threshold = /wins above a probability of (\d+)%/.exec(snapshot.labelModel.summary)[1] / 100;
  const between = times(40, (at) => labelsFromVotes(snapshot)(60 + at)).filter(
    ({ probabilities }) => threshold + 0.01 < probabilities[1] && probabilities[1] < 0.5,
  );
  expect(new Set(between.map(({ label }) => label))).toEqual(new Set([1]));
});

test("placeholders teach nothing, until they have descriptions, examples or gold", async () => {
  const rows = ["song", "pills", "tune", "dose"];
  const bare = await snapshotOf(project(rows, { classes: ["NO", "YES"] }));
  expect(votesOf(bare).meaning).toBe("----");
  expect(bare.problems.map(({ code }) => code)).toEqual(["undescribed-class"]);

  for (const classes of [
    [
      { name: "NO", description: "music" },
      { name: "YES", description: "medicine" },
    ],
    [
      { name: "NO", examples: ["music"] },
      { name: "YES", examples: ["medicine"] },
    ],
  ]) {
    const described = await snapshotOf(project(rows, { classes }));
    expect([votesOf(described).meaning, problemsOf(described, "undescribed-class")]).toEqual(["0101", []]);
  }
  const gold = [
    { text: "music", label: "NO" },
    { text: "medicine", label: "YES" },
  ];
  expect(votesOf(await snapshotOf(project([...rows, ...gold], { classes: ["NO", "YES"] }))).meaning).toMatch(/^0101/);
});

test.each([
  [["LABEL_0", "class 1", "-1"], []],
  [["A", "B"], []],
  [
    ["C", "R", "cardArrival", "TOP-UP"],
    ["c", "r", "card arrival", "top up"],
  ],
])("of the names %j, these say something: %j", (names, telling) => {
  expect(tellingNames(names).filter(Boolean)).toEqual(telling);
});

test.each([
  ["Lists in SharePoint", ["sharepoint"]],
  ["OracleConnection and oracles", ["oracle"]],
  ["JavaScript", ["javascript"]],
  ["java script", ["java"]],
  ["paypal", ["PayPal"]],
  ["C++ or C", ["C++", "C"]],
  ["a TopUp", ["top_up", "topUp"]],
  ["a coracle", []],
])("the text %j names %j", (text, named) => {
  const classes = ["sharepoint", "oracle", "java", "javascript", "PayPal", "C", "C++", "top_up", "topUp"];
  const found = nameFinder(tellingNames(classes))(text);
  expect(found.map(({ classIndex }) => classes[classIndex])).toEqual(named);
});

test.each([
  [["music", "0"], /can't vote for "0".* doesn't vote at all/],
  [["medicine", "pop_music", "popMusic"], /can't tell "pop_music", "popMusic" apart/],
])("with the classes %j, a warning says why a song gets no vote", async (classes, warning) => {
  const snapshot = await snapshotOf(project(["song"], { classes }));
  expect(votesOf(snapshot).meaning).toBe("-");
  expect(snapshot.problems.map(({ message }) => message)).toEqual([expect.stringMatching(warning)]);
});

test("an encoder that is there but broken is not called missing", async () => {
  const { problems } = await snapshotOf(project(["song"], {}, { "encoder/onnx/model.onnx": "no network" }));
  expect(problems.map(({ code }) => code)).toEqual(["lf-error"]);
});

test("one gold label moves the rows like it, and is itself voted on by a model that hasn't seen it", async () => {
  const rows = [...numbered(20, "song"), ...numbered(20, "dose"), ...numbered(5, "jazz")];
  const { root, project: live } = openProject(project(rows));
  expect(votesOf(await live.refresh()).meaning.slice(40)).toBe("11111");
  writeFiles(root, { "gold.jsonl": toJsonLines([{ id: "r40", label: "music" }]) });
  live.checkDisk();
  const snapshot = await live.refresh();
  expect(votesOf(snapshot).meaning).toBe(`${"0".repeat(20)}${"1".repeat(20)}10000`);
  expect(lfNamed(snapshot, "meaning").goldAccuracy).toEqual({ value: 0, rows: 1 });
  expect(explainRow(snapshot, 41).votes[0].reason).toBe('The row is nearest to the gold row "jazz 0".');
});

test("a vote is explained by the nearest name or example", async () => {
  const classes = [{ name: "music", examples: ["a song"] }, "medicine"];
  const snapshot = await snapshotOf(project(["song", "dose"], { classes }));
  expect([0, 1].map((row) => explainRow(snapshot, row).votes[0].reason)).toEqual([
    'The row is nearest to the example "a song".',
    'The row is nearest to the name "medicine".',
  ]);
});

/** No two of the LFs share a row, so votes alone say nothing of them. `wrong` is always wrong. */
function withLfs() {
  const row = (text, votes) => ({ text, first: null, second: null, third: null, wrong: null, ...votes });
  return [
    ...numbered(30, "song").map((text) => row(text, { first: 0 })),
    ...numbered(30, "pills").map((text) => row(text, { second: 1 })),
    ...numbered(30, "tune").map((text) => row(text, { third: 0 })),
    ...numbered(30, "dose").map((text) => row(text, { wrong: 0 })),
  ];
}
const LFS = { voteColumns: ["first", "second", "third", "wrong"] };

test("it tells good LFs from a wrong one that no other LF meets, and muting it takes that back", async () => {
  const snapshot = await snapshotOf(project(withLfs(), LFS));
  expect(lfNamed(snapshot, "first").learnedAccuracy.value).toBeGreaterThan(0.8);
  expect(lfNamed(snapshot, "wrong").learnedAccuracy.value).toBeLessThan(0.4);
  expect(labelsFromVotes(snapshot)(100).label).toBe(1);

  const muted = new View(snapshot, new Set(["meaning"])).snapshot;
  const without = await snapshotOf(project(withLfs(), { ...LFS, meaning: false }));
  expect(muted.lfs.map((lf) => lf.learnedAccuracy)).toEqual(without.lfs.map((lf) => lf.learnedAccuracy));
  expect(labelsFromVotes(muted)(100)).toEqual(labelsFromVotes(without)(100));
});

test("where it contradicts every LF, it is doubted, and they are not", async () => {
  const rows = withLfs().slice(0, 90);
  const classes = [
    { name: "0", description: "medicine" },
    { name: "1", description: "music" },
  ];
  const snapshot = await snapshotOf(project(rows, { classes, voteColumns: ["first", "second", "third"] }));
  expect(snapshot.lfs.map(({ learnedAccuracy }) => learnedAccuracy.value > 0.5)).toEqual([true, true, true, false]);
  expect([0, 30, 60].map(classesFromVotes(snapshot))).toEqual([0, 1, 0]);
});

test("gold bounds the accuracies that it gives", async () => {
  const rows = withLfs().map((row) => ({ ...row, label: row.wrong === 0 ? 0 : null }));
  const { learnedAccuracy } = lfNamed(await snapshotOf(project(rows, LFS)), "wrong");
  expect(learnedAccuracy).toEqual({ value: 1, low: 1, high: 1 });
});

test("for training, it learns from the rows on which LFs overrule it", async () => {
  const jazz = numbered(60, "jazz").map((text, at) => ({ text, third: at < 50 ? 0 : null, wrong: at < 50 ? 0 : null }));
  const rows = [...withLfs().slice(0, 60), ...jazz];
  const snapshot = await snapshotOf(project(rows, LFS));
  const [before, after] = [labelsFromVotes(snapshot), await weakLabels(snapshot, {})];
  expect([before(60).label, before(119).label]).toEqual([0, 1]);
  expect(after(119).probabilities[0]).toBeGreaterThan(before(119).probabilities[0] + 0.01);
  expect(after(60)).toEqual(before(60));
});

test("with many classes, an explanation adds up to the probabilities, whose highest is the label", async () => {
  const random = seedrandom("classes");
  const classes = times(12, (at) => `topic${"abcdefghijkl"[at].repeat(2)}`);
  const words = Object.fromEntries(classes.map((name, at) => [name, [Math.cos(at / 2), Math.sin(at / 2)]]));
  const pick = () => Math.floor(random() * 12);
  const vote = () => (random() < 0.5 ? pick() : null);
  const rows = times(200, () => ({ text: `${classes[pick()]} ${classes[pick()]}`, a: vote(), b: vote() }));
  const snapshot = await snapshotOf(
    project(rows, { classes, voteColumns: ["a", "b"] }, under("encoder", tinyEncoder(words))),
  );
  for (const row of rows.keys()) {
    const { prior, other, votes, probabilities, label } = explainRow(snapshot, row);
    const logits = Float64Array.from(prior, (part, at) =>
      votes.reduce((total, { contribution }) => total + contribution[at], part + other[at]),
    );
    expect([...softmax(logits)]).toEqual(probabilities.map((share) => expect.closeTo(share, 6)));
    expect(probabilities[classes.indexOf(label)]).toBeCloseTo(Math.max(...probabilities), 9);
  }
});

test("rows without a text are refused on the line that asks for it", async () => {
  const files = { ...project([]), "rows.jsonl": toJsonLines([{ size: 1 }, { size: 2 }]) };
  await expect(snapshotOf(files)).rejects.toThrow(/lflens\.json.*no column is the text/);
});
