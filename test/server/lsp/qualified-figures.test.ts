// A figure says, in its own line, what would otherwise make it mislead.
import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../support/cli.ts";
import { comments, ROWS } from "../../support/comments.ts";
import { makeFolder, toJsonLines } from "../../support/folders.ts";
import { spanned, tagged } from "../../support/lists.ts";
import { RULES, startExploring } from "../../support/lsp-client.ts";

const BY_SOURCE = { order: { by: "source", isDescending: false }, limit: 50 };
const MAJORITY = { labelModel: "majority" };
const GOLD = { a: "SPAM", b: "SPAM", c: "HAM", d: "HAM" };
const picked = (ids) => ({
  "gold.jsonl": toJsonLines([...ids].map((id) => ({ id, label: GOLD[id], picked: "uncertainty" }))),
});
const UNVOTED = { "rows.csv": `${ROWS}f,hi,1,HAM\ng,bye,1,SPAM\n` };

test.each([
  ["accuracy 75.0% on 4 gold rows", "gold 50% of 2", {}, {}],
  ["accuracy 75.0% on 4 picked rows", "gold 50% of 2 picked", picked("abcd"), {}],
  ["accuracy 75.0% on 1 picked + 3 other gold rows", "gold 50% of 2, 1 picked", picked("d"), {}],
  ["75.0% right on the 4 gold rows with a vote, of 6", "gold 50% of 2", UNVOTED, {}],
  [
    "75.0% right on the 4 gold rows with a clear vote, of 5",
    "gold 67% of 3",
    { "rows.csv": `${ROWS}f,free song,1,SPAM\n` },
    {},
  ],
  [
    "75.0% right on 4 picked + 2 other gold rows, leaving out 2 without a vote",
    "gold 50% of 2 picked",
    { ...UNVOTED, ...picked("abcd") },
    {},
  ],
  ["F1 66.7%, no vote on 2 of 6 gold rows", "gold 50% of 2", UNVOTED, { positive: "SPAM" }],
  ["no vote on 1 gold row", undefined, { "rows.csv": "id,text,label\na,buy,\nb,hi,HAM\n" }, {}],
])("the labels' line reads %s", async (brief, goldOfFree, files, config) => {
  const client = await startExploring(comments(files, { ...MAJORITY, ...config }));
  const { score, lfs } = await client.ask("lfs", BY_SOURCE);
  expect(score.brief).toBe(brief);
  expect(lfs[1].figures.find((figure) => figure.startsWith("gold"))).toBe(goldOfFree);
});

test("a change of the score says which rows it is on", async () => {
  const client = await startExploring(comments(UNVOTED, MAJORITY));
  await client.ask("mute", { lfs: ["song"], isMuted: true });
  expect((await client.ask("lfs", BY_SOURCE)).muting.brief).toMatch(/^accuracy 50\.0% → 33\.3% on all gold rows · /);
  expect((await client.lensTitles(RULES))[0]).toMatch(/^3: coverage/);
});

test("stats says the same in words, and its JSON has the score on all gold rows", async () => {
  const root = makeFolder(comments({ ...UNVOTED, ...picked("abcd") }, MAJORITY));
  expect((await lflens(root, "stats")).stdout).toMatch(
    /50% of 2 picked.*accuracy 50\.0%.*right on 75\.0% of the other 4\..*the queue picks hard rows/s,
  );
  const { labelModel, lfs } = await lflensJson(root, "stats");
  expect(labelModel.gold).toEqual({ rows: 6, labelled: 4, accuracy: 0.5, f1: expect.any(Number), seen: false });
  expect(lfs[1].goldAccuracy).toEqual({ value: 0.5, rows: 2 });
});

test("spans on picked rows say so, and the lens of a source that lflens.json doesn't mention has its name", async () => {
  const gold = { id: "c", spans: [{ start: 0, end: 7, label: "Drug" }], picked: "settle" };
  const again = { id: "b", spans: [{ start: 0, end: 6, label: "Drug" }], picked: "settle" };
  const config = JSON.stringify(spanned()["lflens.json"], null, 2);
  const client = await startExploring({
    ...spanned(),
    "lflens.json": config,
    "gold.jsonl": toJsonLines([gold, again]),
  });
  await client.open("lflens.json", config);
  await expect.poll(() => client.lensTitles("lflens.json")).toContainEqual(expect.stringMatching(/^1: goldNames: cov/));
  const { score, lfs } = await client.ask("lfs", BY_SOURCE);
  expect(score.brief).toMatch(/^micro F1 [\d.]+% on 2 picked rows, 1 without a vote$/);
  expect(lfs[0].figures).toContain("gold 100% of 1 span on picked rows");
});

test.each([
  ["4 rows, 3 with a tag", tagged(), "out.csv", { labelled: 3, withTags: 3 }],
  ["3 rows, 2 with a span", spanned(), "out.jsonl", { labelled: 2, withSpans: 2 }],
  ["3 rows, 2 with a span", spanned(), "out.conll", { labelled: 2, withSpans: 2 }],
])("label says that it wrote %s", async (words, files, out, counts) => {
  const root = makeFolder(files);
  expect((await lflens(root, "label", "--out", out)).stderr).toContain(`Wrote ${words}, to`);
  expect(await lflensJson(root, "label", "--out", out)).toMatchObject(counts);
});
