import { expect, test } from "vitest";
import { toJsonLines } from "../../support/folders.ts";
import { startExploring } from "../../support/lsp-client.ts";

const FILE = "lfs/a.lfr";
const TEXTS = {
  a: "buy a cat",
  b: " 😀 Cat,\n\n  education and a  cat",
  c: `${"long 😀 ".repeat(30)}black\tcat ${"x ".repeat(100)}cat`,
  d: "a dog",
};

async function start() {
  const client = await startExploring({
    "lflens.json": { corpus: "rows.jsonl", classes: ["HAM", "SPAM"] },
    "rows.jsonl": toJsonLines(Object.entries(TEXTS).map(([id, text]) => ({ id, text }))),
    [FILE]: 'rule buy: SPAM if text has "buy"',
  });
  return { client, search: (query, within) => client.ask("search", { query, column: "text", within }) };
}

test("a search within a list has only that list's rows, and follows it through edits", async () => {
  const { client, search } = await start();
  const within = { kind: "uncovered" };
  const found = await search("cat", within);
  expect(found).toMatchObject({ title: expect.stringMatching(/cat.* in Uncovered$/), rows: 2, rowsInAll: 3 });
  expect(found.mix).toMatchObject({ labels: [], unlabelled: 2 });
  const set = { kind: "search", clue: found.clue, within };
  expect(await client.ids(set)).toEqual(["b", "c"]);
  expect(await client.ids({ ...set, within: { kind: "votes", lf: "buy" } })).toEqual(["a"]);
  await client.open(FILE, 'rule buy: SPAM if text has "black"');
  await expect.poll(() => client.ids(set)).toEqual(["a", "b"]);
});

test.for([
  ["cat", [["cat"], ["Cat", "cat"], ["cat"]]],
  ["black cat", [["black cat"]]],
  ["/cat$|^buy/", [["buy", "cat"], ["cat"], ["cat"]]],
  ["/(?=dog)/", [[]]],
])("the matches of %s are marked in the text that is shown", async ([query, marked]) => {
  const { client, search } = await start();
  const { rows } = await client.rows({ kind: "search", clue: (await search(query)).clue });
  expect(rows.map(({ content, marks }) => marks.map((mark) => content.slice(...mark)))).toEqual(marked);
});
