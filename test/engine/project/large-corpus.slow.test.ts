import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { RowsOnDisk } from "../../../engine/data/store/rows-on-disk.ts";
import { readConfig } from "../../../engine/project/config/config.ts";
import { loadDataset } from "../../../engine/project/dataset/load.ts";
import { Cache } from "../../../engine/storage/cache.ts";
import { makeFolder, toJsonLines, writeFiles } from "../../support/folders.ts";

const ON_DISK = { largeBytes: 1, pieceBytes: 400 };
const load = async (root, options, job = {}) => loadDataset(root, await readConfig(root), job, options);
const contentsOf = ({ schema, rows, gold, idKeys, columnVotes, alsoInTest, ambiguousIds, problems, corpusSize }) => ({
  ...{ schema, gold, idKeys, columnVotes, alsoInTest, ambiguousIds, problems, corpusSize },
  rows: [...rows],
  backwards: Array.from(gold, (_, row) => rows.at(rows.length - 1 - row)),
});
const outcomeOf = (root, options) => load(root, options).then(contentsOf, ({ message }) => message);

const columnsOf = (rows) =>
  Object.keys(rows[0]).map((name) => ({ name, type: "STRING", data: rows.map((row) => row[name]) }));
const FORMS = {
  "a.csv": (rows) => Papa.unparse(rows),
  "b.csv": (rows) => `\ufeffA title\n${Papa.unparse(rows, { delimiter: ";", newline: "\r" })}\n`,
  "c.tsv.gz": (rows) => gzipSync(Papa.unparse(rows, { delimiter: "\t" })),
  "d.jsonl": (rows) =>
    toJsonLines(
      rows.map((row, at) =>
        Object.fromEntries(Object.entries(row).filter(([key, cell]) => cell || (at === 0 && key !== "n"))),
      ),
    ),
  "e.json": (rows) => JSON.stringify(rows, null, 1),
  "f.parquet": (rows) => Buffer.from(parquetWriteBuffer({ columnData: columnsOf(rows), rowGroupSize: 7 })),
};

test("a corpus on disk is the corpus in memory, and so are its faults", async () => {
  const root = makeFolder();
  const rarely = (usual, odd) =>
    fc.oneof({ weight: 60, arbitrary: fc.constantFrom(...usual) }, { weight: 1, arbitrary: fc.constantFrom(...odd) });
  const row = fc.record({
    id: fc.nat(300).map(String),
    text: fc
      .array(fc.constantFrom("word ", "é", "😀", "\n", '"', ";", ",", "x".repeat(90)), { maxLength: 4 })
      .map((all) => all.join("")),
    n: rarely(["1", "2.5", ""], ["NA"]),
    vote: fc.constantFrom("A", "1", "-1", ""),
    label: fc.constantFrom("A", "B", ""),
  });
  const plain = Array.from({ length: 20 }, (_, at) => ({
    id: `p${at}`,
    text: `plain text ${at}`,
    n: "",
    vote: "",
    label: "",
  }));
  let mostParts = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(row, { minLength: 40, maxLength: 60 }),
      fc.constantFrom(...Object.keys(FORMS)),
      fc.nat(5),
      async (rows, name, fault) => {
        const last = { ...plain[0], id: "last", label: fault === 0 ? "C" : "A" };
        writeFiles(root, {
          "lflens.json": {
            corpus: name,
            dev: "dev.jsonl",
            test: "test.jsonl",
            classes: ["A", "B"],
            voteColumns: ["vote"],
          },
          [name]: FORMS[name]([...plain, ...rows, last]),
          "dev.jsonl": toJsonLines([{ text: "more", label: "B", vote: "B" }]),
          "test.jsonl": toJsonLines([{ text: "plain text 3", label: "B" }]),
        });
        const dataset = await load(root, ON_DISK).catch((error) => error);
        mostParts = Math.max(mostParts, dataset.rows instanceof RowsOnDisk ? dataset.rows.parts.length : 0);
        expect(dataset.message ?? contentsOf(dataset)).toEqual(await outcomeOf(root, {}));
      },
    ),
    { seed: 8, numRuns: 36, endOnFailure: true },
  );
  expect(mostParts).toBeGreaterThan(8);
});

const ROWS = Array.from({ length: 100 }, (_, id) => ({ id, text: `row ${id} of the corpus` }));
function cachedProject(limit = 2 ** 20) {
  const root = makeFolder({
    "lflens.json": { corpus: "rows.jsonl", classes: ["A", "B"] },
    "rows.jsonl": toJsonLines(ROWS),
  });
  const folder = path.join(root, "cache");
  const open = async (onReading = () => {}) => {
    let wasRead = false;
    const report = ({ message }) => {
      if (!message.startsWith("Reading the corpus") || wasRead) return;
      wasRead = true;
      onReading();
    };
    const { rows } = await load(root, { ...ON_DISK, cache: new Cache(folder, limit) }, { report });
    return { wasRead, last: [...rows].at(-1).text };
  };
  const entries = () =>
    fs
      .readdirSync(folder)

      .map((name) => path.join(folder, name));
  return { root, open, entries };
}

test("the cache serves an unchanged corpus, and not one that changed but kept its size and time", async () => {
  const { root, open } = cachedProject();
  const file = path.join(root, "rows.jsonl");
  fs.utimesSync(file, 1000, 1000);
  expect([await open(), await open()]).toEqual(
    [true, false].map((wasRead) => ({ wasRead, last: "row 99 of the corpus" })),
  );
  fs.writeFileSync(file, toJsonLines(ROWS).replace("row 99", "ROW 99"));
  fs.utimesSync(file, 1000, 1000);
  expect(await open()).toEqual({ wasRead: true, last: "ROW 99 of the corpus" });
});

test("a damaged entry is never served, and is made again", async () => {
  const { open, entries } = cachedProject();
  await open();
  expect(entries()).toHaveLength(2);
  for (const file of entries()) {
    const bytes = fs.readFileSync(file);
    bytes[bytes.length >> 1] ^= 1;
    fs.writeFileSync(file, bytes);
    expect(await open().catch(() => open())).toEqual({ wasRead: true, last: "row 99 of the corpus" });
  }
});

test("the cache keeps to its limit, and a corpus that doesn't fit is read all the same", async () => {
  for (const limit of [100, 20_000]) {
    const { root, open, entries } = cachedProject(limit);
    for (const last of ["a", "b", "c", "d"]) {
      writeFiles(root, { "rows.jsonl": toJsonLines([...ROWS, { id: "z", text: last }]) });
      expect(await open()).toEqual({ wasRead: true, last });
      expect(entries().reduce((total, file) => total + fs.statSync(file).size, 0)).toBeLessThanOrEqual(limit);
    }
  }
});

test("a limit of 0 empties a cache that an earlier limit has filled", async () => {
  const { root, open, entries } = cachedProject();
  await open();
  writeFiles(root, { "rows.jsonl": toJsonLines(ROWS.slice(1)) });
  await load(root, { ...ON_DISK, cache: new Cache(path.join(root, "cache"), 0) });
  expect(entries()).toEqual([]);
});

test("making room deletes no file but the cache's own", async () => {
  const { root, open } = cachedProject(20_000);
  writeFiles(root, { "cache/thesis.txt": "x".repeat(30_000) });
  await open();
  expect(fs.existsSync(path.join(root, "cache/thesis.txt"))).toBe(true);
});

test("a corpus that changes while it is read is refused, and leaves nothing in the cache", async () => {
  const { root, open, entries } = cachedProject();
  const append = () => fs.appendFileSync(path.join(root, "rows.jsonl"), '{"id":"half');
  await expect(open(append)).rejects.toThrow("rows.jsonl: The file changed while it was read");
  expect(entries()).toEqual([]);
});

test.each([
  ["multi-label", (row) => ["A", "B"].filter((_, bit) => (row >> bit) % 2)],
  ["spans", (row) => Array.from({ length: row % 3 }, (_, at) => [2 * at, 2 * at + 1 + (row % 2) * at, "AB"[row % 2]])],
])("the lists of a %s corpus are the same in memory, on disk and from the cache", async (task, listOf) => {
  const rows = Array.from({ length: 300 }, (_, id) => ({
    id,
    text: `a bc ${id}`,
    label: id % 7 ? listOf(id >> 3) : null,
    votes: [listOf(id >> 4), listOf(id)],
  }));
  const root = makeFolder({
    "lflens.json": { task, corpus: "rows.jsonl", classes: ["A", "B"], voteColumns: ["votes"] },
    "rows.jsonl": toJsonLines(rows),
  });
  const listsOf = ({ lists, gold, columnVotes }) =>
    [gold, ...columnVotes.map(({ votes }) => votes.classes)].map((numbers) =>
      Array.from(numbers, (number) => (number < 0 ? null : lists.at(number))),
    );
  const expected = listsOf(await load(root));
  expect(new Set(expected.flat().map(String)).size).toBeGreaterThan(3);
  const cache = new Cache(path.join(root, "cache"), 2 ** 30);
  for (const _ of ["first", "cached"]) {
    const dataset = await load(root, { ...ON_DISK, cache });
    expect(dataset.rows).toBeInstanceOf(RowsOnDisk);
    expect(listsOf(dataset)).toEqual(expected);
  }
});
