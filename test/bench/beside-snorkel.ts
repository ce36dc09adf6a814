// The same work in LF Lens and in Snorkel, in one run. Edits are on a tenth of the rows.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CLI, ROOT } from "../../scripts/paths.ts";
import { installPythonEnv, PYTHON } from "../../scripts/python-env.ts";
import { RULES, writeCorpus, writeProject } from "./corpus.ts";
import { EDITS, timeEdits } from "./edits.ts";
import { median, peakMemory, timed } from "./measure.ts";

const ROWS = Number(process.argv[2] ?? 1_000_000);
const REPEATS = 3;
const LANGUAGES = { ts: "TypeScript LFs", lfr: "rules", py: "the same Python LFs" };

installPythonEnv();
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-bench-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
const [large, small] = [ROWS, ROWS / 10].map((count) => {
  writeCorpus(path.join(folder, `${count}.jsonl`), count);
  return path.join(folder, `${count}.jsonl`);
});
const fresh = (corpus, language) => writeProject(path.join(folder, language), corpus, language, { python: PYTHON });
const snorkel = (mode, corpus, ...args) =>
  timed(
    PYTHON,
    path.join(ROOT, "test/bench/snorkel_peer.py"),
    mode,
    corpus,
    path.join(fresh(corpus, "py"), "lfs/spam.py"),
    ...args,
  );
const lflens = (...args) => timed(process.execPath, CLI, ...args);

function requireSameVotes(root, expected) {
  const out = path.join(folder, "votes.csv");
  lflens("votes", root, "--out", out);
  const lines = fs.readFileSync(out, "utf8").trimEnd().split("\n").slice(1);
  assert.equal(lines.length, ROWS);
  for (const [row, line] of lines.entries())
    assert.equal(
      line.slice(line.indexOf(",") + 1),
      expected.subarray(row * RULES.length, (row + 1) * RULES.length).join(),
    );
}

const table = [];
const spell = (value, unit) => (unit === "MB" ? `${(value / 1e6).toFixed()} MB` : `${value.toPrecision(3)} s`);
function note(work, peer, own, unit = "s") {
  table.push({ work, beside: spell(peer, unit), "LF Lens": spell(own, unit), ratio: `${(peer / own).toFixed(1)}×` });
  console.error(Object.values(table.at(-1)).join(" · "));
}

const edits = JSON.parse(snorkel("edits", small, ...EDITS).output);
const ownEdit = await timeEdits(
  fresh(small, "ts"),
  edits.map(({ coverage }) => coverage),
);
note(`an edit, ${ROWS / 10} rows`, median(edits.map(({ seconds }) => seconds)), ownEdit);

const peer = snorkel("cold", large, path.join(folder, "votes.bin"));
const expected = new Int8Array(fs.readFileSync(path.join(folder, "votes.bin")));
const floor = median(
  Array.from(
    { length: REPEATS },
    () =>
      timed(process.execPath, path.join(ROOT, "test/bench/floor.mjs"), large, ...RULES.map((rule) => rule[2])).seconds,
  ),
);
for (const [language, name] of Object.entries(LANGUAGES)) {
  const memory = await peakMemory(process.execPath, CLI, "stats", fresh(large, language));
  const runs = Array.from({ length: REPEATS }, () => {
    const root = fresh(large, language);
    const [cold, again] = [lflens("stats", root), lflens("stats", root)];
    assert.equal(again.output, cold.output);
    return { cold: cold.seconds, again: again.seconds };
  });
  requireSameVotes(path.join(folder, language), expected);
  const cold = median(runs.map((run) => run.cold));
  note(`cold stats, ${ROWS} rows, ${name}`, peer.seconds, cold);
  note("  its peak memory", JSON.parse(peer.output).bytes, memory, "MB");
  note("  reopened, beside our cold run", cold, median(runs.map((run) => run.again)));
}
console.table(table);
console.log(
  `The floor, a bare loop on one core: ${spell(floor)}. ${os.availableParallelism()} cores. All votes agree with Snorkel's.`,
);
