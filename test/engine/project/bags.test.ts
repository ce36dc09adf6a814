import { expect, test } from "vitest";
import { inputColumns } from "../../../engine/model-runner/inputs.ts";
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
