// `npm run bench:encoder [-- FILE.jsonl]`: the same texts in LF Lens and in Python's ONNX Runtime, in one run.
// `npm run bench:encoder -- ROWS`: time, memory and pauses for that many rows, with a network that costs nothing.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import seedrandom from "seedrandom";
import { DEFAULT_ENCODER } from "../../engine/encoder/source.ts";
import { Project } from "../../engine/index.ts";
import { obtainEncoder } from "../../engine/model-runner/start-encoder.ts";
import { CACHE, ROOT } from "../../scripts/paths.ts";
import { installPythonEnv, PYTHON, run } from "../../scripts/python-env.ts";
import { tinyEncoder } from "../support/models/encoders.ts";
import { CLASSES, writeCorpus } from "./corpus.ts";
import { timed } from "./measure.ts";

const PEER_PACKAGES = ["onnxruntime==1.23.2", "tokenizers==0.22.2"];

const [argument] = process.argv.slice(2);
const root = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-bench-"));
process.on("exit", () => fs.rmSync(root, { recursive: true, force: true }));
const corpus = path.join(root, "rows.jsonl");

/** What this process and the encoder's have used so far. `ps` may count in whole seconds. */
function usage() {
  const child = execFileSync("ps", ["-A", "-ww", "-o", "ppid=,rss=,time=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .find((fields) => Number(fields[0]) === process.pid && fields.at(-1).endsWith("encoder-process.js"));
  const { user, system } = process.cpuUsage();
  return {
    seconds:
      (user + system) / 1e6 + (child?.[2] ?? "0").split(":").reduce((total, part) => 60 * total + Number(part), 0),
    megabytes: [process.memoryUsage.rss() / 1e6, Number(child?.[1] ?? 0) / 1e3].map(Math.round),
  };
}

/** Opens the project afresh, and measures from the encoder's start to the last row's vector. */
async function encode(encoder) {
  const config = { corpus: "rows.jsonl", classes: CLASSES, endModel: { encoder } };
  fs.writeFileSync(path.join(root, "lflens.json"), JSON.stringify(config));
  const project = new Project(root, { trusted: true, isLive: false, log: console.error });
  const { embeddings, dataset } = await project.refresh();
  const [before, pauses] = [usage(), monitorEventLoopDelay()];
  pauses.enable();
  const vectors = await embeddings.ofRows(dataset.rows, {});
  const beforePhrase = process.cpuUsage();
  await embeddings.similarities(dataset.rows, "love this song", {});
  const phraseSeconds = process.cpuUsage(beforePhrase).user / 1e6;
  pauses.disable();
  const { seconds, megabytes } = usage();
  project.close();
  return {
    vectors,
    figures: {
      "processor seconds": Number((seconds - before.seconds - phraseSeconds).toFixed(1)),
      "for a phrase": Number(phraseSeconds.toFixed(2)),
      "longest pause, ms": Math.round(pauses.max / 1e6),
      "MB before": before.megabytes[0],
      "MB after": megabytes[0],
      "encoder's MB": megabytes[1],
    },
  };
}

async function atScale(rows) {
  writeCorpus(corpus, rows);
  const random = seedrandom("encoder");
  const words = ["love", "this", "song"].map((word) => [word, Array.from({ length: 384 }, () => random() - 0.5)]);
  for (const [name, content] of Object.entries(tinyEncoder(Object.fromEntries(words)))) {
    fs.mkdirSync(path.dirname(path.join(root, "tiny", name)), { recursive: true });
    fs.writeFileSync(path.join(root, "tiny", name), content);
  }
  console.table({ "first run": (await encode("tiny")).figures });
  console.table({ "from the cache": (await encode("tiny")).figures });
}

async function besidePython(file) {
  if (file) {
    const lines = fs.readFileSync(file, "utf8").trim().split("\n");
    const texts = new Set(lines.map((line) => JSON.parse(line).text));
    fs.writeFileSync(corpus, [...texts].map((text) => JSON.stringify({ text })).join("\n"));
  } else writeCorpus(corpus, 5000);
  const { folder } = await obtainEncoder({ root, encoder: DEFAULT_ENCODER, trusted: true, mayDownload: true }, {});
  const environment = path.join(CACHE, "onnxruntime");
  installPythonEnv();
  run(PYTHON, "-m", "venv", environment);
  const python = path.join(environment, "bin/python");
  run(python, "-m", "pip", "install", "--quiet", ...PEER_PACKAGES);

  const { vectors, figures } = await encode(DEFAULT_ENCODER);
  const peer = JSON.parse(timed(python, path.join(ROOT, "test/bench/encoder_peer.py"), folder, corpus).output);
  assert(vectors.similarity(0, Float32Array.from(peer.first)) > 0.999, "Both must give the same vectors.");
  const [ours, theirs] = [figures["processor seconds"], peer.seconds].map((seconds) => vectors.length / seconds);
  console.log(`${vectors.length} rows of ${peer.tokens.toFixed(1)} tokens. Rows for each processor second:`);
  console.log(`LF Lens ${Math.round(ours)}, Python ${Math.round(theirs)}, ratio ${(ours / theirs).toFixed(2)}`);
}

await (Number(argument) ? atScale(Number(argument)) : besidePython(argument));
