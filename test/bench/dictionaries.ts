// How long each language takes to read a large dictionary, and to answer an edit beside it.
//
//   npx tsx test/bench/dictionaries.ts [NAMES]
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import seedrandom from "seedrandom";
import { Project } from "../../engine/project/project.ts";

const NAMES = Number(process.argv[2] ?? 1_000_000);
const ROWS = 1000;
const LFS = {
  ts: (cue) => `import { dictionarySpans, spansAfter } from "lflens";
export const known = dictionarySpans("names.tsv", { ignoreCase: true });
export const cued = spansAfter("${cue}", "A");`,
  py: (cue) => `from lflens import dictionary_spans, spans_after
known = dictionary_spans("names.tsv", ignore_case=True)
cued = spans_after("${cue}", "A")`,
  lfr: (cue) => `rule known: its type for each name in file "names.tsv"\nrule cued: A for each word after "${cue}"`,
};

const random = seedrandom.alea("names");
const upTo = (most) => Math.floor(random() * most);
const word = () => Array.from({ length: 5 + upTo(7) }, () => String.fromCharCode(97 + upTo(26))).join("");
const names = Array.from({ length: NAMES }, () => Array.from({ length: 1 + upTo(4) }, word).join(" "));
const text = () => Array.from({ length: 100 }, () => (upTo(20) === 0 ? names[upTo(NAMES)] : word())).join(" ");

const root = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-bench-"));
fs.writeFileSync(path.join(root, "names.tsv"), names.map((name, at) => `${name}\t${"AB"[at % 2]}\n`).join(""));
fs.writeFileSync(path.join(root, "rows.csv"), `text\n${Array.from({ length: ROWS }, text).join("\n")}`);
console.log(`${NAMES} names in ${(fs.statSync(path.join(root, "names.tsv")).size / 1e6).toFixed(0)} MB, ${ROWS} rows`);

for (const [extension, code] of Object.entries(LFS)) {
  const file = path.join(root, `lfs.${extension}`);
  const config = { corpus: "rows.csv", task: "spans", classes: ["A", "B"], lfs: path.basename(file) };
  fs.writeFileSync(path.join(root, "lflens.json"), JSON.stringify(config));
  fs.writeFileSync(file, code("one"));
  const project = new Project(root, { trusted: true });
  const timed = async () => {
    const began = performance.now();
    const { lfs, problems } = await project.refresh();
    const error = problems.find(({ severity }) => severity === "error");
    if (error || lfs[0].column.rows.length === 0) throw new Error(error?.message ?? "No name was found.");
    return ((performance.now() - began) / 1000).toFixed(2);
  };
  const first = await timed();
  project.setUnsavedText(file, code("two"));
  console.log(`${extension}: ${first} s to the first figures, ${await timed()} s after an edit`);
  project.close();
}
fs.rmSync(root, { recursive: true });
