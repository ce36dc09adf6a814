// `init` on data whose labels are lists of tags or of spans.
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { initProject } from "../../../../engine/index.ts";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { makeFolder, readText, toJsonLines } from "../../../support/folders.ts";

const FRONT_END = { spell: (key, value) => `--${key} ${value}` };

async function init(name, content, options = {}) {
  const root = makeFolder({ [name]: content });
  const { notes } = await initProject(root, { meaning: false, ...options }, FRONT_END, {});
  const { task, classes, fields } = JSON.parse(readText(root, "lflens.json"));
  return { root, notes, found: [task, classes.join(), fields.label] };
}

const table = (column, cells) =>
  Papa.unparse(cells.map((cell, at) => ({ text: `this is text number ${at}`, [column]: cell })));

describe("tags", () => {
  test.each([
    ["label", ["baking|bread", "bread", "cake"]],
    ["tags", ["baking;bread", "cake;bread"]],
    ["genres", ["baking, bread", "bread", "baking", "cake"]],
    ["labels", ["['baking', 'bread']", "[]", "['cake']"]],
    ["label", ['["baking"]', '["bread"]', '["cake"]']],
  ])("are recognised in a column %s of %j", async (column, cells) => {
    expect((await init("a.csv", table(column, cells))).found).toEqual(["multi-label", "baking,bread,cake", column]);
  });

  test.each([[["baking|bread", "cake"]], [["baking bread", "baking", "bread"]], [["a, b", "a, c"]]])(
    "are asked about in %j",
    async (cells) => {
      await expect(init("a.csv", table("label", cells))).rejects.toThrow(/--task multi-label.*\n.*--task single-label/);
      expect((await init("a.csv", table("label", cells), { task: "single-label" })).found[1]).toContain(cells[0]);
      expect((await init("a.csv", table("label", cells), { task: "multi-label" })).found[1]).not.toContain(cells[0]);
    },
  );

  test.each([[["Food, drink", "Sports"]], [["not spam", "spam"]], [["Sci/Tech", "World"]], [["<unk>", "a"]]])(
    "are not seen in %j",
    async (cells) => {
      expect((await init("a.csv", table("label", cells))).found[0]).toBeUndefined();
    },
  );

  test("may be indexes, a 0 or 1 for each, or fastText's labels", async () => {
    const lines = (...labels) => toJsonLines(labels.map((label, at) => ({ text: `some words ${at}`, label })));
    const classes = ["a", "b", "c"];
    expect((await init("a.jsonl", lines([0, 2], [1]), { classes })).found).toEqual(["multi-label", "a,b,c", "label"]);
    expect((await init("a.jsonl", lines([0, 1, 1], [0, 0, 1]))).found).toEqual(["multi-label", "0,1,2", "label"]);
    expect((await init("a.txt", "__label__a __label__b one\n__label__c two\n")).found).toEqual([
      "multi-label",
      "a,b,c",
      "label",
    ]);
  });

  test("may each have a column, which the user must confirm", async () => {
    const csv = "id,text,toxic,insult\n1,you are a fool,1,1\n2,have a nice day,0,0\n";
    await expect(init("a.csv", csv)).rejects.toThrow("--task multi-label");
    expect((await init("a.csv", csv, { task: "multi-label" })).found).toEqual([
      "multi-label",
      "toxic,insult",
      undefined,
    ]);
  });

  test("may be the choices in an export", async () => {
    const task = (text, ...choices) => ({
      data: { text },
      annotations: [{ result: [{ from_name: "food", value: { choices } }] }],
    });
    expect((await init("a.json", JSON.stringify([task("one", "a", "b"), task("two", "c", "a")]))).found).toEqual([
      "multi-label",
      "a,b,c",
      "food",
    ]);
    const options = ["a", "b", "c"].map((id) => ({ id }));
    const answers = toJsonLines([{ text: "one", options, accept: ["a", "b"], answer: "accept" }]);
    expect((await init("a.jsonl", answers)).found).toEqual(["multi-label", "a,b,c", "label"]);
  });

  test("get starter LFs from their names and from the gold", async () => {
    const rows = [
      "yeast dough:bread",
      "yeast oven:bread|sweet",
      "sugar top:sweet",
      "sugar bread:sweet|bread",
      "salt water:[]",
    ];
    const { root } = await init("a.csv", `text,label\n${rows.join("\n").replaceAll(":", ",")}\n`, {
      language: "rules",
    });
    expect(readText(root, "lfs/starter.lfr")).toMatch(
      /says_bread: bread.*bread\s+if text has "yeast".*sweet\s+if text has "sugar"/s,
    );
  });
});

describe("spans", () => {
  const text = "Take aspirin";
  const span = { start: 5, end: 12, label: "Drug" };
  const pubtator = `1|t|${text}\n1\t0\t4\tTake\tAct\tA\n1\t5\t12\taspirin\tDrug\tD\n`;
  const result = [{ from_name: "ner", value: { start: 5, end: 12, labels: ["Drug"] } }];

  test.each([
    ["train.txt", "Take O\naspirin B-Drug\n", undefined],
    ["train.tsv", "Take\tO\naspirin\tB-Drug\n", undefined],
    ["a.jsonl", toJsonLines([{ text, entities: [span] }]), "entities"],
    ["a.jsonl", toJsonLines([{ text, label: [[5, 12, "Drug"]] }]), "label"],
    ["a.jsonl", toJsonLines([{ text, spans: [span], answer: "accept", _input_hash: 1 }]), undefined],
    ["a.jsonl", toJsonLines([{ tokens: ["Take", "aspirin"], ner_tags: ["O", "B-Drug"] }]), undefined],
    ["a.json", JSON.stringify([[text, { entities: [[5, 12, "Drug"]] }]]), undefined],
    ["a.json", JSON.stringify([{ data: { text }, annotations: [{ result }] }]), undefined],
    ["a.csv", `body,marked\n${text},"[(5, 12, 'Drug')]"\n`, "marked"],
  ])("are recognised in %s: %s", async (name, content, label) => {
    expect((await init(name, content)).found).toEqual(["spans", "Drug", label]);
  });

  test("give way to listed relations and to a row's class, unless the task is named", async () => {
    const related = `${pubtator}1\tUSE\tA\tD\n`;
    const { found, notes } = await init("a.pubtator", related);
    expect([found[0], notes]).toEqual([undefined, [expect.stringContaining("--task spans")]]);
    expect((await init("a.pubtator", related, { task: "spans" })).found).toEqual(["spans", "Act,Drug", undefined]);
    const rows = toJsonLines(["yes", "no"].map((label) => ({ text, label, entities: [span] })));
    expect((await init("a.jsonl", rows)).found).toEqual([undefined, "no,yes", "label"]);
    expect((await init("a.jsonl", rows, { task: "spans" })).found).toEqual(["spans", "Drug", "entities"]);
  });

  test.each(["typescript", "python", "rules"])("get starter LFs in %s that vote as the gold does", async (language) => {
    const names = { Drug: ["aspirin", "aspirin"], Ill: ["otitis", "colitis", "rhinitis"] };
    const rows = Object.entries(names).flatMap(([label, all]) =>
      all.map((name, at) => ({ text: `😀${at} ${name}`, spans: [[3, 3 + name.length, label]] })),
    );
    const { root } = await init("a.jsonl", toJsonLines(rows), { language });
    const { lfs } = await lflensJson(root, "stats");
    expect(lfs.filter(({ name }) => name !== "goldNames").map(({ coverage }) => coverage)).toEqual([0.4, 0.6]);
  });

  test("can be asked for on plain texts", async () => {
    const root = makeFolder({ "a.csv": `text\n${text}\n` });
    const { stdout } = await lflens(root, "init", "--task", "spans", "--classes", "Drug");
    expect(stdout).toMatch(/Task: +spans\nText: +"text"\nGold: +none\nClasses: +"Drug"\n/);
  });
});
