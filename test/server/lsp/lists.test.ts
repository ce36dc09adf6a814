import { expect, test } from "vitest";
import { readJsonLines } from "../../support/folders.ts";
import { coarse, spanned, tagged } from "../../support/lists.ts";
import { RULES, startExploring } from "../../support/lsp-client.ts";

const BY_SOURCE = { order: { by: "source", isDescending: false }, limit: 50 };

test("a page gets and gives spans in UTF-16 units, and gold.jsonl has code points", async () => {
  const client = await startExploring(spanned());
  const name = { row: 0, id: "a" };
  const { spans, entries } = await client.ask("row", { name });
  const aspirin = { start: 3, end: 10, label: "Drug" };
  expect([spans.start[0], spans.candidates[0], spans.votes[0].spans[0]]).toEqual([aspirin, aspirin, aspirin]);
  expect(entries.find(({ name }) => name === 'Disease "headache"').terms).toContainEqual(
    expect.objectContaining({ from: "tagger", vote: 'Disease "bad headache"' }),
  );
  await client.ask("label", { name, label: { label: [aspirin] } });
  expect(readJsonLines(client.root, "gold.jsonl")).toMatchObject([{ spans: [{ start: 2, end: 9, label: "Drug" }] }]);
  await expect.poll(async () => (await client.ask("row", { name })).spans.start).toEqual([aspirin]);
});

test("conflicts of spans are listed by kind, with only the spans that conflict", async () => {
  const client = await startExploring(spanned());
  expect((await client.ask("conflicts", { limit: 5 })).pairs).toMatchObject([{ byKind: "1 on type, 1 on boundary" }]);
  const pair = { kind: "conflict", a: "drugs", b: "tagger" };
  expect(await client.ids({ ...pair, only: "type" })).toEqual(["b"]);
  expect((await client.rows({ ...pair, only: "boundary" })).rows).toMatchObject([
    {
      content: "… aspirin for a bad «headache» or <b>flu</b>",
      votes: [{ vote: 'Disease "headache"' }, { vote: 'Disease "bad headache"' }],
    },
  ]);
  const [{ figures }] = (await client.ask("lfs", BY_SOURCE)).lfs;
  expect(figures).toEqual(expect.arrayContaining(["coverage 66.7%", "3 spans", "gold 100% of 1 span"]));
});

test("a span LF's hover says what its figures count, gives them for each class, and marks its examples", async () => {
  const source = `import { lf } from "lflens";
export const first = lf(({ id }) => (id === "c" ? [] : [{ start: 0, end: id === "a" ? 2 : 6, label: id === "a" ? "Drug" : "Disease" }]));`;
  const client = await startExploring({ ...spanned(), [RULES]: source });
  await expect.poll(() => client.lensTitles(RULES)).toEqual([expect.stringContaining("66.7% · 2 spans ·")]);
  const at = { textDocument: { uri: client.uri(RULES) }, position: { line: 1, character: 15 } };
  const { value } = (await client.request("textDocument/hover", at)).contents;
  for (const part of [
    "on 2 of 3 rows, with 2 spans",
    "0% of 1 span",
    "| Disease | 1 |",
    "(by gold: 1 wrong)",
    "«statin»",
  ])
    expect(value).toContain(part);
});

test("an LF's tags are judged one by one, and votes for other tags are not against it", async () => {
  const client = await startExploring(tagged());
  expect((await client.rows({ kind: "votes", lf: "words" })).rows).toMatchObject([
    { votes: [{ byGold: { isRight: false, counts: "1 right, 1 wrong" } }, { isOpposed: false }] },
    { votes: [{}, { isOpposed: true }] },
    {},
  ]);
  expect((await client.ask("lfs", BY_SOURCE)).lfs[1].sides).toBe('votes for "bread", "cake", and against "cake"');
  expect(await client.ask("row", { name: { row: 2, id: "c" } })).toMatchObject({ tags: { start: ["cake"] } });
});

test("a coarse vote is right where it allows the gold", async () => {
  const client = await startExploring(coarse());
  expect((await client.rows({ kind: "votes", lf: "dry" })).rows).toMatchObject([
    { votes: [{ byGold: { isRight: true } }, { isOpposed: false }, { isOpposed: false }] },
    { votes: [{ byGold: { isRight: false } }, { lf: "cats", isOpposed: true }] },
    {},
  ]);
});

test("runs of tags are shown and compared by micro F1, and for each tag", async () => {
  const client = await startExploring({
    ...tagged({ test: "test.jsonl" }),
    "test.jsonl": '{"text": "more bread", "label": ["bread"]}',
  });
  for (const _ of [1, 2]) await client.ask("train");
  expect((await client.ask("run", { number: 1 })).classes.lines[0].slice(0, 2)).toEqual(["bread", "1"]);
  const { scores, classes, caveats } = await client.ask("compareRuns", { runs: [1, 2] });
  expect([scores[0].name, classes[0].name]).toEqual(["test micro F1", "bread"]);
  expect(caveats).toEqual([expect.stringContaining("a micro F1 is known")]);
});
