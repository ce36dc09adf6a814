import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { describeClue } from "../../../engine/analysis/suggestions/clue.ts";
import { suggestLfs } from "../../../engine/project/explorer/suggestions/suggest.ts";
import { listEvidence } from "../../../engine/project/explorer/words/figure-words.ts";
import { lflens, lflensJson } from "../../support/cli.ts";
import { comments, IMPORT } from "../../support/comments.ts";
import { snapshotOf } from "../../support/engine.ts";
import { makeFolder, toJsonLines, writeFiles } from "../../support/folders.ts";

const copies = (count, row) => Array.from({ length: count }, (_, at) => (typeof row === "function" ? row(at) : row));
const rule = (word, vote) => `export const ${word} = lf((row) => (row.text.includes("${word}") ? "${vote}" : null));\n`;
const BUY_AND_SONG = IMPORT + rule("buy", "SPAM") + rule("song", "HAM");

function project(rows, config = {}, lfs = "") {
  return {
    "lflens.json": { corpus: "rows.jsonl", classes: ["HAM", "SPAM"], ...config },
    "rows.jsonl": toJsonLines(rows.map((row, id) => ({ id, ...row }))),
    ...(lfs && { "lfs/rules.ts": lfs }),
  };
}

const suggest = async (files, count = 10) => suggestLfs(await snapshotOf(files), count, {});
const gist = (suggestions) => suggestions.map(({ clue, className }) => `${className} ${describeClue(clue)}`).sort();

/** `gold` of each class's rows have their label. */
const labelled = (label, count, gold, text) =>
  copies(count, (at) => ({ text: `the, ${text}, n${text}${at}`, label: at < gold ? label : null }));
const PRIZE_AND_TUNE = [...labelled("SPAM", 30, 10, "Prize"), ...labelled("HAM", 30, 10, "tune")];

test("starts from gold alone, and its output is an LF file that does what it says", async () => {
  const root = makeFolder(project(PRIZE_AND_TUNE));
  const { suggestions } = await lflensJson(root, "suggest");
  expect(gist(suggestions)).toEqual(['HAM "tune"', 'SPAM "prize"']);
  expect(suggestions.find(({ label }) => label === "SPAM")).toMatchObject({
    name: "saysPrize",
    code: expect.stringContaining("/\\bprize\\b/i"),
    rows: 30,
    coverage: 0.5,
    newRows: 30,
    settles: 0,
    evidence: { gold: { rows: 10, right: 10 }, votes: { rows: 0, agree: 0 } },
    examples: copies(3, { content: expect.stringContaining("Prize") }),
  });
  expect((await lflensJson(root, "suggest", "--count", "1")).suggestions).toHaveLength(1);

  const { stdout, stderr } = await lflens(root, "suggest");
  expect(stdout).toMatch(/\/\/ precision 9\d% \(\d\d–100\) · \+30 covered rows · right on 10 of 10 gold rows\n/);
  expect(stderr).toContain("only 2 suggestions");
  writeFiles(root, { "lfs/new.ts": IMPORT + stdout });
  expect(await lflensJson(root, "stats")).toMatchObject({ coverage: 1, lfs: [{ votes: 30 }, { votes: 30 }] });
  expect(await lflens(root, "suggest")).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("nothing to cover"),
  });
});

test("refuses while an LF is broken, and a count that is none", async () => {
  const broken = makeFolder(comments({ "lfs/broken.ts": "export const = ;" }));
  expect(await lflens(broken, "suggest")).toMatchObject({ status: 1, stdout: "" });
  expect((await lflens(makeFolder(comments()), "suggest", "--count", "0")).status).toBe(2);
});

test("learns from votes alone, settles conflicts, and repeats no LF", async () => {
  const texts = { "buy, prize": 40, prize: 20, "song, tune": 40, tune: 20, "buy, song, prize": 4 };
  const rows = Object.entries(texts).flatMap(([text, count]) => copies(count, { text }));
  const suggestions = await suggest(project(rows, { labelModel: "majority" }, BUY_AND_SONG));
  expect(gist(suggestions)).toEqual(['HAM "tune"', 'SPAM "prize"']);
  const prize = suggestions.find(({ className }) => className === "SPAM");
  expect(listEvidence(prize).slice(1)).toEqual([
    "+20 covered rows",
    "settles 4 conflicts",
    "agrees with LFs on 40 of 40",
  ]);
  expect(prize.examples[0].content).toBe("prize");
});

test("gold that was picked among the conflicts doesn't count as a fair sample of a clue's rows", async () => {
  const texts = { "buy, prize": 200, prize: 40, "song, tune": 200, tune: 40 };
  const rows = Object.entries(texts).flatMap(([text, count]) => copies(count, { text }));
  const files = project([...copies(30, { text: "buy, song, prize, tune" }), ...rows], {}, BUY_AND_SONG);
  const gold = toJsonLines(copies(30, (id) => ({ id, label: id % 2 ? "HAM" : "SPAM", picked: "disagreement" })));
  const suggestions = await suggest({ ...files, "gold.jsonl": gold });
  expect(gist(suggestions)).toEqual(['HAM "tune"', 'SPAM "prize"']);
  for (const { evidence, precision } of suggestions) {
    expect(evidence.gold).toEqual({ rows: 30, right: 15 });
    expect(precision.low).toBeGreaterThan(0.5);
  }
});

test("with many classes, the words of a single gold row are not suggested", async () => {
  const classes = copies(40, (at) => `c${at}`);
  const rows = classes.flatMap((label, word) =>
    copies(10, (at) => ({ text: `w${word}`, label: at === 0 ? label : null })),
  );
  expect(await suggest(project(rows, { classes }))).toEqual([]);
});

test("gold that may not be used lends nothing, and the message says so", async () => {
  const { stdout, stderr } = await lflens(makeFolder(project(PRIZE_AND_TUNE, { useGold: false })), "suggest", "--json");
  expect([JSON.parse(stdout), stderr]).toEqual([{ suggestions: [] }, expect.stringContaining('"useGold"')]);
  const twins = toJsonLines(PRIZE_AND_TUNE.filter(({ label }) => label));
  expect(await suggest({ ...project(PRIZE_AND_TUNE, { test: "test.jsonl" }), "test.jsonl": twins })).toEqual([]);
});

test("dev rows lend their gold, but are not counted as reach", async () => {
  const corpus = PRIZE_AND_TUNE.filter(({ label }) => !label);
  const dev = toJsonLines(PRIZE_AND_TUNE.filter(({ label }) => label));
  expect(await suggest({ ...project(corpus, { dev: "dev.jsonl" }), "dev.jsonl": dev })).toMatchObject(
    copies(2, { rows: 20, evidence: { gold: { rows: 10, right: 10 } } }),
  );
});

test("finds thresholds and values, but none in ids or votes", async () => {
  const rows = copies(120, (at) => {
    const label = at < 40 ? "A" : at < 80 ? "B" : "C";
    const age = label === "A" ? 45 + (at % 5) : label === "B" ? 40 + (at % 5) : null;
    return { age, kind: label === "C" ? "x" : null, crowd: at % 2 ? label : null, label };
  });
  const suggestions = await suggest(project(rows, { classes: ["A", "B", "C"], voteColumns: ["crowd"] }));
  expect(gist(suggestions)).toEqual(["A age ≥ 45", "B age < 45", 'C kind is "x"']);
});

test("finds words in a script without spaces", async () => {
  const around = (word, label) =>
    copies(30, (at) => ({ text: "我你他她它"[at % 5] + word + "了的吧呢啊吗"[at % 6], label }));
  expect(gist(await suggest(project([...around("好吃", "HAM"), ...around("吃好", "SPAM")])))).toEqual([
    'HAM "好吃"',
    'SPAM "吃好"',
  ]);
});

test("finds a rare class's word, and no word that follows the class balance", async () => {
  const rows = [...labelled("SPAM", 15, 8, "prize"), ...labelled("HAM", 285, 152, "the")];
  expect(gist(await suggest(project(rows)))).toEqual(['SPAM "prize"']);
});

test("finds the words of many classes", async () => {
  const classes = copies(40, (at) => `c${at}`);
  const rows = classes.flatMap((name) => labelled(name, 10, 6, name));
  expect(gist(await suggest(project(rows, { classes }), 40))).toEqual(
    classes.map((name) => `${name} "${name}"`).sort(),
  );
});

test("finds the words of the commonest classes among very many", async () => {
  const classes = copies(300, (at) => `c${at}`);
  const rows = classes.flatMap((name, at) => labelled(name, at < 298 ? 1 : 20, 10, name));
  expect(gist(await suggest(project(rows, { classes })))).toEqual(['c298 "c298"', 'c299 "c299"']);
});

test("stops adding to a class that the others can't keep up with", async () => {
  const rows = [
    ...["win", "cash", "prize", "offer", "deal"].flatMap((word) => labelled("SPAM", 40, 20, word)),
    ...labelled("HAM", 60, 30, "tune"),
    ...copies(140, (at) => ({ text: "the", label: at < 70 ? "HAM" : null })),
  ];
  expect((await suggest(project(rows))).map(({ className }) => className).sort()).toEqual(["HAM", "SPAM", "SPAM"]);
});

test("a skew that the LFs have already doesn't empty the list", async () => {
  const texts = { buy: 200, prize: 20, song: 5 };
  const rows = Object.entries(texts).flatMap(([text, count]) =>
    copies(count, { text, label: text === "song" ? "HAM" : "SPAM" }),
  );
  const unread = copies(200, (at) => ({ text: `n${at}`, label: "HAM" }));
  expect(gist(await suggest(project([...rows, ...unread], {}, BUY_AND_SONG)))).toEqual(['SPAM "prize"']);
});

function drawRows(count, isTelling) {
  const random = seedrandom("rows");
  return copies(count, (id) => {
    const isSpam = random() < 0.5;
    const words = copies(5, () => `w${Math.floor(random() * 60) + (isTelling && isSpam ? 30 : 0)}`);
    return { id, text: words.join(" "), label: id < 300 ? Number(isSpam) : null };
  });
}

test("suggests nothing from labels that the words don't foretell", async () => {
  expect(await suggest(project(drawRows(1000, false)))).toEqual([]);
});

test("a corpus past the sample's size gives the same in any order, also after a cancelled call", async () => {
  const rows = drawRows(12_000, true);
  const snapshot = await snapshotOf(project(rows));
  const controller = new AbortController();
  const report = ({ message }) => message.startsWith("Indexing") && controller.abort();
  await expect(suggestLfs(snapshot, 10, { signal: controller.signal, report })).rejects.toThrow();

  const byId = (suggestions) => suggestions.map((each) => ({ ...each, examples: each.examples.map(({ id }) => id) }));
  const suggestions = await suggestLfs(snapshot, 10, {});
  expect(suggestions).toHaveLength(10);
  expect(byId(await suggest(project(rows.toReversed())))).toEqual(byId(suggestions));
  for (const { clue, rows: count } of suggestions)
    expect(count).toBe(rows.filter(({ text }) => ` ${text} `.includes(` ${clue.words} `)).length);
});

test("a word that all known rows have is not suggested for the commonest class", async () => {
  const rows = [...copies(620, { text: "dollars song" }), ...copies(40, { text: "dollars buy" })];
  rows.push(...copies(40, (at) => ({ text: `dollars n${at}` })), ...copies(80, { text: "fee" }));
  expect(gist(await suggest(project(rows, {}, BUY_AND_SONG)))).not.toContain('HAM "dollars"');
});
