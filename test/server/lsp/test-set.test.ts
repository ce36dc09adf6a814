import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { lflens } from "../../support/cli.ts";
import { exists, makeFolder, readJsonLines, readText, toJsonLines, writeFiles } from "../../support/folders.ts";
import { startExploring } from "../../support/lsp-client.ts";

const RULES = 'rule buy: SPAM if text has "buy"\nrule song: HAM if text has "song"\n';
const labelOf = (at) => (at % 2 ? "SPAM" : "HAM");
const textOf = (at) => `${at % 2 ? "buy" : "song"} number ${at}`;
const rowsOf = (count, more = (_at) => ({})) =>
  Array.from({ length: count }, (_, at) => ({ id: `r${at}`, text: textOf(at), ...more(at) }));
const labelled = (count) => rowsOf(count, (at) => ({ label: labelOf(at) }));
const goldLines = (from, to, picked?) =>
  rowsOf(to, (at) => ({ text: undefined, label: labelOf(at), picked })).slice(from);

async function start(rows, config = {}, files = {}, prepare = (_root) => {}) {
  const root = makeFolder({
    "lflens.json": { corpus: "rows.jsonl", classes: ["HAM", "SPAM"], ...config },
    ...(rows && { "rows.jsonl": toJsonLines(rows) }),
    "lfs/a.lfr": RULES,
    ...files,
  });
  prepare(root);
  const client = await startExploring(root);
  const configText = readText(root, "lflens.json");
  const apply = ([{ newText }]) => {
    writeFiles(root, { "lflens.json": newText });
    return JSON.parse(newText);
  };
  return {
    root,
    client,
    columns: (name) => client.ask("goldColumns", { data: client.uri(name) }),
    add: (name, label?) => client.ask("addTestSet", { data: client.uri(name), label, configText }).then(apply),
    offer: () => client.ask("setAsideOffer", {}),
    async setAside() {
      const { edits, summary } = await client.ask("setAside", { configText });
      return { config: apply(edits), summary };
    },
    train: () => client.ask("train", {}),
  };
}

describe("a file of test rows", () => {
  const TOPICS = { "held.csv": "text,author,topic\nbuy it,Ann,SPAM\na song,Bob,HAM\n" };

  test("whose labels have another name gets that name into the config", async () => {
    const { columns, add, train } = await start(rowsOf(40), {}, TOPICS);
    expect((await train()).summary).toContain('run "Add a Test Set"');
    await expect(add("held.csv")).rejects.toThrow('"fields": { "label": "NAME" }');
    expect(await columns("held.csv")).toEqual([{ name: "topic", examples: "SPAM, HAM" }]);
    expect(await add("held.csv", "topic")).toMatchObject({ test: "held.csv", fields: { label: "topic" } });
    expect((await train()).summary).toContain("On 2 test rows");
  });

  test("never changes the corpus's gold", async () => {
    const withGold = await start(labelled(40), {}, TOPICS);
    await expect(withGold.columns("held.csv")).rejects.toThrow('Rename "topic" to "label"');
    await expect(withGold.add("held.csv", "topic")).rejects.toThrow('Rename "topic" to "label"');
    const topics = rowsOf(40, (at) => ({ topic: labelOf(at) }));
    await expect((await start(topics, {}, TOPICS)).add("held.csv", "topic")).rejects.toThrow("would become its gold");
  });

  test("is refused if it has no labels or a wrong one, or is the corpus", async () => {
    const { columns, add } = await start(
      labelled(40),
      {},
      {
        "plain.csv": "text,author\nbuy it,Ann\na song,Bob\n",
        "empty.csv": "text,label\nbuy it,\na song,\n",
        "wrong.csv": "text,label\nbuy it,SPAM\na song,HAM\nhello,EGGS\n",
        "copy.jsonl": toJsonLines(labelled(40)),
      },
    );
    await expect(columns("plain.csv")).rejects.toThrow("plain.csv has no labels");
    await expect(add("empty.csv")).rejects.toThrow("No test row has a gold label");
    expect(await columns("wrong.csv")).toEqual([]);
    await expect(add("wrong.csv")).rejects.toThrow(/wrong.csv:4.*EGGS/);
    await expect(columns("rows.jsonl")).rejects.toThrow("That is the corpus itself");
    await expect(add("rows.jsonl")).rejects.toThrow("That is the corpus itself");
    await expect(add("copy.jsonl")).rejects.toThrow("has every row of the corpus");
  });

  test.each([
    ["single-label", /^The scores leave out 1 of the 3 test rows, which has no gold.$/],
    ["multi-label", /1 of the 3 test rows.*without tags, write \[\]/],
  ])("with empty cells has them counted beside its scores: %s", async (task, expected) => {
    const files = { "held.csv": "text,label\nbuy it,SPAM\na song,HAM\nhello,\n" };
    const { root, client, train } = await start(rowsOf(40), { task, test: "held.csv" }, files);
    const { warnings } = await train();
    expect(warnings).toEqual([expect.stringMatching(expected)]);
    expect((await client.ask("run", { number: 1 })).report.test.caveats).toContain(warnings[0]);
    await client.ask("exportModel", { out: client.uri("model") });
    expect(JSON.parse(readText(root, "model/card.json")).scores.caveats).toContain(warnings[0]);
  });
});

describe("setting rows aside", () => {
  test("takes the same fifth in any order of the rows, and spares an existing file", async () => {
    const { root, offer, setAside, train } = await start(labelled(400), {}, { "test.jsonl": "mine" });
    expect((await offer()).detail).toContain("80 of 400, at random, to test-2.jsonl.");
    expect((await setAside()).config.test).toBe("test-2.jsonl");
    expect(readText(root, "test.jsonl")).toBe("mine");
    expect(exists(root, ".gitignore")).toBe(false);
    const rows = readJsonLines(root, "test-2.jsonl");
    expect(labelled(400).map((row) => ({ ...row, lflens_copy_of: row.id }))).toEqual(expect.arrayContaining(rows));
    expect((await train()).summary).toMatch(/on 320 labelled rows.*On 80 test rows/);
    expect(await offer()).toBeNull();

    const reversed = await start(labelled(400).reverse());
    await reversed.setAside();
    expect(readJsonLines(reversed.root, "test.jsonl").reverse()).toEqual(rows);
  });

  test("keeps their labels from the model, wherever else those stand", async () => {
    const { root, setAside, train } = await start(labelled(300));
    await setAside();
    await train();
    const held = readJsonLines(root, "test.jsonl");
    const flipped = (row) => ({ ...row, label: row.label === "HAM" ? "SPAM" : "HAM" });
    writeFiles(root, {
      "test.jsonl": toJsonLines(held.map(flipped)),
      "rows.jsonl": toJsonLines(
        labelled(300).map((row) => (held.some(({ id }) => id === row.id) ? flipped(row) : row)),
      ),
      "gold.jsonl": toJsonLines(held.slice(0, 20).map(flipped)),
    });
    expect((await train()).summary).toContain("accuracy 0.0%");
    expect(readText(root, ".lflens/runs/0002/model.json")).toBe(readText(root, ".lflens/runs/0001/model.json"));
  });

  test("keeps them out of training after their text is edited, or says that it can't", async () => {
    const edited = (rows) => toJsonLines(rows.map((row) => ({ ...row, text: `${row.text}!` })));
    const named = await start(labelled(200));
    await named.setAside();
    writeFiles(named.root, { "rows.jsonl": edited(labelled(200)) });
    expect((await lflens(named.root, "train")).stdout).toContain("on 150 labelled rows");

    const withoutIds = labelled(200).map(({ id: _, ...row }) => row);
    const unnamed = await start(withoutIds);
    await unnamed.setAside();
    expect((await lflens(unnamed.root, "train")).stderr).not.toContain("no longer has");
    writeFiles(unnamed.root, { "rows.jsonl": edited(withoutIds) });
    expect((await lflens(unnamed.root, "train")).stderr).toContain("The corpus no longer has 50 rows");
  });

  test("asks for random labels first, and counts no others", async () => {
    const others = [...goldLines(0, 30, "uncertainty"), ...goldLines(30, 60)];
    const { root, client, offer, setAside } = await start(rowsOf(300), {}, { "gold.jsonl": toJsonLines(others) });
    expect((await offer()).title).toBe("Label 50 random rows, then set them aside");
    await expect(setAside()).rejects.toThrow("no labelled rows");
    writeFiles(root, { "gold.jsonl": toJsonLines([...others, ...goldLines(60, 109, "random")]) });
    expect((await offer()).title).toBe("Label 1 more random row, then set 50 aside");
    const { row } = await client.ask("nextRow", { source: { kind: "queue", by: "random" }, seen: [] });
    await client.ask("label", { name: row, label: { label: "HAM", picked: row.picked } });
    await setAside();
    const ids = readJsonLines(root, "test.jsonl").map(({ id }) => id);
    expect(ids).toEqual([...goldLines(60, 109).map(({ id }) => id), row.id]);
  });

  test.each([
    ["only one class is labelled", rowsOf(300, (at) => ({ label: at % 2 ? "SPAM" : null })), {}, "no fair sample"],
    [
      "an empty cell may mean no tags",
      rowsOf(300, (at) => ({ label: at % 3 ? labelOf(at) : "" })),
      { task: "multi-label" },
      "write []",
    ],
  ])("is not offered where %s", async (_, rows, config, why) => {
    expect(await (await start(rows, config)).offer()).toEqual({ kind: "unfair", why: expect.stringContaining(why) });
  });

  test("is not offered for bags, or for a handful of rows", async () => {
    const bags = rowsOf(300, (at) => ({ label: labelOf(at), thread: at % 50 }));
    expect(await (await start(bags, { fields: { bag: "thread" } })).offer()).toBeNull();
    expect(await (await start(labelled(20))).offer()).toBeNull();
  });

  test("keeps the copy of an ignored corpus out of git", async () => {
    const git = (root, ...args) => execFileSync("git", ["-C", root, ...args], { encoding: "utf8" });
    const files = { ".gitignore": "rows.jsonl" };
    const { root, offer, setAside } = await start(labelled(90), {}, files, (folder) => git(folder, "init", "-q"));
    expect((await offer()).detail).toContain("which git will ignore");
    expect((await setAside()).summary).toContain(".gitignore");
    expect(git(root, "status", "--porcelain")).not.toContain(".jsonl");
  });

  test("keeps the copy out of a corpus that is a glob, and gives a project without gold a name for it", async () => {
    const rows = rowsOf(90, () => ({ label: "a record label" }));
    const files = { "gold.jsonl": toJsonLines(goldLines(0, 30, "random")) };
    const { setAside, train } = await start(rows, { corpus: "*.jsonl", fields: { label: false } }, files);
    expect((await setAside()).config).toMatchObject({
      corpus: ["*.jsonl", "!test.jsonl"],
      fields: { label: "label_2" },
    });
    expect((await train()).summary).toMatch(/on 60 labelled rows \(from votes alone\).*On 30 test rows/);
  });

  test("copies a table with its own encoding, numbers and dates", async () => {
    const lines = rowsOf(90).map((_, at) => `Café ${at % 7};${at},5;${at ? 1 + (at % 12) : 25}/03/2020;${at % 2}`);
    const files = {
      "rows.csv": Buffer.from(["shop;amount;date;label", ...lines].join("\r\n"), "latin1"),
      "lfs/a.lfr": "rule big: SPAM if amount > 50",
    };
    const { root, setAside, train } = await start(undefined, { corpus: "rows.csv", encoding: "windows-1252" }, files);
    await setAside();
    expect(readText(root, "test.jsonl")).toMatch(/^{"shop":"Café \d","amount":\d+\.5,"date":"\d+\/03\/2020","label":"/);
    expect((await train()).summary).toMatch(/on 60 labelled rows.*On 30 test rows/);
  });

  test("asks for the notation of dates that only the rows left behind make clear", async () => {
    const lines = rowsOf(300).map(
      (_, at) => `r${at},${at ? 1 + (at % 12) : 25}/03/2020,${at},${at ? labelOf(at) : ""}`,
    );
    const files = { "rows.csv": ["id,date,amount,label", ...lines].join("\n"), "lfs/a.lfr": "" };
    await expect((await start(undefined, { corpus: "rows.csv" }, files)).setAside()).rejects.toThrow('its "notation"');
    const { setAside } = await start(undefined, { corpus: "rows.csv", notation: { date: "day-first" } }, files);
    expect((await setAside()).config.test).toBe("test.jsonl");
  });

  test("copies tags, with the rows that have none", async () => {
    const rows = rowsOf(90, (at) => ({ HAM: at % 3 === 1 ? 1 : 0, SPAM: at % 3 ? 1 : 0 }));
    const { root, setAside, train } = await start(rows, { task: "multi-label" });
    await setAside();
    const labels = new Set(readJsonLines(root, "test.jsonl").map(({ label }) => label.join()));
    expect(labels).toEqual(new Set(["", "SPAM", "HAM,SPAM"]));
    expect((await train()).summary).toContain("On 30 test rows");
  });

  test("copies spans whose offsets count in a text that reading changes", async () => {
    const before = "😀 Cafe\u0301\r\n";
    const offset = [...before].length;
    const lines = rowsOf(60).map((_, at) => `"${before}Ann ${at}","[[${offset}, ${offset + 3}, ""PER""]]"`);
    const files = { "rows.csv": ["text,entities", ...lines].join("\r\n"), "lfs/a.lfr": "" };
    const { root, setAside } = await start(undefined, { corpus: "rows.csv", task: "spans", classes: ["PER"] }, files);
    await setAside();
    const named = readJsonLines(root, "test.jsonl").map(({ text, label: [span] }) =>
      [...text].slice(span.start, span.end).join(""),
    );
    expect(named).toEqual(Array(20).fill("Ann"));
  });

  test("leaves nothing behind where too few rows would be left", async () => {
    const { root, setAside } = await start(rowsOf(90, (at) => ({ text: textOf(at % 4), label: labelOf(at) })));
    await expect(setAside()).rejects.toThrow("too few would be left");
    expect(fs.readdirSync(root)).not.toContain("test.jsonl");
  });
});

test("true facts make a test set of the corpus's documents that they name, and replace no other facts", async () => {
  const candidates = { entity: "Amount", entities: { Amount: { pattern: "\\d+" } } };
  const files = {
    ...Object.fromEntries([1, 2, 3].map((at) => [`in/${at}.html`, `<p>buy ${at}0<p>song ${at}5`])),
    "true.csv": "document,SPAM\n2.html,20\n",
    "other.csv": "document,SPAM\n1.html,10\n",
  };
  const add = async (more) => {
    const { client, root } = await start(undefined, { corpus: "in", candidates: { ...candidates, ...more } }, files);
    const params = { data: client.uri("in/*.html"), facts: client.uri("true.csv") };
    return client.ask("addTestSet", { ...params, configText: readText(root, "lflens.json") });
  };
  expect(JSON.parse((await add({}))[0].newText)).toMatchObject({
    test: ["in/2.html"],
    candidates: { gold: "true.csv" },
  });
  await expect(add({ gold: "other.csv" })).rejects.toThrow("has its true facts in other.csv");
});
