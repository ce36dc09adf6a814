// The processor time and the memory of `lflens label` for each task, on the same rows and with the same dictionaries.
//
//   npm run build && npx tsx test/bench/tasks.ts [ROWS…]
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import seedrandom from "seedrandom";
import { CLI } from "../../scripts/paths.ts";
import { peakMemory, processorTime } from "./measure.ts";

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100_000, 1_000_000];
const CLASSES = ["A", "B", "C", "D", "E"];
const [WORDS, WORDS_IN_A_ROW, LFS, NAMES_IN_AN_LF] = [5000, 16, 10, 60];

/** Two LFs for each class, which share half of their names. */
function rulesFor(task) {
  return Array.from({ length: LFS }, (_, lf) => {
    const first = 2 * NAMES_IN_AN_LF * (lf >> 1) + (lf % 2) * (NAMES_IN_AN_LF / 2);
    const names = Array.from({ length: NAMES_IN_AN_LF }, (_, at) => `"w${first + at}"`).join(", ");
    return `rule r${lf}: ${CLASSES[lf >> 1]} ${task === "spans" ? "for each name in" : "if text has"} ${names}\n`;
  }).join("");
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-bench-"));
try {
  const results = [];
  for (const rows of sizes) {
    const random = seedrandom("tasks");
    const text = () => Array.from({ length: WORDS_IN_A_ROW }, () => `w${Math.floor(random() * WORDS)}`).join(" ");
    fs.writeFileSync(path.join(folder, "rows.csv"), "id,text\n");
    for (let start = 0; start < rows; start += 10_000) {
      const lines = Array.from({ length: Math.min(10_000, rows - start) }, (_, at) => `${start + at},${text()}\n`);
      fs.appendFileSync(path.join(folder, "rows.csv"), lines.join(""));
    }
    for (const task of ["single-label", "multi-label", "spans"]) {
      const config = { task, corpus: "rows.csv", classes: CLASSES, lfs: "rules.lfr", cacheSize: 0 };
      fs.writeFileSync(path.join(folder, "lflens.json"), JSON.stringify(config));
      fs.writeFileSync(path.join(folder, "rules.lfr"), rulesFor(task));
      const command = [process.execPath, CLI, "label", folder, "--out", path.join(folder, "labels.jsonl")];
      const [seconds, bytes] = [processorTime(...command), await peakMemory(...command)];
      results.push({ rows, task, "processor seconds": Number(seconds.toFixed(1)), MB: Math.round(bytes / 2 ** 20) });
    }
  }
  console.table(results);
} finally {
  fs.rmSync(folder, { recursive: true });
}
