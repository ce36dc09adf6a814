// Writing spans in other tools' formats.
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exportLabels } from "../../../engine/index.ts";
import { readSpanFile } from "../../support/data/list-gold.ts";
import { makeFolder, readText, toJsonLines } from "../../support/folders.ts";

async function write(rows, name, options = {}, config = {}) {
  const source = await readSpanFile("rows.jsonl", toJsonLines(rows.map((row) => ({ v: [], ...row }))), {
    voteColumns: ["v"],
    ...config,
  });
  const folder = makeFolder();
  const { warnings } = await exportLabels(source.snapshot, path.join(folder, name), options, {});
  return { source, warnings, content: readText(folder, name) };
}

const word = fc
  .array(fc.constantFrom("a", "B", "#", "-", ".", "e\u0301", "😀", "中", "|", '"', "O", "1"), {
    minLength: 1,
    maxLength: 3,
  })
  .map((pieces) => pieces.join(""));
const gap = fc.constantFrom("", " ", " ", "  ", "\r\n", "\t", "\u00a0");
const RANDOM_ROWS = fc
  .sample(fc.array(fc.tuple(gap, word, fc.constantFrom(null, "Drug", "Ill")), { minLength: 1 }), {
    seed: 1,
    numRuns: 150,
  })
  .map((parts, id) => {
    const row = { id: `r${id}`, text: "", label: [] };
    for (const [gap, word, label] of parts) {
      const start = [...(row.text + gap)].length;
      row.text += gap + word;
      if (label) row.label.push([start, start + [...word].length, label]);
    }
    return row;
  });

const same = (text) => text;
const withoutSpace = (text) => text.replace(/\s/g, "");

test.each([
  ["a.conll", undefined, withoutSpace],
  ["a.bilou", undefined, withoutSpace],
  ["a.txt", "conll-bioes", withoutSpace],
  ["a.json", "spacy", same],
  ["a.jsonl", "spacy", same],
  ["a.jsonl", "prodigy", same],
  ["a.json", "label-studio", same],
  ["a.PubTator.txt", undefined, (text) => text.replace(/[\t\r\n]/g, " ")],
])("%s as %s reads back the same", async (name, format, kept) => {
  const { source, content } = await write(RANDOM_ROWS, name, { format });
  expect((await readSpanFile(name, content)).rows.map(kept)).toEqual(source.rows.map(kept));
});

test("CoNLL cuts tokens at punctuation and at spans, and keeps those that it has read", async () => {
  const rows = [{ text: "Don't mix 2.5g, antiaspirin C.", label: [[20, 29, "Drug"]] }];
  const expected = "Don't\tO\nmix\tO\n2.5g\tO\n,\tO\nanti\tO\naspirin\tB-Drug\nC\tL-Drug\n.\tO\n\n";
  expect((await write(rows, "a.conll", { format: "conll-bilou" })).content).toBe(expected);
  const tokens = [{ tokens: ["U.S.", "x-ray"], tags: ["O", "B-Ill"] }];
  expect((await write(tokens, "a.conll")).content).toBe("U.S.\tO\nx-ray\tB-Ill\n\n");
});

test("the text and the offsets are spelled as in the corpus", async () => {
  const rows = [{ id: "a", text: "e\u0301\nx", label: [[3, 4, "Drug"]] }];
  expect(JSON.parse((await write(rows, "a.jsonl")).content).spans).toMatchObject([{ start: 3, end: 4 }]);
  expect(JSON.parse((await write(rows, "a.jsonl", { format: "prodigy" })).content)).toEqual({
    id: "a",
    text: "e\u0301\nx",
    tokens: [
      { id: 0, start: 0, end: 2, text: "e\u0301", ws: false },
      { id: 1, start: 2, end: 3, text: "\n", ws: false },
      { id: 2, start: 3, end: 4, text: "x", ws: false },
    ],
    spans: [{ start: 3, end: 4, label: "Drug", token_start: 2, token_end: 2 }],
    answer: "accept",
  });
});

test("what a format can't hold gets a warning that names a row", async () => {
  const rows = [
    {
      id: "nested",
      text: "a b",
      label: [
        [0, 1, "Drug"],
        [0, 3, "Ill"],
      ],
    },
    { id: "open", text: "c" },
  ];
  const { content, warnings } = await write(rows, "a.conll");
  expect(content).toBe("a\tB-Ill\nb\tI-Ill\n\nc\tO\n\n");
  expect(warnings).toEqual([expect.stringMatching(/overlap.*"nested"/), expect.stringMatching(/no label.*"open"/)]);
  for (const [name, format] of [
    ["a.jsonl", "prodigy"],
    ["a.json", "label-studio"],
  ]) {
    const written = await write(rows, name, { format });
    expect([(await readSpanFile(name, written.content)).rows, written.warnings]).toEqual([written.source.rows, []]);
  }
});

test("a file whose format is not clear, or not possible, is refused", async () => {
  const rows = [{ id: "a|b", text: "a" }];
  await expect(write(rows, "a.json")).rejects.toThrow("spacy, label-studio");
  await expect(write(rows, "a.csv", { format: "spacy" })).rejects.toThrow("must end in .json or .jsonl");
  await expect(write(rows, "a.pubtator")).rejects.toThrow('the id "a|b"');
  await expect(write(rows, "a.conll", { withColumns: true })).rejects.toThrow("own columns");
  await expect(write(rows, "a.conll", {}, { task: "multi-label" })).rejects.toThrow('only for the task "spans"');
});
