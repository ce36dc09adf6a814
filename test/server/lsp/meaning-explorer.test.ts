import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../support/cli.ts";
import { IMPORT } from "../../support/comments.ts";
import { makeFolder, toJsonLines, writeFiles } from "../../support/folders.ts";
import { MEANING_PROJECT, WITHOUT_ENCODER } from "../../support/lfs/meaning.ts";
import { startExploring } from "../../support/lsp-client.ts";
import { tinyEncoder, under } from "../../support/models/encoders.ts";

test("a search by meaning lists the nearest rows first, and its LF votes on just those", async () => {
  const client = await startExploring(MEANING_PROJECT);
  const search = (query, column = "text") => client.ask("search", { query, column });
  const similarities = async ({ clue }) =>
    (await client.rows({ kind: "search", clue })).rows.map(({ id, similarity }) => `${id} ${similarity.toFixed(1)}`);

  const found = await search("~0.55 tablets");
  expect(await similarities(found)).toEqual(["a 1.0", "f 1.0", "b 0.6"]);
  const [fewer, more] = found.nearby;
  expect([fewer.threshold, more.threshold]).toEqual([0.6, 0.5]);
  expect(await similarities(await search("~0.65 tablets"))).toEqual(["a 1.0", "f 1.0"]);
  expect((await client.ask("search", more.search)).clue).toEqual({ ...found.clue, threshold: 0.5 });
  await expect(search("~0.0 tablets")).rejects.toThrow("must be over 0");

  const likeC = await client.ask("search", await client.ask("likeRow", { name: { row: 2, id: "c" } }));
  expect(await similarities(likeC)).toEqual(["c 1.0", "b 0.8"]);
  await expect(client.ask("likeRow", { name: { row: 4, id: "e" } })).rejects.toThrow("no text");

  const draft = { clue: found.clue, className: "SPAM" };
  const { name, changes } = await client.ask("newLf", { draft, openFiles: [] });
  writeFiles(client.root, { "lfs/rules.ts": changes[0].edits.map(({ newText }) => newText).join("") });
  await expect.poll(() => client.ids({ kind: "votes", lf: name })).toEqual(["a", "b", "f"]);
});

test("a search that finds little lowers its threshold, unless it states one", async () => {
  const encoder = tinyEncoder({ near: [1, 0], far: [1, 3] });
  const client = await startExploring({
    ...MEANING_PROJECT,
    "rows.csv": "id,text\na,far\nb,hello\n",
    ...under("encoder", encoder),
  });
  const search = (query) => client.ask("search", { query, column: "text" });
  expect(await search("~ near")).toMatchObject({ rows: 1, clue: { threshold: 0.31 } });
  expect(await search("~0.5 near")).toMatchObject({ rows: 0 });
});

test("a search that finds more rows than a class has on average raises its threshold", async () => {
  const texts = ["pills", "buy song"].flatMap((text) => Array.from({ length: 12 }, (_, at) => `${text} ${at}`));
  const client = await startExploring({ ...MEANING_PROJECT, "rows.csv": `text\n${texts.join("\n")}\n` });
  expect(await client.ask("search", { query: "~ buy", column: "text" })).toMatchObject({ rows: 12 });
});

const rowsOf = (count, text, label) =>
  Array.from({ length: count }, (_, at) => ({
    id: `${text}${at}`,
    text: `${text} n${text[0]}${at}`,
    label: at < 3 ? label : null,
  }));
const ROWS = [
  ...rowsOf(8, "pills", "SPAM"),
  ...rowsOf(6, "tablets"),
  ...rowsOf(7, "melody", "HAM"),
  ...rowsOf(5, "song"),
];
const SONG = `${IMPORT}export const song = lf((row) => (row.text.includes("song") ? "HAM" : null));\n`;

const project = (rows, config = {}) => ({
  ...MEANING_PROJECT,
  "lflens.json": { ...MEANING_PROJECT["lflens.json"], corpus: "rows.jsonl", ...config },
  "rows.jsonl": toJsonLines(rows),
  "lfs/rules.ts": SONG,
});

test("groups the uncovered rows by meaning, in any order of the rows, and prints LFs that cover them", async () => {
  const root = makeFolder(project(ROWS));
  const found = await lflensJson(root, "suggest", "--groups");
  expect(found).toMatchObject({
    by: "meaning",
    uncovered: 21,
    groups: [
      { rows: 14, words: ["pills", "tablets"], className: "SPAM", clue: { kind: "like" } },
      { rows: 7, words: ["melody"], className: "HAM", central: { content: expect.stringContaining("melody") } },
    ],
  });
  const byId = ({ groups }) => groups.map((group) => ({ ...group, central: group.central.id }));
  expect(byId(await lflensJson(makeFolder(project(ROWS.toReversed())), "suggest", "--groups"))).toEqual(byId(found));

  const { stdout, stderr } = await lflens(root, "suggest", "--groups");
  expect(stderr).toContain("must import isLike");
  writeFiles(root, { "lfs/new.ts": `import { isLike, lf } from "lflens";\n${stdout}` });
  const { lfs, coverage } = await lflensJson(root, "stats");
  expect([coverage, lfs.map(({ votes }) => votes).sort((a, b) => a - b)]).toEqual([1, [5, 12, 14]]);
  expect((await lflens(root, "suggest", "--groups")).stderr).toContain("nothing to group");
});

test("groups that are asked for during an edit are those of the edited LFs", async () => {
  const client = await startExploring(project(ROWS));
  const overtaken = client.ask("groups", { limit: 50 });
  await client.type("lfs/rules.ts", SONG.replace('includes("song")', 'includes("pills")'));
  const { groups } = await client.ask("groups", { limit: 50 });
  expect(groups.map(({ words }) => words)).toEqual([["melody", "song"], ["tablets"]]);
  expect((await overtaken).groups).toEqual(groups);
});

test("without the encoder, groups go by words, and the download is offered", async () => {
  const files = project(ROWS, { endModel: WITHOUT_ENCODER["lflens.json"].endModel });
  const { groups, needsEncoder } = await (await startExploring(files)).ask("groups", { limit: 50 });
  expect([needsEncoder, groups.map(({ clue, rows }) => `${clue.words} ${rows}`)]).toEqual([
    true,
    ["pills 8", "melody 7", "tablets 6"],
  ]);
  expect((await lflens(makeFolder(files), "suggest", "--groups")).stderr).toContain("lflens download");
});

test("with meaning and no LF, every row is uncovered, and suggestions go by meaning", async () => {
  const rows = ["pills", "tablets", "melody", "song"].flatMap((text) => rowsOf(15, text));
  const { "lfs/rules.ts": _, ...files } = project(rows, { classes: ["buy", "tune"], meaning: true });
  expect(await (await startExploring(files)).ask("rowCounts")).toMatchObject({ uncovered: 60 });
  const { suggestions } = await lflensJson(makeFolder(files), "suggest");
  expect(suggestions.map(({ className, clue, newRows }) => [className, clue.kind, newRows]).sort()).toEqual([
    ["buy", "like", 30],
    ["tune", "like", 30],
  ]);
});
