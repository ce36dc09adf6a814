import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { makeFolder, readJsonLines, toJsonLines } from "../../../support/folders.ts";
import { words } from "../../../support/models/training-sets.ts";
import { times } from "../../../support/models/votes.ts";

const CONFIG = { corpus: "rows.jsonl", classes: ["NO", "YES"], voteColumns: ["vote"] };

test("a vote on one row of a bag teaches the model which rows are positive", async () => {
  const random = seedrandom("bags");
  const textOf = (truth) => `${words(random, truth, 2, 6)} ${words(random, 2, 4, 40)}`;
  const rows = times(400, (at) => {
    const [group, place] = [Math.floor(at / 4), at % 4];
    return { group, text: textOf(place === 3 ? group % 2 : 0), vote: place === 0 ? group % 2 : null };
  });
  const files = (corpus) => ({
    "lflens.json": { ...CONFIG, fields: { bag: "group" } },
    "rows.jsonl": toJsonLines(corpus),
    "new.jsonl": newRows,
  });
  const newRows = toJsonLines(times(20, (at) => ({ text: textOf(at % 2) })));
  const [forward, backward] = await Promise.all(
    [rows, rows.toReversed()].map(async (corpus) => {
      const root = makeFolder(files(corpus));
      await lflensJson(root, "train");
      await lflens(root, "predict", "--input", "new.jsonl", "--out", "out.jsonl");
      return readJsonLines(root, "out.jsonl");
    }),
  );
  expect(forward.map(({ label }) => label)).toEqual(times(20, (at) => CONFIG.classes[at % 2]));
  expect(backward).toEqual(forward);
});

test("the positive-unlabelled loss learns from votes for one class", async () => {
  const random = seedrandom("positive");
  const make = (at) => {
    const truth = Number(at % 4 === 0);
    return { text: `${words(random, truth, 4, 15)} ${words(random, 2, 4, 30)}`, truth };
  };
  const corpus = times(400, make).map(({ text, truth }) => ({ text, vote: truth && random() < 0.3 ? 1 : null }));
  const config = { ...CONFIG, test: "test.jsonl", endModel: { loss: "positive-unlabelled" } };
  const files = {
    "rows.jsonl": toJsonLines(corpus),
    "test.jsonl": toJsonLines(times(100, make).map(({ text, truth }) => ({ text, label: truth }))),
  };
  const refused = await lflens(makeFolder({ ...files, "lflens.json": config }), "train");
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('Add "classBalance"') });
  const root = makeFolder({ ...files, "lflens.json": { ...config, classBalance: { YES: 0.25 } } });
  expect((await lflensJson(root, "train")).test.accuracy).toBeGreaterThan(0.93);
});

test("views name input columns, in any letter case", async () => {
  const rows = times(20, (at) => ({
    Title: `t${at % 2} ${at}`,
    text: `b${at % 2} ${at}`,
    vote: at < 6 ? at % 2 : null,
  }));
  const train = (inputs) => {
    const endModel = { unlabelled: "co-training", inputs, views: [["title"], ["text"]] };
    return lflens(makeFolder({ "lflens.json": { ...CONFIG, endModel }, "rows.jsonl": toJsonLines(rows) }), "train");
  };
  expect((await train(["Title", "text"])).status).toBe(0);
  expect(await train(["text"])).toMatchObject({ status: 2, stderr: expect.stringContaining('"title" is not one of') });
});

test("the run, the checks and an export all score test bags by the pooling that was chosen", async () => {
  const random = seedrandom("reviews");
  // One row in each bag is of the other class, so any-row pooling would call every bag positive.
  const reviews = (count) =>
    times(4 * count, (at) => {
      const [group, label] = [Math.floor(at / 4), Math.floor(at / 4) % 2];
      return { group, label, text: `${words(random, at % 4 ? label : 1 - label, 2, 6)} ${words(random, 2, 3, 40)}` };
    });
  const config = { corpus: "rows.jsonl", test: "test.jsonl", classes: ["NO", "YES"], fields: { bag: "group" } };
  const root = makeFolder({
    "lflens.json": { ...config, checks: { testScore: 1, baseline: "model" } },
    "rows.jsonl": toJsonLines(reviews(40)),
    "test.jsonl": toJsonLines(reviews(10)),
  });
  const { test: scores, report } = await lflensJson(root, "train");
  expect(scores).toMatchObject({ rows: 10, accuracy: 1 });
  expect(report.tried).toMatchObject([
    { finding: expect.stringContaining("any-row"), isKept: false },
    { finding: expect.stringContaining("weighted-mean"), isKept: true },
  ]);
  await lflens(root, "export", "--out", "model");
  const { checks } = await lflensJson(root, "check");
  expect(checks).toMatchObject([{ value: 1, passed: true }, { passed: true }]);
});
