import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { PYTHON } from "../../scripts/python-env.ts";
import { lflens } from "../support/cli.ts";
import { comments } from "../support/comments.ts";
import { exists, makeFolder, readJsonLines, readText, writeFiles } from "../support/folders.ts";
import { mixedProject } from "./project.ts";
import { descendantsOf, processes, readLabels, sparkFlags, startOnSpark, TWO_EXECUTORS } from "./running.ts";

const EARLIER = { "out/_lflens.json": {}, "out/part-00000-earlier.parquet": "earlier" };
const BROKEN = {
  "lfs/broken.js": `import { lf } from "lflens";
export const fails = lf((row) => (row.text.endsWith("00") || row.id === "c5" ? row.nothing.here : null));`,
};
const isExecutor = ({ command }) => command.includes("CoarseGrainedExecutorBackend");

function mixed(files = {}, config = {}) {
  const gate = path.join(makeFolder(), "gate");
  return { root: makeFolder({ ...mixedProject(gate, config), ...files }), openGate: () => fs.writeFileSync(gate, "") };
}

test("two executors write the labels of a local run, though one is killed on the way", async () => {
  const { root, openGate } = mixed(EARLIER);
  const run = startOnSpark(root, TWO_EXECUTORS, ["label", "--out", "out", "--with-columns"]);
  const chain = await run.heldChain();
  await expect.poll(() => descendantsOf(run.child.pid).filter(isExecutor)).toHaveLength(2);
  const executor = chain.find(isExecutor);
  process.kill(executor.pid, "SIGKILL");
  await expect
    .poll(() => chain.slice(0, chain.indexOf(executor)).filter(({ pid }) => processes().has(pid)))
    .toEqual([]);
  openGate();
  const { status, stderr } = await run.ended;
  expect(status, stderr).toBe(0);

  const local = await lflens(root, "label", "--out", "local.jsonl", "--with-columns");
  const told = (text) => text.split("\n").filter((line) => /^(?:warning|Wrote)/.test(line));
  expect(told(stderr)).toEqual(told(local.stderr.replace("local.jsonl", "out")));
  expect(stderr).toMatch(/^warning/);
  expect(await readLabels(path.join(root, "out"))).toEqual(readJsonLines(root, "local.jsonl"));
  expect(fs.readdirSync(root).filter((name) => name.includes("out"))).toEqual(["out"]);
});

test("stats are those of a local run, with the errors of all partitions added up", async () => {
  const { root, openGate } = mixed(BROKEN);
  openGate();
  const { status, stdout, stderr } = await startOnSpark(root, "local[2]", ["stats", "--json"]).ended;
  expect(status, stderr).toBe(1);
  const stats = JSON.parse(stdout);
  expect(stats).toEqual(JSON.parse((await lflens(root, "stats", "--json")).stdout));
  expect(stats.problems.map(({ code }) => code)).toEqual(
    expect.arrayContaining([
      "lf-error",
      "duplicate",
      "never-votes",
      "duplicate-id",
      "unmatched-gold",
      "text-among-numbers",
    ]),
  );
  expect(stats.lfs.filter(({ votes }) => votes === 0).map(({ name }) => name)).toEqual(["fails", "held"]);
});

test("a broken LF writes nothing", async () => {
  const root = makeFolder(comments({ "lfs/broken.js": BROKEN["lfs/broken.js"].replace('=== "c5"', "") }));
  const { status, stderr } = await startOnSpark(root, "local[1]", ["label", "--out", "out"]).ended;
  expect(status, stderr).toBe(1);
  expect(stderr).toContain('lfs/broken.js:2: error: "fails" threw on');
  expect(fs.readdirSync(root).filter((name) => name.includes("out"))).toEqual([]);
});

test("an LF whose votes depend on earlier rows is refused, and one that only fills a cache is not", async () => {
  const root = makeFolder({
    "lflens.json": { corpus: "*.csv", classes: ["HAM", "SPAM"] },
    "a.csv": `text\n${Array.from({ length: 9000 }, (_, row) => `row ${row % 5000}`).join("\n")}`,
    "lfs/seen.js": `import { lf } from "lflens";
const [counts, lengths] = [new Map(), new Map()];
export const frequent = lf(({ text }) => (counts.set(text, (counts.get(text) ?? 0) + 1).get(text) > 5 ? "SPAM" : null));
export const cached = lf(({ text }) => lengths.get(text) ?? lengths.set(text, text.length % 2).get(text));`,
  });
  const { status, stdout, stderr } = await startOnSpark(root, "local[1]", ["stats", "--json"]).ended;
  expect(status, stderr).toBe(1);
  expect(JSON.parse(stdout).problems.filter(({ severity }) => severity === "error")).toMatchObject([
    { lfs: ["frequent"], message: expect.stringContaining("run without --spark") },
  ]);
});

test("an LF that lists a folder of which executors lack a part is refused", async () => {
  const root = makeFolder({
    "lflens.json": { corpus: "data/rows.csv", classes: ["HAM", "SPAM"] },
    "data/rows.csv": "text\nrows.csv\n",
    "data/notes.txt": "",
    "lfs/listed.js": `import fs from "node:fs";
import { lf } from "lflens";
export const listed = lf((row) => (fs.readdirSync("data").includes(row.text) ? "SPAM" : null));`,
  });
  const { status, stderr } = await startOnSpark(root, "local[1]", ["stats"]).ended;
  expect([status, stderr]).toEqual([2, expect.stringContaining("data/rows.csv, which executors lack")]);
});

test("Ctrl+C leaves no process, and the earlier labels", async () => {
  const root = makeFolder({
    "lflens.json": { corpus: "rows.csv", classes: ["HAM", "SPAM"], timeout: 600 },
    "rows.csv": "text\nhello\n",
    "lfs/held.js": `import { lf } from "lflens";
export const held = lf(() => new Promise((end) => { console.log("held in", process.pid, "now"); setTimeout(end, 6e5); }));`,
    ...EARLIER,
  });
  const run = startOnSpark(root, "local-cluster[1,1,1024]", ["label", "--out", "out"]);
  await run.heldChain();
  const started = descendantsOf(run.child.pid);
  run.child.kill("SIGINT");
  expect(await run.ended).toMatchObject({ status: 130, stderr: expect.stringContaining("Interrupted") });
  await expect.poll(() => started.filter(({ pid }) => processes().has(pid))).toEqual([]);
  expect(readText(root, "out/part-00000-earlier.parquet")).toBe("earlier");
});

test.each([
  ["PySpark", [], { PYSPARK_PYTHON: PYTHON }, "-m pip install pyspark"],
  ["Java", [], { JAVA_HOME: "/nowhere" }, "needs Java 17 or later"],
  ["Node", ["--spark-conf", "spark.executorEnv.LFLENS_NODE=/nowhere/node"], {}, "An executor has no Node 20"],
])("without %s, one line says what to do", async (_, flags, env, advice) => {
  const { status, stderr } = await startOnSpark(makeFolder(comments()), "local[1]", ["stats", ...flags], env).ended;
  expect(status).toBe(2);
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringContaining(advice)]);
});

test.each([
  [{ onDemand: "lfs/*" }, ["--out", "out"], "can't take LFs that run on demand"],
  [{ endModel: { goldVoter: true } }, ["--out", "out"], "can't take the model of the gold rows"],
  [{ fields: { bag: "author" } }, ["--out", "out"], "can't take bags"],
  [{ corpus: "notes/*.txt" }, ["--out", "out"], "can't take plain text"],
  [{ corpus: "notes/*.txt", format: "html" }, ["--out", "out"], "can't take web pages"],
  [{}, ["--out", "out", "--fill"], "cannot be used with option '--fill'"],
  [{}, ["--out", "out", "--sample", "3"], "cannot be used with"],
  [{}, ["--out", "out.csv"], "names a folder"],
  [{}, ["--out", "notes"], "It holds other files"],
  [{ corpus: "**/*.parquet" }, ["--out", "out"], "would be read as an input next time"],
  [{ corpus: "labels/*.parquet" }, ["--out", "labels"], "inputs are never written over"],
])("%j with %j is refused before Spark starts", async (config, flags, message) => {
  const root = makeFolder(comments({ "notes/a.txt": "mine" }, config));
  writeFiles(root, { "labels/_lflens.json": {}, "labels/part-0.parquet": "" });
  const { status, stderr } = await lflens(root, "label", ...sparkFlags("local[1]"), ...flags);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(exists(root, "out")).toBe(false);
});
