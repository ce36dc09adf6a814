import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { conflictingPairs, exportLabels, suggestLfs } from "../../../engine/index.ts";
import { snapshotOf } from "../../support/engine.ts";
import { readJsonLines, readText, toJsonLines } from "../../support/folders.ts";

const GOLD = fs.readFileSync(path.join(import.meta.dirname, "../../fixtures/gold-v1-spans/gold.jsonl"), "utf8");

const notes = (rows, files = {}, config = {}) => ({
  "lflens.json": {
    task: "spans",
    corpus: "rows.jsonl",
    classes: ["Drug", "Ill"],
    classGroups: { entity: ["Drug", "Ill"] },
    ...config,
  },
  "rows.jsonl": toJsonLines(rows),
  ...files,
});

const TEXT = "folic acid helps";
const ofVotes = (votes, label) =>
  snapshotOf(notes([{ text: TEXT, votes, label }], {}, { voteColumns: ["votes"], goldNames: false }));

test.each([
  [[0, 10, "Drug"], undefined],
  [[0, 10, "entity"], undefined],
  [[0, 5, "not Ill"], undefined],
  [[11, 16, "Ill"], undefined],
  [[0, 10, "Ill"], { type: 1, boundary: 0 }],
  [[6, 10, "Drug"], { type: 0, boundary: 1 }],
  [[6, 16, "Ill"], { type: 1, boundary: 1 }],
  [[0, 5, "no entity"], { type: 1, boundary: 0 }],
  [[0, 5, "not Drug"], { type: 1, boundary: 0 }],
])("beside the drug from 0 to 10, %j has the conflicts %j", async (span, kinds) => {
  const { pairs } = await conflictingPairs(await ofVotes([[[0, 10, "Drug"]], [span]]), {});
  expect(pairs[0]?.kinds).toEqual(kinds);
});

test("a span is right only with the gold's very ends, and a denial where no such entity touches it", async () => {
  const spans = [
    [0, 10, "Drug"],
    [0, 10, "entity"],
    [6, 10, "not Ill"],
    [11, 16, "no entity"],
    [6, 10, "Drug"],
    [0, 10, "Ill"],
    [6, 10, "not Drug"],
    [6, 16, "no entity"],
  ];
  const { lfs } = await ofVotes([...spans.map((span) => [span]), spans], [[0, 10, "Drug"]]);
  expect(lfs.map(({ goldAccuracy }) => goldAccuracy.value)).toEqual([1, 1, 1, 1, 0, 0, 0, 0, 0.5]);
  expect(lfs.at(-1)).toMatchObject({ votes: 1, claims: 8, goldAccuracy: { rows: 8 } });
});

test("gold.jsonl counts code points, and offsets that don't fit are named with their line", async () => {
  const rows = [
    { id: "a", text: "🙂 aspirin" },
    { id: "b", text: "nothing" },
  ];
  const { gold, task } = await snapshotOf(notes(rows, { "gold.jsonl": GOLD }));
  expect(rows.map((row, at) => task.describe(gold.classes[at], row))).toEqual(['Drug "aspirin"', "no spans"]);
  await expect(snapshotOf(notes([{ id: "a", text: "short" }], { "gold.jsonl": GOLD }))).rejects.toThrow(
    "gold.jsonl:1: The offsets 2 to 9 reach past the text",
  );
});

test("written offsets fit the text beside them, also with CRLF, and a CSV file has each span's text", async () => {
  const files = {
    "rows.csv": 'id,text\r\na,"Note:\r\ntake aspirin"\r\n',
    "lfs/a.lfr": 'rule a: Drug for each name in "aspirin"',
  };
  const snapshot = await snapshotOf(notes([], files, { corpus: "rows.csv" }));
  for (const name of ["out.jsonl", "out.csv"])
    await exportLabels(snapshot, path.join(snapshot.root, name), { withColumns: true }, {});
  const [{ text, spans }] = readJsonLines(snapshot.root, "out.jsonl");
  expect(text.slice(spans[0].start, spans[0].end)).toBe("aspirin");
  expect(readText(snapshot.root, "out.csv")).toContain('""text"":""aspirin""');
});

test("gold's names are marked in the other rows, unless they mostly go unmarked, and never by a row's own gold", async () => {
  const rows = [
    { text: "🙂 folic acid", label: [[2, 12, "Drug"]] },
    {
      text: "cold, and gout",
      label: [
        [0, 4, "Ill"],
        [10, 14, "Ill"],
      ],
    },
    { text: "a cold day, a cold night with gout", label: [[30, 34, "Ill"]] },
    { text: "🙂🙂 Folic  Acid for a cold or gout" },
  ];
  const { lfs, task, dataset } = await snapshotOf(notes(rows));
  const [{ name, column }] = lfs;
  const votes = Array.from(column.rows, (row, at) => [row, task.describe(column.classes[at], dataset.rows.at(row))]);
  expect([name, ...votes]).toEqual([
    "goldNames",
    [1, 'Ill "gout"'],
    [2, 'Ill "cold", Ill "cold", Ill "gout"'],
    [3, 'Drug "Folic Acid", Ill "gout"'],
  ]);
  for (const config of [{ goldNames: false }, { useGold: false }])
    expect((await snapshotOf(notes(rows, {}, config))).lfs).toEqual([]);
});

test("a name that gold marks, and an ending that the marked names share, are suggested", async () => {
  const ills = ["gastr", "arthr", "hepat", "col", "nephr", "derm", "neur", "myos"].map((stem) => `${stem}itis`);
  const rows = Array.from({ length: 80 }, (_, id) => {
    const ill = ills[id % ills.length];
    const label = [
      [0, 7, "Drug"],
      [12, 12 + ill.length, "Ill"],
    ];
    return { id, text: `aspirin ${id % 2 ? "for" : "and"} ${ill} ${id}`, label: id < 8 ? label : null };
  });
  const known = ills.slice(1).map((name) => `"${name}"`);
  const snapshot = await snapshotOf(
    notes(rows, { "lfs/a.lfr": `rule ills: Ill for each name in ${known.join(", ")}` }, { goldNames: false }),
  );
  expect(await suggestLfs(snapshot, 5, {})).toMatchObject([
    { clue: { words: "aspirin" }, className: "Drug", newSpans: 80, evidence: { gold: { rows: 8, right: 8 } } },
    { clue: { kind: "pattern" }, className: "Ill", newSpans: 10, evidence: { votes: { rows: 63, agree: 63 } } },
  ]);
});
