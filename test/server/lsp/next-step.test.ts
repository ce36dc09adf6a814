import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { png } from "../../support/data/pictures.ts";
import { readText, toJsonLines, writeFiles } from "../../support/folders.ts";
import { startExploring } from "../../support/lsp-client.ts";

const FILE = "lfs/a.lfr";
const rowsOf = (word, count) =>
  Array.from({ length: count }, (_, at) => ({ id: `${word}${at}`, text: `${word} ${at}` }));
const ROWS = [...rowsOf("buy", 30), ...rowsOf("song", 25), ...rowsOf("hello", 45)];

async function start(config, rules, rows = ROWS) {
  const files = {
    "lflens.json": JSON.stringify({ corpus: "rows.jsonl", classes: ["HAM", "SPAM"], ...config }),
    "rows.jsonl": toJsonLines(rows),
    "test.jsonl": toJsonLines([
      { text: "buy it", label: "SPAM" },
      { text: "a song", label: "HAM" },
    ]),
    [FILE]: rules,
  };
  const client = await startExploring(files);
  await client.open(FILE, rules);
  const next = (...skipped) => client.ask("nextStep", { skipped });
  const expectNext = (title, ...skipped) => expect.poll(async () => (await next(...skipped))?.title).toBe(title);
  return { client, next, expectNext };
}

test("doing each step leads from an empty file of rules to an exported model", async () => {
  const { client, next, expectNext } = await start({}, "");
  await expectNext("Write an LF that votes");
  await client.type(FILE, "\nrule buy: SPAM if");
  await expectNext("Fix the error in a.lfr");
  expect((await next()).step.place).toMatchObject({ file: client.uri(FILE), line: 2 });
  let rules = 'rule buy: SPAM if text has "buy"\n';
  await client.type(FILE, rules);
  await expectNext("Write an LF for HAM");
  await client.type(FILE, `${rules}rule song: HAM if text has "song"`);
  await expectNext("Cover 45 rows without a vote");
  rules += 'rule kind: HAM if text has "song" or "hello"\n';
  await client.type(FILE, rules);
  await expectNext("Train a model");
  await client.ask("train", {});

  for (const [lf, label, words] of [
    ["kind", "HAM", /^(song|hello)/],
    ["buy", "SPAM", /^buy/],
  ]) {
    await expectNext(`Label 20 rows to settle ${lf}`, "test");
    const seen = [];
    const offered = async () => (await client.ask("nextRow", { source: { kind: "settle", lf }, seen })).row;
    for (let row = await offered(); row; row = await offered()) {
      await client.ask("label", { name: row, label: { label, picked: row.picked } });
      seen.push(row.id);
    }
    expect(seen).toEqual(Array(20).fill(expect.stringMatching(words)));
    const { figures } = (await client.ask("lfs", { order: { by: "source" }, limit: 9 })).lfs.find(
      ({ name }) => name === lf,
    );
    expect(figures.join()).not.toContain("unknown");
  }

  await expectNext("Add a test set");
  await expectNext("Train again", (await next()).key);
  const configText = readText(client.root, "lflens.json");
  const edits = await client.ask("addTestSet", { data: client.uri("test.jsonl"), configText });
  writeFiles(client.root, {
    "lflens.json": TextDocument.applyEdits(TextDocument.create("", "", 0, configText), edits),
  });
  await expectNext("Train again");
  await client.ask("train", {});
  await expectNext("Export the model of run 2");
  await expectNext("Classify a file of new rows", (await next()).key);

  await client.type(FILE, rules.replace('"buy"', '"buy" or "44"'));
  await expectNext("Train again");
  // Neither a new name nor muting changes what would be trained.
  await client.type(FILE, rules.replace("rule buy", "rule purchase"));
  await client.ask("mute", { lfs: ["kind"], isMuted: true });
  await expectNext("Export the model of run 2");
  // A new text changes it, though the row keeps its id and its votes.
  writeFiles(client.root, { "rows.jsonl": toJsonLines(ROWS).replace("buy 7", "buy now") });
  await expectNext("Train again");
});

test("an LF that gold shows to be worse than chance comes before new ones", async () => {
  const rows = ROWS.map((row) => ({ ...row, label: row.text.startsWith("buy") ? "SPAM" : "HAM" }));
  const { expectNext } = await start({}, 'rule wrong: SPAM if text has "song"', rows);
  await expectNext("Check wrong");
});

test("rows that have gold need no votes, and enough gold ends the labelling", async () => {
  const labelled = (count) =>
    ROWS.map((row, at) => ({ ...row, label: at < 100 - count ? null : at < 30 ? "SPAM" : "HAM" }));
  await (await start({}, "", labelled(100))).expectNext("Train a model");

  const { client, expectNext } = await start(
    {},
    'rule a: SPAM if text has "buy"\nrule b: HAM if text has "song"',
    labelled(50),
  );
  await client.ask("train", {});
  await expect
    .poll(async () => (await client.ask("nextStep", { skipped: ["cover", "test"] }))?.title)
    .toMatch(/to settle a/);
  writeFiles(client.root, { "rows.jsonl": toJsonLines(labelled(60)) });
  await expectNext("Train again", "cover", "test");
});

test("what would stop an export is known before a file is named", async () => {
  const { client, expectNext } = await start({}, 'rule a: SPAM if text has "buy"');
  expect(await client.ask("checkExport", { of: "labels" })).toBeNull();
  await expect(client.ask("checkExport", { of: "facts" })).rejects.toThrow("Facts are pairs");
  await client.type(FILE, "rule a: SPAM if");
  await expectNext("Fix the error in a.lfr");
  await expect(client.ask("checkExport", { of: "labels" })).rejects.toThrow("Some LFs can't vote");
});

test("a project of pictures is led too", async () => {
  const client = await startExploring(
    {
      "lflens.json": { corpus: "photos", classes: ["night", "day"], fields: { image: "image" } },
      "photos/a.png": await png("black", 40, 10),
      "photos/b.png": await png("white", 10, 40),
      "photos/c.png": await png("grey", 20, 20),
      "photos/d.png": await png("red", 20, 20),
      [FILE]: 'rule a: night if image ends with "a.png"\nrule b: day if image ends with "b.png"',
    },
    { trusted: false },
  );
  const titleWithout = async (...skipped) => (await client.ask("nextStep", { skipped })).title;
  expect(await titleWithout()).toBe("Cover 2 rows without a vote");
  expect(await titleWithout("cover")).toBe("Train a model");
});

const PAIRS = ROWS.map((row) => ({ ...row, span1: [0, 1], span2: [2, 3] }));

test.for([
  ["tags", { task: "multi-label" }, 'rule a: SPAM if text has "buy"\nrule b: HAM if text has "song"', ROWS],
  ["spans", { task: "spans" }, 'rule a: SPAM for each name in "buy"\nrule b: HAM for each name in "song"', ROWS],
  ["pairs", {}, 'rule a: SPAM if text has "buy" and a before b\nrule b: HAM if text has "song"', PAIRS],
])("a project of %s is led in the same way, and each step can be skipped", async ([, config, rules, rows]) => {
  const { next } = await start(config, rules, rows);
  const [skipped, titles] = [[], []];
  for (let step = await next(); ; step = await next(...skipped)) {
    titles.push(step.title);
    if (!step.key) break;
    skipped.push(step.key);
  }
  expect(titles).toEqual([...(config.task === "spans" ? [] : ["Cover 45 rows without a vote"]), "Train a model"]);
});
