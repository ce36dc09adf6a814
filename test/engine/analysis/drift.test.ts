import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { findNearCopies, unitsOfCopies } from "../../../engine/analysis/drift/copies.ts";
import { fisherExact, ShareTest } from "../../../engine/analysis/drift/share-test.ts";

const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);

test("Fisher's test gives twice the smaller tail, from either side", () => {
  // Of the 70 ways to choose four cups of eight, one has all four right, and 16 have three.
  expect(fisherExact(4, 0, 0, 4)).toBeCloseTo(2 / 70, 12);
  expect(fisherExact(1, 3, 3, 1)).toBeCloseTo(34 / 70, 12);
  expect([fisherExact(5, 5, 5, 5), fisherExact(0, 9, 0, 3), fisherExact(0, 0, 0, 0)]).toEqual([1, 1, 1]);
  expect(fisherExact(20_000, 0, 0, 10_000)).toBe(0);
});

test("ten copies of each row are no more evidence than the rows alone", () => {
  const compare = (copies) => {
    const units = Uint32Array.from(range(0, 40 * copies), (row) => row / copies);
    const hits = [...units.keys()].filter((row) => units[row] < 4 || units[row] >= 28);
    return new ShareTest({ split: 20 * copies, units }).compare(hits);
  };
  expect(compare(1)).toMatchObject({ first: 0.2, second: 0.6, p: fisherExact(4, 16, 12, 8) });
  expect(compare(10)).toEqual(compare(1));
  expect(compare(1).effect).toBeCloseTo(0.845, 3);
});

test("with units of uneven size, chance gives a p below 5% at most once in 20 draws", () => {
  const random = seedrandom("units");
  const alarms = range(0, 1000).filter(() => {
    const units = Uint32Array.from(range(0, 120).flatMap((unit) => Array(Math.ceil(20 * random() ** 3)).fill(unit)));
    const hasTrait = range(0, 120).map(() => random() < 0.3);
    const hits = [...units.keys()].filter((row) => hasTrait[units[row]]);
    return new ShareTest({ split: units.indexOf(90), units }).compare(hits).p < 0.05;
  });
  expect(alarms.length).toBeLessThanOrEqual(50);
});

test("sets that share nearly all members are copies, and sets that share a third are not", () => {
  const random = seedrandom("words");
  const hashes = Uint32Array.from(range(0, 300), () => random.int32());
  const sets = [0, 2, 50, 200, 200].map((from) => hashes.slice(from, from + 100));
  expect(findNearCopies(sets)).toEqual([0, 0, 2, 3, 3]);
});

test("short texts are copies though each has a word of its own", () => {
  const random = seedrandom("short");
  const words = range(0, 8).map(() => random.int32());
  const sets = range(0, 8).map((at) => Uint32Array.from(words.with(at, random.int32())));
  expect(findNearCopies(sets)).toEqual(sets.map(() => 0));
});

test("a burst of copies is one unit, a row that is common on both sides is many, and so is a flood", () => {
  const countUnits = (group) => unitsOfCopies(group, 3000, 6000).length;
  expect(countUnits(range(3000, 3050))).toBe(1);
  expect(countUnits(range(2950, 3050))).toBe(100);
  expect(countUnits(range(3000, 6000))).toBe(30);
});
