// `train` and `predict` beside a scikit-learn pipeline, in processor time. `predict` gets ten times as many rows.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { openModel } from "../../engine/index.ts";
import { CLI, ROOT } from "../../scripts/paths.ts";
import { installPythonEnv, PYTHON } from "../../scripts/python-env.ts";
import { median, processorTime } from "./measure.ts";
import { makeTopics } from "./topics.ts";

const { values: options } = parseArgs({
  options: {
    classes: { type: "string", default: "2,20" },
    rows: { type: "string", default: "50000" },
    repeats: { type: "string", default: "3" },
  },
});
const [ROWS, REPEATS] = [Number(options.rows), Number(options.repeats)];
const SINGLE_ROWS = 2000;

installPythonEnv();
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-bench-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
const inFolder = (name) => path.join(folder, name);
const [root, corpus, labels, newRows] = ["project", "corpus.jsonl", "labels.jsonl", "new.jsonl"].map(inFolder);
const [pipeline, peerOut, ownOut] = ["pipeline.pickle", "peer.jsonl", "own.jsonl"].map(inFolder);
const lflens = (...args) => processorTime(process.execPath, CLI, ...args);
const sklearn = (...args) => processorTime(PYTHON, path.join(ROOT, "test/bench/sklearn_peer.py"), ...args);
const readLines = (file) =>
  fs
    .readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** No votes are cached, so `train` also runs the rules and fits the label model. */
function freshProject({ classes, rules }) {
  fs.rmSync(root, { recursive: true, force: true });
  fs.mkdirSync(path.join(root, "lfs"), { recursive: true });
  fs.writeFileSync(path.join(root, "lflens.json"), JSON.stringify({ corpus, classes }));
  fs.writeFileSync(path.join(root, "lfs/topics.lfr"), rules.join(""));
  return root;
}

const table = [];
/** The two take turns, so that a drift in the machine's speed falls on both. */
function compare(work, timePeer, timeOwn) {
  const runs = Array.from({ length: REPEATS }, () => [timePeer(), timeOwn()]);
  const [peer, own] = [0, 1].map((side) => median(runs.map((run) => run[side])));
  const [ofPeer, ofOwn] = [peer, own].map((seconds) => `${seconds.toPrecision(3)} s`);
  table.push({ work, "scikit-learn": ofPeer, "LF Lens": ofOwn, "ours ÷ theirs": (own / peer).toFixed(2) });
  console.error(Object.values(table.at(-1)).join(" · "));
}

function accuracyOf(file, truth) {
  const lines = readLines(file);
  assert.equal(lines.length, truth.length);
  return `${((100 * lines.filter(({ label }, row) => label === truth[row]).length) / truth.length).toFixed(1)}%`;
}

/** Each row is new to the model. */
async function timeSingleRows() {
  const rows = readLines(newRows).slice(0, SINGLE_ROWS);
  return (await openModel({ root }, {}, {})).closingAfter(async (model) => {
    const times = [];
    for (const row of rows) {
      const started = performance.now();
      await model.predict([row]);
      times.push(performance.now() - started);
    }
    return `${median(times).toFixed(3)} ms`;
  });
}

for (const classCount of options.classes.split(",").map(Number)) {
  const topics = makeTopics(classCount);
  topics.writeRows(corpus, ROWS);
  const truth = topics.writeRows(newRows, 10 * ROWS);
  lflens("label", freshProject(topics), "--out", labels);
  compare(
    `train, ${ROWS} rows, ${classCount} classes`,
    () => sklearn("train", corpus, labels, pipeline),
    () => lflens("train", freshProject(topics)),
  );
  compare(
    `predict, ${truth.length} rows, ${classCount} classes`,
    () => sklearn("predict", newRows, pipeline, peerOut),
    () => lflens("predict", root, "--input", newRows, "--out", ownOut),
  );
  table.push(
    { work: "  their accuracy", "scikit-learn": accuracyOf(peerOut, truth), "LF Lens": accuracyOf(ownOut, truth) },
    { work: "  one row by a loaded model, median", "LF Lens": await timeSingleRows() },
  );
}
console.table(table);
