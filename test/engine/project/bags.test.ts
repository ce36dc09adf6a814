import { expect, test } from "vitest";
import { inputColumns } from "../../../engine/model-runner/inputs.ts";
import { provenanceOf } from "../../../engine/project/runs/provenance.ts";
import { trainingSetOf } from "../../../engine/project/training/training-set.ts";
import { snapshotOf } from "../../support/engine.ts";

const CONFIG = { corpus: "rows.csv", classes: ["NO", "YES"], fields: { bag: "group" }, voteColumns: ["vote"] };
const csv = (...lines) => ["Group,text,vote,label", ...lines].join("\n");

/** For each bag, by its rows' texts: its label and where that is from. */
async function taught(files, config) {
  const snapshot = await snapshotOf({ "lflens.json": { ...CONFIG, labelModel: "majority", ...config }, ...files });
  const { bags, inputs, targets } = await trainingSetOf(snapshot, inputColumns(snapshot), snapshot.config.endModel, {});
  const describe = (bag) => {
    const { label, source } = targets[bag[0]] ?? {};
    return [
      bag
        .map((row) => inputs[row].text)
        .sort()
        .join(""),
      source && `${label} by ${source}`,
    ];
  };
  return Object.fromEntries(bags.map(describe));
}

test("a vote or gold on any row speaks of its bag, and the positive class wins", async () => {
  const rows = csv("1,a,,", "2,c,0,", "1,b,0,", "2,d,1,", "3,e,1,", "3,f,,NO", "4,g,,NO", "4,h,,YES", ",i,,", ",j,1,");
  expect(await taught({ "rows.csv": rows })).toEqual({
    ab: "0 by votes",
    cd: "1 by votes",
    ef: "0 by gold",
    gh: "1 by gold",
    i: undefined,
    j: "1 by votes",
  });
  expect(await taught({ "rows.csv": rows }, { positive: "NO" })).toMatchObject({ cd: "0 by votes", gh: "0 by gold" });
});

const MEAN = { endModel: { pooling: "weighted-mean" } };

test("under the weighted mean, most rows decide a bag's label, and a tie in gold leaves it to the votes", async () => {
  const rows = csv("1,a,0,", "1,b,0,", "1,c,1,", "2,d,,NO", "2,e,,NO", "2,f,,YES", "3,g,0,NO", "3,h,,YES", "4,i,,");
  expect(await taught({ "rows.csv": rows }, MEAN)).toEqual({
    abc: "0 by votes",
    def: "0 by gold",
    gh: "0 by votes",
    i: undefined,
  });
});

test("with more than two classes, most rows decide", async () => {
  const rows = csv("1,a,,NO", "1,b,,NO", "1,c,,MAYBE", "2,d,2,", "2,e,2,", "2,f,1,");
  expect(await taught({ "rows.csv": rows }, { classes: ["NO", "YES", "MAYBE"] })).toEqual({
    abc: "0 by gold",
    def: "2 by votes",
  });
});

test("under the weighted mean, a test bag has its rows' commonest gold, and none on a tie", async () => {
  const withTest = (...lines) =>
    snapshotOf({
      "lflens.json": { ...CONFIG, ...MEAN, test: "test.csv" },
      "rows.csv": csv("1,z,1,"),
      "test.csv": csv(...lines),
    });
  const { dataset } = await withTest("1,a,,NO", "1,b,,YES", "1,c,,NO", "2,d,,NO", "2,e,,YES");
  expect(dataset.test).toMatchObject({ gold: [0, 0, 0], bags: [[0, 1, 2]] });
  await expect(withTest("2,d,,NO", "2,e,,YES")).rejects.toThrow("No test bag has a class");
});

test("a run that records no pooling has the provenance of the default", async () => {
  const snapshot = await snapshotOf({ "lflens.json": CONFIG, "rows.csv": csv("1,a,1,") });
  const trainingSet = await trainingSetOf(snapshot, inputColumns(snapshot), snapshot.config.endModel, {});
  const digest = (pooling) =>
    provenanceOf({ ...trainingSet, settings: { ...trainingSet.settings, pooling } }, snapshot.config).settings;
  expect(digest("auto")).toBe(digest(undefined));
  expect(digest("auto")).not.toBe(digest("weighted-mean"));
});

test("a bag with a test row's content stays out whole, and dev's bags are its own", async () => {
  const files = {
    "rows.csv": csv("1,a,,YES", "1,b,,", "2,c,0,"),
    "dev.csv": csv("2,d,,YES"),
    "test.csv": csv("9,b,,NO"),
  };
  expect(await taught(files, { dev: "dev.csv", test: "test.csv" })).toEqual({ c: "0 by votes", d: "1 by gold" });
});

test("the test set keeps each bag that has gold on some row", async () => {
  const { dataset } = await snapshotOf({
    "lflens.json": { ...CONFIG, test: "test.csv" },
    "rows.csv": csv("1,z,1,"),
    "test.csv": csv("1,a,,NO", "2,b,,", "3,c,,NO", "1,d,,YES", "3,e,,"),
  });
  expect(Array.from(dataset.test.rows, ({ text }) => text).join("")).toBe("adce");
  expect(dataset.test).toMatchObject({
    gold: [1, 1, 0, 0],
    bags: [
      [0, 1],
      [2, 3],
    ],
  });
});

test.for(["rows.csv", "dev.csv", "test.csv"])("%s without the bags' column is an error", async (file) => {
  const files = { "rows.csv": csv("1,a,1,"), "dev.csv": csv("1,b,,NO"), "test.csv": csv("1,c,,NO") };
  const config = { ...CONFIG, dev: "dev.csv", test: "test.csv" };
  await expect(snapshotOf({ "lflens.json": config, ...files, [file]: "text,vote,label\nd,1,NO" })).rejects.toThrow(
    `${file}:1: There is no column "group" for the bags`,
  );
});
