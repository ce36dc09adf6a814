import { applyEdits } from "jsonc-parser";
import { expect, test } from "vitest";
import { languageOf } from "../../../../engine/sources/languages.ts";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { errorsOf, openProject, votesOf } from "../../../support/engine.ts";
import { exists, makeFolder, readText, toJsonLines, writeFiles } from "../../../support/folders.ts";
import { startExploring } from "../../../support/lsp-client.ts";

/** Two pairs in one sentence: the drug causes the first disease, and only precedes the second. */
function documentOf(id) {
  const text = `drug${id} causes ill${id} but spares pain${id}.`;
  const mention = (name, type) => {
    const start = text.indexOf(name);
    return { start, end: start + name.length, type, id: name.toUpperCase() };
  };
  const mentions = [mention(`drug${id}`, "Chemical"), mention(`ill${id}`, "Disease"), mention(`pain${id}`, "Disease")];
  return { id: `d${id}`, text, mentions };
}

const DOCUMENTS = Array.from({ length: 30 }, (_, id) => documentOf(id));
const PUBTATOR = DOCUMENTS.map(({ id, text, mentions }) =>
  [
    `${id}|t|${text}`,
    ...mentions.map((each) => [id, each.start, each.end, each.id.toLowerCase(), each.type, each.id].join("\t")),
    `${id}\tCID\t${mentions[0].id}\t${mentions[1].id}\n\n`,
  ].join("\n"),
).join("");
const SPANS = DOCUMENTS.flatMap(({ text, mentions: [drug, ...diseases] }) =>
  diseases.map(({ start, end }, at) => ({
    text,
    span1: `${drug.start}:${drug.end}`,
    span2: `${start}:${end}`,
    relation: at === 0 ? "causes" : "none",
  })),
);
const CONFIG = {
  corpus: "train.pubtator",
  classes: ["NONE", "CID"],
  candidates: { pair: ["Chemical", "Disease"], within: "document" },
};

const configOf = (root) => JSON.parse(readText(root, "lflens.json"));

test("suggestions for pairs are about the pair, and show it", async () => {
  const root = makeFolder({ "lflens.json": CONFIG, "train.pubtator": PUBTATOR });
  const { suggestions } = await lflensJson(root, "suggest");
  expect(suggestions.map(({ label, rows, clue }) => [label, rows, clue.ofPair]).sort()).toEqual([
    ["CID", 30, true],
    ["NONE", 30, true],
  ]);
  expect(suggestions[0].examples[0].content).toMatch(/drug\d+ → \w+: \[drug\d+\] causes/);
  expect((await lflens(root, "suggest")).stderr).toMatch(/must import (between|distance)/);
});

test("neither span columns nor what a text's pairs share are suggested, but a pair's own column is", async () => {
  // The words and distances say nothing of the class. All else gives it away.
  const rows = Array.from({ length: 40 }, (_, id) => {
    const [label, start] = id % 2 ? ["yes", 3] : ["no", 4];
    const text = `${label === "yes" ? "aa" : "bbb"} x y ${id}`;
    const row = { text, span1: `${start}:${start + 1}`, span2: `${start + 2}:${start + 3}`, title: label, label };
    return [
      { ...row, id: `${id}a`, path: label },
      { ...row, id: `${id}b`, path: "other" },
    ];
  }).flat();
  const root = makeFolder({
    "lflens.json": { corpus: "rows.jsonl", classes: ["no", "yes"] },
    "rows.jsonl": toJsonLines(rows),
  });
  const { suggestions } = await lflensJson(root, "suggest");
  expect(suggestions.map(({ clue }) => clue.column)).toEqual(["path", "path"]);
});

test("a word that only one document has is not suggested, however many pairs it has", async () => {
  const names = Array.from({ length: 20 }, (_, at) => `ill${at}`);
  const text = `drugx ${names.join(" ")}`;
  const mentions = [...text.matchAll(/\w+/g)].map(({ 0: id, index }) => {
    return { start: index, end: index + id.length, id, type: index === 0 ? "Chemical" : "Disease" };
  });
  const crowded = { id: "x", text, mentions, relations: names.map((name) => ["drugx", name]) };
  const root = makeFolder({
    "lflens.json": { ...CONFIG, corpus: "rows.jsonl" },
    "rows.jsonl": toJsonLines([...DOCUMENTS, crowded]),
  });
  const { suggestions } = await lflensJson(root, "suggest");
  expect(suggestions.filter(({ label }) => label === "CID")).toEqual([]);
});

test("a search offers the words between first, and lists the pairs", async () => {
  const client = await startExploring({ "lflens.json": CONFIG, "train.pubtator": PUBTATOR });
  expect(await client.ask("columns")).toEqual(["between", "a.text", "b.text", "text"]);
  expect((await client.ask("search", { query: "spares", column: "text" })).rows).toBe(60);
  const { clue, rows, title } = await client.ask("search", { query: "spares", column: "between" });
  expect([rows, title]).toEqual([30, '"spares" between the two']);
  expect((await client.rows({ kind: "search", clue })).rows[0].content).toMatch(/^drug0 → pain0: \[drug0\] causes/);
});

test.each([
  ["lfs/a.ts", ""],
  [
    "lfs/a.ts",
    '// import { between } from "lflens";\nimport {\n  lf,\n  distance as gap,\n} from "lflens";\nconst between = 1;\n',
  ],
  ["lfs/a.js", 'const { lf } = require("lflens");\n'],
  ["lfs/a.py", "distance = 1\n"],
  ["lfs/a.lfr", ""],
])("clues about pairs become LFs in %s that vote on their rows: %j", async (file, start) => {
  const documents = DOCUMENTS.slice(0, 2).map((each) => ({ ...each, Distance: 99 }));
  const { root, project } = openProject({
    "lflens.json": { ...CONFIG, corpus: "rows.jsonl" },
    "rows.jsonl": toJsonLines(documents),
    [file]: start,
  });
  const { rows } = (await project.refresh()).dataset;
  let text = start;
  const expected = {};
  for (const [clue, votes] of [
    [{ kind: "words", column: "between", words: "Spares" }, "-1-1"],
    [{ kind: "pattern", column: "between", source: "^causes$", flags: "" }, "1-1-"],
    [{ kind: "threshold", column: "distance", comparison: "<", value: 2 }, "1-1-"],
    [{ kind: "value", column: "distance", value: 4 }, "-1-1"],
    [{ kind: "value", column: "between", value: "causes" }, "1-1-"],
    [{ kind: "words", column: "a.text", words: "drug1" }, "--11"],
    [{ kind: "words", column: "b.text", words: "pain0" }, "-1--"],
  ]) {
    const into = {
      text,
      rows,
      answers: { shape: "one", classes: CONFIG.classes, groups: [] },
      lfNames: Object.keys(expected),
    };
    const { name, edits } = languageOf(file).writeLf({ clue: { ...clue, ofPair: true }, className: "CID" }, into);
    text = applyEdits(text, edits);
    expected[name] = votes;
  }
  writeFiles(root, { [file]: text });
  const after = await project.refresh();
  expect(errorsOf(after)).toEqual([]);
  expect(votesOf(after)).toEqual(expected);
});

test.each([
  ["train.PubTator.txt", PUBTATOR, { ...CONFIG, corpus: "train.PubTator.txt", positive: "CID" }],
  ["abstracts.txt", PUBTATOR, { candidates: CONFIG.candidates }],
  [
    "documents.jsonl",
    toJsonLines(DOCUMENTS),
    {
      classes: ["NONE", "RELATED"],
      positive: "RELATED",
      candidates: { pair: ["Disease", "Chemical"], within: "sentence" },
    },
  ],
  [
    "spans.jsonl",
    toJsonLines(SPANS),
    { classes: ["causes", "none"], positive: "causes", fields: { label: "relation" } },
  ],
])("init makes a project of pairs from %s", async (file, content, expected) => {
  const root = makeFolder({ [file]: content });
  expect((await lflens(root, "init", "--data", file)).stdout).toContain("Pairs:    60");
  expect(configOf(root)).toMatchObject(expected);
  expect(readText(root, "lfs/starter.ts")).toMatch(/(between|distance)\(row\)/);
  const { lfs } = await lflensJson(root, "stats");
  // Without gold, any vote on a pair would be made up.
  expect(lfs.length > 0).toBe(file !== "documents.jsonl");
  for (const { coverage } of lfs) expect(coverage).toBeGreaterThan(0);
});

test("init leaves labelled documents whole, though they list entities", async () => {
  const rows = DOCUMENTS.map((each, at) => ({ ...each, label: at % 2 ? "old" : "new" }));
  const root = makeFolder({ "rows.jsonl": toJsonLines(rows) });
  await lflens(root, "init");
  expect(configOf(root).classes).toEqual(["new", "old"]);
  expect(configOf(root).candidates).toBeUndefined();
});

test.each(["CDR_TestSet", "CDR_DevelopmentSet"])("init doesn't take %s into the corpus", async (name) => {
  const root = makeFolder({ "CDR_TrainingSet.PubTator.txt": PUBTATOR, [`${name}.PubTator.txt`]: PUBTATOR });
  expect((await lflens(root, "init")).stderr).toContain("several data files");
  expect(exists(root, "lflens.json")).toBe(false);
});

test("init says that a PubTator file has no mentions", async () => {
  const root = makeFolder({ "a.pubtator": "1|t|A title\n1|a|An abstract.\n" });
  expect((await lflens(root, "init")).stderr).toContain("no mentions to make pairs of");
});
