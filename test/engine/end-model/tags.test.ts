import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { settingsSchema } from "../../../engine/end-model/settings.ts";
import { tags } from "../../../engine/end-model/tags/index.ts";
import { times } from "../../support/models/votes.ts";

const PRIOR = [0.05, 0.05];
const byVotes = (list) =>
  list.length === 0
    ? null
    : {
        label: null,
        list,
        source: "votes",
        probabilities: PRIOR.map((share, tag) => (list.includes(tag) ? 0.75 : share)),
      };
const byGold = (list) => ({
  label: null,
  list,
  source: "gold",
  probabilities: [0, 1].map((tag) => Number(list.includes(tag))),
});

const setOf = (inputs, targets, settings = {}) => ({
  shape: "tags",
  classCount: 2,
  prior: PRIOR,
  settings: settingsSchema.parse(settings),
  inputs,
  targets,
});

/** Trains, stores the model as JSON, and loads it again. */
async function listsFor(trainingSet, inputs) {
  const { saved } = await tags.fit(trainingSet, {});
  const predictions = await tags.load(JSON.parse(JSON.stringify(saved)), trainingSet)(inputs, {});
  return predictions.map(({ list }) => list);
}

const TEXTS = { yeast: [0], sugar: [1], "yeast sugar": [0, 1], knife: [], "knife water": [] };
const texts = (...each) => each.map((text) => ({ text }));
const recipes = (count, settings) => {
  const rows = times(count, (at) => Object.entries(TEXTS)[at % 5]);
  return setOf(
    texts(...rows.map(([text]) => text)),
    rows.map(([, list]) => byVotes(list)),
    settings,
  );
};

test.each([10, 200])("%d rows with only votes for teach it one tag, several and none", async (count) => {
  const lists = await listsFor(recipes(count), texts(...Object.keys(TEXTS), ""));
  expect(lists).toEqual([...Object.values(TEXTS), undefined]);
});

test("it names each tag's strongest features, and fits a share of the rows", async () => {
  const { strongest, fromShare } = await tags.fit(recipes(100), {});
  const names = strongest.map((own) => own.slice(0, 2).map(({ name }) => name));
  expect(names).toEqual([expect.arrayContaining(["yeast"]), expect.arrayContaining(["sugar"])]);
  const [{ list }] = await (await fromShare(0.25, {}))(texts("sugar"), {});
  expect(list).toEqual([1]);
});

test("the report's counts of rows add up", async () => {
  const { tried } = await tags.fit(recipes(100), {});
  expect(tried.map(({ finding }) => finding).join(" ")).toMatch(
    /Beside the 60 labelled rows, it learned from 40 rows without a vote.*held out each of its 100 rows in turn/,
  );
});

test("it learns tags from a table's columns, and from gold alone", async () => {
  const random = seedrandom("table");
  const rows = times(200, () => ({ size: 10 * random(), colour: random() < 0.3 ? "red" : "blue" }));
  const tagsOf = ({ size, colour }) => [size > 7 ? [0] : [], colour === "red" ? [1] : []].flat();
  const targets = rows.map((row, at) => (at % 2 ? byGold(tagsOf(row)) : null));
  const unseen = [1, 9.5].flatMap((size) => ["red", "blue"].map((colour) => ({ size, colour })));
  expect(await listsFor(setOf(rows, targets), unseen)).toEqual(unseen.map(tagsOf));
});

test("gold teaches it the rows that the LFs miss, though most of those have no label", async () => {
  const cases = { ...TEXTS, sourdough: [0] };
  const rows = times(600, (at) => Object.entries(cases)[at % 6]);
  const targets = rows.map(([text, list], at) => (at % 11 === 0 ? byGold(list) : byVotes(text in TEXTS ? list : [])));
  const trainingSet = { ...setOf(texts(...rows.map(([text]) => text)), targets), prior: [0.2, 0.05] };
  expect(await listsFor(trainingSet, texts(...Object.keys(cases)))).toEqual(Object.values(cases));
});

test.each([{ model: "lstm" }, { loss: "normalised" }, { unlabelled: "em" }])("%o is refused", async (settings) => {
  await expect(tags.fit(recipes(5, settings), {})).rejects.toThrow(/can't learn several labels for a row/);
});

test("a model whose thresholds don't fit the tags is not loaded", async () => {
  const { saved } = await tags.fit(recipes(5), {});
  expect(() => tags.load({ ...saved, thresholds: [0.5] }, recipes(5))).toThrow();
});
