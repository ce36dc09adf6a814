// `npx tsx test/bench/edits-with-meaning.ts [ROWS]`: what `meaning` adds to the time of an edit, in one run.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import seedrandom from "seedrandom";
import { miniLm, tinyEncoder } from "../support/models/encoders.ts";
import { writeCorpus, writeProject } from "./corpus.ts";
import { EDITS, timeEdits } from "./edits.ts";

const ROWS = Number(process.argv[2] ?? 100_000);

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-bench-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
const corpus = path.join(folder, "corpus.jsonl");
writeCorpus(corpus, ROWS);
const lines = fs.readFileSync(corpus, "utf8").trimEnd().split("\n");
const texts = lines.map((line) => JSON.parse(line).text);
const coverages = EDITS.map((edit) => new RegExp(edit, "i")).map(
  (pattern) => texts.filter((text) => pattern.test(text)).length / ROWS,
);

// Once the rows are encoded, the network plays no part. So one that only looks words up saves minutes of waiting.
const random = seedrandom("vectors");
const words = new Set(`ham spam ${texts.slice(0, 1000).join(" ")}`.match(/\b[a-z]{2,}\b/g));
const vectors = [...words].map((word) => [word, Array.from({ length: 384 }, () => random() - 0.5)]);
const encoder = path.join(folder, "encoder");
for (const [name, content] of Object.entries(tinyEncoder(Object.fromEntries(vectors)))) {
  fs.mkdirSync(path.dirname(path.join(encoder, name)), { recursive: true });
  fs.writeFileSync(path.join(encoder, name), content);
}
(await miniLm()).close();

async function untilVoted(client) {
  while (!client.diagnosed("lflens.json", "figures")[0]?.message.startsWith("coverage")) await setTimeout(100);
}

const time = (config, untilReady) =>
  timeEdits(writeProject(fs.mkdtempSync(path.join(folder, "project-")), corpus, "ts", config), coverages, untilReady);
const seconds = {
  "without meaning": await time({}),
  "with meaning": await time({ meaning: true, endModel: { encoder } }, untilVoted),
  "while the default encoder reads the rows": await time({ meaning: true }, () => setTimeout(10_000)),
};
console.table(
  Object.entries(seconds).map(([edit, own]) => ({
    edit,
    ms: Math.round(1000 * own),
    ratio: (own / seconds["without meaning"]).toFixed(2),
  })),
);
