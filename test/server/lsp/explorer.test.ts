import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { lflensJson } from "../../support/cli.ts";
import { comments, LFS, ROWS } from "../../support/comments.ts";
import { readJsonLines, writeFiles } from "../../support/folders.ts";
import { RULES, startExploring } from "../../support/lsp-client.ts";

const BY_SOURCE = { order: { by: "source", isDescending: false }, limit: 50 };

test("conflicts come a page at a time, say who is right, and lead to rows, votes and source", async () => {
  const client = await startExploring(comments());
  expect(await client.ask("conflicts", { limit: 1 })).toMatchObject({
    total: 2,
    pairs: [{ a: "buy", b: "song", rows: 1, rightSide: "buy is right on 1 of 1 gold row" }],
  });
  expect(await client.ask("conflictMap")).toMatchObject({ lfs: ["buy", "free", "song"], leftOut: 0 });
  const { rows } = await client.rows({ kind: "conflict", a: "free", b: "song" });
  expect(rows).toMatchObject([
    { id: "b", gold: "SPAM", votes: [{ lf: "free" }, { lf: "song", vote: "HAM" }, { lf: "buy" }] },
  ]);
  expect(await client.ask("place", { lf: "song" })).toEqual({ file: client.uri(RULES), line: 5 });
  expect((await client.ask("row", { name: rows[0] })).explanation).toEqual(
    await lflensJson(client.root, "explain", "--id", "b"),
  );
});

test("the lists of rows hold what their names say", async () => {
  const rows = `${ROWS}f,free song,1,\ng,buy,1,\n`;
  const client = await startExploring(comments({ "rows.csv": rows }, { labelModel: "majority" }));
  expect(await client.ids({ kind: "uncovered" })).toEqual(["e"]);
  expect(await client.ids({ kind: "uncertain" })).toEqual(["f", "g"]);
  expect(await client.ids({ kind: "wrong" })).toEqual(["d"]);
  expect(await client.ids({ kind: "votes", lf: "free" }, { offset: 1, limit: 1 })).toEqual(["d"]);

  // Two votes to one against gold are an error, but no strong doubt.
  writeFiles(client.root, { "gold.jsonl": '{"id":"b","label":"HAM"}' });
  await expect
    .poll(() => client.ask("rowCounts"))
    .toEqual({ gold: 4, uncovered: 1, uncoveredTitle: "Uncovered", wrong: 2, doubted: 1 });
  expect(await client.ids({ kind: "doubted" })).toEqual(["d"]);
});

test("LFs sort by any figure, and those without it come last", async () => {
  const client = await startExploring(
    comments({ [RULES]: `${LFS}export const Any = lf((row) => (row.id === "e" ? 0 : null));` }),
  );
  const sorted = async (by, isDescending, limit = 9) =>
    (await client.ask("lfs", { order: { by, isDescending }, limit })).lfs.map(({ name }) => name).join();
  expect(await sorted("name", false)).toBe("Any,buy,free,song");
  expect(await sorted("coverage", false, 2)).toBe("Any,buy");
  expect(await sorted("gold", true)).toBe("buy,free,song,Any");
  expect(await sorted("gold", false)).toBe("free,song,buy,Any");

  const sortedBy = async (by) =>
    (await client.ask("lfs", { order: { by, isDescending: true }, limit: 9 })).lfs.map((lf) => lf.sortedBy);
  expect(await sortedBy("gold")).toEqual(["gold 100% of 2", "gold 50% of 2", "gold 50% of 2", undefined]);
  expect(await sortedBy("overlap")).toEqual(["overlap 20.0%", "overlap 20.0%", "overlap 20.0%", "overlap 0.0%"]);
});

test("muting an LF shows the project without it, but exports keep it", async () => {
  const client = await startExploring(comments());
  const without = await startExploring(comments({ [RULES]: LFS.replace(/export const free.*/, "") }));
  await client.ask("mute", { lfs: ["free"], isMuted: true });
  const [buy, song] = await without.lensTitles(RULES);
  expect(await client.lensTitles(RULES)).toEqual([buy, "4: muted", song]);
  expect((await client.ask("lfs", BY_SOURCE)).muting.brief).toBe(
    "accuracy 75.0% → 75.0% on all gold rows · −1 covered row · 1 label changed",
  );
  expect((await client.rows({ kind: "muted" })).rows).toMatchObject([{ id: "d", labelBefore: "SPAM", label: null }]);

  const { warnings } = await client.ask("exportLabels", { out: client.uri("out.jsonl") });
  expect(warnings).toEqual([expect.stringContaining("muted LFs voted too")]);
  await client.ask("mute", { isMuted: false });
  expect((await client.ask("conflicts", { limit: 9 })).total).toBe(2);
});

test("a search counts whole words or an expression, with their classes", async () => {
  const client = await startExploring(
    comments({ "rows.csv": `${ROWS}f,有FREE吗,1,\ng,carefree,1,\nh,${"a".repeat(40)}!,1,\n` }),
  );
  const search = (query) => client.ask("search", { query, column: "text" });
  expect(await search("free")).toMatchObject({
    rows: 3,
    mix: {
      labels: [
        { className: "HAM", rows: 1 },
        { className: "SPAM", rows: 1 },
      ],
      unlabelled: 1,
    },
  });
  expect(await search("/free$/g")).toMatchObject({
    rows: 2,
    mix: { unlabelled: 0, gold: [{ className: "SPAM", rows: 1 }] },
  });
  expect((await search("f.ee")).rows).toBe(0);
  await expect(search("/(/")).rejects.toThrow("Invalid regular expression");
  await expect(search("/(a+)+$/")).rejects.toThrow("takes too long");
});

test.each([
  ["the open file", { "lfs/other.js": "// Mine." }, "lfs/other.js", "lfs/other.js"],
  ["any LF file, where another kind is open", {}, "rows.csv", RULES],
])("a search becomes an LF in %s, which votes on its rows", async (_, files, open, expected) => {
  const client = await startExploring(comments({ ...files, "rows.csv": `${ROWS}f,"a/b ""c""",1,\n` }));
  const { clue } = await client.ask("search", { query: 'a/b "c"', column: "text" });
  const made = await client.ask("newLf", { draft: { clue, className: "HAM" }, openFiles: [client.uri(open)] });
  expect(made.file).toBe(client.uri(expected));
  await client.open(
    expected,
    TextDocument.applyEdits(TextDocument.create("", "", 0, files[expected] ?? LFS), made.changes[0].edits),
  );
  await expect.poll(() => client.ids({ kind: "votes", lf: made.name })).toEqual(["f"]);
});

test("each label is stored and counted before the answer, and the queue passes over skipped rows", async () => {
  const client = await startExploring(comments({ "rows.csv": "id,text\na,buy\nb,buy song\nc,hello\n" }));
  const next = async (seen) => (await client.ask("nextRow", { source: { kind: "queue" }, seen })).row;
  const first = await next([]);
  expect(first).toMatchObject({ id: "b", picked: "uncertainty" });
  await client.ask("label", { name: first, label: { label: "SPAM", picked: first.picked } });
  expect(readJsonLines(client.root, "gold.jsonl")).toEqual([{ id: "b", label: "SPAM", picked: "uncertainty" }]);
  await expect.poll(async () => (await client.lensTitles(RULES))[0]).toContain("gold 100% of 1");
  expect([(await next([])).id, (await next(["c"])).id, await next(["a", "c"])]).toEqual(["c", "a", null]);
});

test("two windows that label at once lose nothing, and see each other's labels", async () => {
  const ids = Array.from({ length: 40 }, (_, row) => String(row));
  const first = await startExploring(comments({ "rows.csv": `id,text\n${ids.map((id) => `${id},buy\n`).join("")}` }));
  const windows = [first, await startExploring(first.root)];
  await Promise.all(
    ids.map((id, row) => windows[row % 2].ask("label", { name: { row, id }, label: { label: "HAM" } })),
  );
  for (const window of windows) await expect.poll(async () => (await window.ask("rowCounts")).gold).toBe(ids.length);
  expect(first.diagnosed("gold.jsonl", "broken-gold")).toEqual([]);
});

test("runs are listed with their scores, a damaged one is named, and two can be compared", async () => {
  const files = { "test.csv": "text,label\nbuy it,SPAM\na song,HAM\n" };
  const client = await startExploring(comments(files, { test: "test.csv" }));
  await client.ask("train");
  await client.type(RULES, LFS.replace("/buy/", "/buy|hello/").replace("const free", "const gratis"));
  await client.ask("train");
  writeFiles(client.root, { ".lflens/runs/0003/run.json": "{" });
  expect(await client.ask("runs", { limit: 2 })).toMatchObject({
    total: 3,
    runs: [
      { number: 3, failure: expect.stringContaining("damaged") },
      { number: 2, scores: expect.stringMatching(/^accuracy \d/) },
    ],
  });
  const { scores, lfs } = await client.ask("compareRuns", { runs: [1, 2] });
  expect(scores).toContainEqual({ name: "labelled rows trained on", first: "4", second: "5", change: "+1" });
  expect(lfs.map(({ name, change }) => `${name}: ${change}`)).toEqual([
    "buy: coverage +20.0",
    "gratis: renamed from free",
    "song: ",
  ]);
});

test("an encoder is not fetched until the user has agreed", async () => {
  const client = await startExploring(comments({}, { endModel: { model: "embedding", encoder: "nobody/nothing" } }));
  expect(await client.ask("download")).toMatchObject({ name: "nobody/nothing" });
  await expect(client.ask("train")).rejects.toThrow("is not on this machine");
});
