// The chemical–disease task from plain text: a tagger finds the mentions, and a second project the relations.
//
//   npm run build && npx tsx test/bench/facts-from-text.ts DATA
//
// DATA is a folder with the files that examples/chemical-names and examples/chemical-disease read.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CLI } from "../../scripts/paths.ts";
import { timed } from "./measure.ts";

const data = path.resolve(process.argv[2]);
const lflens = (...args) => timed(process.execPath, CLI, ...args);
const toLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

function readAbstracts(set) {
  const blocks = fs.readFileSync(path.join(data, `CDR_${set}Set.PubTator.txt`), "utf8").split(/(?:\r?\n){2,}/);
  return blocks.filter(Boolean).map((block) => {
    const [first, second, ...rest] = block.trim().split(/\r?\n/);
    const [title, abstract] = [first, second].map((line) => line.replace(/^\d+\|[ta]\|/, ""));
    const cells = rest.map((line) => line.split("\t"));
    return {
      row: { id: first.split("|")[0], title, text: `${title} ${abstract}` },
      mentions: cells.filter(({ length }) => length > 4).map(([, , , name, type, id]) => ({ name, type, id })),
      relations: cells.filter(({ length }) => length === 4).map(([, , a, b]) => `${a} ${b}`),
    };
  });
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-bench-"));
try {
  const [names, causes] = ["chemical-names", "chemical-disease"].map((example) => {
    const root = path.join(folder, example);
    fs.cpSync(path.join(import.meta.dirname, "../../examples", example), root, { recursive: true });
    fs.cpSync(data, path.join(root, "data"), { recursive: true });
    return root;
  });
  lflens("train", names);
  lflens("export", names, "--out", path.join(causes, "tagger"));

  const [corpus, test] = [[...readAbstracts("Training"), ...readAbstracts("Development")], readAbstracts("Test")];
  fs.writeFileSync(path.join(causes, "corpus.jsonl"), toLines(corpus.map(({ row }) => row)));
  fs.writeFileSync(path.join(causes, "new.jsonl"), toLines(test.map(({ row }) => row)));
  const entities = {};
  for (const type of ["Chemical", "Disease"]) {
    const known = corpus
      .flatMap(({ mentions }) => mentions)
      .filter((each) => each.type === type && /^\w+$/.test(each.id));
    const lines = new Set(known.map(({ name, id }) => `${name}\t${id}\n`));
    fs.writeFileSync(path.join(causes, `${type}.txt`), [...lines].join(""));
    entities[type] = { dictionary: `${type}.txt` };
  }

  // A name without an id is scored as the concept that the test abstract's annotations give it.
  const conceptOf = ({ mentions }, id) =>
    mentions.find(({ name }) => name.toLowerCase() === id.toLowerCase())?.id ?? id;
  const truth = new Set(test.flatMap(({ row, relations }) => relations.map((pair) => `${row.id} ${pair}`)));
  const results = Object.entries({ tagger: {}, "tagger and ids": { entities } }).map(([mentions, more]) => {
    const candidates = { pair: ["Chemical", "Disease"], within: "document", tagger: "tagger", ...more };
    const config = { corpus: "corpus.jsonl", classes: ["NONE", "CAUSES"], positive: "CAUSES", candidates };
    fs.writeFileSync(path.join(causes, "lflens.json"), JSON.stringify(config));
    lflens("train", causes);
    const out = path.join(folder, "pairs.jsonl");
    lflens("predict", causes, "--input", path.join(causes, "new.jsonl"), "--out", out, "--with-columns");
    const pairs = fs
      .readFileSync(out, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const found = new Set(
      pairs
        .filter(({ label }) => label === "CAUSES")
        .map(({ document, a, b }) => {
          const abstract = test.find(({ row }) => row.id === String(document));
          return `${document} ${conceptOf(abstract, a)} ${conceptOf(abstract, b)}`;
        }),
    );
    const right = [...found].filter((fact) => truth.has(fact)).length;
    const shares = {
      precision: right / found.size,
      recall: right / truth.size,
      F1: (2 * right) / (found.size + truth.size),
    };
    return {
      mentions,
      ...Object.fromEntries(Object.entries(shares).map(([key, share]) => [key, Number((100 * share).toFixed(1))])),
    };
  });
  console.table(results);
} finally {
  fs.rmSync(folder, { recursive: true });
}
