import { spawn } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { CLI } from "../../../../scripts/paths.ts";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { pubTator } from "../../../support/data/documents.ts";
import { problemsOf, snapshotOf } from "../../../support/engine.ts";
import { makeFolder, readText, toJsonLines, writeFiles } from "../../../support/folders.ts";

const configOf = (root) => JSON.parse(readText(root, "lflens.json"));

async function goldOf(root) {
  const { dataset, config } = await snapshotOf(root);
  return Array.from(dataset.gold, (index) => config.classes[index] ?? null);
}

async function init(files, options = "") {
  const root = makeFolder(files);
  const { status, stderr } = await lflens(root, "init", ...options.split(" ").filter(Boolean));
  expect(status, stderr).toBe(0);
  return root;
}

/** Returns init's error message when it has a question to ask and no terminal to ask it on. */
async function refusal(files, options = "") {
  const root = makeFolder(files);
  const { status, stderr } = await lflens(root, "init", ...options.split(" ").filter(Boolean));
  expect([status, fs.readdirSync(root)]).toEqual([2, Object.keys(files)]);
  return stderr;
}

describe("pairs", () => {
  const TITLE = "[zorbin|Chemical|C1] gave [rash|Disease|D1] and spared [gout|Disease|D2] in [ABC|Gene|G1].";
  const documents = (...relations) => ({ "a.pubtator": pubTator(1, TITLE, "More.", relations) });
  const ONE = documents(["C1", "D1"]);

  test.for(["CAUSES,NEUTRAL", "NEUTRAL,CAUSES", "NEGATIVE,CAUSES"])(
    "of %s, the relation is asked for",
    async (names) => {
      expect(await refusal(ONE, `--classes ${names}`)).toContain("--positive CAUSES");
      const root = await init(ONE, `--classes ${names} --positive CAUSES`);
      expect(await goldOf(root)).toEqual(["CAUSES", names.split(",").find((name) => name !== "CAUSES")]);
    },
  );

  test("a class that says nothing is not the relation unasked", async () => {
    expect(await refusal(ONE, "--classes NO_EFFECT,UNKNOWN")).toMatch(/--positive UNKNOWN.*--positive NO_EFFECT/s);
  });

  test("a class named for no relation tells, wherever it stands", async () => {
    expect(await goldOf(await init(ONE, "--classes CAUSES,no_relation"))).toEqual(["CAUSES", "no_relation"]);
  });

  test("of three classes, that of the other pairs is asked for too, and gives no facts", async () => {
    const classes = "--classes CAUSES,TREATS,NEUTRAL";
    expect(await refusal(ONE, classes)).toMatch(/--unrelated NEUTRAL.*--positive/s);
    const root = await init(ONE, `${classes} --unrelated NEUTRAL --positive CAUSES`);
    expect(await goldOf(root)).toEqual(["CAUSES", "NEUTRAL"]);
    writeFiles(root, { "lfs/near.lfr": "rule near: CAUSES if distance < 2\n" });
    expect((await lflens(root, "facts", "--out", "facts.csv")).status).toBe(0);
    expect(readText(root, "facts.csv").match(/CAUSES|NEUTRAL/g)).toEqual(["CAUSES"]);
  });

  test("the types are asked for where several could pair", async () => {
    const several = documents(["C1", "D1"], ["C1", "D2"], ["C1", "G1"]);
    expect(await refusal(several)).toMatch(/--pair Chemical,Disease {2}\(2 listed relations\)\s+--pair Chemical,Gene/);
    expect(await refusal(documents())).toContain("--pair Disease,Gene");
    const root = await init(several, "--pair Gene,Chemical");
    expect([configOf(root).candidates.pair, await goldOf(root)]).toEqual([["Gene", "Chemical"], ["CID"]]);
  });

  test("rows with spans are asked about their relation too", async () => {
    const rows = ["CAUSES", "NEUTRAL"].map((label) => ({ text: `ab cd ${label}`, span1: "0:2", span2: "3:5", label }));
    expect(await refusal({ "a.jsonl": toJsonLines(rows) })).toContain("--positive CAUSES");
  });

  test("of several numbered classes, none is taken to mean no relation", async () => {
    const rows = [0, 1, 2].map((label) => ({ text: `ab cd ${label}`, span1: "0:2", span2: "3:5", label }));
    expect(configOf(await init({ "a.jsonl": toJsonLines(rows) }))).not.toHaveProperty("unrelated");
  });

  test("--no-label leaves the listed relations out", async () => {
    const root = await init(ONE, "--no-label");
    expect(await goldOf(root)).toEqual([null, null]);
    expect((await snapshotOf(root)).dataset.rows.at(0)).not.toHaveProperty("relations");
  });

  test("a config that leaves the relation to its place gets a warning", async () => {
    const warned = async (config) => {
      const candidates = { pair: ["Chemical", "Disease"] };
      const snapshot = await snapshotOf({ ...ONE, "lflens.json": { corpus: "a.pubtator", candidates, ...config } });
      return problemsOf(snapshot, "assumed-relation").length;
    };
    expect(await warned({ classes: ["CAUSES", "NEUTRAL"] })).toBe(1);
    expect(await warned({ classes: ["CAUSES", "NEUTRAL"], positive: "CAUSES" })).toBe(0);
    expect(await warned({ classes: ["NONE", "CAUSES"] })).toBe(0);
  });

  test("on a terminal, init asks until it gets a choice", async () => {
    const root = makeFolder({ ...ONE, "terminal.cjs": "process.stdin.isTTY = process.stderr.isTTY = true;" });
    const args = ["--require", "./terminal.cjs", CLI, "init", "--classes", "SPARES,CAUSES"];
    const child = spawn(process.execPath, args, { cwd: root });
    let said = "";
    child.stderr.on("data", (chunk) => {
      said += chunk;
    });
    await expect.poll(() => said).toMatch(/Which class says that a pair is related\?.*2\. CAUSES.*Type a number/s);
    child.stdin.write("\n7\n2\n");
    expect(await new Promise((resolve) => child.on("exit", resolve))).toBe(0);
    expect(await goldOf(root)).toEqual(["CAUSES", "SPARES"]);
  });
});

describe("gold", () => {
  const table = (values, name = "label") => ({
    "a.csv": [`text,${name}`, ...values.map((value, at) => `row number ${at},${value}`)].join("\n"),
  });

  test.for([
    [[1, 2], "LOW,MID,HIGH", "1,2,3", ["LOW", "MID"]],
    [[1, 2], "LOW,MID,HIGH", "0,1,2", ["MID", "HIGH"]],
    [[1, ""], "LOW,HIGH", "1,2", ["LOW", null]],
    [[4, 0], "LOW,HIGH", "0,4", ["HIGH", "LOW"]],
    [[-1, 1], "LOW,HIGH", "-1,1", ["LOW", "HIGH"]],
    [[-1, 0, 1], "LOW,MID,HIGH", "-1,0,1", ["LOW", "MID", "HIGH"]],
  ])("%j with the classes %s may mean %s", async ([values, classes, meant, gold]) => {
    expect(await refusal(table(values), `--classes ${classes}`)).toContain(`--class-values ${meant}`);
    expect(await goldOf(await init(table(values), `--classes ${classes} --class-values ${meant}`))).toEqual(gold);
  });

  test.for([
    [[0, 2, -1], "--classes LOW,MID,HIGH", ["LOW", "HIGH", null]],
    [[3, "1.0"], "--classes LOW,MID,HIGH", ["HIGH", "LOW"]],
    [[0, 1, 2], "--classes 1,2,3", ["1", "2", "3"]],
    [[-2, -1, 2], "", ["-2", "-1", "2"]],
    [["good", "bad"], "--classes NEG,POS --class-values bad,good", ["POS", "NEG"]],
  ])("%j with the options %j needs no question", async ([values, options, gold]) => {
    expect(await goldOf(await init(table(values), options))).toEqual(gold);
  });

  test("fastText's numbers without a 0 are read as the user has said", async () => {
    const files = { "train.txt": "__label__1 buy it now\n__label__2 hello there you\n" };
    const root = await init(files, "--data train.txt --classes LOW,MID,HIGH --class-values 0,1,2");
    expect(await goldOf(root)).toEqual(["MID", "HIGH"]);
  });

  test("a value that classValues lacks is no index", async () => {
    const config = { corpus: "a.csv", classes: ["A", "B"], classValues: { 1: "A", 2: "B" } };
    await expect(snapshotOf({ ...table([1, 0]), "lflens.json": config })).rejects.toThrow(
      /"0" is neither.*classValues/,
    );
  });

  test("-1 beside 0 and 1 may be a class", async () => {
    expect(await refusal(table([-1, 0, 1]))).toMatch(/--classes -1,0,1\s+--classes 0,1/);
  });

  test.for(["label", "LABEL"])("--no-label makes the column %s a plain one", async (name) => {
    const root = await init(table(["Decca", 1], name), "--no-label");
    expect(await goldOf(root)).toEqual([null, null]);
    expect((await snapshotOf(root)).dataset.rows.at(0)[name]).toBe("Decca");
  });

  test("a column is not taken for gold among rivals, nor given other names", async () => {
    expect(await refusal({ "a.csv": "text,category,sentiment\na b,x,good\nc d,y,bad\n" })).toContain(
      "--label sentiment",
    );
    expect(await refusal(table([0, 1, 0, 1], "verified"), "--classes HAM,SPAM")).toContain("--no-label");
    expect(await goldOf(await init(table([0.5, 1.5], "y")))).toEqual([null, null]);
  });
});

describe("text", () => {
  const table = (name, cellOf) => ({
    "a.csv": [
      `${name},age,label`,
      ...Array.from({ length: 20 }, (_, at) => `"${cellOf(at)}",${20 + at},${at < 10 ? "no" : "yes"}`),
    ].join("\n"),
  });

  test.for([
    ["price", (at) => `$1,${100 + at}.00`],
    ["price", (at) => `${at} 000,50 EUR`],
    ["price", (at) => `From $${5 + 137 * at} per night`],
    ["offer", (at) => `yours for only ${at} EUR a month, all in`],
    ["opened", (at) => `Monday, ${at + 1} December 2025`],
    ["sku", (at) => `AB-${at}`],
    ["mail", (at) => `ann${at}@example.org`],
    ["job", (at) => (at % 2 ? "works for the state" : "has never worked at all")],
  ])("a column of %s is none", async ([name, cellOf]) => {
    const root = await init(table(name, cellOf));
    expect(configOf(root).fields).toEqual({ label: "label" });
    const { lfs } = await lflensJson(root, "stats");
    expect(lfs.filter(({ votes }) => votes === 0)).toEqual([]);
  });

  test("sentences are, under any name", async () => {
    expect(configOf(await init(table("says", (at) => `we waited ${at} minutes for it`))).fields.text).toBe("says");
  });

  test("short phrases that differ only in their numbers may be", async () => {
    expect(await refusal(table("size", (at) => `about ${at} square metres`))).toMatch(/--text size.*--no-text/s);
  });

  test("names may be", async () => {
    const names = table("passenger", (at) => `Braund${at}, Mr. Owen Harris`);
    expect(await refusal(names)).toMatch(/--text passenger.*--no-text/s);
    expect(configOf(await init(names, "--no-text")).fields.text).toBeUndefined();
  });
});
