// The time from an edit to its figures, over LSP, beside that of getting them from a cold `lflens stats`.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { writeExampleData } from "../../scripts/example-data.ts";
import { CLI, EXAMPLE } from "../../scripts/paths.ts";
import { LspClient } from "../support/lsp-client.ts";

const FILE = "lfs/mail.ts";
const WORDS = "the and you for that with this have from your not are can will all out but more was one".split(" ");

await writeExampleData();
const source = fs.readFileSync(path.join(EXAMPLE, FILE), "utf8");
const client = await new LspClient(EXAMPLE).initialize();
const firstFigures = () => client.diagnosed(FILE, "figures")[0]?.message;

function untilFresh(before) {
  return new Promise((resolve) => {
    client.onDiagnostics = () => firstFigures() !== before && !firstFigures().includes("stale") && resolve();
  });
}

await client.open(FILE, source);
await untilFresh(undefined);
const edits = [];
for (const word of WORDS) {
  await setTimeout(300);
  const started = performance.now();
  const fresh = untilFresh(firstFigures());
  await client.type(FILE, source.replace("click (here|below)", ` ${word} `));
  await fresh;
  edits.push(performance.now() - started);
}
client.close();

const colds = Array.from({ length: 5 }, () => {
  const started = performance.now();
  execFileSync(process.execPath, [CLI, "stats", EXAMPLE]);
  return performance.now() - started;
});
const median = (times) => times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];
console.log(`edit to figures: median ${median(edits).toFixed()} ms, slowest ${Math.max(...edits).toFixed()} ms`);
console.log(
  `cold stats: median ${median(colds).toFixed()} ms, ${(median(colds) / median(edits)).toFixed()} times as long`,
);
